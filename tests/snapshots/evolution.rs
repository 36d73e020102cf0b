//! State from another build: kept or reported, and never misapplied.

use four_scene::serde_json::Value;
use four_scene::{
    BoxError, LoadOptions, Registry, SaveOptions, Scene, SceneComponent, UnknownComponents,
};

use crate::support::*;

const KILN: &str = r#""kiln": {"fuel": 3}"#;

#[derive(SceneComponent, Debug, Default, PartialEq)]
#[scene(version = 2, migrate = unchanged, lenient)]
struct Timer {
    #[scene(transient, snapshot)]
    left: u32,
}

fn unchanged(_: u32, _: &mut Value) -> Result<(), BoxError> {
    Ok(())
}

#[derive(SceneComponent)]
struct Stone;

four_scene::retire!("candle");

#[test]
fn a_build_without_the_type_passes_its_state_on() {
    let mut scene = scene_with(kiln(0.1));
    scene.set_global(kiln(0.2));
    for older in resumed_with(&scene, &LoadOptions::new().registry(Registry::new())) {
        let (bytes, report) = older.to_bytes_with(&snapshot()).unwrap();
        assert_eq!(report.warnings(), []);
        let newer = Scene::from_bytes(&bytes).unwrap();
        assert_eq!((newer.get(id("n")), newer.global()), (Some(&kiln(0.1)), Some(&kiln(0.2))));
    }
}

#[test]
fn the_state_of_a_newer_version_is_kept_with_its_component() {
    let text = file_with(r#""kiln@2": {"wood": 3}"#, r#""kiln@2": {"heat": "high"}"#);
    let mut level = Scene::new();
    level.append(None, Scene::from_json(&text).unwrap()).unwrap();
    assert_eq!(states_of(&level), r#""kiln@2":{"heat":"high"}"#);
}

#[test]
fn a_plain_save_warns_of_state_that_it_cannot_judge() {
    let scene = Scene::from_json(&file_with(r#""forge": {}"#, r#""forge": 1"#)).unwrap();
    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(state_in(&text), "");
    assert_eq!(
        summary(report.warnings()),
        ["NotKept -: the loaded file had state for this component, which only a snapshot saves"]
    );
}

#[test]
fn kept_state_goes_with_its_component() {
    let load = || Scene::from_json(&file_with(r#""kiln@2": {}"#, r#""kiln@2": 1"#)).unwrap();
    let (mut replaced, mut removed, mut despawned) = (load(), load(), load());
    replaced.insert(id("n"), kiln(4.0)).unwrap();
    removed.remove::<Kiln>(id("n"));
    despawned.despawn(id("n")).unwrap();
    assert_eq!(
        [&replaced, &removed, &despawned].map(states_of),
        [r#""kiln":{"heat":4.0}"#, "", ""]
    );
}

#[test]
fn the_state_of_a_newer_version_is_not_applied() {
    let scene =
        Scene::from_json(&file_with(r#""timer@3": {}"#, r#""timer@3": {"left": 9}"#)).unwrap();
    assert_eq!(scene.get(id("n")), Some(&Timer { left: 0 }));
    assert_eq!(
        summary(scene.warnings()).pop().unwrap(),
        "NotKept state: the state is dropped, since it is of version 3, and this build's is 2"
    );
}

#[test]
fn a_lenient_component_loads_without_state_that_does_not_fit() {
    let text = file_with(r#""timer@2": {}"#, r#""timer@2": {"left": true}"#);
    assert_eq!(
        summary(Scene::from_json(&text).unwrap().warnings()),
        ["InvalidValue state.left: expected an integer from 0 to 4294967295, found true; \
          the component's state is dropped"]
    );
}

#[test]
fn state_follows_an_alias_and_a_retirement() {
    let text =
        file_with(r#""candle": {}, "oven": {"fuel": 3}"#, r#""candle": {}, "oven": {"heat": 2}"#);
    let scene = Scene::from_json(&text).unwrap();
    assert_eq!((states_of(&scene).as_str(), scene.warnings()), (r#""kiln":{"heat":2.0}"#, &[][..]));
}

#[test]
fn state_with_nowhere_to_go_is_reported() {
    let cases = [
        (
            file_with(KILN, r#""kiln": {"heat": 1, "smoke": 2}"#),
            "NotKept state.smoke: unknown field; it is dropped",
        ),
        (
            file_with("", r#""kiln": {"heat": 1}"#),
            "NotKept state: the state is dropped, since the component is not there",
        ),
        (
            file_with(r#""stone": {}"#, r#""stone": {"moss": 1}"#),
            "NotKept state: the state is dropped, since the type has no `snapshot` fields in this build",
        ),
        (
            file(KILN, r#"{"nodes": [{"id": "house/stove", "components": {"kiln": {}}}]}"#),
            "NotKept state.nodes[0]: node house/stove is not in the scene; its state is dropped",
        ),
        (file(KILN, r#"{"weather": 1}"#), "NotKept state.weather: unknown key; it is dropped"),
    ];
    for (text, warning) in cases {
        assert_eq!(summary(Scene::from_json(&text).unwrap().warnings()), [warning]);
        let strict = Scene::from_json_with(&text, &LoadOptions::new().strict(true));
        assert_eq!(summary(strict.unwrap_err().diagnostics()), [warning]);
    }
}

#[test]
fn the_state_of_a_dropped_component_is_reported() {
    let options = LoadOptions::new().unknown_components(UnknownComponents::Drop);
    let text = file_with(r#""forge": {}"#, r#""forge": 1"#);
    let scene = Scene::from_json_with(&text, &options).unwrap();
    assert_eq!(
        summary(scene.warnings())[1],
        "NotKept state: the state is dropped, since the component is not there"
    );
    assert_eq!(states_of(&scene), "");
}
