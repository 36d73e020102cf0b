//! What a diff finds, and when a patch fits.

use four_scene::serde_json::{self, Value};
use four_scene::{DiagnosticKind, Document, Limits, LoadOptions};

use crate::support::{assert_same, components, file, nodes, tree};

/// Each change as its verb, its node and its path. It also holds the patch to work both ways.
#[track_caller]
fn changes(old: &Document, new: &Document) -> Vec<String> {
    let patch = old.diff(new);
    let mut patched = old.clone();
    patched.apply_patch(&patch).unwrap();
    assert_same(&patched, new);
    patched.apply_patch(&patch.inverse()).unwrap();
    assert_same(&patched, old);

    let json: Value = serde_json::from_str(&patch.to_json()).unwrap();
    let summary = |change: &Value| {
        let path = change["path"].as_array().into_iter().flatten();
        let words = [&change["change"], &change["node"]].into_iter().chain(path);
        words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    json["changes"].as_array().unwrap().iter().map(summary).collect()
}

#[track_caller]
fn assert_refused(mut target: Document, [old, new]: [Document; 2], why: &str) {
    let before = target.clone();
    let error = target.apply_patch(&old.diff(&new)).unwrap_err();
    assert_eq!(error.to_string().replace('"', "'"), why);
    assert_same(&target, &before);
}

#[test]
fn equal_documents_give_an_empty_patch_in_any_format() {
    let text = nodes("{'id': 'a', 'position': ['NaN', 0, 0], 'components': {'c': {'x': 1.50}}}");
    assert!(text.diff(&Document::from_bytes(&text.to_bytes().unwrap()).unwrap()).is_empty());
}

#[test]
fn a_diff_names_what_happened_to_each_node() {
    assert_eq!(
        changes(&tree("a b<a c"), &tree("c d<c e<d")),
        ["removed a", "removed b", "added d", "added e"]
    );
    assert_eq!(changes(&tree("a b<a"), &tree("b a<b")), ["moved b", "moved a"]);
    assert_eq!(changes(&tree("a b<a"), &tree("b")), ["removed a", "moved b"]);
    assert_eq!(
        changes(&nodes("{'id': 'a'}"), &nodes("{'id': 'a', 'name': 'x'}")),
        ["renamed a name"]
    );
}

#[test]
fn only_the_fewest_nodes_count_as_reordered() {
    assert_eq!(changes(&tree("a b c d e"), &tree("b c d e a")), ["reordered a"]);
    assert_eq!(changes(&tree("a b c d e"), &tree("e a b c d")), ["reordered e"]);
    assert_eq!(changes(&tree("a b c"), &tree("x a c")), ["removed b", "added x"]);
}

#[test]
fn the_unit_is_a_node_key_or_a_field_at_any_depth() {
    let old = nodes(
        "{'id': 'n', 'tint': 1, 'components': {'c': {'a': {'deep': 1}, 'gone': 1}, 'list': [1], 'old': {}}}",
    );
    let new = nodes(
        "{'id': 'n', 'scale': [2, 2, 2], 'visible': false, 'components': {'c': {'first': 0, 'a': {'deep': 2}}, 'list': [2], 'old@2': {}}}",
    );
    let expected = [
        "tint",
        "scale",
        "visible",
        "components old",
        "components c gone",
        "components c first",
        "components c a deep",
        "components list",
        "components old@2",
    ];
    assert_eq!(changes(&old, &new), expected.map(|path| format!("changed n {path}")));
}

#[test]
fn digits_and_the_order_of_keys_are_changes_too() {
    assert_eq!(
        changes(&components("'c': {'x': 1}"), &components("'c': {'x': 1.0}")),
        ["changed n components c x"]
    );
    assert_eq!(
        changes(&components("'c': {'x': 1, 'y': 2}"), &components("'c': {'y': 2, 'x': 1}")),
        ["changed n components c"]
    );
    assert_eq!(
        changes(&nodes("{'id': 'n', 'p': 1, 'q': 2}"), &nodes("{'id': 'n', 'q': 2, 'p': 1}")),
        ["changed n"]
    );
    assert_eq!(changes(&file("'p': 1, 'q': 2,", ""), &file("'q': 2, 'p': 1,", "")), ["changed"]);
}

#[test]
fn every_section_is_compared() {
    let sections = |n: u8| {
        format!(
            "'$schema': 's{n}', 'meta': {{'title': {n}}}, 'globals': {{'score': {{'points': {n}}}}},
            'assets': {{'font': {{'bytes': 'AAA{n}'}}}}, 'skins': {{'body': {{'name': '{n}', 'joints': [{{'$node': 'a'}}]}}}},
            'animations': {{'wave': {{'name': '{n}', 'channels': []}}}}, 'state': {{'mint': '000000000000{n}'}}, 'later': {n},"
        )
    };
    let [old, new] = [1, 2].map(|n| file(&sections(n), "{'id': 'a'}"));
    let expected = [
        "meta title",
        "globals score points",
        "assets font",
        "skins body name",
        "animations wave name",
        "$schema",
        "later",
        "state",
    ];
    assert_eq!(changes(&old, &new), expected.map(|path| format!("changed {path}")));
    assert_eq!(changes(&tree("a"), &new).len(), 8);
}

#[test]
fn a_patch_fits_a_document_that_has_other_edits() {
    let mut target = components("'c': {'x': 1.0, 'z': 9}");
    target
        .apply_patch(
            &components("'c': {'x': 1, 'y': 1}").diff(&components("'c': {'x': 2, 'y': 1, 'w': 3}")),
        )
        .unwrap();
    assert_same(&target, &components("'c': {'x': 2, 'z': 9, 'w': 3}"));

    let mut target = tree("a c");
    target.apply_patch(&tree("a b c").diff(&tree("a b x y c"))).unwrap();
    assert_same(&target, &tree("a x y c"));
}

#[test]
fn a_value_that_is_not_as_expected_refuses_the_whole_patch() {
    let versions = || [components("'c': {'x': 1, 'y': 1}"), components("'c': {'x': 2, 'y': 2}")];
    let at = "node n, component 'c', field 'y'";
    assert_refused(
        components("'c': {'x': 1, 'y': 5}"),
        versions(),
        &format!("{at}: the patch expects 1, but found 5"),
    );
    assert_refused(
        components("'c': {'x': 1, 'y': 2}"),
        versions(),
        &format!("{at}: this is already as the patch would leave it"),
    );
    assert_refused(
        components("'c@2': {'x': 1, 'y': 1}"),
        versions(),
        "node n, component 'c': the patch edits within this, but found nothing",
    );
    assert_refused(
        tree("other"),
        versions(),
        "node n: the patch changes this node, but it is not there",
    );
    assert_refused(
        components("'c@2': {}"),
        [components(""), components("'c': {}")],
        "node n, field 'components.c@2': this component is there already, at another version",
    );
}

#[test]
fn a_patch_never_breaks_the_tree_or_takes_an_edit_along() {
    assert_refused(
        tree("a b<a"),
        [tree("a"), tree("")],
        "node b: the patch removes its parent, but not this node",
    );
    assert_refused(
        tree("b"),
        [tree("a b"), tree("a b<a")],
        "node b: its new parent, node a, is not there",
    );
    assert_refused(
        tree("b a<b"),
        [tree("a b"), tree("a b<a")],
        "node b: the patch would put this node under itself",
    );
    assert_refused(
        tree("a c b<c"),
        [tree("a b"), tree("a b<a")],
        "node b: the patch expects it among the roots",
    );
    assert_refused(
        tree("a"),
        [tree(""), tree("a")],
        "node a: the patch adds this node, but it is there already",
    );
    assert_refused(
        components("'c': {'x': 2}"),
        [components("'c': {'x': 1}"), tree("")],
        "node n, component 'c', field 'x': the patch removes the node and expects 1, but found 2",
    );
}

#[test]
fn a_patch_is_held_to_the_limits_of_its_target() {
    let options = LoadOptions::new().limits(Limits::new().max_nodes(1).max_nesting(2));
    let mut target = Document::from_json_with(&tree("n").to_json().unwrap(), &options).unwrap();
    for larger in [tree("n m"), components("'c': [[[1]]]")] {
        assert_eq!(
            target.apply_patch(&tree("n").diff(&larger)).unwrap_err().kind(),
            DiagnosticKind::Limit
        );
    }
    assert_same(&target, &tree("n"));
}

#[test]
fn a_long_chain_costs_no_stack() {
    let mut chain = Document::with_seed(1);
    let root = chain.spawn("");
    (0..30_000).fold(root, |parent, _| chain.spawn_child(parent, "").unwrap());
    let mut patched = Document::new();
    patched.apply_patch(&Document::new().diff(&chain)).unwrap();
    assert_eq!(patched, chain);
    let merge = Document::merge(&chain, &Document::new(), &patched).unwrap();
    assert!(merge.into_document().unwrap().is_empty());
}
