//! Short ways to write a scene, and to read what it saves.

use four_scene::{Document, LoadOptions, Scene};

pub use crate::common::{id, instance, nodes};

/// A file whose one node, `n`, has these keys.
pub fn node(keys: &str) -> String {
    nodes(&format!(r#"{{"id": "n", {keys}}}"#))
}

pub fn document(keys: &str) -> Document {
    Document::from_json(&node(keys)).unwrap()
}

pub fn scene(keys: &str) -> Scene {
    Scene::from_json(&node(keys)).unwrap()
}

/// Every source leads to a prefab whose one node, `n`, has these keys.
pub fn with_prefab(keys: &str) -> LoadOptions {
    let prefab = node(keys);
    LoadOptions::new().resolver(move |_: &str| Ok(prefab.clone().into_bytes()))
}

/// A file with the instance `i`, whose member `n` has an override of these keys.
pub fn overriding(keys: &str) -> String {
    nodes(&instance("i", "prefab.scene.json", &format!(r#""overrides": {{"n": {{{keys}}}}}"#)))
}

/// The keys of poses in a saved file, wherever they are, on one line.
pub fn poses(text: four_scene::Result<String>) -> String {
    let keys = ["position", "rotation", "scale", "pivot", "matrix"].map(|key| format!("\"{key}\""));
    let text = text.unwrap();
    let lines = text.lines().map(|line| line.trim().trim_end_matches(','));
    Vec::from_iter(lines.filter(|line| keys.iter().any(|key| line.starts_with(key)))).join(", ")
}
