//! Small documents, and ways to look at what they import as.

use four_scene::serde_json::Value;
use four_scene::{Diagnostic, DiagnosticKind, Document, NodeId, Scene};

pub fn id(spelled: &str) -> NodeId {
    spelled.parse().unwrap()
}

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

/// Imports a document, and checks that the result survives both of our formats.
#[track_caller]
pub fn import(text: &str) -> Scene {
    let scene = Scene::from_json(text).unwrap();
    let saved = scene.to_json().unwrap();
    let ways = [
        Scene::from_json(text),
        Scene::from_json(&saved),
        Scene::from_bytes(&scene.to_bytes().unwrap()),
        Scene::from_json(&Document::from_json(text).unwrap().to_json().unwrap()),
    ];
    for (way, again) in ways.into_iter().enumerate() {
        assert_eq!(again.unwrap().to_json().unwrap(), saved, "by way {way}");
    }
    scene
}

#[track_caller]
pub fn component(scene: &Scene, node: impl Into<Option<NodeId>>, name: &str) -> Value {
    scene.component_json(node, name).unwrap().unwrap()
}

/// The names of the nodes, with each one's children in brackets.
pub fn outline(scene: &Scene) -> String {
    fn list(scene: &Scene, nodes: Vec<NodeId>) -> String {
        let entry = |&node: &NodeId| {
            let (name, children) = (scene.name(node).unwrap(), scene.children(node).collect());
            format!("{name}({})", list(scene, children)).replace("()", "")
        };
        nodes.iter().map(entry).collect::<Vec<_>>().join(" ")
    }
    list(scene, scene.roots().collect())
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

#[track_caller]
pub fn errors(text: &str) -> Vec<String> {
    Scene::from_json(text).unwrap_err().diagnostics().iter().map(summary).collect()
}
