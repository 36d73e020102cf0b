//! Digits beyond an `f32` stay until their key is edited.

use four_scene::{DiagnosticKind, Document, Patch, Reloader, Scene};

use crate::support::*;

const FAR: &str = r#""position": [6378137.123, 0.0, 0.0]"#;
const FURTHER: &str = r#""position": [6378137.2, 0.0, 0.0]"#;
const ROUNDED: &str = r#""position": [6378137.0, 0.0, 0.0]"#;
const MOVED: &str = r#""position": [1.0, 2.0, 3.0]"#;
const SCALE: &str = r#""scale": [1.0000000001, 1.0, 1.0]"#;
const EVERY_KEY: &str = concat!(
    r#""position": [6378137.123, 16777217, "NaN"], "#,
    r#""rotation": [0.0, 0.7071067811865476, 0.0, 0.7071067811865476], "#,
    r#""scale": [1.0000000001, 1.0, 1.0], "pivot": [1e-60, 0.0, 0.0], "#,
    r#""matrix": [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1000000.125, 0.0, 0.0, 1.0]"#
);

#[test]
fn every_key_keeps_them_in_both_formats() {
    let (scene, document) = (scene(EVERY_KEY), document(EVERY_KEY));
    assert_eq!(poses(scene.to_json()), EVERY_KEY);
    assert_eq!(poses(document.to_json()), EVERY_KEY);
    assert_eq!(poses(scene.to_document().unwrap().to_json()), EVERY_KEY);
    let mut again = Scene::from_bytes(&document.to_bytes().unwrap()).unwrap();
    assert_eq!((poses(again.to_json()), again.warnings()), (EVERY_KEY.to_owned(), &[][..]));
    assert_eq!(again.to_bytes().unwrap(), scene.to_bytes().unwrap());
    again.set_matrix(id("n"), None).unwrap();
    assert_eq!(again.transform(id("n")).unwrap().position[..2], [6378137.0, 16777216.0]);
}

