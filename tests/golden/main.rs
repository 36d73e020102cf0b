//! Files that a release wrote, which every later release must read whole.
//!
//! Never rewrite a file in `files/` once it has been released: add one beside it.

mod by_the_page;
mod coverage;
mod digits;
mod overrides;
mod prefabs;
mod snapshot;
mod types;
mod values;

use std::path::{Path, PathBuf};

use four_scene::engine::{
    Collider, ColliderShape, ContinuousCollision, KinematicController, Motion, PoseTarget,
    RigidBody,
};
use four_scene::{Document, NodeId, Registry, Scene, SceneComponent};

use crate::types::*;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/files").join(name)
}

/// The same scene in each form that version 1 has.
fn version_1() -> impl Iterator<Item = PathBuf> {
    let compressed = cfg!(feature = "lz4").then_some("v1-lz4.scene.bin");
    ["v1.scene.json", "v1.scene.bin", "v1-untyped.scene.bin"]
        .into_iter()
        .chain(compressed)
        .map(path)
}

/// The scene from `NAME.scene.json` and from `NAME.scene.bin`, each of which has to save as both.
fn in_both_formats(name: &str) -> [Scene; 2] {
    let paths = ["json", "bin"].map(|format| path(&format!("{name}.scene.{format}")));
    let (text, bytes) =
        (std::fs::read_to_string(&paths[0]).unwrap(), std::fs::read(&paths[1]).unwrap());
    paths.map(|file| {
        let scene = Scene::load(&file).unwrap();
        assert_eq!(scene.to_json().unwrap(), text, "{file:?}");
        assert_eq!(scene.to_bytes().unwrap(), bytes, "{file:?}");
        assert_eq!(Document::load(&file).unwrap().to_json().unwrap(), text, "{file:?}");
        scene
    })
}

fn without_comments(file: &[u8]) -> String {
    let binary = Document::from_bytes(file).unwrap().to_bytes().unwrap();
    Document::from_bytes(&binary).unwrap().to_json().unwrap()
}

fn id(spelled: &str) -> NodeId {
    spelled.parse().unwrap()
}

fn debug<T: SceneComponent + std::fmt::Debug>(scene: &Scene, node: &str) -> String {
    format!("{:?}", scene.get::<T>(id(node)).unwrap())
}

#[test]
fn every_form_says_the_same() {
    let text = std::fs::read_to_string(path("v1.scene.json")).unwrap();
    for file in version_1() {
        assert_eq!(Document::load(&file).unwrap().to_json().unwrap(), text, "{file:?}");
        assert_eq!(Scene::load(&file).unwrap().to_json().unwrap(), text, "{file:?}");
    }
}

#[test]
fn the_writer_still_gives_these_bytes() {
    let scene = Scene::load(path("v1.scene.json")).unwrap();
    assert_eq!(scene.to_bytes().unwrap(), std::fs::read(path("v1.scene.bin")).unwrap());
    let untyped = scene.to_document().unwrap().to_bytes().unwrap();
    assert_eq!(untyped, std::fs::read(path("v1-untyped.scene.bin")).unwrap());
}

#[test]
fn nodes_come_back() {
    for scene in version_1().map(|file| Scene::load(file).unwrap()) {
        let (player, door) = (id("7ZK2M9XQ4T1BC"), id("door"));
        assert!(scene.nodes().eq([player, door, id("3HD8W0RN5V6FA"), NodeId::from_bits(1)]));
        assert_eq!(
            format!("{:?}", scene.transform(player).unwrap()),
            "Transform { position: [0.1, -0.0, 1e-7], rotation: [0.0, 1.0, 0.0, 0.0], scale: [2.0, 2.0, inf] }"
        );
        assert_eq!(
            (scene.name(player), scene.pivot(player)),
            (Some("player"), Some([0.0, 0.5, 0.0]))
        );
        assert_eq!((scene.parent(door), scene.is_visible(door)), (Some(player), Some(false)));
        assert_eq!(scene.matrix(door).unwrap()[12..], [3.0, 4.0, 5.0, 1.0]);
        assert_eq!(
            scene.meta::<four_scene::serde_json::Value>().unwrap().unwrap()["title"],
            "Süd 漢 😀"
        );
        assert_eq!(
            format!("{:?}", scene.global::<Health>().unwrap()),
            "Health { current: 1, regen: 0.25 }"
        );
    }
}

