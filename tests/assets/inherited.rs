//! Handles to what a prefab embeds, held by nodes that are not its members.

use four_scene::{AssetRef, Document, LoadOptions, Scene};

use crate::embedded::{catalog, with_assets};
use crate::support::*;

/// With a fresh catalog, and a prefab whose node `a` has the mesh `rock`, made of two `half`s.
fn with_quarry() -> LoadOptions {
    let parts = r#"{"parts": [{"$asset": "half"}, {"$asset": "half"}]}"#;
    let quarry =
        with_assets(&format!(r#""rock": {{"value": {parts}}}, "half": {{"bytes": "AQI"}}"#));
    options(&catalog()).resolver(move |_: &str| Ok(quarry.clone().into_bytes()))
}

fn scene_and_rock() -> (Scene, Vec<AssetRef<Mesh>>) {
    let nodes = r#""nodes": [{"id": "cart"}, {"id": "q", "instance": {"source": "quarry"}}]"#;
    let scene = Scene::from_json_with(&file(nodes), &with_quarry()).unwrap();
    let rock = scene.get::<Model>(id("q/a")).unwrap().meshes.clone();
    (scene, rock)
}

fn saved_keys(scene: &Scene) -> Vec<String> {
    let saved = Document::from_json(&scene.to_json().unwrap()).unwrap();
    saved.embedded_keys().map(Into::into).collect()
}

#[test]
fn a_handle_that_leaves_its_instance_takes_its_asset_into_the_file() {
    let fates: [fn(&mut Scene); 3] = [
        |_| {},
        |scene| scene.unload_subtree(id("q")).unwrap(),
        |scene| scene.despawn(id("q")).unwrap(),
    ];
    for fate in fates {
        let (mut scene, meshes) = scene_and_rock();
        scene.insert(id("cart"), Model { meshes }).unwrap();
        fate(&mut scene);
        assert_eq!(saved_keys(&scene), ["half", "rock"]);
        for loaded in reloads_with(&scene, &with_quarry()) {
            assert_eq!(loaded.get::<Model>(id("cart")).unwrap().meshes[0].0, [1, 2, 1, 2]);
        }
    }
}

#[test]
fn a_member_that_holds_one_needs_nothing_embedded() {
    let (mut scene, rock) = scene_and_rock();
    scene.get_mut::<Model>(id("q/a")).unwrap().meshes.extend(rock);
    assert_eq!(saved_keys(&scene), [""; 0]);
}

#[test]
fn another_asset_under_its_key_is_reported() {
    let (mut scene, meshes) = scene_and_rock();
    scene.insert(id("cart"), Model { meshes }).unwrap();
    scene.despawn(id("q")).unwrap();
    scene.embed_bytes("rock", [9]);
    let (_, report) = scene.to_json_with(&Default::default()).unwrap();
    assert_eq!(
        summary(report.warnings()),
        [r#"a prefab embedded another asset as "rock"; only this scene's is saved"#]
    );
}
