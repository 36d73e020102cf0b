//! Handles to embedded assets, in another scene than the one that embeds them.

use four_scene::{
    AssetCatalog, AssetRef, Context, Document, LoadOptions, SaveOptions, Scene, SceneComponent,
};

use crate::embedded::{catalog, with_assets};
use crate::support::*;

const ROCK: &str = r#""rock": {"value": {"parts": [{"$asset": "half"}, {"$asset": "half"}]}},
    "half": {"bytes": "AQI"}, "unused": {"bytes": ""}"#;

#[derive(SceneComponent)]
struct Hauling {
    #[scene(transient, snapshot)]
    load: Option<AssetRef<Mesh>>,
}

fn quarry(catalog: &AssetCatalog) -> Scene {
    Scene::from_json_with(&with_assets(ROCK), &options(catalog)).unwrap()
}

/// An empty scene, and the rock of a scene that shares its catalog.
fn scene_and_rock() -> (Scene, AssetRef<Mesh>) {
    let (catalog, mut scene) = (catalog(), Scene::new());
    let rock = quarry(&catalog).get::<Model>(id("a")).unwrap().meshes[0].clone();
    scene.set_context(Context::new().with(catalog));
    (scene, rock)
}

fn saved_keys(text: &str) -> Vec<String> {
    Document::from_json(text).unwrap().embedded_keys().map(Into::into).collect()
}

#[test]
fn a_handle_takes_its_asset_and_what_that_needs() {
    let (mut scene, rock) = scene_and_rock();
    scene.set_global(Model { meshes: vec![rock] });
    assert_eq!(saved_keys(&scene.to_json().unwrap()), ["half", "rock"]);
    for loaded in reloads_with(&scene, &options(&catalog())) {
        assert_eq!(loaded.global::<Model>().unwrap().meshes[0].0, [1, 2, 1, 2]);
    }
}

#[test]
fn so_does_one_that_only_a_snapshot_saves() {
    let (mut scene, rock) = scene_and_rock();
    scene.set_global(Hauling { load: Some(rock) });
    assert_eq!(saved_keys(&scene.to_json().unwrap()), [""; 0]);
    let (text, _) = scene.to_json_with(&SaveOptions::new().snapshot(true)).unwrap();
    let loaded = Scene::from_json_with(&text, &options(&catalog())).unwrap();
    assert_eq!(loaded.global::<Hauling>().unwrap().load.as_ref().unwrap().0, [1, 2, 1, 2]);
}

#[test]
fn another_asset_under_its_key_is_reported() {
    let (mut scene, rock) = scene_and_rock();
    scene.set_global(Model { meshes: vec![rock] });
    scene.embed_bytes("rock", [9]);
    let (_, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(
        summary(report.warnings()),
        [r#"another scene embedded another asset as "rock"; only this scene's is saved"#]
    );
}

#[test]
fn a_scenes_own_handle_does_not_undo_an_edit_of_its_assets() {
    let mut scene = quarry(&catalog());
    scene.remove_embedded("half");
    scene.embed_bytes("rock", [9]);
    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(saved_keys(&text), ["rock", "unused"]);
    assert_eq!(report.warnings(), []);
}

/// Records an edit, undoes it and redoes it.
#[track_caller]
fn assert_undoes(scene: &mut Scene, edit: impl FnOnce(&mut Scene)) {
    let before = scene.to_document().unwrap();
    scene.start_recording();
    edit(scene);
    let (patch, after) = (scene.finish_recording().unwrap(), scene.to_document().unwrap());
    assert_eq!(patch, before.diff(&after));
    for (patch, expected) in [(patch.inverse(), before), (patch, after)] {
        scene.apply_patch(&patch).unwrap();
        assert_eq!(scene.to_document().unwrap(), expected);
        assert!(scene.query::<Model>().all(|(_, model)| model.meshes[0].0 == [1, 2, 1, 2]));
    }
}

#[test]
fn recordings_and_patches_take_the_asset_along_too() {
    let (mut scene, rock) = scene_and_rock();
    assert_undoes(&mut scene, |scene| scene.set_global(Model { meshes: vec![rock] }));

    let (mut scene, rock) = scene_and_rock();
    let [first, second] = ["first", "second"].map(|name| scene.spawn(name));
    for node in [first, second] {
        scene.insert(node, Model { meshes: vec![rock.clone()] }).unwrap();
    }
    assert_undoes(&mut scene, |scene| scene.get_mut::<Model>(first).unwrap().meshes.push(rock));
    assert_undoes(&mut scene, |scene| scene.despawn(first).unwrap());
    assert_undoes(&mut scene, |scene| scene.despawn(second).unwrap());
}

#[test]
fn an_instance_that_is_unloaded_leaves_the_scene_the_assets_that_its_members_borrowed() {
    let (mut scene, rock) = scene_and_rock();
    let prefab = br#"{"format": "four-scene", "version": 1, "nodes": [{"id": "floor"}]}"#;
    scene.set_load_options(LoadOptions::new().resolver(|_: &str| Ok(prefab.to_vec())));
    let room = scene.spawn("room");
    scene.instantiate(room, "room").unwrap();
    let floor = scene.find_member(room, "floor").unwrap();
    scene.insert(floor, Model { meshes: vec![rock] }).unwrap();
    scene.unload_subtree(room).unwrap();
    assert_eq!(saved_keys(&scene.to_json().unwrap()), ["half", "rock"]);
    scene.load_subtree(room).unwrap();
    assert_eq!(scene.get::<Model>(floor).unwrap().meshes[0].0, [1, 2, 1, 2]);
}
