//! A save game, in the middle of each kind of command.

use std::sync::Arc;

use four_scene::engine::{self, KinematicController, Line, Trajectory};
use four_scene::{
    AssetCatalog, AssetRef, Context, Document, LoadOptions, NodeId, SaveOptions, Scene,
    SceneComponent,
};

use crate::{id, path};

const FILES: [&str; 2] = ["v1-snapshot.scene.json", "v1-snapshot.scene.bin"];

#[derive(SceneComponent, Debug, PartialEq)]
struct Round {
    number: u8,
    #[scene(transient, snapshot)]
    to_move: Option<NodeId>,
}

fn load(name: &str) -> Scene {
    let shaft: Arc<dyn Trajectory> = Arc::new(Line::new([0.0; 3], [0.0, 8.0, 0.0], 2.0).unwrap());
    let catalog = AssetCatalog::new();
    catalog.insert("paths/shaft", AssetRef::from(shaft));
    let options = LoadOptions::new().context(Context::new().with(catalog)).strict(true);
    Scene::load_with(path(name), &options).unwrap()
}

#[test]
fn the_writers_still_give_these_bytes() {
    let snapshot = SaveOptions::new().snapshot(true);
    let [text, bytes] = FILES.map(|name| std::fs::read(path(name)).unwrap());
    for name in FILES {
        assert_eq!(load(name).to_json_with(&snapshot).unwrap().0.as_bytes(), text, "{name}");
        assert_eq!(load(name).to_bytes_with(&snapshot).unwrap().0, bytes, "{name}");
        assert_eq!(Document::load(path(name)).unwrap().to_json().unwrap().as_bytes(), text);
    }
}

#[test]
fn the_game_resumes() {
    for mut scene in FILES.map(load) {
        let (lift, door) = (id("lift"), id("door"));
        assert_eq!(scene.global(), Some(&Round { number: 3, to_move: Some(door) }));
        assert!(scene.query::<KinematicController>().map(|(node, _)| node).eq([door, lift]));
        engine::step(&mut scene, 0.5).unwrap();
        assert_eq!(scene.transform(lift).unwrap().position, [0.0, 4.0, 0.0]);
        assert_eq!(scene.transform(door).unwrap().position, [2.0, 0.0, 0.0]);
        assert_eq!(scene.transform(door).unwrap().rotation, [0.0, 1.0, 0.0, 0.0]);
        // SplitMix64's second output from seed 0. The first is reserved.
        assert_eq!(scene.spawn(""), NodeId::from_bits(0x6E78_9E6A_A1B9_65F4));
    }
}
