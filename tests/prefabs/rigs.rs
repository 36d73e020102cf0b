//! A prefab's skins, clips and embedded assets, and snapshots of its members.

use four_scene::engine::{self, KinematicController};
use four_scene::serde_json::json;
use four_scene::{
    AssetCatalog, AssetRef, Channel, Clip, Context, Document, Interpolation, Property, SaveOptions,
    Scene, SceneComponent, Skin,
};

use crate::project::*;

fn project_with_rig() -> Project {
    let mut rig =
        Document::from_json(&nodes(r#"{"id": "hero"}, {"id": "arm", "parent": "hero"}"#)).unwrap();
    let mut skin = Skin::new("body", [id("arm")]);
    skin.nodes.push(id("hero"));
    rig.add_skin(skin).unwrap();
    let rise = Channel::new(
        id("arm"),
        Property::Translation,
        Interpolation::Linear,
        [0.0, 2.0],
        [0.0, 0.0, 0.0, 0.0, 4.0, 0.0],
    );
    rig.add_clip(Clip::new("wave", [rise])).unwrap();
    let project = Project::default();
    project.save("rig", &rig);
    project
}

/// How high the instance's skin has its one joint after its clip is applied.
fn wave(scene: &mut Scene, instance: &str, time: f32) -> f32 {
    scene.apply_clip(scene.find_clip(id(instance), "wave").unwrap(), time).unwrap();
    scene.joint_matrices(scene.skin_of(id(&format!("{instance}/hero"))).unwrap()).unwrap()[0][13]
}

#[test]
fn two_instances_of_one_rig_animate_apart() {
    let project = project_with_rig();
    let mut scene = project.load(&[instance("a", "rig", ""), instance("b", "rig", "")].join(","));
    assert_eq!([wave(&mut scene, "a", 0.5), wave(&mut scene, "b", 2.0)], [1.0, 4.0]);
    let copy = scene.duplicate(id("a")).unwrap().to_string();
    assert_eq!(wave(&mut scene, &copy, 1.0), 2.0);
    assert_eq!(scene.transform(id("a/arm")).unwrap().position[1], 1.0);

    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert!(!text.contains("wave") && report.warnings().is_empty());
    project.assert_round_trips(&scene);
    assert_eq!(project.reload(&scene).clips(None).count(), 3);
}

#[test]
fn rigs_come_and_go_with_their_instance_and_stay_when_it_is_unpacked() {
    let project = project_with_rig();
    project.write("pair", &[instance("l", "rig", ""), instance("r", "rig", "")].join(","));
    let mut scene = project.load(&instance("p", "pair", ""));
    assert_eq!([wave(&mut scene, "p/l", 0.5), wave(&mut scene, "p/r", 2.0)], [1.0, 4.0]);
    scene.unload_subtree(id("p")).unwrap();
    assert_eq!((scene.clips(None).count(), scene.skins(None).count()), (0, 0));
    scene.load_subtree(id("p")).unwrap();
    scene.unpack(id("p")).unwrap();
    let mut flat = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    assert_eq!(
        (wave(&mut flat, "p/r", 1.0), flat.clips(None).count(), flat.warnings()),
        (2.0, 2, &[][..])
    );
}

#[test]
fn members_get_the_assets_that_their_own_prefab_embeds() {
    #[derive(SceneComponent)]
    struct Decal {
        image: AssetRef<Vec<u8>>,
        size: u8,
    }
    let project = Project::default();
    for (source, byte) in [("red", 1), ("blue", 2)] {
        let mut prefab = Document::from_json(&nodes(r#"{"id": "m"}"#)).unwrap();
        prefab
            .set_component_json(id("m"), "decal", &json!({"image": {"$asset": "image"}, "size": 1}))
            .unwrap();
        prefab.embed_bytes("image", [byte]);
        project.save(source, &prefab);
    }
    let catalog = AssetCatalog::new();
    catalog.set_loader(|source| Ok(AssetRef::new(source.bytes().ok_or("not embedded")?.to_vec())));
    let options = project.options().context(Context::new().with(catalog));
    let resized = r#""overrides": {"m": {"components": {"decal": {"set": {"size": 9}}}}}"#;
    let text = nodes(
        &[instance("a", "red", resized), instance("b", "blue", ""), instance("c", "blue", resized)]
            .join(","),
    );
    let scene = Scene::from_json_with(&text, &options).unwrap();
    let decals = ["a/m", "b/m", "c/m"].map(|member| {
        scene.get::<Decal>(id(member)).map(|decal| (decal.image[0], decal.size)).unwrap()
    });
    assert_eq!(decals, [(1, 9), (2, 1), (2, 9)]);
    let saved = scene.to_json().unwrap();
    assert_eq!(
        (saved_link(&saved, "b"), saved.contains("\"assets\"")),
        (json!({"source": "blue"}), false)
    );
}

#[test]
fn a_snapshot_resumes_a_member_in_mid_move() {
    let project = Project::default();
    project.write("lift", r#"{"id": "cab", "components": {"four:kinematic-controller": {}}}"#);
    let mut scene = project.load(&instance("a", "lift", ""));
    scene
        .get_mut::<KinematicController>(id("a/cab"))
        .unwrap()
        .move_to([0.0, 8.0, 0.0], 2.0)
        .unwrap();
    engine::step(&mut scene, 0.5).unwrap();
    let (bytes, report) = scene.to_bytes_with(&SaveOptions::new().snapshot(true)).unwrap();
    let mut resumed = Scene::from_bytes_with(&bytes, &project.options()).unwrap();
    assert_eq!((report.warnings(), resumed.warnings()), (&[][..], &[][..]));
    engine::step(&mut resumed, 0.5).unwrap();
    assert_eq!(resumed.transform(id("a/cab")).unwrap().position, [0.0, 4.0, 0.0]);
}
