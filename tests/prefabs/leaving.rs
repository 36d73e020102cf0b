//! Members that leave their instance, and keep their ids.

use four_scene::{DiagnosticKind, OverridePart, Scene};

use crate::project::*;

fn wired_to(scene: &Scene, node: &str) -> Vec<String> {
    let wires = scene.get::<Wires>(id(node)).unwrap();
    let mut targets: Vec<_> = wires.0.iter().map(|&target| scene.spelling(target)).collect();
    targets.sort();
    targets
}

fn with_hero(project: &Project, more: &str) -> Scene {
    project
        .load(&format!(r#"{}, {{"id": "hero", "name": "hero"}}{more}"#, instance("a", "lamp", "")))
}

#[test]
fn it_becomes_an_ordinary_node_that_references_still_lead_to() {
    let project = Project::with_lamp();
    let mut scene = with_hero(&project, "");
    scene.reparent(id("a/bulb"), id("hero")).unwrap();
    assert_eq!(scene.instance_of(id("a/bulb")), None);
    assert_eq!(outline(&scene), "a(post(switch)) hero(bulb)");
    project.assert_round_trips(&scene);
    let link = saved_link(&scene.to_json().unwrap(), "a");
    assert_eq!(link["overrides"].to_string(), r#"{"bulb":{"removed":true}}"#);

    project.write("lamp", &LAMP.replace("40", "75"));
    let loaded = project.reload(&scene);
    assert_eq!(light(&loaded, "a/bulb"), ("white", 40));
    assert_eq!(wired_to(&loaded, "a/switch"), ["a/bulb", "a/post", "a/switch"]);
}

#[test]
fn it_outlives_its_instance() {
    let project = Project::with_lamp();
    let mut scene = with_hero(&project, "");
    scene.reparent(id("a/bulb"), id("hero")).unwrap();
    scene.unload_subtree(id("a")).unwrap();
    assert_eq!(outline(&scene), "a hero(bulb)");
    scene.load_subtree(id("a")).unwrap();
    assert_eq!(outline(&scene), "a(post(switch)) hero(bulb)");
    scene.despawn(id("a")).unwrap();
    assert_eq!(scene.spelling(scene.find("hero/bulb").unwrap()), "a/bulb");
    project.assert_round_trips(&scene);
}

#[test]
fn an_unloaded_rooms_reference_to_it_holds() {
    let project = Project::with_lamp();
    let wired = r#""lazy": true, "overrides": {"switch": {"components": {"wires": {"value": [{"$node": "a/bulb"}]}}}}"#;
    let mut scene = with_hero(&project, &format!(", {}", instance("b", "lamp", wired)));
    scene.reparent(id("a/bulb"), id("hero")).unwrap();
    let mut loaded = project.reload(&scene);
    loaded.load_subtree(id("b")).unwrap();
    assert!(loaded.get::<Wires>(id("b/switch")).unwrap().0.iter().eq(&loaded.find("hero/bulb")));
}

#[test]
fn moved_back_it_is_a_member_again() {
    let project = Project::with_lamp();
    let mut scene = with_hero(&project, "");
    let before = scene.to_json().unwrap();
    scene.reparent(id("a/post"), id("hero")).unwrap();
    let mut loaded = project.reload(&scene);
    loaded.reparent(id("a/post"), id("a")).unwrap();
    assert_eq!(loaded.instance_of(id("a/switch")), Some(id("a")));
    assert_eq!(loaded.to_json().unwrap(), before);
}

#[test]
fn the_prefab_may_move_a_member_that_left_with_its_parent() {
    let project = Project::with_lamp();
    let mut scene = with_hero(&project, "");
    scene.reparent(id("a/post"), id("hero")).unwrap();
    project.write("lamp", &LAMP.replace(r#""parent": "post", "position""#, r#""position""#));
    assert_eq!(outline(&project.reload(&scene)), "a hero(post(bulb switch))");
}

#[test]
fn reverting_its_removal_is_refused_while_it_exists() {
    let project = Project::with_lamp();
    let mut scene = with_hero(&project, "");
    scene.reparent(id("a/bulb"), id("hero")).unwrap();
    let before = (contents(&scene), scene.to_json().unwrap());
    let error = scene.revert(id("a"), id("a/bulb"), &OverridePart::Node).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::InvalidArgument);
    assert!(error.to_string().contains("has left its instance"), "{error}");
    assert_eq!((contents(&scene), scene.to_json().unwrap()), before);

    scene.despawn(id("a/bulb")).unwrap();
    scene.revert(id("a"), id("a/bulb"), &OverridePart::Node).unwrap();
    assert_eq!(outline(&scene), "a(post(bulb switch)) hero");
}

#[test]
fn an_appended_placeholder_gives_way_to_a_node_with_its_members_id() {
    let project = Project::with_lamp();
    let mut scene = project.load(r#"{"id": "a/bulb", "name": "kept"}"#);
    let ids = scene.append(None, project.load(&instance("a", "lamp", r#""lazy": true"#))).unwrap();
    scene.load_subtree(ids[&id("a")]).unwrap();
    assert_eq!(outline(&scene), "kept a(post(bulb switch))");
}

#[test]
fn one_that_left_within_a_prefab_is_a_member_of_every_copy_of_that_prefab() {
    let project = Project::with_lamp();
    let left =
        instance("left", "lamp", r#""lazy": true, "overrides": {"post": {"removed": true}}"#);
    project.write("street", &format!(r#"{left}, {{"id": "left/post"}}"#));
    let mut scene = project.load(&instance("s", "street", ""));
    scene.load_subtree(id("s/left")).unwrap();
    for _ in 0..20 {
        let copy = scene.duplicate(id("s")).unwrap();
        assert_eq!(scene.instance_of(scene.find_member(copy, "left/post").unwrap()), Some(copy));
    }
}

#[test]
fn a_copy_of_its_instance_gets_it_back_where_the_prefab_has_it() {
    let project = Project::with_lamp();
    let link = r#""lazy": true, "overrides": {"bulb": {"children": [{"$node": "moth"}]}}"#;
    let moth = r#"{"id": "moth", "name": "moth", "parent": "left"}"#;
    project.write("street", &format!("{}, {moth}", instance("left", "lamp", link)));
    let mut scene = project.load(&instance("s", "street", ""));
    scene.reparent(id("s/moth"), None).unwrap();
    let copy = scene.duplicate(id("s")).unwrap();
    assert_eq!(scene.overrides(copy).unwrap().len(), scene.overrides(id("s")).unwrap().len());

    let [left, moth] = ["left", "moth"].map(|member| scene.refer_to_member(copy, member));
    scene.revert(copy, moth, &OverridePart::Node).unwrap();
    scene.load_subtree(left).unwrap();
    assert_eq!(outline(&scene), "s(left) s(left(post(bulb(moth) switch))) moth");
}

#[test]
fn a_member_that_is_brought_back_takes_no_child_that_was_moved_away_from_it() {
    let project = Project::with_lamp();
    let link = r#""overrides": {"bulb": {"children": [{"$node": "moth"}]}}"#;
    let moth = r#"{"id": "moth", "name": "moth", "parent": "a"}"#;
    let mut scene = project.load(&format!("{}, {moth}", instance("a", "lamp", link)));
    scene.reparent(id("moth"), id("a")).unwrap();
    scene.despawn(id("a/bulb")).unwrap();
    scene.revert(id("a"), id("a/bulb"), &OverridePart::Node).unwrap();
    assert_eq!(outline(&scene), "a(post(bulb switch) moth)");
}
