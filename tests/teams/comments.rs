//! Comments stay beside what they describe.

use four_scene::{DiagnosticKind, Document, SaveOptions, Scene};

use crate::project::*;

const COMMENTED: &str = r#"// The cave.
{ /* top */
  "format": "four-scene",
  "version": 1,
  "nodes": [
    // Do not move.
    {
      "id": "a",
      "position": [1.0, 0.0, 0.0], // By the door.
      "components": {
        /* Tuned in
           May. */
        "notes": {
          "rows": [
            // North.
            0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            1 // South.
          ],
          "steps": [
            {
              "say": "// no comment" // First.
            },
            // Second.
            {
              "say": "b"
            }
          ]
          // More to come.
        }
      }
    }, // End of a.
    {
      "id": "b"
    }
    // No more nodes.
  ]
}
// The end.
"#;

fn document(text: &str) -> Document {
    Document::from_json(text).unwrap()
}

/// The line that has `comment`, and the next.
#[track_caller]
fn around(text: &str, comment: &str) -> String {
    assert_eq!(text.matches(comment).count(), 1, "{text}");
    let lines = text.lines().skip_while(|line| !line.contains(comment)).take(2).map(str::trim);
    Vec::from_iter(lines).join(" | ").replace('"', "'")
}

#[test]
fn a_commented_file_saves_as_it_was() {
    let scene = Scene::from_json(COMMENTED).unwrap();
    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!((&*text, report.warnings()), (COMMENTED, &[][..]));
    assert_eq!(scene.to_document().unwrap().to_json().unwrap(), COMMENTED);
    assert_eq!(document(&COMMENTED.replace('\n', "\r\n")).to_json().unwrap(), COMMENTED);
    let folder = tempfile::tempdir().unwrap();
    scene.save(folder.path().join("a.json")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("a.json")).unwrap(), COMMENTED);
}

#[test]
fn a_comment_in_any_gap_survives_and_then_stays_put() {
    let plain = nodes(
        r#"{"id": "a", "visible": true, "components": {"c": {"x": [1, 2], "e": {}, "l": [], "r": {"$node": "a"}}}}"#,
    );
    let is_outside_strings = |at: usize| plain[..at].matches('"').count().is_multiple_of(2);
    let is_gap = |&at: &usize| {
        at == 0 || plain[..at].ends_with(|c: char| !c.is_alphanumeric()) && is_outside_strings(at)
    };
    for (at, comment) in (0..=plain.len())
        .filter(is_gap)
        .flat_map(|at| ["/*1*/ /*2*/", "//1\n//2\n", "/*1\n*/ //2\n"].map(|it| (at, it)))
    {
        let saved = document(&[&plain[..at], comment, &plain[at..]].concat()).to_json().unwrap();
        assert!(comment.split_whitespace().all(|part| saved.contains(part)), "{saved}");
        assert_eq!(
            (document(&saved).to_json().unwrap(), document(&saved)),
            (saved, document(&plain))
        );
    }
}

#[test]
fn they_follow_their_nodes_and_items_through_edits() {
    let mut scene = Scene::from_json(COMMENTED).unwrap();
    scene.reparent(id("a"), id("b")).unwrap();
    let mut notes = scene.component_json(id("a"), "notes").unwrap().unwrap();
    notes["steps"].as_array_mut().unwrap().reverse();
    scene.set_component_json(id("a"), "notes", &notes).unwrap();
    let text = scene.to_json().unwrap();
    assert!(text.contains("// Do not move.\n    {\n      \"id\": \"a\""), "{text}");
    assert!(
        text.contains("[\n            // Second.\n") && text.contains("no comment\" // First."),
        "{text}"
    );

    scene.start_recording();
    scene.despawn(id("a")).unwrap();
    let removal = scene.finish_recording().unwrap();
    assert!(!scene.to_json().unwrap().contains("By the door"));
    scene.apply_patch(&removal.inverse()).unwrap();
    assert_eq!(scene.to_json().unwrap(), text);
}

