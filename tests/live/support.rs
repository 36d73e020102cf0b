//! What many tests need.

use four_scene::{NodeId, Scene, SceneComponent};

pub fn id(label: &str) -> NodeId {
    label.parse().unwrap()
}

/// A file with the given top-level members.
pub fn file(members: &str) -> String {
    format!(r#"{{"format": "four-scene", "version": 1, {members}}}"#)
}

/// A scene whose one node, `n`, has the given components.
pub fn loaded(components: &str) -> Scene {
    Scene::from_json(&file(&format!(r#""nodes": [{{"id": "n", "components": {{{components}}}}}]"#)))
        .unwrap()
}

pub fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let mut scene = loaded("");
    scene.insert(id("n"), component).unwrap();
    scene
}
