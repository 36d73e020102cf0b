//! What many tests need.

use four_scene::{Scene, SceneComponent};

pub use crate::common::{file, id};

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
