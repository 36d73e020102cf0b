//! Overrides and prefabs that were saved by other versions of a type.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, Scene, SceneComponent};

use crate::project::*;

/// Version 1 had `centimetres` and `paint`; `label` was once `tag`, and `shiny` is new.
#[derive(SceneComponent, Debug, PartialEq)]
#[scene(alias = "old-sign", version = 2, migrate = upgrade)]
struct Sign {
    metres: f32,
    paint: String,
    #[scene(alias = "tag")]
    label: String,
    #[scene(default)]
    shiny: bool,
}

fn upgrade(_: u32, data: &mut Value) -> Result<(), BoxError> {
    let centimetres = data.as_object_mut().and_then(|fields| fields.remove("centimetres"));
    data["metres"] =
        (centimetres.and_then(|value| value.as_f64()).ok_or("no size")? / 100.0).into();
    Ok(())
}

const OLD_BASE: &str = r#"{"centimetres": 100, "paint": "red", "tag": "x"}"#;
const OLD_PREFAB: &str = r#""sign": {"centimetres": 300, "paint": "blue", "tag": "y"}"#;
const NEW_PREFAB: &str = r#""sign@2": {"metres": 3, "paint": "blue", "label": "y"}"#;

fn load(prefab: &str, change: &str) -> (Project, Scene) {
    let project = Project::default();
    project.write("p", &format!(r#"{{"id": "m", "components": {{{prefab}}}}}"#));
    let scene = project.load(&instance(
        "a",
        "p",
        &format!(r#""overrides": {{"m": {{"components": {{{change}}}}}}}"#),
    ));
    (project, scene)
}

fn sign(scene: &Scene) -> (f32, &str, &str) {
    scene.get::<Sign>(id("a/m")).map(|sign| (sign.metres, &*sign.paint, &*sign.label)).unwrap()
}

fn saved_changes(scene: &Scene) -> Value {
    saved_link(&scene.to_json().unwrap(), "a")["overrides"]["m"]["components"].clone()
}

#[test]
fn both_sides_migrate_before_they_combine() {
    let old =
        format!(r#""old-sign": {{"set": {{"centimetres": 250, "tag": "x"}}, "base": {OLD_BASE}}}"#);
    let new = r#""sign@2": {"set": {"metres": 2.5, "tag": "x"}}"#;
    for (prefab, change) in
        [(OLD_PREFAB, &*old), (NEW_PREFAB, &old), (OLD_PREFAB, new), (NEW_PREFAB, new)]
    {
        let (project, scene) = load(prefab, change);
        assert_eq!((sign(&scene), warnings(&scene)), ((2.5, "blue", "x"), vec![]));
        assert_eq!(saved_changes(&scene)["sign@2"]["set"], json!({"metres": 2.5, "label": "x"}));
        project.assert_round_trips(&scene);
    }
}

#[test]
fn a_type_that_gains_a_field_makes_no_override() {
    assert_eq!(saved_link(&load(OLD_PREFAB, "").1.to_json().unwrap(), "a"), json!({"source": "p"}));
}

#[test]
fn one_that_cannot_be_migrated_is_kept_and_reported() {
    for (change, reason) in [
        (
            r#""sign": {"set": {"centimetres": 250}}"#.to_owned(),
            "it is at version 1, and lacks the `base` that a migration needs",
        ),
        (
            format!(r#""sign": {{"set": {{"centimetres": "big"}}, "base": {OLD_BASE}}}"#),
            "migrating from version 1 to 2 failed: no size",
        ),
        (
            r#""sign@3": {"set": {"feet": 1}}"#.to_owned(),
            "it is at version 3 and the prefab at 2, and this build cannot migrate it",
        ),
    ] {
        let (project, mut scene) = load(NEW_PREFAB, &change);
        assert_eq!(sign(&scene), (3.0, "blue", "y"));
        assert!(
            warnings(&scene)[0]
                .ends_with(&format!("this override is kept but not applied: {reason}")),
            "{:?}",
            warnings(&scene)
        );
        let kept: Value = four_scene::serde_json::from_str(&format!("{{{change}}}")).unwrap();
        assert_eq!(saved_changes(&scene), kept);

        scene.get_mut::<Sign>(id("a/m")).unwrap().paint = "green".into();
        assert_eq!(saved_changes(&scene).as_object().unwrap().len(), 2);
        project.assert_round_trips(&scene);
    }
}

#[test]
fn a_pin_that_a_migration_hides_is_reported() {
    let (_, scene) = load(
        NEW_PREFAB,
        &format!(r#""sign": {{"set": {{"centimetres": 100}}, "base": {OLD_BASE}}}"#),
    );
    assert_eq!(sign(&scene), (3.0, "blue", "y"));
    assert_eq!(
        warnings(&scene),
        [
            r#"instance.overrides.m: "centimetres" was pinned at the prefab's value, and is not pinned after migration"#
        ]
    );
}

#[test]
fn unknown_fields_stay_on_the_side_that_has_them() {
    let (project, mut scene) = load(
        &NEW_PREFAB.replace('}', r#", "glow": 1}"#),
        r#""sign@2": {"set": {"font": "serif"}}"#,
    );
    scene.get_mut::<Sign>(id("a/m")).unwrap().shiny = true;
    assert_eq!(saved_changes(&scene)["sign@2"]["set"], json!({"shiny": true, "font": "serif"}));
    project.assert_round_trips(&scene);
}

#[test]
fn streaming_does_not_turn_a_prefabs_old_override_into_the_scenes_own() {
    let (project, _) = load(NEW_PREFAB, "");
    let old = format!(r#""old-sign": {{"set": {{"centimetres": 250}}, "base": {OLD_BASE}}}"#);
    project.write(
        "street",
        &instance(
            "a",
            "p",
            &format!(r#""lazy": true, "overrides": {{"m": {{"components": {{{old}}}}}}}"#),
        ),
    );
    let mut scene = project.load(&instance("s", "street", ""));
    for _ in 0..2 {
        scene.load_subtree(id("s/a")).unwrap();
        assert_eq!(scene.get::<Sign>(id("s/a/m")).unwrap().metres, 2.5);
        assert_eq!(saved_link(&scene.to_json().unwrap(), "s"), json!({"source": "street"}));
        scene.unload_subtree(id("s/a")).unwrap();
        assert_eq!(saved_link(&scene.to_json().unwrap(), "s"), json!({"source": "street"}));
    }
}

#[derive(four_scene::SceneValue)]
struct Frame {
    #[scene(alias = "thickness")]
    width: u8,
}

#[derive(SceneComponent)]
struct Picture {
    frame: Frame,
    title: String,
}

#[test]
fn a_saved_base_has_no_former_name_at_any_depth() {
    let base = r#"{"frame": {"thickness": 2}, "title": "a"}"#;
    let change = format!(r#""picture": {{"set": {{"title": "b"}}, "base": {base}}}"#);
    let (project, scene) = load(&format!(r#""picture": {base}"#), &change);
    assert_eq!(
        saved_changes(&scene)["picture"],
        json!({"set": {"title": "b"}, "base": {"frame": {"width": 2}, "title": "a"}})
    );
    project.assert_round_trips(&scene);
}

#[test]
fn a_former_name_deep_in_a_prefabs_override_is_no_edit_of_the_scenes() {
    let (project, _) = load(r#""picture": {"frame": {"width": 2}, "title": "a"}"#, "");
    let change = r#"{"components": {"picture": {"set": {"frame": {"thickness": 5}}}}}"#;
    let link = format!(r#""lazy": true, "overrides": {{"m": {change}}}"#);
    project.write("hall", &instance("a", "p", &link));
    let mut scene = project.load(&instance("s", "hall", ""));
    scene.load_subtree(id("s/a")).unwrap();
    assert_eq!(scene.get::<Picture>(id("s/a/m")).unwrap().frame.width, 5);
    scene.unload_subtree(id("s/a")).unwrap();
    assert_eq!(saved_link(&scene.to_json().unwrap(), "s"), json!({"source": "hall"}));
}
