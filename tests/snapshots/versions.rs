//! State migrates as the saved fields do.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, Document, Scene, SceneComponent, SceneValue};

use crate::support::*;

/// Version 1 had `litres`, and its state was the `fraction` that is full.
#[derive(SceneComponent, Debug, PartialEq)]
#[scene(version = 2, migrate = in_millilitres)]
struct Tank {
    millilitres: u64,
    #[scene(transient, snapshot)]
    filled: u64,
}

fn in_millilitres(_: u32, data: &mut Value) -> Result<(), BoxError> {
    let millilitres = data["litres"].as_u64().ok_or("no size")? * 1000;
    let fraction = data.get("fraction").map(|it| it.as_f64().ok_or("no fraction")).transpose()?;
    *data = json!({"millilitres": millilitres});
    if let Some(fraction) = fraction {
        data["filled"] = json!((millilitres as f64 * fraction) as u64);
    }
    Ok(())
}

fn in_both_formats(text: &str) -> [Scene; 2] {
    let bytes = Document::from_json(text).unwrap().to_bytes().unwrap();
    [text.as_bytes(), &bytes].map(|file| Scene::from_bytes(file).unwrap())
}

#[test]
fn a_migration_gets_the_state_among_the_saved_fields() {
    let text = file_with(r#""tank": {"litres": 2}"#, r#""tank": {"fraction": 0.25}"#);
    for scene in in_both_formats(&text) {
        assert_eq!(scene.get(id("n")), Some(&Tank { millilitres: 2000, filled: 500 }));
        assert_eq!(summary(scene.warnings()), [""; 0]);
        assert_eq!(states_of(&scene), r#""tank@2":{"filled":500}"#);
    }
}

#[test]
fn so_it_does_for_a_member_of_an_instance() {
    let prefab = file_with(r#""tank": {"litres": 2}"#, "");
    let text = r#"{"format": "four-scene", "version": 1, "nodes": [{"id": "a", "instance": {"source": "p"}}],
        "state": {"nodes": [{"id": "a/n", "components": {"tank": {"fraction": 0.5}}}]}}"#;
    let options = four_scene::LoadOptions::new().resolver(move |_: &str| Ok(prefab.clone().into()));
    let scene = Scene::from_json_with(text, &options).unwrap();
    assert_eq!(scene.get(id("a/n")), Some(&Tank { millilitres: 2000, filled: 1000 }));
}

#[test]
fn state_that_the_migration_refuses_or_forgets_is_reported() {
    for (state, expected) in [
        (r#"{"fraction": "half"}"#, "failed: no fraction"),
        (r#"{"drips": 3}"#, "state.drips: the migration does not pass this field on"),
    ] {
        let text = file_with(r#""tank": {"litres": 2}"#, &format!(r#""tank": {state}"#));
        for scene in in_both_formats(&text) {
            assert_eq!(scene.get(id("n")), Some(&Tank { millilitres: 2000, filled: 0 }));
            let said = summary(scene.warnings());
            assert!(matches!(&said[..], [only] if only.contains(expected)), "{said:?}");
        }
    }
}

#[test]
fn a_value_in_the_state_migrates_by_its_own_version() {
    #[derive(SceneValue, Default)]
    #[scene(version = 2, migrate = in_ticks)]
    struct Wait(u32);

    fn in_ticks(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = json!(data.as_u64().ok_or("no seconds")? * 60);
        Ok(())
    }

    #[derive(SceneComponent)]
    struct Wick {
        #[scene(transient, snapshot)]
        left: Wait,
    }

    for scene in in_both_formats(&file_with(r#""wick": {}"#, r#""wick": {"left": 2}"#)) {
        for scene in resumed(&scene) {
            assert_eq!(scene.get::<Wick>(id("n")).unwrap().left.0, 120);
        }
        assert!(scene.to_json_with(&snapshot()).unwrap().0.contains(r#""version": 2"#));
        assert!(scene.to_json().unwrap().contains(r#""version": 1"#));
    }
}
