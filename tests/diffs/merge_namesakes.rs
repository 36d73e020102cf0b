//! Merging nodes that have no `id`, and so are known by their names and places.

use four_scene::Document;

use crate::support::{assert_clean, assert_conflicts, assert_only_conflict, nodes};

/// A root named `tree` at each x, which `h` hides.
fn trees(places: &str) -> Document {
    let tree = |word: &str| {
        let (x, visible) = (word.trim_end_matches('h'), !word.ends_with('h'));
        format!("{{'name': 'tree', 'position': [{x}, 0, 0], 'visible': {visible}}}")
    };
    nodes(&places.split(' ').map(tree).collect::<Vec<_>>().join(","))
}

#[test]
fn edits_merge_while_each_keeps_its_place() {
    assert_clean(["1 2 3", "1 5 3 4", "1 2h 3"].map(trees), trees("1 5h 3 4"));
    assert_clean(["1 2 3", "1 2", "1h 2 3"].map(trees), trees("1h 2"));
    assert_clean(["1 2", "1 2 1", "1h 2"].map(trees), trees("1h 2 1"));
    assert_clean(["1 2 3", "2 3", "1 2 3"].map(trees), trees("2 3"));
}

#[test]
fn an_edit_never_lands_on_the_node_that_took_anothers_place() {
    let said = "both sides changed the roots named 'tree', which had no ids to tell them apart";
    for versions in [
        ["1 2 3", "2 3", "1 2h 3"],
        ["1 2 3", "2 3", "1 2"],
        ["1 2 3", "2 3", "1 2 3 4"],
        ["1 2", "2 1", "1h 2"],
        ["1", "9 1", "1h"],
    ] {
        assert_only_conflict(versions.map(trees), said);
    }
}

#[test]
fn two_new_nodes_with_one_name_are_not_fused() {
    let [lit, loud] = ["light", "sound"]
        .map(|name| nodes(&format!("{{'name': 'tree', 'components': {{'{name}': 1}}}}")));
    assert_conflicts(
        [nodes(""), lit.clone(), loud.clone()],
        &[
            "node 'tree' (8H01VCN5JPZPB), component 'light': ours has 1, and theirs lacks it",
            "node 'tree' (8H01VCN5JPZPB), component 'sound': ours lacks it, and theirs has 1",
        ],
        [lit, loud],
    );
}
