//! Merging what is within one node.

use crate::support::{assert_clean, assert_conflicts, assert_only_conflict, components, nodes};

fn payloads<const N: usize>(payloads: [&str; N]) -> [four_scene::Document; N] {
    payloads.map(|payload| components(&format!("'c': {payload}")))
}

#[track_caller]
fn assert_payloads_merge(versions: [&str; 3], expected: &str) {
    assert_clean(payloads(versions), components(&format!("'c': {expected}")));
}

#[test]
fn different_fields_of_one_component_merge() {
    assert_payloads_merge(
        ["{'x': 1, 'y': 1}", "{'x': 2, 'y': 1}", "{'x': 1, 'y': 3}"],
        "{'x': 2, 'y': 3}",
    );
    assert_payloads_merge(
        ["{'y': 1, 'x': 1}", "{'y': 1, 'new': 0, 'x': 1}", "{'x': 2}"],
        "{'new': 0, 'x': 2}",
    );
    assert_payloads_merge(
        ["{'title': 'a', 'n': 1}", "{'title': 'b', 'n': 1}", "{'title': 'a', 'n': 2}"],
        "{'title': 'b', 'n': 2}",
    );
}

#[test]
fn a_sorted_map_stays_sorted() {
    assert_payloads_merge(["{}", "{'a': 1, 'c': 1}", "{'b': 1}"], "{'a': 1, 'b': 1, 'c': 1}");
}

#[test]
fn a_rename_merges_with_an_edit() {
    let versions = [
        "'name': 'a'",
        "'name': 'b'",
        "'name': 'a', 'position': [1, 2, 3]",
        "'name': 'b', 'position': [1, 2, 3]",
    ];
    let [base, ours, theirs, both] = versions.map(|keys| nodes(&format!("{{'id': 'n', {keys}}}")));
    assert_clean([base, ours, theirs], both);
}

#[test]
fn the_same_edit_on_both_sides_is_no_conflict() {
    assert_payloads_merge(
        ["{'x': 1, 'y': 1}", "{'x': 2, 'y': 1}", "{'x': 2, 'y': 3}"],
        "{'x': 2, 'y': 3}",
    );
}

#[test]
fn respelling_a_number_gives_way_to_changing_it() {
    assert_payloads_merge(
        ["{'x': 1, 'y': 1}", "{'x': 1.0, 'y': 1.0}", "{'x': 2, 'y': 1}"],
        "{'x': 2, 'y': 1.0}",
    );
}

#[test]
fn one_field_changed_two_ways_conflicts_and_the_rest_merges() {
    assert_conflicts(
        payloads(["{'x': 1, 'y': 1}", "{'x': 2, 'y': 1}", "{'x': 3, 'y': 9}"]),
        &["node n, component 'c', field 'x': ours has 2, and theirs has 3"],
        payloads(["{'x': 2, 'y': 9}", "{'x': 3, 'y': 9}"]),
    );
}

#[test]
fn a_removed_component_conflicts_with_an_edit_of_it() {
    assert_only_conflict(
        ["'c': {'x': 1}", "", "'c': {'x': 2}"].map(components),
        "node n, component 'c': ours removed it, and theirs has {'x':2}",
    );
}

#[test]
fn vectors_and_nested_values_are_never_mixed() {
    assert_only_conflict(
        ["0, 0, 0", "1, 0, 0", "0, 2, 0"]
            .map(|xyz| nodes(&format!("{{'id': 'n', 'position': [{xyz}]}}"))),
        "node n, field 'position': ours has [1.0,0.0,0.0], and theirs has [0.0,2.0,0.0]",
    );
    assert_only_conflict(
        payloads(["[0, 0]", "[1, 0]", "[0, 2]"]),
        "node n, component 'c': ours has [1,0], and theirs has [0,2]",
    );
    assert_only_conflict(
        payloads(["{'v': {'x': 0, 'y': 0}}", "{'v': {'x': 1, 'y': 0}}", "{'v': {'x': 0, 'y': 2}}"]),
        "node n, component 'c', field 'v': ours has {'x':1,'y':0}, and theirs has {'x':0,'y':2}",
    );
}

#[test]
fn two_versions_of_a_component_are_never_mixed() {
    assert_only_conflict(
        ["'c': {'x': 1, 'y': 1}", "'c@2': {'x': 100, 'y': 1}", "'c': {'x': 1, 'y': 2}"]
            .map(components),
        "node n, component 'c': ours has c@2 as {'x':100,'y':1}, and theirs has c as {'x':1,'y':2}",
    );
    assert_only_conflict(
        ["", "'c@2': {}", "'c': {}"].map(components),
        "node n, component 'c': ours has c@2 as {}, and theirs has c as {}",
    );
    assert_clean(
        ["'c': 1, 'd': 1", "'c@2': 5, 'd': 1", "'c': 1, 'd': 2"].map(components),
        components("'c@2': 5, 'd': 2"),
    );
}

#[test]
fn two_variants_of_an_enum_are_never_mixed() {
    let cases = [
        ["{'Idle':1}", "{'Walk':1}", "{'Run':1}"],
        ["{'Idle':1}", "{'Walk':1}", "{'Idle':2}"],
        ["'Idle'", "{'Walk':1}", "{'Run':1}"],
        ["{'is':'Ball','r':1}", "{'is':'Pill','r':1,'h':2}", "{'is':'Ball','r':2}"],
        ["{'type':'Ball','r':1}", "{'type':'Disc','r':1}", "{'type':'Ball','r':2}"],
        ["{'r':1,'type':'Ball'}", "{'type':'Disc','r':1}", "{'r':2,'type':'Ball'}"],
        ["{'r':1,'type':'Ball'}", "{'h':2,'r':1,'type':'Pill'}", "{'r':2,'type':'Ball'}"],
    ];
    for case @ [_, ours, theirs] in cases {
        assert_only_conflict(
            payloads(case),
            &format!("node n, component 'c': ours has {ours}, and theirs has {theirs}"),
        );
    }
    assert_only_conflict(
        ["", "'c': {'Walk': 1}", "'c': {'Run': 1}"].map(components),
        "node n, component 'c': ours has {'Walk':1}, and theirs has {'Run':1}",
    );
}

#[test]
fn a_node_that_both_added_conflicts_wherever_they_differ() {
    let added = |keys: &str| nodes(&format!("{{'id': 'n', {keys}}}"));
    let (ours, theirs) = (
        "'components': {'c': {'x': 1, 'y': 1}}",
        "'visible': false, 'components': {'c': {'x': 1.0, 'y': 2}, 'd': 0}",
    );
    assert_conflicts(
        [nodes(""), added(ours), added(theirs)],
        &[
            "node n, field 'visible': ours has true, and theirs has false",
            "node n, component 'c', field 'y': ours has 1, and theirs has 2",
            "node n, component 'd': ours lacks it, and theirs has 0",
        ],
        [added("'components': {'c': {'x': 1.0, 'y': 1}}"), added(theirs)],
    );
    assert_clean([nodes(""), added(ours), added(ours)], added(ours));
}

#[test]
fn a_new_matrix_conflicts_with_an_edit_of_the_pose_that_it_replaces() {
    let node = |keys: &str| nodes(&format!("{{'id': 'n', {keys}}}"));
    let matrix = "'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]";
    assert_only_conflict(
        ["", matrix, "'position': [1, 2, 3]"].map(node),
        "node n, field 'position': theirs changed it, and ours set a matrix in its place",
    );
    assert_clean(["", matrix, "'name': 'x'"].map(node), node(&format!("'name': 'x', {matrix}")));
}
