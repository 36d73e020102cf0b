//! Merging two sets of edits to one prefab instance.

use four_scene::Document;

use crate::support::{assert_clean, assert_conflicts, assert_only_conflict, nodes};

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

const MOTH: &str = "{'id': 'moth'}";

fn moth_at(member: &str) -> String {
    format!("{{'id': 'moth', 'components': {{'to': {{'$node': '{member}'}}}}}}")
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
fn reverting_the_last_overridden_field_merges_with_overriding_another() {
    let [watts, colour, both] =
        ["'watts': 60", "'colour': 1", "'colour': 1, 'watts': 60"].map(light);
    assert_clean([&watts, "", &both].map(overrides), overrides(&colour));
    assert_clean([&both, "", &watts].map(overrides), overrides(""));
    assert_clean([&both, &colour, &watts].map(|set| overrides(set)), overrides(""));
}

#[test]
fn reverting_a_field_conflicts_with_changing_it_and_spares_the_others() {
    let edited = light("'colour': 1, 'watts': 80");
    assert_conflicts(
        [&light("'watts': 60"), "", &edited].map(overrides),
        &[
            "node i, field 'instance.overrides.bulb.components.light.set.watts': ours removed it, and theirs has 80",
        ],
        [overrides(&light("'colour': 1")), overrides(&edited)],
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
    let (moth, drawn) = (MOTH, &moth_at("i/bulb"));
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

#[test]
fn a_new_reference_into_a_replaced_prefab_conflicts() {
    let tree = |more: &str| {
        nodes(&format!("{{'id': 'i', 'instance': {{'source': 'tree.scene.json'}}}}, {more}"))
    };
    let drawn = moth_at("i/bulb");
    assert_only_conflict(
        [instance("", MOTH), tree(MOTH), instance("", &drawn)],
        "node moth, component 'to': theirs refers to node i/bulb, whose prefab ours replaced",
    );
    // The side that replaces the prefab answers for the references that it has.
    for drawn in [drawn.clone(), moth_at("i/trunk")] {
        let more = |moth: &str| format!("{moth}, {{'id': 'more'}}");
        let before = moth_at("i/bulb");
        assert_clean(
            [instance("", &before), tree(&drawn), instance("", &more(&before))],
            tree(&more(&drawn)),
        );
    }
}

#[test]
fn removing_a_nested_instance_conflicts_with_overriding_its_members() {
    let (removed, renamed) = ("'arm': {'removed': true}", "'arm/bulb': {'name': 'x'}");
    assert_only_conflict(
        ["", removed, renamed].map(overrides),
        "node i, field 'instance.overrides': theirs edits member i/arm/bulb, which lies under i/arm, and ours removed that",
    );
    assert_clean(
        ["", removed, "'arm/bulb': {'removed': true}"].map(overrides),
        overrides(&format!("{removed}, 'arm/bulb': {{'removed': true}}")),
    );
}

#[test]
fn a_member_that_a_link_within_a_link_removes_counts_as_deleted() {
    let arm = |more: &str| format!("'arm': {{'instance': {{'source': 'arm.scene.json'{more}}}}}");
    let without_bulb = arm(", 'overrides': {'bulb': {'removed': true}}");
    assert_only_conflict(
        [
            instance(&arm(""), MOTH),
            instance(&without_bulb, MOTH),
            instance(&arm(""), &moth_at("i/arm/bulb")),
        ],
        "node moth, component 'to': theirs refers to node i/arm/bulb, which ours deleted",
    );
}

#[test]
fn moving_a_node_from_a_member_to_its_instance_conflicts_with_deleting_it() {
    let (listed, child) = ("'bulb': {'children': [{'$node': 'x'}]}", "{'id': 'x', 'parent': 'i'}");
    assert_only_conflict(
        [instance(listed, child), instance("", child), instance("", "")],
        "node x: deleted in theirs, and moved in ours",
    );
}

#[test]
fn a_link_never_comes_back_beside_its_unpacked_members() {
    let unpacked =
        |more: &str| nodes(&format!("{{'id': 'i'}}, {{'id': 'i/pole', 'parent': 'i'}}, {more}"));
    assert_only_conflict(
        [overrides(""), unpacked(""), overrides("'pole': {'name': 'x'}")],
        "node i, field 'instance': ours removed it, and theirs has {'source':'lamp.scene.json','overrides':{'pole':{'name':'x'}}}",
    );
    let drawn = moth_at("i/bulb");
    assert_conflicts(
        [instance("", MOTH), unpacked(MOTH), instance("", &drawn)],
        &["node moth, component 'to': theirs refers to node i/bulb, which ours deleted"],
        [unpacked(MOTH), unpacked(&drawn)],
    );
}

#[test]
fn an_overridden_variant_is_not_mixed_with_a_field_of_another() {
    let shape = |set: &str| {
        overrides(&format!(
            "'bulb': {{'components': {{'shape': {{'set': {{{set}}}, 'base': {{'type': 'Ball', 'r': 1}}}}}}}}"
        ))
    };
    let merge =
        Document::merge(&overrides(""), &shape("'type': 'Disc'"), &shape("'r': 2")).unwrap();
    assert_eq!(merge.conflicts()[0].field(), Some("instance.overrides.bulb.components.shape"));
    assert_eq!(merge.prefer_theirs(), shape("'r': 2"));

    let (disc, wide_disc) = (shape("'type': 'Disc'"), shape("'type': 'Disc', 'r': 2"));
    let merge = Document::merge(&disc, &overrides(""), &wide_disc).unwrap();
    assert_eq!(merge.conflicts()[0].field(), Some("instance.overrides.bulb.components.shape"));
    assert_eq!(merge.prefer_ours(), overrides(""));
}
