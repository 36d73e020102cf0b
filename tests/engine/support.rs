//! Scenes of one node, and ways to advance them.

use std::fmt::Debug;

use four_scene::{DiagnosticKind, NodeId, Result, Scene, SceneComponent, Transform, engine};

/// The id of the node in [`load`] and [`scene_with`].
pub fn node() -> NodeId {
    "n".parse().unwrap()
}

/// Loads a file whose one node has the given components.
pub fn load(components: &str) -> Result<Scene> {
    let node = format!(r#"{{"id": "n", "components": {{{components}}}}}"#);
    Scene::from_json(&format!(r#"{{"format": "four-scene", "version": 1, "nodes": [{node}]}}"#))
}

pub fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let mut scene = load("").unwrap();
    scene.insert(node(), component).unwrap();
    scene
}

/// Takes `steps` steps, and returns the node's transform.
pub fn run(scene: &mut Scene, steps: usize, dt: f32) -> Transform {
    (0..steps).for_each(|_| engine::step(scene, dt).unwrap());
    *scene.transform(node()).unwrap()
}

/// To five decimals, for values that pass through a sine, whose last bits vary by platform.
pub fn rounded<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| (value * 1e5).round() / 1e5)
}

#[track_caller]
pub fn refusal<T: Debug>(result: Result<T>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::InvalidArgument);
    error.to_string()
}
