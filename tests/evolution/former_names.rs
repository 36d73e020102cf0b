//! Files with both a former and a current name. An older build writes one: it saves its own name, and
//! keeps the newer one as unknown data.

use four_scene::{Scene, SceneComponent, SceneValue};

use crate::builds::*;
use crate::support::*;

#[derive(SceneValue)]
#[scene(tag = "type")]
enum Trick {
    Jump {
        #[scene(default, alias = "high")]
        height: f32,
    },
}

#[derive(SceneComponent)]
#[scene(alias = "animal", alias = "beast")]
struct Pet {
    #[scene(alias = "nick", alias = "label")]
    nickname: Option<String>,
    #[scene(default)]
    tricks: Vec<Trick>,
}

/// What these components are saved as after a load, and where that load warns. Both formats agree.
#[track_caller]
fn resaved(components: &str) -> (String, Vec<String>) {
    let build = Build::with::<Pet>();
    let outcome = |scene: Scene| {
        let places = scene.warnings().iter().filter(|it| it.message().contains("former name"));
        let places = places.map(|it| it.field().or(it.component()).unwrap().to_owned());
        (build.saved(&scene).0, Vec::from_iter(places))
    };
    let [text, binary] = build.load_all(files_with(components)).map(outcome);
    assert_eq!(text, binary);
    text
}

const REX: &str = r#""pet":{"nickname":"Rex","tricks":[]}"#;

#[test]
fn a_save_that_went_through_an_older_build_loads() {
    #[derive(SceneComponent)]
    #[scene(name = "pet")]
    struct OldPet {
        nick: Option<String>,
    }
    let (old, new) = (Build::with::<OldPet>(), Build::with::<Pet>());
    for scene in old.load_all(saved_by(Pet { nickname: Some("Rex".into()), tricks: Vec::new() })) {
        for scene in new.load_all(old.save(&scene)) {
            assert_eq!(new.saved(&scene).0, REX);
            assert_eq!(
                summary(scene.warnings()),
                [
                    r#"nick: this is a former name, and "nickname" is there too, with another value; this one is dropped"#
                ]
            );
        }
    }
}

#[test]
fn a_fields_current_name_wins_and_then_its_first_alias() {
    for (fields, reported) in [
        (r#""nick": "Fido", "nickname": "Rex""#, &["nick"][..]),
        (r#""nickname": "Rex", "nick": 5, "label": null"#, &["nick", "label"]),
        (r#""label": "Fido", "nick": "Rex""#, &["label"]),
        (r#""nick": "Rex", "nickname": "Rex""#, &[]),
    ] {
        let (saved, places) = resaved(&format!(r#""pet": {{{fields}}}"#));
        assert_eq!(saved, REX);
        assert_eq!(places, reported);
    }
}

#[test]
fn so_it_is_in_nested_values_where_a_spelling_is_no_difference() {
    let tricks =
        r#"[{"type": "Jump", "high": 1, "height": 1.0}, {"type": "Jump", "high": 1, "height": 2}]"#;
    let (saved, places) = resaved(&format!(r#""pet": {{"tricks": {tricks}}}"#));
    assert!(saved.contains(r#"[{"type":"Jump","height":1.0},{"type":"Jump","height":2.0}]"#));
    assert_eq!(places, ["tricks[1].high"]);
}

#[test]
fn a_strict_load_refuses_only_a_difference() {
    let options = Build::with::<Pet>().load_options().strict(true);
    let load = |nick| {
        let pet = format!(r#""pet": {{"nick": "{nick}", "nickname": "Rex"}}"#);
        Scene::from_json_with(&file_with(&pet), &options)
    };
    assert!(load("Rex").is_ok());
    assert_eq!(load("Fido").unwrap_err().diagnostics()[0].field(), Some("nick"));
}

#[test]
fn a_components_current_name_wins_and_then_its_first_alias() {
    let (rex, fido) = (r#"{"nickname": "Rex"}"#, r#"{"nick": "Fido"}"#);
    for (components, reported) in [
        (format!(r#""animal": {fido}, "pet": {rex}"#), &["animal"][..]),
        (format!(r#""pet": {{"nickname": "Rex", "tricks": []}}, "animal": {fido}"#), &["animal"]),
        (format!(r#""beast": {fido}, "animal": {rex}"#), &["beast"]),
        (format!(r#""animal": {{"nick": "Rex"}}, "pet": {rex}"#), &[]),
        (format!(r#""animal@2": 1, "pet": {rex}"#), &["animal"]),
    ] {
        let (saved, places) = resaved(&components);
        assert_eq!(saved, REX);
        let names = Vec::from_iter(places.iter().filter_map(|key| key.split('@').next()));
        assert_eq!(names, reported);
    }
}

#[test]
fn it_does_even_at_a_version_that_is_only_kept() {
    let (saved, places) = resaved(r#""animal": {"nick": "Fido"}, "pet@2": 1"#);
    assert_eq!((&*saved, &places[..]), (r#""pet@2":1"#, &["animal".to_owned()][..]));
    assert_eq!(resaved(r#""animal@2": 1, "pet@2": 1"#), (r#""pet@2":1"#.to_owned(), Vec::new()));
}
