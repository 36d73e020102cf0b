//! A payload that does not decode.

use four_scene::{DiagnosticKind, Scene, SceneComponent};

use crate::builds::*;
use crate::support::*;

#[derive(SceneComponent)]
#[scene(name = "dial")]
struct Lax(u8);

#[derive(SceneComponent)]
#[scene(name = "dial", validate = at_most_ten)]
struct Strict(u8);

fn at_most_ten(dial: &Strict) -> Result<(), &'static str> {
    if dial.0 <= 10 { Ok(()) } else { Err("this one goes to eleven") }
}

#[test]
fn it_fails_the_load_or_by_option_is_kept_while_the_rest_loads() {
    let (lax, strict) = (Build::with::<Lax>(), Build::with::<Strict>());
    let mut scene = Scene::new();
    let ids = [1, 11, 3].map(|setting| {
        let id = scene.spawn("");
        scene.insert(id, Lax(setting)).unwrap();
        id
    });
    let files = lax.save(&scene);
    for file in &files {
        assert_eq!(problems(strict.load(file)), ["this one goes to eleven"]);

        let scene =
            Scene::from_bytes_with(file, &strict.load_options().keep_invalid(true)).unwrap();
        assert_eq!(
            summary(scene.warnings()),
            ["this one goes to eleven; the component is kept as it is"]
        );
        assert_eq!(
            ids.map(|id| scene.get::<Strict>(id).map(|dial| dial.0)),
            [Some(1), None, Some(3)]
        );
        for restored in lax.load_all(strict.save(&scene)) {
            assert_eq!(lax.save(&restored), files);
        }
    }
}

#[test]
fn a_kept_one_is_written_as_it_was() {
    let build = Build::with::<Strict>();
    for file in files_with(r#""dial": {"b": 1.0, "a": "x"}"#) {
        let scene =
            Scene::from_bytes_with(&file, &build.load_options().keep_invalid(true)).unwrap();
        assert_eq!(scene.warnings()[0].kind(), DiagnosticKind::InvalidValue);
        assert_eq!(build.saved(&scene).0, r#""dial":{"b":1.0,"a":"x"}"#);
    }
}
