//! Placeholders within prefabs, whose links an outer file overrides again.

use std::panic::{AssertUnwindSafe, catch_unwind};

use four_scene::serde_json::Value;
use four_scene::{BoxError, OverridePart, Scene, SceneComponent};

use crate::project::*;

const LAZY: &str = r#""lazy": true"#;

#[derive(SceneComponent)]
#[scene(version = 10, migrate = unchanged)]
struct Dimmer {
    level: u32,
}

#[derive(SceneComponent)]
#[scene(version = 2, migrate = panics)]
struct Cursed(u32);

fn unchanged(_: u32, _: &mut Value) -> Result<(), BoxError> {
    Ok(())
}

fn panics(_: u32, _: &mut Value) -> Result<(), BoxError> {
    panic!("a migration's bug")
}

fn stream(scene: &mut Scene, instances: &[&str]) {
    instances.iter().for_each(|instance| scene.load_subtree(id(instance)).unwrap());
}

#[test]
fn a_loaded_twin_of_an_unloaded_instance_is_appended_with_its_members() {
    let project = Project::with_lamp();
    project.write("street", &instance("left", "lamp", LAZY));
    let [mut scene, mut twin] = [(); 2].map(|()| project.load(&instance("s", "street", LAZY)));
    stream(&mut twin, &["s", "s/left"]);
    let twin = scene.append(None, twin).unwrap()[&id("s")];
    let mut loaded = project.reload(&scene);
    stream(&mut loaded, &[&twin.to_string(), &format!("{twin}/left")]);
    assert_eq!(outline(&loaded), "s s(left(post(bulb switch)))");
}

#[test]
fn streaming_in_a_node_that_the_prefab_adds_makes_no_override() {
    let project = Project::with_lamp();
    let moth = format!(r#"{LAZY}, "overrides": {{"bulb": {{"children": [{{"$node": "moth"}}]}}}}"#);
    let nodes = r#"{"id": "moth", "name": "moth", "parent": "left"}"#;
    project.write("street", &format!("{}, {nodes}", instance("left", "lamp", &moth)));
    let mut scene = project.load(&instance("s", "street", ""));
    let before = scene.to_json().unwrap();
    stream(&mut scene, &["s/left"]);
    assert_eq!(outline(&scene), "s(left(post(bulb(moth) switch)))");
    assert_eq!(scene.instance_of(id("s/moth")), Some(id("s")));
    assert_eq!(scene.to_json().unwrap(), before);
}

#[test]
fn a_removed_versioned_component_stays_removed() {
    let project = Project::with_lamp();
    project.write("knob", r#"{"id": "k", "components": {"dimmer@10": {"level": 1}}}"#);
    let set =
        r#"{"k": {"components": {"dimmer@10": {"set": {"level": 5}, "base": {"level": 1}}}}}"#;
    project.write("wall", &instance("left", "knob", &format!(r#"{LAZY}, "overrides": {set}"#)));
    let mut scene = project.load(&instance("w", "wall", ""));
    stream(&mut scene, &["w/left"]);
    assert_eq!(scene.remove::<Dimmer>(id("w/left/k")).unwrap().level, 5);
    let mut loaded = project.reload(&scene);
    stream(&mut loaded, &["w/left"]);
    assert_eq!(loaded.component_names(id("w/left/k")), [""; 0]);
}

#[test]
fn the_newer_of_two_overrides_wins_past_version_nine() {
    let project = Project::with_lamp();
    let both = r#""dimmer@9": {"value": {"level": 9}}, "dimmer@10": {"value": {"level": 10}}"#;
    let link = format!(r#""overrides": {{"post": {{"components": {{{both}}}}}}}"#);
    let scene = project.load(&instance("a", "lamp", &link));
    assert_eq!(scene.get::<Dimmer>(id("a/post")).unwrap().level, 10);
}

#[test]
fn a_panic_while_streaming_leaves_the_scene_as_it_was() {
    let project = Project::with_lamp();
    let cursed = format!(
        r#"{LAZY}, "overrides": {{"bulb": {{"components": {{"cursed": {{"value": 1}}}}}}}}"#
    );
    let mut scene = project.load(&instance("a", "lamp", &cursed));
    let before = (contents(&scene), scene.to_json().unwrap());
    assert!(catch_unwind(AssertUnwindSafe(|| scene.load_subtree(id("a")))).is_err());
    assert_eq!((contents(&scene), scene.to_json().unwrap()), before);
}

#[test]
fn a_placeholders_link_is_written_back_as_it_was_read() {
    let project = Project::with_lamp();
    let node = r#"{"id": "a", "first": 1, "instance": {"overrides": {}, "lazy": true, "source": "lamp"}, "last": 2}"#;
    let text = project.load(node).to_json().unwrap();
    assert_eq!(text, four_scene::Document::from_json(&nodes(node)).unwrap().to_json().unwrap());
}

#[test]
fn a_former_member_of_an_unpacked_placeholder_is_no_member_that_the_prefab_has_lost() {
    let project = Project::with_lamp();
    project.write("street", &instance("left", "lamp", LAZY));
    let mut scene = project.load(&instance("s", "street", ""));
    stream(&mut scene, &["s/left"]);
    scene.unpack(id("s/left")).unwrap();
    scene.unload_subtree(id("s")).unwrap();
    scene.despawn(id("s/left/post")).unwrap();
    stream(&mut scene, &["s"]);
    assert_eq!((outline(&scene), warnings(&scene)), ("s(left)".to_owned(), Vec::new()));
}

#[test]
fn a_patch_that_makes_a_link_lazy_leaves_a_placeholder() {
    let project = Project::with_lamp();
    let [mut scene, lazy] = ["", LAZY].map(|link| project.load(&instance("a", "lamp", link)));
    let patch = scene.to_document().unwrap().diff(&lazy.to_document().unwrap());
    scene.apply_patch(&patch).unwrap();
    assert_eq!(outline(&scene), "a");
    scene.apply_patch(&patch.inverse()).unwrap();
    assert_eq!(outline(&scene), "a(post(bulb switch))");
}

/// The moth is a child of the inner instance, and comes before its members.
fn street_with_a_moth(project: &Project) -> Scene {
    project.write("street", &instance("left", "lamp", LAZY));
    let nodes = format!(r#"{}, {{"id": "moth", "name": "moth"}}"#, instance("s", "street", ""));
    let mut scene = project.load(&nodes);
    stream(&mut scene, &["s/left"]);
    scene.move_before(id("moth"), id("s/left/post")).unwrap();
    scene
}

#[test]
fn reverting_an_inner_instances_children_moves_out_one_that_is_before_its_members() {
    let project = Project::with_lamp();
    let mut scene = street_with_a_moth(&project);
    scene.revert(id("s"), id("s/left"), &OverridePart::Children).unwrap();
    assert_eq!(outline(&scene), "s(left(post(bulb switch)) moth)");
}

#[test]
fn a_child_that_is_moved_from_a_placeholder_to_the_outer_instance_stays_there() {
    let project = Project::with_lamp();
    let mut scene = street_with_a_moth(&project);
    scene.unload_subtree(id("s/left")).unwrap();
    scene.reparent(id("moth"), id("s")).unwrap();
    stream(&mut scene, &["s/left"]);
    assert_eq!(outline(&scene), "s(left(post(bulb switch)) moth)");
}
