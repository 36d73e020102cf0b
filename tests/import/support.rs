//! Small documents, and ways to look at what they import as.

use four_scene::serde_json::Value;
use four_scene::{Diagnostic, DiagnosticKind, Document, LoadOptions, NodeId, Scene};

pub use crate::common::{id, outline};

/// A fourJS document whose nodes start on line 2.
pub fn fourjs(nodes: &str) -> String {
    format!("{{\"formatVersion\": 1, \"nodes\": [\n{nodes}]}}")
}

/// An `.fscene` document whose other members start on line 2. `#A` is short for the id
/// `n:00000000000A0`.
pub fn fscene(members: &str) -> String {
    format!("{{\"fscene\": 4,\n{}}}", with_ids(members))
}

pub fn with_ids(text: &str) -> String {
    ('A'..='H').fold(text.to_owned(), |text, letter| {
        text.replace(&format!("#{letter}"), &format!("n:00000000000{letter}0"))
    })
}

/// An `.fsceneb` container of these chunks.
pub fn container(version: u32, chunks: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut body = Vec::new();
    for (kind, data) in chunks {
        body.extend([&(data.len() as u32).to_le_bytes(), kind.as_bytes(), data].concat());
        body.resize(body.len().next_multiple_of(8), 0);
    }
    let header = [version, 16 + body.len() as u32, 0].map(u32::to_le_bytes);
    [b"FSCB", header.as_flattened(), &body].concat()
}

/// The data of a `BLOB` chunk for the id that `#letter` stands for.
pub fn blob(letter: char, bytes: &[u8]) -> Vec<u8> {
    [&13_u32.to_le_bytes(), format!("00000000000{letter}0").as_bytes(), bytes].concat()
}

/// Options with which these are all the files there are.
pub fn files(files: &[(&str, impl AsRef<[u8]>)]) -> LoadOptions {
    let files: Vec<_> =
        files.iter().map(|(name, it)| (name.to_string(), it.as_ref().to_vec())).collect();
    LoadOptions::new().resolver(move |source: &str| {
        let file = files.iter().find(|(name, _)| name == source);
        file.map(|(_, bytes)| bytes.clone()).ok_or(std::io::ErrorKind::NotFound.into())
    })
}

/// Imports a document, and checks that the result survives both of our formats.
#[track_caller]
pub fn import(text: &str) -> Scene {
    import_with(text, &LoadOptions::new())
}

#[track_caller]
pub fn import_with(file: impl AsRef<[u8]>, options: &LoadOptions) -> Scene {
    let load = |bytes: &[u8]| Scene::from_bytes_with(bytes, options).unwrap();
    let (scene, document) =
        (load(file.as_ref()), Document::from_bytes_with(file.as_ref(), options));
    let saved = scene.to_json().unwrap();
    let ways = [
        file.as_ref(),
        saved.as_bytes(),
        &scene.to_bytes().unwrap(),
        &document.unwrap().to_json().unwrap().into_bytes(),
    ];
    for (way, again) in ways.into_iter().map(load).enumerate() {
        assert_eq!(again.to_json().unwrap(), saved, "by way {way}");
    }
    scene
}

#[track_caller]
pub fn component(scene: &Scene, node: impl Into<Option<NodeId>>, name: &str) -> Value {
    scene.component_json(node, name).unwrap().unwrap()
}

/// `line:column field: message`.
fn summary(diagnostic: &Diagnostic) -> String {
    let (line, column) = (diagnostic.line().unwrap(), diagnostic.column().unwrap());
    let field = diagnostic.field().map(|field| format!(" {field}")).unwrap_or_default();
    format!("{line}:{column}{field}: {}", diagnostic.message())
}

/// All but those that say that no type is registered for an imported component.
pub fn warnings(scene: &Scene) -> Vec<String> {
    let is_notable = |warning: &&Diagnostic| warning.kind() != DiagnosticKind::UnknownComponent;
    scene.warnings().iter().filter(is_notable).map(summary).collect()
}

/// As [`warnings`], without their places.
pub fn messages(scene: &Scene) -> Vec<&str> {
    let notable =
        scene.warnings().iter().filter(|it| it.kind() != DiagnosticKind::UnknownComponent);
    notable.map(Diagnostic::message).collect()
}

#[track_caller]
pub fn errors(text: &str) -> Vec<String> {
    Scene::from_json(text).unwrap_err().diagnostics().iter().map(summary).collect()
}
