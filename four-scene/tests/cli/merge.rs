//! `merge` by itself.

use four_scene::Document;

use crate::Folder;
use crate::support::scene;

pub fn lamp(name: &str, watts: u8, more: &str) -> Document {
    let node = format!(
        r#"{{"id":"lamp","name":"{name}","components":{{"light":{{"watts":{watts}}}}}}},{more}"#
    );
    Document::from_json(&scene(&node)).unwrap()
}

fn text(document: Document) -> String {
    document.to_json().unwrap()
}

fn conflicting(encode: fn(Document) -> Vec<u8>) -> Folder {
    let folder = Folder::with(&[]);
    folder.write("base", encode(lamp("lamp", 40, "")));
    folder.write("ours", encode(lamp("lamp", 60, "")));
    folder.write("theirs", encode(lamp("light", 80, "")));
    folder
}

pub const CONFLICT: &str =
    "node \"lamp\" (lamp), component \"light\", field \"watts\": ours has 60, and theirs has 80";

#[test]
fn a_conflict_in_text_is_marked_with_the_files_own_line_endings() {
    let folder = conflicting(|document| text(document).replace('\n', "\r\n").into());
    let said = format!(
        "conflict: ours: {CONFLICT}\nnote: ours: 1 conflict marked; keep one side of each\n"
    );
    folder.run("merge --marker-size 3 base ours theirs").gives(1, "", &said);
    let block = "<<< ours\n          \"watts\": 60\n===\n          \"watts\": 80\n>>> theirs\n";
    let marked = text(lamp("light", 0, "")).replace("          \"watts\": 0\n", block);
    assert_eq!(folder.text("ours"), marked.replace('\n', "\r\n"));
}

#[test]
fn a_binary_file_stays_as_ours_until_it_is_settled() {
    for (flag, watts) in [("--ours", 60), ("--theirs", 80), ("--neither", 40)] {
        let folder = conflicting(|document| document.to_bytes().unwrap());
        folder.assert_untouched("ours", || {
            assert_eq!(folder.run("merge base ours theirs").code, Some(1))
        });
        folder.run(&format!("merge {flag} base ours theirs")).gives(
            0,
            "",
            &format!("settled: ours: {CONFLICT}\n"),
        );
        assert_eq!(folder.bytes("ours"), lamp("light", watts, "").to_bytes().unwrap());
    }
}

#[test]
fn a_broken_version_is_named_and_text_is_merged_by_lines() {
    let folder = conflicting(|document| text(document).into());
    folder.write("theirs", "");
    let said = "warning: a.scene.json (theirs):1:1: the file is empty\n\
        note: a.scene.json: merged by lines, with conflicts\n";
    folder.run("merge --name a.scene.json base ours theirs").gives(1, "", said);
    assert!(folder.text("ours").starts_with("<<<<<<< ours\n"));

    let folder = conflicting(|document| document.to_bytes().unwrap());
    folder.write("theirs", "");
    folder.assert_untouched("ours", || {
        assert_eq!(folder.run("merge base ours theirs").code, Some(2))
    });
}

#[test]
fn their_comment_arrives() {
    let folder = conflicting(|document| text(document).into());
    folder.write("theirs", format!("// theirs\n{}", text(lamp("light", 40, ""))));
    folder.run("merge base ours theirs").gives(0, "", "");
    assert_eq!(folder.text("ours"), format!("// theirs\n{}", text(lamp("light", 60, ""))));
}

#[test]
fn settling_warns_of_a_reference_that_it_leaves_dangling_and_of_no_other() {
    let linked = r#"{"id":"i","instance":{"source":"lamp"}}"#;
    let unpacked = r#"{"id":"i"},{"id":"i/pole","parent":"i"}"#;
    let version = |instance: &str, target: &str| {
        let components = format!(r#"{{"from":{{"$node":"gone"}},"to":{target}}}"#);
        scene(&format!(r#"{instance},{{"id":"moth","components":{components}}}"#))
    };
    let folder = Folder::with(&[
        ("base", &version(linked, "null")),
        ("ours", &version(unpacked, "null")),
        ("theirs", &version(linked, r#"{"$node":"i/bulb"}"#)),
    ]);
    folder.run("merge --theirs base ours theirs").gives(
        0,
        "",
        "settled: ours: node moth, component \"to\": theirs refers to node i/bulb, which ours deleted\n\
         warning: ours: node moth, component \"to\": refers to node i/bulb, which is not in the scene\n",
    );
}
