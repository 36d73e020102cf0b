//! The files that the tests of contracts and behaviour load.

use std::io::ErrorKind;

use four_scene::{Diagnostic, DiagnosticKind, LoadOptions, Scene};
use serde_json::{Value, json};

use crate::samples::{LIGHT, WIRE};

/// The only prefab that [`options`] can find.
pub const CHEST: &str = "chest.scene.json";

pub fn file(nodes: Value) -> String {
    file_with(json!({"nodes": nodes}))
}

pub fn file_with(mut sections: Value) -> String {
    (sections["format"], sections["version"]) = (json!("four-scene"), json!(1));
    sections.to_string()
}

pub fn wire_to(id: &str) -> Value {
    json!({"to": {"$node": id}})
}

/// A `lid` with a light, and below it a `gem` that refers to it.
pub fn chest(watts: u32) -> String {
    file(json!([
        {"id": "lid", "name": "lid", "components": {LIGHT: {"hue": 1, "watts": watts}}},
        {"id": "gem", "name": "gem", "parent": "lid", "components": {WIRE: wire_to("lid")}},
    ]))
}

/// A `chest` that is an instance, and a `thief` that refers to its gem.
pub fn vault(is_lazy: bool) -> String {
    file(json!([
        {"id": "chest", "name": "chest", "instance": {"source": CHEST, "lazy": is_lazy}},
        {"id": "thief", "name": "thief", "components": {WIRE: wire_to("chest/gem")}},
    ]))
}

pub fn options() -> LoadOptions {
    LoadOptions::new().resolver(|source: &str| match source {
        CHEST => Ok(chest(5).into_bytes()),
        _ => Err(ErrorKind::NotFound.into()),
    })
}

#[track_caller]
pub fn scene(file: impl AsRef<[u8]>) -> Scene {
    Scene::from_bytes_with(file.as_ref(), &options()).unwrap()
}

/// The file as a `Scene` saves it, which a host has to match.
#[track_caller]
pub fn as_saved(file: impl AsRef<[u8]>) -> String {
    scene(file).to_json().unwrap()
}

/// Depth first.
#[track_caller]
pub fn names(file: impl AsRef<[u8]>) -> Vec<String> {
    let scene = scene(file);
    scene.nodes().map(|id| scene.name(id).unwrap().into()).collect()
}

pub fn kinds(diagnostics: &[Diagnostic]) -> Vec<DiagnosticKind> {
    diagnostics.iter().map(Diagnostic::kind).collect()
}