#[test]
fn one_whose_value_is_gone_stays_within_what_held_that() {
    let mut scene = Scene::from_json(COMMENTED).unwrap();
    scene.transform_mut(id("a")).unwrap().position = [0.0; 3];
    assert_eq!(
        around(&scene.to_json().unwrap(), "By the door"),
        "// By the door. | }, // End of a."
    );
}

#[test]
fn they_follow_an_alias() {
    let old = nodes(
        "{\"components\": {// Orc.\n\"creature\": {\"attributes\": {\"health\": 5, // Weak.\n\"speed\": 1}}}}",
    );
    let text = Scene::from_json(&old.replace("{// Orc", "{\n// Orc")).unwrap().to_json().unwrap();
    assert_eq!(
        [around(&text, "Orc"), around(&text, "Weak")],
        ["// Orc. | 'enemy': {", "'hp': 5, // Weak. | 'speed': 1"]
    );
}

#[test]
fn a_binary_save_says_that_it_has_none() {
    let (_, report) = document(COMMENTED).to_bytes_with(&SaveOptions::new()).unwrap();
    assert_eq!(
        Vec::from_iter(report.warnings().iter().map(|it| it.kind())),
        [DiagnosticKind::NotKept]
    );
}

#[test]
fn a_patch_an_append_and_a_paste_keep_them() {
    let (mut target, mut renamed) = (document(COMMENTED), document(COMMENTED));
    renamed.rename(id("b"), "bat").unwrap();
    renamed.set_meta(&1).unwrap();
    target.apply_patch(&target.diff(&renamed)).unwrap();
    assert_eq!(target.to_json().unwrap().matches("//").count(), COMMENTED.matches("//").count());

    let (source, mut scene) =
        (Scene::from_json(COMMENTED).unwrap(), Scene::from_json(&nodes(r#"{"id": "a"}"#)).unwrap());
    scene.paste(None, &source.copy(&[id("a")]).unwrap()).unwrap();
    assert!(around(&scene.to_json().unwrap(), "By the door").starts_with("'position'"));
}

#[test]
fn a_merge_has_what_either_side_wrote_and_lacks_what_either_deleted() {
    let ours = COMMENTED.replace("// North.", "// Up.").replace("[1.0,", "[2.0,");
    let theirs =
        COMMENTED.replace("\"id\": \"b\"", "\"id\": \"b\" // New.").replace(" // End of a.", "");
    let both = theirs.replace("// North.", "// Up.").replace("[1.0,", "[2.0,");
    for [one, another] in [[&ours, &theirs], [&theirs, &ours]] {
        let merge =
            Document::merge(&document(COMMENTED), &document(one), &document(another)).unwrap();
        assert_eq!(
            [merge.to_json().unwrap(), merge.into_document().unwrap().to_json().unwrap()],
            [&*both; 2]
        );
    }
}

#[test]
fn one_in_a_conflict_stands_on_both_sides() {
    let [ours, theirs] = ["[2.0,", "[3.0,"].map(|x| COMMENTED.replace("[1.0,", x));
    let marked = Document::merge(&document(COMMENTED), &document(&ours), &document(&theirs))
        .unwrap()
        .to_json()
        .unwrap();
    let [own, their] =
        [&ours, &theirs].map(|text| text.lines().find(|line| line.contains("position")).unwrap());
    assert_eq!(
        marked,
        ours.replace(own, &format!("<<<<<<< ours\n{own}\n=======\n{their}\n>>>>>>> theirs"))
    );
}

#[test]
fn commenting_on_a_node_conflicts_with_deleting_it() {
    let [base, ours, theirs] =
        [r#"{"id": "a"}"#, "", r#"{"id": "a" /* Keep! */}"#].map(|it| document(&nodes(it)));
    let merge = Document::merge(&base, &ours, &theirs).unwrap();
    assert_eq!(merge.conflicts()[0].message(), "deleted in ours, and commented on in theirs");
    assert_eq!(merge.to_json().unwrap().matches("Keep!").count(), 1);
}
