//! Overrides under both a former and a current name.

use four_scene::{Scene, SceneComponent};

use crate::project::*;

#[derive(SceneComponent)]
#[scene(alias = "klaxon")]
struct Horn {
    #[scene(alias = "tone", alias = "note")]
    pitch: u8,
}

fn with_overrides(components: &str) -> (Project, Scene) {
    let project = Project::default();
    project.write("car", r#"{"id": "body", "components": {"horn": {"pitch": 0}}}"#);
    let overrides = format!(r#""overrides": {{"body": {{"components": {{{components}}}}}}}"#);
    let scene = project.load(&instance("a", "car", &overrides));
    (project, scene)
}

fn pitch(scene: &Scene) -> u8 {
    scene.get::<Horn>(id("a/body")).unwrap().pitch
}

#[test]
fn a_fields_current_name_wins_and_the_other_is_not_saved_again() {
    for fields in
        [r#""tone": 1, "pitch": 2"#, r#""pitch": 2, "tone": 1"#, r#""tone": 2, "note": 1"#]
    {
        let (project, scene) = with_overrides(&format!(r#""horn": {{"set": {{{fields}}}}}"#));
        assert_eq!(pitch(&scene), 2);
        assert!(warnings(&scene).concat().contains("this is a former name"), "{fields}");
        let reloaded = project.reload(&scene);
        assert_eq!((pitch(&reloaded), warnings(&reloaded)), (2, Vec::new()), "{fields}");
    }
}

#[test]
fn so_does_a_components() {
    let (project, scene) =
        with_overrides(r#""horn": {"set": {"pitch": 2}}, "klaxon": {"set": {"pitch": 1}}"#);
    assert_eq!(pitch(&scene), 2);
    assert!(warnings(&scene).concat().contains("klaxon"));
    assert_eq!(pitch(&project.reload(&scene)), 2);
}
