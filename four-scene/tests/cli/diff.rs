//! `diff` and `patch`.

use four_scene::{Compression, Document, SaveOptions};

use crate::support::scene;
use crate::{Folder, Run};

fn old_and_new() -> Folder {
    let old = scene(
        r#"{"id":"cave","name":"cave"}, {"id":"bat","name":"bat","parent":"cave","components":{"health":{"current":3}}},
        {"id":"key","name":"key"}, {"id":"door","name":"door","components":{"lock@2":{"key":"brass"}}}, {"id":"well"}"#,
    );
    let new = scene(
        r#"{"id":"well"}, {"id":"cave","name":"cave"}, {"id":"key","name":"key","parent":"cave"},
        {"id":"torch","name":"torch","parent":"cave","position":[0,2,0]}, {"id":"door","name":"gate","components":{"lock@2":{"key":"iron"}}}"#,
    );
    let new = new.replacen("\"nodes\"", r#""globals":{"score":{"points":1}},"nodes""#, 1);
    Folder::with(&[("old.scene.json", &old), ("new.scene.json", &new)])
}

const LISTING: &str = r#"changed   the scene
  + globals.score: {"points":1}
removed   "cave/bat" (bat)
  - health: {"current":3}
reordered well, now first
moved     "cave/key" (key), from among the roots
added     "cave/torch" (torch)
  + position: [0.0,2.0,0.0]
renamed   "gate" (door), from "door"
  ~ lock@2.key: "brass" -> "iron"
"#;

#[test]
fn diff_lists_the_changes_in_either_format() {
    let folder = old_and_new();
    folder.run("convert new.scene.json new.scene.bin").gives(0, "", "");
    folder.run("diff old.scene.json new.scene.json").gives(1, LISTING, "");
    folder.run("diff old.scene.json new.scene.bin").gives(1, LISTING, "");
    folder.run("diff new.scene.json new.scene.bin").gives(0, "", "");
}

#[test]
fn a_file_that_cannot_be_read_is_not_a_difference() {
    let folder = old_and_new();
    folder.write("empty.scene.json", "");
    folder.run("diff old.scene.json empty.scene.json").gives(
        2,
        "",
        "error: empty.scene.json:1:1: the file is empty\n",
    );
}

#[test]
fn colour_is_for_a_terminal_or_on_request_and_names_cannot_add_their_own() {
    let named = |name: &str| scene(&format!(r#"{{"id":"a","name":"{name}"}}"#));
    let folder = Folder::with(&[("a", &named("x")), ("b", &named("\\u001b[2J"))]);
    let line = r#"renamed   "\u{1b}[2J" (a), from "x""#;
    folder.run("diff a b").gives(1, &format!("{line}\n"), "");
    folder.run("diff --color always a b").gives(1, &format!("\x1b[36m{line}\x1b[0m\n"), "");
}

#[test]
fn of_a_long_value_only_the_changed_parts_are_shown() {
    let map = |tiles: &[u8]| {
        scene(&format!(r#"{{"id":"a","components":{{"map":{{"tiles":{tiles:?}}}}}}}"#))
    };
    let mut tiles = [0; 500];
    let folder = Folder::with(&[("a", &map(&tiles))]);
    tiles[321] = 7;
    folder.write("b", map(&tiles));
    folder.run("diff a b").gives(1, "changed   a\n  ~ map.tiles[321]: 0 -> 7\n", "");
    folder.write("b", map(&[1; 500]));
    assert!(folder.run("diff a b").stdout.ends_with("[11]: 0 -> 1\n    … and more in map.tiles\n"));
}

#[test]
fn two_long_strings_are_shown_from_just_before_they_differ() {
    let sign = |end: &str| {
        scene(&format!(r#"{{"id":"a","components":{{"sign":"{}{end}"}}}}"#, "é".repeat(200)))
    };
    let (folder, context) =
        (Folder::with(&[("a", &sign("in")), ("b", &sign("out"))]), "é".repeat(20));
    let listing = format!("changed   a\n  ~ sign: …{context}in\" -> …{context}out\"\n");
    folder.run("diff a b").gives(1, &listing, "");
}

fn with_patch() -> Folder {
    let folder = old_and_new();
    let Run { code, stdout, .. } = folder.run("diff --json old.scene.json new.scene.json");
    assert_eq!(code, Some(1));
    folder.write("edits.json", stdout);
    folder
}

#[test]
fn patch_keeps_the_format_and_can_be_undone() {
    let folder = with_patch();
    let [old, new] =
        ["old.scene.json", "new.scene.json"].map(|name| Document::load(folder.path(name)).unwrap());
    let encodings: [fn(&Document) -> Vec<u8>; 3] = [
        |document| document.to_json().unwrap().replace('\n', "\r\n").into(),
        |document| document.to_bytes().unwrap(),
        |document| {
            document.to_bytes_with(&SaveOptions::new().compression(Compression::Lz4)).unwrap().0
        },
    ];
    for encode in encodings {
        folder.write("file", encode(&old));
        folder.run("patch file edits.json").gives(0, "", "");
        assert_eq!(folder.bytes("file"), encode(&new));
        folder.run("patch --reverse file edits.json").gives(0, "", "");
        assert_eq!(folder.bytes("file"), encode(&old));
    }
}

#[test]
fn a_patch_that_does_not_fit_changes_nothing_and_says_why() {
    let folder = with_patch();
    folder.write("old.scene.json", folder.text("old.scene.json").replace("brass", "gold"));
    let why = "error: old.scene.json: node \"door\" (door), component \"lock\", field \"key\": the patch expects \"brass\", but found \"gold\"\n";
    folder.assert_untouched("old.scene.json", || {
        folder.run("patch old.scene.json edits.json").gives(1, "", why)
    });
}

#[test]
fn patch_warns_of_a_reference_that_it_leaves_dangling() {
    let folder = with_patch();
    let drawn = r#"{"id":"well","components":{"echo":{"$node":"bat"}}}"#;
    folder
        .write("old.scene.json", folder.text("old.scene.json").replace(r#"{"id":"well"}"#, drawn));
    let said = "warning: old.scene.json: node well, component \"echo\": refers to node bat, which is not in the scene\n";
    folder.run("patch old.scene.json edits.json").gives(0, "", said);
}

#[test]
fn patch_does_not_drop_comments_unasked() {
    for (flag, is_kept) in [("", true), ("--drop-comments", false)] {
        let folder = with_patch();
        folder.write("old.scene.json", format!("// mine\n{}", folder.text("old.scene.json")));
        assert_eq!(folder.run(&format!("patch {flag} old.scene.json edits.json")).code, Some(0));
        assert_eq!(folder.text("old.scene.json").starts_with("// mine\n"), is_kept);
        folder.run("diff old.scene.json new.scene.json").gives(0, "", "");
    }
}

#[test]
fn patch_warns_if_it_cannot_check_the_save_version() {
    let folder = with_patch();
    let mut migrated = Document::load(folder.path("old.scene.json")).unwrap();
    migrated.set_meta(&serde_json::json!({"save_version": 2})).unwrap();
    folder.write("old.scene.json", migrated.to_json().unwrap());
    let Run { code, stderr, .. } = folder.run("patch old.scene.json edits.json");
    assert_eq!(code, Some(0));
    assert!(
        stderr.starts_with("warning: old.scene.json: the patch states no save version"),
        "{stderr}"
    );
}
