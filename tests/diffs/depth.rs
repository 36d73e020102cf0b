//! Merges and patches below a component's top-level fields, with no types.

use four_scene::{Document, Patch};

use crate::support::{
    assert_clean, assert_conflicts, assert_only_conflict, assert_same, components, pick,
};

/// A component whose field `v` has this value.
fn value(json: impl AsRef<str>) -> Document {
    components(&format!("'c': {{'n': 0, 'v': {}}}", json.as_ref()))
}

/// A list of `length` zeros, but for the `painted` places.
fn tiles(length: usize, painted: &[(usize, u8)]) -> Document {
    let mut tiles = vec![0; length];
    painted.iter().for_each(|&(place, tile)| tiles[place] = tile);
    value(format!("{tiles:?}"))
}

/// A list of items: `a1 b2` is `[{"is": "a", "count": 1, …}, …]`.
fn items(words: &str) -> Document {
    let item =
        |word: &str| format!("{{'of': 'x{0}', 'is': '{0}', 'count': {1}}}", &word[..1], &word[1..]);
    value(format!("[{}]", Vec::from_iter(words.split_whitespace().map(item)).join(",")))
}

#[track_caller]
fn assert_conflict_at(versions: [Document; 3], field: &str) {
    let merge = Document::merge(&versions[0], &versions[1], &versions[2]).unwrap();
    assert_eq!(Vec::from_iter(merge.conflicts().iter().map(|it| it.field().unwrap())), [field]);
    assert_same(&merge.clone().prefer_ours(), &versions[1]);
    assert_same(&merge.prefer_theirs(), &versions[2]);
}

#[test]
fn objects_and_maps_merge_by_key() {
    for [base, ours, theirs, both] in [
        [
            "{'hp': 1, 'speed': 1}",
            "{'hp': 2, 'speed': 1}",
            "{'hp': 1, 'speed': 3}",
            "{'hp': 2, 'speed': 3}",
        ],
        ["{'2': 0}", "{'2': 0, '10': 1}", "{'2': 0, '9': 1}", "{'2': 0, '9': 1, '10': 1}"],
        [
            "{'Walk': {'a': 1, 'b': 1}}",
            "{'Walk': {'a': 2, 'b': 1}}",
            "{'Walk': {'a': 1, 'b': 3}}",
            "{'Walk': {'a': 2, 'b': 3}}",
        ],
        ["['a', 'b', 'c']", "['x', 'a', 'b', 'c']", "['a', 'c']", "['x', 'a', 'c']"],
    ] {
        assert_clean([base, ours, theirs].map(value), value(both));
    }
}

#[test]
fn vectors_colours_matrices_variants_and_versions_stay_whole() {
    for pattern in [
        "[A, B, 0, 1]",
        "{'r': A, 'g': B, 'b': 0, 'a': 1}",
        "{'x': A, 'y': B, 'z': 0, 'w': 1}",
        "[[A, 0, 0], [0, 1, 0], [0, 0, B]]",
        "[A, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, B]",
        "{'VA': {'a': 0, 'b': B}}",
        "{'type': 'VA', 'b': B}",
        "{'$version@2A': {'a': 0, 'b': B}}",
    ] {
        let with = |(a, b)| value(pattern.replace('A', a).replace('B', b));
        assert_conflict_at([("1", "1"), ("2", "1"), ("1", "3")].map(with), "v");
    }
}

#[test]
fn tiles_merge_by_index_while_the_length_holds() {
    let [base, ours, theirs] =
        [&[][..], &[(5, 1), (6, 1)], &[(4000, 2), (7, 2), (6, 1)]].map(|it| tiles(4096, it));
    assert_clean([base, ours, theirs], tiles(4096, &[(5, 1), (6, 1), (7, 2), (4000, 2)]));
    assert_conflict_at([tiles(64, &[]), tiles(64, &[(5, 1)]), tiles(72, &[])], "v");
}