#[test]
fn a_spelling_that_says_no_more_becomes_canonical() {
    for (given, written) in [
        ("[1, 0.10, 25e-1]", "[1.0, 0.1, 2.5]"),
        ("[6378137.123, 0, 0.10]", "[6378137.123, 0.0, 0.1]"),
        (
            r#"{"z": 1, "y": {"$number": "16777217"}, "x": 6378137.123}"#,
            "[6378137.123, 16777217, 1.0]",
        ),
    ] {
        let saved = poses(scene(&format!(r#""position": {given}"#)).to_json());
        assert_eq!(saved, format!(r#""position": {written}"#));
    }
    assert_eq!(poses(scene(r#""scale": [1, 1.000, 10e-1]"#).to_json()), "");
}

#[test]
fn no_number_changes_its_value() {
    let mut random = fastrand::Rng::with_seed(12);
    let mut number = || {
        let magnitude = 10_f64.powi(random.i32(-4..9));
        format!("{:.*}", random.usize(0..12), (random.f64() - 0.5) * magnitude)
    };
    for _ in 0..2000 {
        let numbers = [number(), number(), "1".to_owned()];
        let saved = poses(document(&format!(r#""position": [{}]"#, numbers.join(", "))).to_json());
        let list = saved.split(['[', ']']).nth(1).unwrap();
        let value = |text: &str| text.parse::<f64>().unwrap();
        assert!(list.split(", ").map(value).eq(numbers.iter().map(|it| value(it))), "{numbers:?}");
    }
}

#[test]
fn an_edit_takes_the_digits_of_its_own_key() {
    let mut scene = scene(&format!("{FAR}, {SCALE}"));
    assert!(scene.transform_mut(id("n")).is_some());
    assert_eq!(poses(scene.to_json()), format!("{FAR}, {SCALE}"));
    scene.transform_mut(id("n")).unwrap().position[1] = 2.0;
    let expected = format!(r#""position": [6378137.0, 2.0, 0.0], {SCALE}"#);
    assert_eq!(poses(scene.to_json()), expected);
    assert_eq!(poses(Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap().to_json()), expected);
}

#[test]
fn copies_have_them() {
    let mut level = scene(FAR);
    level.duplicate(id("n")).unwrap();
    level.append(None, scene(FAR)).unwrap();
    assert_eq!(poses(level.to_json()), [FAR; 3].join(", "));
}

#[test]
fn digits_that_an_older_build_carried_count_while_they_fit() {
    let carried = r#""four:digits": {"position": [6378137.123, 0.0, 0.0]}"#;
    for (own, expected) in [
        (ROUNDED, FAR),
        (MOVED, MOVED),
        (r#""position": [6378137.0, 2.0, 0.0]"#, r#""position": [6378137.0, 2.0, 0.0]"#),
        (FURTHER, FURTHER),
    ] {
        for keys in [format!("{own}, {carried}"), format!("{carried}, {own}")] {
            let scene = scene(&keys);
            assert_eq!(scene.to_json().unwrap(), document(expected).to_json().unwrap());
            assert_eq!(scene.warnings(), []);
        }
    }
    let error = Scene::from_json(&node(r#""four:digits": {"place": 1}"#)).unwrap_err();
    assert!(error.to_string().contains("an object with lists for keys of the pose"), "{error}");
}

#[test]
fn a_change_of_only_them_is_a_change() {
    for (old, new) in [(FAR, FURTHER), (FAR, ROUNDED), (ROUNDED, FAR)] {
        let (mut patched, new) = (document(old), document(new));
        assert_ne!(patched, new);
        let patch = Patch::from_json(&patched.diff(&new).to_json()).unwrap();
        patched.apply_patch(&patch).unwrap();
        assert_eq!(patched.to_json().unwrap(), new.to_json().unwrap());
        let mut live = scene(old);
        live.apply_patch(&patch).unwrap();
        assert_eq!(live.to_json().unwrap(), new.to_json().unwrap());
    }
    let misfit = document(FURTHER).apply_patch(&document(ROUNDED).diff(&document(FAR)));
    assert_eq!(misfit.unwrap_err().kind(), DiagnosticKind::Conflict);
}

#[test]
fn a_patch_adds_a_node_with_them_and_leaves_those_of_other_keys() {
    let mut patched = Document::new();
    patched.apply_patch(&Document::new().diff(&document(EVERY_KEY))).unwrap();
    let hide = document(MOVED).diff(&document(&format!(r#"{MOVED}, "visible": false"#)));
    patched.apply_patch(&hide).unwrap();
    assert_eq!(poses(patched.to_json()), EVERY_KEY);
}

#[test]
fn a_patch_of_rounded_values_fits_the_file_that_it_was_made_from() {
    for new in [document(MOVED), Document::new()] {
        let mut patched = document(FAR);
        patched.apply_patch(&document(ROUNDED).diff(&new)).unwrap();
        assert_eq!(patched, new);
    }
}

#[test]
fn a_merge_takes_them_from_the_side_that_changed_them() {
    let merge = |theirs: &str| {
        Document::merge(&document(FAR), &document(FURTHER), &document(theirs)).unwrap()
    };
    let both = merge(&format!("{FAR}, {SCALE}")).into_document().unwrap();
    assert_eq!(poses(both.to_json()), format!("{FURTHER}, {SCALE}"));
    assert_eq!(merge(ROUNDED).conflicts().len(), 1);
}

#[test]
fn an_override_has_its_own_and_a_member_those_of_its_prefab() {
    let options = with_prefab(&format!("{FURTHER}, {SCALE}"));
    let mut level = Scene::from_json_with(&overriding(FAR), &options).unwrap();
    assert_eq!(poses(level.to_json()), FAR);
    level.unpack(id("i")).unwrap();
    assert_eq!(poses(level.to_json()), format!("{FAR}, {SCALE}"));
}

#[test]
fn a_reload_brings_them_and_leaves_the_others() {
    let file = |position| node(&format!("{position}, {SCALE}")).into_bytes();
    let (mut game, mut reloader) = Reloader::from_bytes(&file(FAR)).unwrap();
    let report = reloader.reload_bytes(&mut game, &file(FURTHER)).unwrap();
    assert_eq!(report.changed(), [id("n")]);
    assert_eq!(poses(game.to_json()), format!("{FURTHER}, {SCALE}"));
}
