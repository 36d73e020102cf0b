//! What many tests need.

use std::fmt::Debug;

use four_scene::{
    AssetCatalog, AssetRef, Context, Diagnostic, Document, Error, LoadOptions, NodeId, Scene,
    SceneComponent,
};

#[derive(Debug)]
pub struct Mesh(pub Vec<u8>);

#[derive(SceneComponent)]
pub struct Model {
    pub meshes: Vec<AssetRef<Mesh>>,
}

pub fn id(spelled: &str) -> NodeId {
    spelled.parse().unwrap()
}

/// A file with the given top-level members.
pub fn file(members: &str) -> String {
    format!(r#"{{"format": "four-scene", "version": 1, {members}}}"#)
}

pub fn options(catalog: &AssetCatalog) -> LoadOptions {
    LoadOptions::new().context(Context::new().with(catalog.clone()))
}

/// The scene after each of the ways out of memory and back, which must all agree on its text.
pub fn reloads(scene: &Scene, options: &LoadOptions) -> Vec<Scene> {
    let (text, bytes) = (scene.to_json().unwrap(), scene.to_bytes().unwrap());
    let document = Document::from_json(&text).unwrap();
    assert_eq!(document.to_json().unwrap(), text, "formatting without the types");
    assert_eq!(Document::from_bytes(&bytes).unwrap().to_json().unwrap(), text, "converting");
    assert_eq!(scene.to_document().unwrap(), document);
    let scenes = vec![
        Scene::from_json_with(&text, options).unwrap(),
        Scene::from_bytes_with(&bytes, options).unwrap(),
        Scene::from_bytes_with(&document.to_bytes().unwrap(), options).unwrap(),
        Scene::from_document_with(&document, options).unwrap(),
    ];
    for (way, reloaded) in scenes.iter().enumerate() {
        assert_eq!(reloaded.to_json().unwrap(), text, "text, by way {way}");
        assert_eq!(reloaded.to_bytes().unwrap(), bytes, "bytes, by way {way}");
    }
    scenes
}

/// The saved text with no white space, even within strings.
pub fn compact(scene: &Scene) -> String {
    scene.to_json().unwrap().split_whitespace().collect()
}

/// Each diagnostic as `field: message`.
pub fn summary(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |found: &Diagnostic| format!("{}: {}", found.field().unwrap_or(""), found.message());
    diagnostics.iter().map(line).collect()
}

#[track_caller]
pub fn problems<T: Debug>(result: Result<T, Error>) -> Vec<String> {
    summary(result.unwrap_err().diagnostics())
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
