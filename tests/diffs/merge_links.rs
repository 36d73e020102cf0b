//! Merging two sets of edits to one prefab instance.

use four_scene::Document;

use crate::support::{assert_clean, assert_only_conflict, nodes};

/// The instance `i` with these overrides, and more nodes.
fn instance(overrides: &str, more: &str) -> Document {
    let overrides = if overrides.is_empty() {
        String::new()
    } else {
        format!(", 'overrides': {{{overrides}}}")
    };
    nodes(&format!("{{'id': 'i', 'instance': {{'source': 'lamp.scene.json'{overrides}}}}}, {more}"))
}

fn overrides(overrides: &str) -> Document {
    instance(overrides, "")
}

fn light(set: &str) -> String {
    format!(
        "'bulb': {{'components': {{'light': {{'set': {{{set}}}, 'base': {{'colour': 0, 'watts': 0}}}}}}}}"
    )
}

#[test]
fn different_overrides_of_one_instance_merge() {
    let (bulb, pole) = ("'bulb': {'name': 'x'}", "'pole': {'visible': false}");
    assert_clean(["", bulb, pole].map(overrides), overrides(&format!("{bulb}, {pole}")));
    assert_clean([bulb, "", &format!("{bulb}, {pole}")].map(overrides), overrides(pole));
    assert_clean(
        ["", &light("'watts': 60"), &light("'colour': 1")].map(overrides),
        overrides(&light("'colour': 1, 'watts': 60")),
    );
}

#[test]
fn one_override_made_two_ways_conflicts() {
    assert_only_conflict(
        ["", &light("'watts': 60"), &light("'watts': 80")].map(overrides),
        "node i, field 'instance.overrides.bulb.components.light.set.watts': ours has 60, and theirs has 80",
    );
}

#[test]
fn removing_a_member_conflicts_with_editing_it_or_referring_to_it() {
    let removed = "'bulb': {'removed': true}";
    assert_only_conflict(
        ["", removed, "'bulb': {'name': 'x'}"].map(overrides),
        "node i, field 'instance.overrides.bulb': ours has {'removed':true}, and theirs has {'name':'x'}",
    );
    let (moth, drawn) =
        ("{'id': 'moth'}", "{'id': 'moth', 'components': {'to': {'$node': 'i/bulb'}}}");
    let said = "node moth, component 'to': theirs refers to node i/bulb, which ours deleted";
    assert_only_conflict([instance("", moth), instance(removed, moth), instance("", drawn)], said);
    assert_only_conflict([instance("", moth), nodes(moth), instance("", drawn)], said);
}

#[test]
fn both_sides_add_children_to_one_member() {
    let with = |children: &[&str]| {
        let listed: Vec<_> = children.iter().map(|id| format!("{{'$node': '{id}'}}")).collect();
        let added: Vec<_> =
            children.iter().map(|id| format!("{{'id': '{id}', 'parent': 'i'}}")).collect();
        instance(&format!("'bulb': {{'children': [{}]}}", listed.join(",")), &added.join(","))
    };
    assert_clean(
        [with(&["a", "b"]), with(&["x", "a", "b"]), with(&["a", "y"])],
        with(&["x", "a", "y"]),
    );
}

#[test]
fn members_that_both_sides_moved_might_form_a_cycle() {
    let [base, ours, theirs] =
        ["", "'a': {'children': [{'$node': 'i/b'}]}", "'b': {'children': [{'$node': 'i/a'}]}"]
            .map(overrides);
    let merge = Document::merge(&base, &ours, &theirs).unwrap();
    assert_eq!(merge.conflicts()[0].field(), Some("instance"));
    assert_eq!(merge.prefer_theirs(), theirs);
}

#[test]
fn overrides_are_not_carried_over_to_another_prefab() {
    let other = nodes("{'id': 'i', 'instance': {'source': 'tree.scene.json'}}");
    let merge = Document::merge(&overrides(""), &other, &overrides(&light("'watts': 60"))).unwrap();
    assert_eq!(merge.conflicts()[0].field(), Some("instance"));
    assert_eq!(merge.prefer_ours(), other);
}