#[test]
fn each_contested_tile_has_a_block_of_one_line() {
    let versions =
        [&[][..], &[(5, 1), (4000, 1)], &[(5, 2), (2000, 2), (4000, 2)]].map(|it| tiles(4096, it));
    let marked =
        Document::merge(&versions[0], &versions[1], &versions[2]).unwrap().to_json().unwrap();
    assert_eq!(marked.lines().count(), versions[0].to_json().unwrap().lines().count() + 2 * 4);
    let mut is_ours = false;
    let picked = pick(&marked, || !std::mem::replace(&mut is_ours, true));
    assert_same(
        &Document::from_json(&picked).unwrap(),
        &tiles(4096, &[(5, 1), (2000, 2), (4000, 2)]),
    );
    let said = [5, 4000]
        .map(|at| format!("node n, component 'c', field 'v[{at}]': ours has 1, and theirs has 2"));
    let settled = [tiles(4096, &[(5, 1), (2000, 2), (4000, 1)]), versions[2].clone()];
    assert_conflicts(versions, &said.each_ref().map(String::as_str), settled);
}

#[test]
fn items_merge_as_a_sequence() {
    for [base, ours, theirs, both] in [
        ["a1 b1 c1", "x1 a1 b1 c1", "a1 b1 c2", "x1 a1 b1 c2"],
        ["a1 b1 c1", "a2 b1 c1", "a1 b2 c1", "a2 b2 c1"],
        ["a1 b1 c1", "b1 c1", "a1 c1 d1", "c1 d1"],
        ["a1 b1 c1", "b2 c1", "a1 b1 x1 c1", "b2 x1 c1"],
        ["a1 a1 a1", "a2 a1 a1", "a1 a1 a3", "a2 a1 a3"],
        ["a1 b1", "a1 b1 c1", "a2 b1 c1", "a2 b1 c1"],
    ] {
        assert_clean([base, ours, theirs].map(items), items(both));
    }
}

#[test]
fn an_edit_never_lands_on_another_item_and_none_comes_back_or_doubles() {
    for (versions, field) in [
        (["a1 b1", "a1 b1 c1", "a1 b1 d1"], "v[2]"),
        (["a1 b1", "b1", "a2 b1"], "v[0]"),
        (["a1 b1 c1", "b1 c1 a1", "b1 c1"], "v[0]"),
        (["a1 b1 c1 d1", "b1 c1 d1 a1", "b1 c1 a1 d1"], "v[0]"),
    ] {
        assert_conflict_at(versions.map(items), field);
    }
    assert_conflicts(
        ["a1 b1", "b2 c1", "a3 b1"].map(items),
        &[
            "node n, component 'c', field 'v[0]': here ours has nothing, and theirs has {'of':'xa','is':'a','count':3}",
        ],
        ["b2 c1", "a3 b2 c1"].map(items),
    );
}

#[test]
fn a_reference_in_an_item_still_needs_its_target() {
    let version = |node: &str, list: &str| {
        crate::support::nodes(&format!("{node} {{'id': 'n', 'components': {{'c': [{list}]}}}}"))
    };
    assert_only_conflict(
        [
            version("{'id': 't'},", "{}"),
            version("", "{}"),
            version("{'id': 't'},", "{}, {'$node': 't'}"),
        ],
        "node n, component 'c': theirs refers to node t, which ours deleted",
    );
}

#[test]
fn one_tile_or_one_item_is_one_small_change() {
    let many = Vec::from_iter((0..200).map(|count| format!("a{count}"))).join(" ");
    for (old, new) in [
        (tiles(4096, &[]), tiles(4096, &[(4000, 7)])),
        (tiles(4096, &[]), tiles(4097, &[])),
        (items(&many), items(&many.replace(" a100", " b1 a100"))),
        (items(&many), items(&many.replace(" a100", " a777"))),
    ] {
        let text = old.diff(&new).to_json();
        assert!(text.len() < 400 && text.contains("\"version\": 2"), "{text}");
        let (patch, mut document) = (Patch::from_json(&text).unwrap(), old.clone());
        document.apply_patch(&patch).unwrap();
        assert_same(&document, &new);
        document.apply_patch(&patch.inverse()).unwrap();
        assert_same(&document, &old);
    }
}

