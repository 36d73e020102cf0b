//! What many tests need.

use four_scene::{AssetCatalog, AssetRef, Context, LoadOptions, Scene, SceneComponent};

pub use crate::common::id;
pub use crate::shared::{file, problems, reloads_with, summary};

#[derive(Debug)]
pub struct Mesh(pub Vec<u8>);

#[derive(SceneComponent)]
pub struct Model {
    pub meshes: Vec<AssetRef<Mesh>>,
}

pub fn options(catalog: &AssetCatalog) -> LoadOptions {
    LoadOptions::new().context(Context::new().with(catalog.clone()))
}

/// The saved text with no white space, even within strings.
pub fn compact(scene: &Scene) -> String {
    scene.to_json().unwrap().split_whitespace().collect()
}

/// `hero` has a mesh `body` and the joints `arm` and `hand`. The clip also moves `lamp`, outside it.
pub fn rigged() -> Scene {
    let members = r#""nodes": [
        {"id": "hero", "name": "hero"},
        {"id": "body", "name": "body", "parent": "hero"},
        {"id": "arm", "name": "arm", "parent": "hero"},
        {"id": "hand", "name": "hand", "parent": "arm"},
        {"id": "lamp", "name": "lamp"}],
    "skins": {"skin": {"name": "skin", "nodes": [{"$node": "body"}],
        "joints": [{"$node": "arm"}, {"$node": "hand"}]}},
    "animations": {"wave": {"name": "wave", "channels": [
        {"target": {"$node": "hand"}, "target_name": "hand", "property": "translation",
         "times": [0, 2], "values": [0, 0, 0, 2, 4, 6]},
        {"target": {"$node": "lamp"}, "property": "scale", "times": [0], "values": [3, 3, 3]}]}}"#;
    let scene = Scene::from_json(&file(members)).unwrap();
    assert_eq!(scene.warnings(), []);
    scene
}