#[test]
fn values_come_back() {
    for scene in version_1().map(|file| Scene::load(file).unwrap()) {
        let scalars = scene.get::<Scalars>(id("7ZK2M9XQ4T1BC")).unwrap();
        assert_eq!(scalars.unsigned, (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX));
        assert_eq!(scalars.signed, (i8::MIN, i16::MIN, i32::MIN, -(1 << 53), i128::MIN));
        assert_eq!(
            format!("{:?}", (scalars.narrow, scalars.wide)),
            "([7.038531e-26, 3.4028235e38, 1e-45, NaN], [0.30000000000000004, -0.0, 5e-324, -inf])"
        );
        assert_eq!(
            (scalars.flag, scalars.letter, &*scalars.text),
            (true, '💡', "\"\\/\u{8}\u{c}\n\r\t\u{1}")
        );
        assert_eq!(
            debug::<Plan>(&scene, "7ZK2M9XQ4T1BC"),
            r#"All { steps: [Idle, Visit(NodeId(9ZFMAMWS2KKMG)), Say("hello", 3)], otherwise: Some(Idle) }"#
        );
        assert_eq!(
            debug::<Collections>(&scene, "door"),
            "Collections { tiles: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 1000], \
             options: [None, Some(None), Some(Some(7))], by_name: {\"$node\": 1..2}, by_number: {-2: 1.000000005s}, \
             by_variant: {Left: Point, Right: RoundRect { radius: 0.5 }}, \
             by_node: {NodeId(WINDOW): {(-1, false), (1, true)}} }"
                .replace("WINDOW", &id("house/window").to_string())
        );
        let untyped = scene.get::<Untyped>(id("door")).unwrap();
        assert_eq!(
            untyped.value,
            four_scene::serde_json::json!({"$ref": [u64::MAX, 0.1], "b": null})
        );
        assert_eq!(
            format!("{:?}", untyped.foreign),
            "[Numbers { z: 1, a: NaN }, Grid({(1, 2): Some(None)})]"
        );
        assert_eq!(debug::<Health>(&scene, "3HD8W0RN5V6FA"), "Health { current: 100, regen: 0.5 }");
        assert_eq!(debug::<Sound>(&scene, "3HD8W0RN5V6FA"), "Sound { volume: 3, side: None }");
    }
}

#[test]
fn the_engine_components_come_back() {
    for scene in version_1().map(|file| Scene::load(file).unwrap()) {
        let node = NodeId::from_bits(1);
        assert!(scene.get::<KinematicController>(node).unwrap().is_idle());
        assert_eq!(scene.get::<Motion>(node).unwrap().linear_velocity, [1.0, 2.0, 3.0]);
        assert_eq!(scene.get::<PoseTarget>(node).unwrap().scale, [1.0, 1.0, 2.0]);
        assert_eq!(scene.get::<RigidBody>(node).unwrap().mass, Some(4.0));
        assert_eq!(scene.get::<Collider>(node).unwrap().friction, Some(0.5));
    }
}

#[test]
fn assets_skins_and_clips_come_back() {
    for scene in version_1().map(|file| Scene::load(file).unwrap()) {
        assert_eq!(scene.global::<Portrait>().unwrap().0.as_str(), "face.png");
        assert_eq!(scene.embedded_bytes("face.png"), Some(&b"\x89PNG\0"[..]));
        let skin = scene.skin("body".parse().unwrap()).unwrap();
        assert_eq!(skin.joints, [id("door")]);
        assert_eq!(skin.inverse_bind_matrices[0][12..], [-3.0, -4.0, -5.0, 1.0]);
        let clip = scene.clip("5Q0N7B2XKD9RT".parse().unwrap()).unwrap();
        assert_eq!(clip.channels[0].sample(1.5), [1.6875]);
    }
}

#[test]
fn every_kind_of_body_and_collider_comes_back() {
    for scene in in_both_formats("v1-physics") {
        assert_eq!((scene.warnings(), scene.query::<Collider>().count()), (&[][..], 12));
        let collider = |node| scene.get::<Collider>(id(node)).unwrap();
        assert_eq!(collider("cone").shape, ColliderShape::Cone { radius: 0.5, half_height: 1.0 });
        assert_eq!(collider("circle").effective_material().rolling_friction, Some(0.125));
        assert_eq!(
            scene.get::<RigidBody>(id("rectangle")).unwrap().continuous_collision,
            ContinuousCollision::Speculative { prediction_distance: Some(0.5) }
        );
    }
}

#[test]
fn every_kind_of_asset_and_channel_comes_back() {
    for scene in in_both_formats("v1-rig") {
        assert!(scene.embedded_keys().eq(["bytes-only", "empty", "value-only"]));
        assert_eq!(scene.embedded_bytes("bytes-only"), Some(&[1, 2, 3][..]));
        assert_eq!(scene.embedded_value::<u8>("value-only").unwrap(), Some(12));
        let channels = &scene.clip("wave".parse().unwrap()).unwrap().channels;
        assert_eq!(
            Vec::from_iter(channels.iter().map(|channel| channel.sample(1.0))),
            [&[0.0, 2.0, 0.0][..], &[0.0, 0.0, 0.0, 1.0], &[2.0, 2.0, 2.0]]
        );
    }
}

#[test]
fn a_file_of_tolerated_spellings_means_what_it_did() {
    let scene = Scene::load(path("v1-tolerated.scene.json")).unwrap();
    let saved = in_both_formats("v1-tolerated-saved")[0].to_json().unwrap();
    assert_eq!((scene.warnings(), without_comments(&scene.to_bytes().unwrap())), (&[][..], saved));
}

#[test]
fn a_lock_still_describes_these_types() {
    let warnings = Registry::linked().unwrap().check_lock(path("v1.lock")).unwrap();
    // Later releases add types for files of their own.
    let mut changes = warnings.iter().map(|warning| warning.message());
    assert_eq!(changes.find(|change| !change.starts_with("is a new name")), None);
}
