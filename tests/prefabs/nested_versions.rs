//! Overrides of values that have versions of their own, and of trait objects.

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, NodeId, Scene, SceneComponent, SceneValue, scene_impl, scene_trait};

use crate::project::*;

/// Version 1 had the side of a square.
#[derive(SceneValue, Debug, PartialEq)]
#[scene(version = 2, migrate = two_sides)]
struct Size {
    width: u8,
    #[scene(default)]
    depth: u8,
}

fn two_sides(_: u32, data: &mut Value) -> Result<(), BoxError> {
    *data = json!({"width": data["side"], "depth": data["side"]});
    Ok(())
}

#[derive(SceneComponent)]
struct Table {
    size: Size,
    legs: u8,
}

#[derive(SceneComponent)]
struct Rug(Size);

#[scene_trait]
trait Trap {
    fn target(&self) -> NodeId;
}

#[scene_impl(name = "alarm")]
impl Trap for NodeId {
    fn target(&self) -> NodeId {
        *self
    }
}

#[derive(SceneComponent)]
struct Traps {
    armed: bool,
    all: Vec<Box<dyn Trap>>,
}

fn load(project: &Project, prefab: &str, change: &str) -> Scene {
    project.write("p", &format!(r#"{{"id": "m", "components": {{{prefab}}}}}"#));
    let overrides = format!(r#""overrides": {{"m": {{"components": {{{change}}}}}}}"#);
    project.load(&instance("a", "p", &overrides))
}

#[test]
fn a_prefab_and_an_override_each_migrate_from_their_own_version() {
    let sizes =
        |side| [json!({"side": side}), json!({"$version@2": {"width": side, "depth": side}})];
    for (in_prefab, in_override) in sizes(1).iter().flat_map(|it| sizes(2).map(|own| (it, own))) {
        let project = Project::default();
        let scene = load(
            &project,
            &format!(r#""table": {{"size": {in_prefab}, "legs": 4}}"#),
            &format!(r#""table": {{"set": {{"size": {in_override}}}}}"#),
        );
        let table = scene.get::<Table>(id("a/m")).unwrap();
        assert_eq!((&table.size, table.legs), (&Size { width: 2, depth: 2 }, 4));
        assert_eq!(warnings(&scene), [""; 0]);
        project.assert_round_trips(&scene);
    }
}

#[test]
fn an_old_prefab_gives_an_unedited_member_no_override() {
    let scene = load(&Project::default(), r#""table": {"size": {"side": 1}, "legs": 4}"#, "");
    assert_eq!(scene.overrides(id("a")).unwrap(), []);
}

#[test]
fn a_component_that_wraps_such_a_value_is_overridden_field_by_field() {
    let project = Project::default();
    let mut scene = load(&project, r#""rug": {"side": 1}"#, "");
    scene.get_mut::<Rug>(id("a/m")).unwrap().0.width = 5;
    project.assert_round_trips(&scene);
    project.write("p", r#"{"id": "m", "components": {"rug": {"side": 3}}}"#);
    assert_eq!(
        project.reload(&scene).get::<Rug>(id("a/m")).unwrap().0,
        Size { width: 5, depth: 3 }
    );
}

#[test]
fn references_in_a_prefabs_objects_lead_into_the_instance_known_or_not() {
    let project = Project::default();
    let all = r#"[{"pit": {"$node": "m"}}, {"alarm": {"$node": "m"}}]"#;
    let mut scene = load(&project, &format!(r#""traps": {{"armed": false, "all": {all}}}"#), "");
    let traps = scene.get_mut::<Traps>(id("a/m")).unwrap();
    assert_eq!(Vec::from_iter(traps.all.iter().map(|it| it.target())), [id("a/m")]);
    traps.armed = true;
    project.assert_round_trips(&scene);
    scene.unpack(id("a")).unwrap();
    let saved = scene.to_document().unwrap().field_json(id("a/m"), "traps", "all").unwrap();
    assert_eq!(saved, json!([{"pit": {"$node": "a/m"}}, {"alarm": {"$node": "a/m"}}]));
}