#[test]
fn a_patch_of_one_tile_fits_beside_other_tiles_but_not_another_length() {
    let (patch, mut other) = (tiles(64, &[]).diff(&tiles(64, &[(5, 1)])), tiles(64, &[(6, 2)]));
    other.apply_patch(&patch).unwrap();
    assert_same(&other, &tiles(64, &[(5, 1), (6, 2)]));
    let error = tiles(65, &[]).apply_patch(&patch).unwrap_err();
    assert!(error.to_string().ends_with("the patch expects 64 items, but found 65"), "{error}");
}

#[test]
fn a_malformed_step_is_refused() {
    let patch = |verb: &str, last: &str, rest: &str| {
        let change = format!(
            r#"{{"change": "{verb}", "node": "n", "path": ["components", "c", "v", {last}], {rest}}}"#
        );
        Patch::from_json(&format!(
            r#"{{"format": "four-scene-patch", "version": 2, "changes": [{change}]}}"#
        ))
    };
    for (verb, last, rest) in [
        ("changed", "5", r#""old": 0, "new": 1"#),
        ("changed", "[5, 64]", r#""old": 0"#),
        ("spliced", r#""key""#, r#""old": [], "new": []"#),
        ("spliced", "[5, 64]", r#""old": 0, "new": []"#),
        ("changed", "[64, 64]", r#""old": 0, "new": 1"#),
        ("spliced", "[64, 64]", r#""old": [0], "new": []"#),
    ] {
        assert!(
            patch(verb, last, rest).and_then(|it| tiles(64, &[]).apply_patch(&it)).is_err(),
            "{verb} {last} {rest}"
        );
    }
}

#[test]
fn a_grid_merges_by_place_however_alike_its_rows_are() {
    let grid = |height: usize, painted: &[(usize, usize)]| {
        let mut rows = vec![vec![0; 20]; height];
        painted.iter().for_each(|&(row, column)| rows[row][column] = 1);
        value(format!("{rows:?}"))
    };
    let versions = [grid(6, &[(1, 0)]), grid(6, &[(2, 0)]), grid(6, &[(1, 0), (2, 19)])];
    assert_clean(versions, grid(6, &[(2, 0), (2, 19)]));
    assert_conflict_at([grid(6, &[]), grid(7, &[]), grid(6, &[(2, 19)])], "v");

    for row in ["[N]", "{'tile': N}"] {
        let rows = |tiles: [u8; 5]| {
            value(format!("[{}]", tiles.map(|it| row.replace('N', &it.to_string())).join(",")))
        };
        let [base, ours] = [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0]].map(rows);
        assert_eq!(
            Document::merge(&base, &ours, &rows([1, 2, 0, 0, 0])).unwrap().conflicts().len(),
            1
        );
        assert_clean([base, ours, rows([1, 0, 0, 2, 0])], rows([0, 1, 0, 2, 0]));
    }
}

#[test]
fn a_map_is_known_for_one_when_it_is_empty_and_gets_no_key_twice() {
    assert_clean(["{}", "{'axe': 1}", "{'bow': 1}"].map(value), value("{'axe': 1, 'bow': 1}"));
    let pairs = [
        "[[[0], 'a'], [[5], 'a']]",
        "[[[0], 'a'], [[1], 'x'], [[5], 'a']]",
        "[[[0], 'a'], [[5], 'a'], [[1], 'y']]",
    ];
    assert_conflict_at(pairs.map(value), "v[0]");
}

#[test]
fn a_slot_map_is_taken_apart_only_while_its_keys_hold() {
    let map = |entries: &str| value(format!("{{'entries': {{{entries}}}, 'free': []}}"));
    let versions = ["'1v1': 0, '2v1': 0", "'1v1': 1, '2v1': 0", "'1v1': 0, '2v1': 2"];
    assert_clean(versions.map(map), map("'1v1': 1, '2v1': 2"));
    assert_conflict_at(["'1v1': 0", "'1v1': 1", "'1v1': 0, '2v1': 2"].map(map), "v");
}
