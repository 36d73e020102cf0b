//! Merging all that is beside the nodes.

use four_scene::Document;

use crate::support::{assert_clean, assert_conflicts, assert_only_conflict, file};

fn sections(sections: &str) -> Document {
    file(sections, "{'id': 'a'}, {'id': 'b'}")
}

#[test]
fn every_section_merges_by_its_entries() {
    let both = "'meta': {'x': 2, 'y': 3}, 'globals': {'g': {'x': 2, 'y': 3}}, 'assets': {'p': {'value': 1}, 'q': {'bytes': 'AQID'}},
        'skins': {'s': {'name': 'skin', 'joints': [{'$node': 'b'}]}}, 'animations': {'c': {'channels': []}}, 'later': 1,";
    let versions = [
        "'meta': {'x': 1, 'y': 1}, 'globals': {'g': {'x': 1, 'y': 1}}, 'skins': {'s': {'joints': [{'$node': 'a'}]}},",
        "'meta': {'x': 2, 'y': 1}, 'globals': {'g': {'x': 2, 'y': 1}}, 'assets': {'p': {'value': 1}},
         'skins': {'s': {'name': 'skin', 'joints': [{'$node': 'a'}]}}, 'later': 1,",
        "'meta': {'x': 1, 'y': 3}, 'globals': {'g': {'x': 1, 'y': 3}}, 'assets': {'q': {'bytes': 'AQID'}},
         'skins': {'s': {'joints': [{'$node': 'b'}]}}, 'animations': {'c': {'channels': []}},",
    ];
    assert_clean(versions.map(sections), sections(both));
}

#[test]
fn a_conflict_names_its_global() {
    assert_only_conflict(
        [1, 2, 3]
            .map(|points| sections(&format!("'globals': {{'score': {{'points': {points}}}}},"))),
        "global 'score', field 'points': ours has 2, and theirs has 3",
    );
}

#[test]
fn a_skins_joints_are_not_mixed_with_the_other_sides_matrices() {
    let identity = "[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]";
    let skin = |joints: &str, matrices: &str| {
        sections(&format!(
            "'skins': {{'s': {{'joints': [{joints}], 'inverse_bind_matrices': [{matrices}]}}}},"
        ))
    };
    let (one, two) = ("{'$node': 'a'}", "{'$node': 'a'}, {'$node': 'b'}");
    let merge = Document::merge(&skin(one, ""), &skin(two, ""), &skin(one, identity)).unwrap();
    assert_eq!(merge.conflicts()[0].field(), Some("skins.s"));
    assert_eq!(merge.prefer_theirs(), skin(one, identity));
}

#[test]
fn a_new_reference_from_a_section_to_a_deleted_node_conflicts() {
    let cases = [
        ("'globals': {'g': {'$node': 'b'}},", "global 'g'"),
        ("'skins': {'s': {'joints': [{'$node': 'b'}]}},", "field 'skins.s'"),
        ("'state': {'nodes': [{'id': 'b', 'components': {}}]},", "field 'state'"),
    ];
    for (section, place) in cases {
        assert_only_conflict(
            [sections(""), file("", "{'id': 'a'}"), sections(section)],
            &format!("{place}: theirs refers to node b, which ours deleted"),
        );
    }
}

#[test]
fn a_new_use_of_a_deleted_asset_conflicts() {
    let asset = "'assets': {'font': {'value': 1}},";
    assert_only_conflict(
        [
            sections(asset),
            sections(""),
            sections(&format!("'globals': {{'g': {{'$asset': 'font'}}}}, {asset}")),
        ],
        "global 'g': theirs refers to asset 'font', which ours deleted",
    );
}

#[test]
fn a_file_that_one_side_migrated_does_not_take_the_others_unmigrated_edits() {
    let (migrated, more) =
        ("'meta': {'save_version': 2},", "{'id': 'a'}, {'id': 'b'}, {'id': 'c'}");
    assert_clean([sections(""), sections(migrated), sections("")], sections(migrated));
    assert_conflicts(
        [sections(""), sections(migrated), file("", more)],
        &["field 'meta.save_version': ours is at 2, and theirs at 1; upgrade both, then merge"],
        [file(migrated, more), file("", more)],
    );
}
