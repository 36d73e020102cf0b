//! What many tests need.

use std::fmt::Debug;

use four_scene::{Diagnostic, Document, Error, LoadOptions, NodeId, Scene, SceneComponent};

pub use crate::common::file;

/// The id of the node in [`file_with`] and [`scene_with`].
pub fn node() -> NodeId {
    "n".parse().unwrap()
}

/// A file whose one node has the given components.
pub fn file_with(components: &str) -> String {
    file(&format!(r#""nodes": [{{"id": "n", "components": {{{components}}}}}]"#))
}

pub fn scene_with<T: SceneComponent>(component: T) -> Scene {
    let mut scene = Scene::from_json(&file_with("")).unwrap();
    scene.insert(node(), component).unwrap();
    scene
}

/// Removes the white space between tokens.
pub fn minify(text: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let keep = |&c: &char| {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        in_string || !c.is_ascii_whitespace()
    };
    text.chars().filter(keep).collect()
}

/// The minified components of a scene that has one node.
pub fn saved_components(scene: &Scene) -> String {
    components_in(&scene.to_json().unwrap())
}

pub fn components_in(text: &str) -> String {
    match minify(text).split_once(r#""components":{"#) {
        Some((_, rest)) => rest.strip_suffix("}}]}").unwrap().to_owned(),
        None => String::new(),
    }
}

/// The minified payload of the one component in a scene.
pub fn saved_payload(scene: &Scene) -> String {
    saved_components(scene).split_once("\":").unwrap().1.to_owned()
}

pub fn reloads(scene: &Scene) -> Vec<Scene> {
    reloads_with(scene, &LoadOptions::new())
}

/// The scene after each of the ways out of memory and back, which must all agree on its text.
pub fn reloads_with(scene: &Scene, options: &LoadOptions) -> Vec<Scene> {
    let (text, bytes) = (scene.to_json().unwrap(), scene.to_bytes().unwrap());
    let document = Document::from_json(&text).unwrap();
    assert_eq!(document.to_json().unwrap(), text, "formatting without the types");
    assert_eq!(Document::from_bytes(&bytes).unwrap().to_json().unwrap(), text, "converting");
    assert_eq!(scene.to_document().unwrap(), document);
    let scenes = vec![
        Scene::from_json_with(&text, options).unwrap(),
        Scene::from_json_with(&minify(&text), options).unwrap(),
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

/// Checks how a component is spelled, and that it comes back from every way and from a copy.
///
/// Values are compared as `Debug` prints them, which tells -0.0 from 0.0 and holds NaN equal.
#[track_caller]
pub fn assert_saved_as<T: SceneComponent + Debug>(component: T, payload: &str) {
    let expected = format!("{component:?}");
    let mut scene = scene_with(component);
    assert_eq!(saved_payload(&scene), minify(payload));
    for reloaded in reloads(&scene) {
        assert_eq!(format!("{:?}", reloaded.get::<T>(node()).unwrap()), expected);
    }
    let copy = scene.duplicate(node()).unwrap();
    let copy = format!("{:?}", scene.get::<T>(copy).unwrap());
    assert_eq!(
        copy.replace(&scene.nodes().last().unwrap().to_string(), &node().to_string()),
        expected
    );
}

/// The component that a file with these components gives, which must load without a warning.
#[track_caller]
pub fn load<T: SceneComponent>(components: &str) -> T {
    let mut scene = Scene::from_json(&file_with(components)).unwrap();
    assert_eq!(scene.warnings(), []);
    scene.remove(node()).unwrap()
}

/// Each diagnostic as `field: message`.
pub fn summary(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |diagnostic: &Diagnostic| match diagnostic.field() {
        Some(field) => format!("{field}: {}", diagnostic.message()),
        None => diagnostic.message().to_owned(),
    };
    diagnostics.iter().map(line).collect()
}

#[track_caller]
pub fn problems<T: Debug>(result: Result<T, Error>) -> Vec<String> {
    summary(result.unwrap_err().diagnostics())
}

/// What is wrong with a file that has these components. Text and binary must say the same.
#[track_caller]
pub fn load_problems(components: &str) -> Vec<String> {
    let text = file_with(components);
    let mut in_text = problems(Scene::from_json(&text));
    let mut in_binary =
        problems(Scene::from_bytes(&Document::from_json(&text).unwrap().to_bytes().unwrap()));
    in_text.sort();
    in_binary.sort();
    assert_eq!(in_text, in_binary);
    in_text
}

/// The header of an uncompressed binary file with no `meta`, but for its checksum.
const HEADER: &[u8] = b"\x89SCENE\r\n\x01\0\0\0\0\0\0";

/// A binary file around any body, with checksums that match.
pub fn binary_file(body: &[u8]) -> Vec<u8> {
    [HEADER, body].map(|part| [part, &crc32fast::hash(part).to_le_bytes()].concat()).concat()
}

pub fn body_of(file: &[u8]) -> &[u8] {
    &file[HEADER.len() + 4..file.len() - 4]
}
