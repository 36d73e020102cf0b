//! What many tests need.

use four_scene::{Diagnostic, LoadOptions, SaveOptions, Scene, SceneComponent};

pub use crate::common::id;

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(alias = "oven")]
pub struct Kiln {
    pub fuel: u32,
    #[scene(transient, snapshot)]
    pub heat: f32,
    #[scene(transient)]
    pub flicker: f32,
}

pub fn kiln(heat: f32) -> Kiln {
    Kiln { fuel: 3, heat, flicker: 0.0 }
}

pub fn snapshot() -> SaveOptions {
    SaveOptions::new().snapshot(true)
}

/// A file whose one node, `n`, has these components.
pub fn file(components: &str, state: &str) -> String {
    let nodes = format!(r#"[{{"id": "n", "components": {{{components}}}}}]"#);
    format!(
        "{{\"format\": \"four-scene\", \"version\": 1, \"nodes\": {nodes},\n\"state\": {state}}}"
    )
}

/// As [`file`], with state for that node's components alone.
pub fn file_with(components: &str, states: &str) -> String {
    file(components, &format!(r#"{{"nodes": [{{"id": "n", "components": {{{states}}}}}]}}"#))
}

/// A scene with one node, `n`, and seed 0.
pub fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let text = r#"{"format": "four-scene", "version": 1, "nodes": [{"id": "n"}]}"#;
    let mut scene = Scene::from_json(text).unwrap();
    scene.seed_ids(0);
    scene.insert(id("n"), component).unwrap();
    scene
}

/// The `state` section without white space, or nothing.
pub fn state_in(text: &str) -> String {
    let state = text.split_once("\n  \"state\": ").map_or("}", |(_, rest)| rest.trim_end());
    state.strip_suffix('}').unwrap().split_whitespace().collect()
}

/// The state of the components of the one node that has some.
pub fn states_of(scene: &Scene) -> String {
    let state = state_in(&scene.to_json_with(&snapshot()).unwrap().0);
    let states = state.split_once(r#""components":{"#).map_or("}}]}", |(_, rest)| rest);
    states.strip_suffix("}}]}").unwrap().to_owned()
}

/// The scene after a snapshot in text, in binary and as a document. Each gives the same snapshot again.
pub fn resumed_with(scene: &Scene, options: &LoadOptions) -> [Scene; 3] {
    let (text, _) = scene.to_json_with(&snapshot()).unwrap();
    let (bytes, _) = scene.to_bytes_with(&snapshot()).unwrap();
    let (document, _) = scene.to_document_with(&snapshot()).unwrap();
    let scenes = [
        Scene::from_json_with(&text, options).unwrap(),
        Scene::from_bytes_with(&bytes, options).unwrap(),
        Scene::from_document_with(&document, options).unwrap(),
    ];
    for (way, resumed) in scenes.iter().enumerate() {
        assert_eq!(resumed.to_json_with(&snapshot()).unwrap().0, text, "by way {way}");
    }
    scenes
}

pub fn resumed(scene: &Scene) -> [Scene; 3] {
    resumed_with(scene, &LoadOptions::new())
}

/// Each diagnostic as `Kind field: message`.
pub fn summary(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |it: &Diagnostic| {
        format!("{:?} {}: {}", it.kind(), it.field().unwrap_or("-"), it.message())
    };
    diagnostics.iter().map(line).collect()
}
