//! State under both a former and a current name.

use four_scene::{DiagnosticKind, Scene, SceneComponent};

use crate::support::*;

fn kinds(scene: &Scene) -> Vec<DiagnosticKind> {
    scene.warnings().iter().map(|warning| warning.kind()).collect()
}

#[test]
fn that_of_the_components_current_name_wins() {
    for (states, warnings) in [
        (r#""kiln": {"heat": 1}, "oven": {"heat": 2}"#, &[DiagnosticKind::NotKept][..]),
        (r#""oven": {"heat": 2}, "kiln": {"heat": 1}"#, &[DiagnosticKind::NotKept]),
        (r#""oven": {"heat": 1}, "kiln": {"heat": 1}"#, &[]),
    ] {
        let scene = Scene::from_json(&file_with(r#""kiln": {"fuel": 3}"#, states)).unwrap();
        assert_eq!(scene.get(id("n")), Some(&kiln(1.0)));
        assert_eq!(kinds(&scene), warnings);
    }
}

#[test]
fn so_does_that_of_a_fields() {
    #[derive(SceneComponent)]
    struct Fuse {
        #[scene(transient, snapshot, alias = "left")]
        remaining: u8,
    }
    let text = file_with(r#""fuse": {}"#, r#""fuse": {"left": 9, "remaining": 2}"#);
    let scene = Scene::from_json(&text).unwrap();
    assert_eq!(scene.get::<Fuse>(id("n")).unwrap().remaining, 2);
    assert_eq!(kinds(&scene), [DiagnosticKind::NotKept]);
}
