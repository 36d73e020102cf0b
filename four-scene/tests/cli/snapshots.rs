//! Commands that rewrite a file keep its `state` section, or leave the file alone.

use four_scene::Document;

use crate::support::Folder;

fn snapshot(state: &str) -> String {
    let text = format!(
        r#"{{"format": "four-scene", "version": 1,
        "nodes": [{{"id": "n", "components": {{"four:kinematic-controller": {{}}, "gun": {{}}}}}}],
        "state": {{"mint": "0000000000007", "nodes": [{{"id": "n", "components": {{
            "four:kinematic-controller": {state}, "gun": {{"heat": 1}}}}}}]}}}}"#
    );
    Document::from_json(&text).unwrap().to_json().unwrap()
}

const IDLE: &str = r#"{"translation": null, "rotation": null}"#;

#[test]
fn converting_there_and_back_changes_nothing() {
    let folder = Folder::with(&[("a.scene.json", &snapshot(IDLE))]);
    folder.run("convert a.scene.json b.scene.bin").gives(0, "", "");
    folder.run("convert b.scene.bin c.scene.json").gives(0, "", "");
    assert_eq!(folder.text("c.scene.json"), snapshot(IDLE));
}

#[test]
fn upgrading_writes_the_state_again() {
    let folder = Folder::with(&[("a.scene.json", &snapshot("{}"))]);
    assert_eq!(folder.run("upgrade a.scene.json").code, Some(0));
    assert_eq!(folder.text("a.scene.json"), snapshot(IDLE));
}

#[test]
fn upgrading_refuses_to_drop_state() {
    let folder = Folder::with(&[("a.scene.json", &snapshot(r#"{"scale": null}"#))]);
    folder.assert_untouched("a.scene.json", || {
        assert_eq!(folder.run("upgrade a.scene.json").code, Some(1));
    });
}
