//! The digits of skins and clips beyond an `f32`.

use four_scene::{Document, Scene};

use crate::support::*;

const TIMES: &str = r#""times":[1e-60,0.3333333333333333]"#;
const VALUES: &str = r#""values":[6378137.123,0.0,0.0,1.0,0.0,0.0]"#;
const MATRIX: &str = "[1.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,1.0,0.0,-6378137.123,0.0,0.0,1.0]";

fn text() -> String {
    let values = VALUES.replace("1.0", "1");
    file(&format!(
        r#""nodes": [{{"id": "n"}}],
        "skins": {{"s": {{"joints": [{{"$node": "n"}}], "inverse_bind_matrices": [{MATRIX}]}}}},
        "animations": {{"c": {{"channels": [
            {{"target": {{"$node": "n"}}, "property": "translation", {TIMES}, {values}}}]}}}}"#
    ))
}

fn counts(scene: &Scene) -> [usize; 3] {
    [TIMES, VALUES, MATRIX].map(|list| compact(scene).matches(list).count())
}

#[test]
fn both_formats_and_copies_keep_them() {
    let mut scene = Scene::from_json(&text()).unwrap();
    assert_eq!(scene.warnings(), []);
    for loaded in reloads_with(&scene, &Default::default()) {
        assert_eq!(counts(&loaded), [1; 3]);
    }
    scene.duplicate(id("n")).unwrap();
    assert_eq!(counts(&scene), [2; 3]);
}

#[test]
fn an_edit_takes_those_of_its_own_list() {
    let (mut scene, id) = (Scene::from_json(&text()).unwrap(), "c".parse().unwrap());
    let mut clip = scene.clip(id).unwrap().clone();
    clip.channels[0].times = [0.0, 2.0].into();
    scene.set_clip(id, clip).unwrap();
    assert_eq!(counts(&scene), [0, 1, 1]);
    assert!(compact(&scene).contains(r#""times":[0.0,2.0]"#));
}

#[test]
fn a_change_of_only_them_is_a_change() {
    let [mut old, new] =
        [text(), text().replace(".123", ".124")].map(|it| Document::from_json(&it).unwrap());
    assert_ne!(old, new);
    old.apply_patch(&old.diff(&new)).unwrap();
    assert_eq!(old.to_json().unwrap(), new.to_json().unwrap());
}
