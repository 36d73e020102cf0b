//! Patches, and documents at other save versions.

use four_scene::{DiagnosticKind, Document, Patch, Scene};

use crate::support::*;

fn at(version: u32, nodes: &str) -> Document {
    file(&format!("'meta': {{'save_version': {version}}},"), nodes)
}

#[test]
fn a_patch_fits_only_the_save_version_that_it_was_made_at() {
    let new = at(2, "{'id': 'orc'}");
    let patch = Patch::from_json(&at(2, "").diff(&new).to_json()).unwrap();
    let error = at(3, "").apply_patch(&patch).unwrap_err().to_string();
    assert_eq!(error, r#"field "meta.save_version": the patch expects 2, but found 3"#);
    assert!(nodes("").apply_patch(&patch).is_err());

    let mut patched = at(2, "");
    patched.apply_patch(&patch).unwrap();
    assert_same(&patched, &new);
    assert!(new.diff(&new).is_empty());
}

#[test]
fn a_patch_can_still_raise_it() {
    let (mut patched, new) = (at(2, ""), at(3, "{'id': 'orc'}"));
    patched.apply_patch(&patched.diff(&new)).unwrap();
    assert_same(&patched, &new);
}

#[test]
fn a_patch_that_states_none_gives_a_warning_on_a_later_one() {
    let patch = nodes("").diff(&nodes("{'id': 'orc'}"));
    let (mut first, mut later) = (nodes(""), at(2, ""));
    let mut scene = Scene::from_document(&later).unwrap();
    scene.take_warnings();
    first.apply_patch(&patch).unwrap();
    later.apply_patch(&patch).unwrap();
    scene.apply_patch(&patch).unwrap();
    assert_eq!(first.warnings(), []);
    for warnings in [later.warnings(), scene.warnings()] {
        let [warning] = warnings else { panic!("{warnings:?}") };
        assert_eq!(warning.kind(), DiagnosticKind::Migration);
        assert!(
            warning
                .message()
                .starts_with("the patch states no save version, and the scene is at 2")
        );
    }
    let mut stated = at(2, "");
    stated.apply_patch(&stated.diff(&later)).unwrap();
    assert_eq!(stated.warnings(), []);
}
