//! What the tests of several programs need.

#![allow(dead_code, reason = "each program uses a part")]

use four_scene::{NodeId, Scene};

pub fn id(spelled: &str) -> NodeId {
    spelled.parse().unwrap()
}

/// A file on one line, with the given top-level members.
pub fn file(members: &str) -> String {
    format!(r#"{{"format": "four-scene", "version": 1, {members}}}"#)
}

pub fn nodes(list: &str) -> String {
    file(&format!(r#""nodes": [{list}]"#))
}

/// A node whose id and name are `label`, with this inside its link after the source.
pub fn instance(label: &str, source: &str, more: &str) -> String {
    format!(
        r#"{{"id": "{label}", "name": "{label}", "instance": {{"source": "{source}", {more}}}}}"#
    )
}

/// The tree, as `a(b c) d`.
pub fn outline(scene: &Scene) -> String {
    fn of(scene: &Scene, ids: Vec<NodeId>) -> String {
        let node = |id| match of(scene, scene.children(id).collect()) {
            children if children.is_empty() => scene.name(id).unwrap().to_owned(),
            children => format!("{}({children})", scene.name(id).unwrap()),
        };
        ids.into_iter().map(node).collect::<Vec<_>>().join(" ")
    }
    of(scene, scene.roots().collect())
}
