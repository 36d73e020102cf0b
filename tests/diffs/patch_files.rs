//! The JSON form of a patch.

use four_scene::{Document, Patch};

use crate::support::{assert_same, file};

const STORED: &str = include_str!("../golden/files/v1.patch.json");

fn versions() -> [Document; 2] {
    [
        file(
            "'meta': {'title': 'Cave'},",
            "{'id': 'hall'}, {'id': 'bat', 'parent': 'hall', 'components': {'health': {'current': 3}}},
             {'id': 'door', 'name': 'door', 'components': {'lock@2': {'tries': 3, 'key': 'brass'}}}, {'id': 'key'}, {'id': 'well'}",
        ),
        file(
            "'meta': {'title': 'Cave', 'music': 'drips'},",
            "{'id': 'well'}, {'id': 'hall'}, {'id': 'key', 'parent': 'hall'}, {'id': 'torch', 'parent': 'hall', 'position': [0, 2, 0]},
             {'id': 'door', 'name': 'gate', 'components': {'lock@2': {'key': 'iron'}}}",
        ),
    ]
}

#[test]
fn a_stored_patch_is_written_and_read_as_it_always_was() {
    let [mut old, new] = versions();
    assert_eq!(old.diff(&new).to_json(), STORED);
    let patch = Patch::from_json(STORED).unwrap();
    assert_eq!(patch, old.diff(&new));
    old.apply_patch(&patch).unwrap();
    assert_same(&old, &new);
}

fn with_changes(changes: &str) -> String {
    format!("{{'format': 'four-scene-patch', 'version': 1, 'changes': [\n{changes}]}}")
        .replace('\'', "\"")
}

#[test]
fn a_malformed_patch_says_where_and_why() {
    let cases = [
        (
            with_changes("{'change': 'added', 'node': 'a', 'to': {}}"),
            "line 2, column 1: field 'changes[0].new': this field is missing",
        ),
        (
            with_changes("{'change': 'moved', 'node': 7}"),
            "line 2, column 29: field 'changes[0].node': expected a string, found 7",
        ),
        (
            with_changes("{'change': 'changed', 'path': [], 'nwe': 1}"),
            "line 2, column 35: field 'changes[0].nwe': this key has no meaning here",
        ),
        ("\n".to_owned(), "the patch file is empty"),
        (
            Document::new().to_json().unwrap(),
            "line 1, column 1: this is not a patch: it lacks 'format': 'four-scene-patch'",
        ),
        (
            with_changes("").replace(": 1", ": 3"),
            "line 1, column 43: field 'version': the patch has format version 3, and this build reads up to 2; update four-scene",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(Patch::from_json(&text).unwrap_err().to_string().replace('"', "'"), message);
    }
}

#[test]
fn a_patch_that_was_written_by_hand_cannot_make_an_invalid_document() {
    let cases = [
        "{'change': 'changed', 'node': 'key', 'path': ['position'], 'old': [0, 0, 0], 'new': 'up'}",
        "{'change': 'changed', 'node': 'key', 'path': ['parent'], 'new': 'key'}",
        "{'change': 'changed', 'node': 'key', 'path': ['components', ''], 'new': 1}",
        "{'change': 'changed', 'node': 'key', 'path': ['x'], 'new': 1}, {'change': 'changed', 'node': 'key', 'path': ['x'], 'new': 2}",
        "{'change': 'changed', 'path': ['nodes'], 'new': []}",
        "{'change': 'changed', 'path': ['skins', 's'], 'new': {}}",
        "{'change': 'changed', 'path': ['assets', 'a'], 'new': {'bytes': '?'}}",
        "{'change': 'added', 'node': 'x', 'to': {'parent': 'x'}, 'new': {}}",
        "{'change': 'added', 'node': 'x', 'to': {}, 'new': 7}",
        "{'change': 'added', 'node': 'x', 'to': {}, 'new': {}}, {'change': 'added', 'node': 'x', 'to': {}, 'new': {}}",
        "{'change': 'removed', 'node': 'key', 'from': {}, 'old': {}}, {'change': 'added', 'node': 'x', 'to': {'parent': 'key'}, 'new': {}}",
    ];
    for changes in cases {
        let [mut target, _] = versions();
        assert!(
            target.apply_patch(&Patch::from_json(&with_changes(changes)).unwrap()).is_err(),
            "{changes}"
        );
        assert_same(&target, &versions()[0]);
    }
}

#[test]
fn no_cut_or_altered_patch_panics_or_breaks_its_target() {
    let words: Vec<_> = STORED.split('"').collect();
    for (place, other) in (1..words.len())
        .step_by(2)
        .flat_map(|at| ["hall", "key", "torch", "after", "name", ""].map(|word| (at, word)))
    {
        let mut altered = words.clone();
        altered[place] = other;
        let [mut target, _] = versions();
        match Patch::from_json(&altered.join("\"")).and_then(|patch| target.apply_patch(&patch)) {
            Ok(()) => {
                assert_same(&Document::from_json(&target.to_json().unwrap()).unwrap(), &target)
            }
            Err(_) => assert_same(&target, &versions()[0]),
        }
    }
    assert!((0..STORED.len() - 1).all(|length| Patch::from_json(&STORED[..length]).is_err()));
}
