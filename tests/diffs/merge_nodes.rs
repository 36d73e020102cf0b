//! Merging additions, deletions, moves and references.

use four_scene::Document;
use four_scene::serde_json::json;

use crate::support::{assert_clean, assert_conflicts, assert_only_conflict, tree};

fn edited(outline: &str, node: &str) -> Document {
    let mut document = tree(outline);
    document.set_visible(node.parse().unwrap(), false).unwrap();
    document
}

/// Each pair is a node and the one that it refers to.
fn referring(outline: &str, references: &[(&str, &str)]) -> Document {
    let mut document = tree(outline);
    for (from, to) in references {
        let (from, follow) = (from.parse().ok(), json!({"target": {"$node": to}}));
        document.set_component_json(from, "follow", &follow).unwrap();
    }
    document
}

#[test]
fn both_sides_add_children_to_one_parent() {
    let [base, ours, theirs] = ["p a<p b<p", "p x<p a<p b<p y<p", "p a<p z<p b<p"].map(tree);
    assert_clean([base, ours, theirs], tree("p x<p a<p z<p b<p y<p"));
}

#[test]
fn nodes_added_at_one_place_stay_in_their_runs() {
    let [base, ours, theirs] = ["a", "a x1 x2", "a y1 y2"].map(tree);
    let merged = Document::merge(&base, &ours, &theirs).unwrap().into_document().unwrap();
    assert!([tree("a x1 x2 y1 y2"), tree("a y1 y2 x1 x2")].contains(&merged));
    assert_clean([base, ours, theirs], merged);
}

#[test]
fn a_move_merges_with_an_edit_and_with_a_new_child() {
    assert_clean([tree("a b"), tree("a b<a"), edited("a b c<b", "b")], edited("a b<a c<b", "b"));
}

#[test]
fn reordering_merges_with_other_edits_of_the_list() {
    assert_clean(["a b c", "c a b", "a b c x"].map(tree), tree("c a b x"));
    assert_clean(["a b c d", "d a b c", "a c d"].map(tree), tree("d a c"));
    assert_clean(
        ["a b c d e f g", "b c d e f g a", "a b c f d e g"].map(tree),
        tree("b c f d e g a"),
    );
}

#[test]
fn reorderings_that_disagree_conflict() {
    assert_only_conflict(
        ["a b c d", "b c d a", "b c a d"].map(tree),
        "both sides changed the order of the roots",
    );
    assert_only_conflict(
        ["p x<p y<p z<p w<p", "p y<p x<p z<p w<p", "p x<p z<p w<p y<p"].map(tree),
        "node p: both sides changed the order of its children",
    );
}

#[test]
fn a_delete_merges_with_edits_elsewhere() {
    assert_clean([tree("a b<a c"), tree("c"), edited("a b<a c", "c")], edited("c", "c"));
    assert_clean([tree("a b<a"), tree("b"), edited("a b<a", "b")], edited("b", "b"));
    assert_clean(["a b<a", "", "a"].map(tree), tree(""));
}

#[test]
fn a_delete_conflicts_with_an_edit_and_is_settled_whole() {
    assert_only_conflict(
        [tree("a b<a c<a"), tree(""), edited("a b<a c<a", "b")],
        "node b: deleted in ours, and edited in theirs",
    );
    assert_conflicts(
        ["a b<a c", "c", "a c b<c"].map(tree),
        &["node b: deleted in ours, and moved in theirs"],
        ["c", "c b<c"].map(tree),
    );
}

#[test]
fn a_new_child_under_a_deleted_node_conflicts() {
    assert_only_conflict(
        ["a b<a", "", "a b<a x<b y<x"].map(tree),
        "node x, field 'parent': theirs puts it under node b, which ours deleted",
    );
    assert_only_conflict(
        ["a b", "b", "a b<a"].map(tree),
        "node b, field 'parent': theirs puts it under node a, which ours deleted",
    );
    assert_only_conflict(
        ["a b", "b", "a x<a b<x"].map(tree),
        "node x, field 'parent': theirs puts it under node a, which ours deleted",
    );
}

#[test]
fn one_node_moved_two_ways_conflicts() {
    assert_only_conflict(
        ["a b n", "a n<a b", "a b n<b"].map(tree),
        "node n, field 'parent': ours puts it under node a, and theirs under node b",
    );
}

#[test]
fn moves_that_together_form_a_cycle_conflict() {
    let [base, ours, theirs] = ["a b c<b", "b c<b a<c", "a b<a c<b"].map(tree);
    let said = ["b", "a"].map(|id| {
        format!("node {id}, field 'parent': together, the moves of both sides put this node under itself")
    });
    assert_conflicts([base, ours.clone(), theirs.clone()], &[&said[0], &said[1]], [ours, theirs]);
}

#[test]
fn a_new_reference_to_a_deleted_node_conflicts() {
    let said = "node a, component 'follow': theirs refers to node t, which ours deleted";
    assert_only_conflict([tree("a p t<p"), tree("a"), referring("a p t<p", &[("a", "t")])], said);
    assert_conflicts(
        [tree("t"), tree(""), referring("t a", &[("a", "t")])],
        &[said],
        [tree("a"), referring("t a", &[("a", "t")])],
    );
}

#[test]
fn a_restored_node_brings_back_what_it_refers_to() {
    let base = referring("a t u", &[("t", "u")]);
    let theirs = referring("a t u", &[("t", "u"), ("a", "t")]);
    assert_only_conflict(
        [base, tree("a"), theirs],
        "node a, component 'follow': theirs refers to node t, which ours deleted",
    );
}

#[test]
fn a_reference_that_one_side_left_dangling_is_not_the_merges_doing() {
    let versions = ["a t", "a", "a t x", "a x"].map(|outline| referring(outline, &[("a", "t")]));
    let [base, ours, theirs, both] = versions;
    assert_clean([base, ours, theirs], both);
}
