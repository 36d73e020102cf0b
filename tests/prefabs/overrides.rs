//! Edits of members: how they are saved, and how they meet edits of the prefab.

use four_scene::serde_json::json;
use four_scene::{DiagnosticKind, OverridePart, Scene};

use crate::project::*;
use crate::support::*;

fn lamp() -> (Project, Scene) {
    let project = Project::with_lamp();
    let scene = project.load(&instance("a", "lamp", ""));
    (project, scene)
}

fn edit_everything(scene: &mut Scene) {
    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 60;
    scene.transform_mut(id("a/bulb")).unwrap().position[1] = 4.0;
    scene.insert(id("a/bulb"), Price(2)).unwrap();
    scene.remove::<Price>(id("a/post"));
    scene.despawn(id("a/switch")).unwrap();
    scene.spawn_with_id(id("moth"), id("a/bulb"), "moth").unwrap();
}

#[test]
fn only_the_differences_are_saved() {
    let (project, mut scene) = lamp();
    edit_everything(&mut scene);
    let expected = nodes(
        r#"{"id": "a", "name": "a", "instance": {"source": "lamp", "overrides": {
            "bulb": {"position": [0.0, 4.0, 0.0], "children": [{"$node": "moth"}], "components": {
                "light": {"set": {"watts": 60}, "base": {"colour": "white", "watts": 40}}, "price": {"value": 2}}},
            "post": {"components": {"price": {"removed": true}}},
            "switch": {"removed": true}
        }}}, {"id": "moth", "name": "moth", "parent": "a"}"#,
    );
    assert_eq!(
        minify(&scene.to_json().unwrap()).replace(&id("moth").to_string(), "moth"),
        minify(&expected)
    );
    project.assert_round_trips(&scene);
}

#[test]
fn overrides_are_listed_and_reverted() {
    let (_, mut scene) = lamp();
    let pristine = contents(&scene);
    edit_everything(&mut scene);
    let listed = scene.overrides(id("a")).unwrap();
    assert_eq!(
        listed.iter().map(|listed| (listed.node(), listed.part().clone())).collect::<Vec<_>>(),
        [
            (id("a/bulb"), OverridePart::Children),
            (id("a/bulb"), OverridePart::key("position")),
            (id("a/bulb"), OverridePart::field("light", "watts")),
            (id("a/bulb"), OverridePart::component("price")),
            (id("a/post"), OverridePart::component("price")),
            (id("a/switch"), OverridePart::Node),
        ]
    );
    for (count, reverted) in listed.iter().enumerate() {
        scene.revert(id("a"), reverted.node(), reverted.part()).unwrap();
        assert_eq!(scene.overrides(id("a")).unwrap(), listed[count + 1..]);
    }
    assert_eq!(outline(&scene), "a(post(bulb switch) moth)");
    scene.despawn(id("moth")).unwrap();
    assert_eq!(contents(&scene), pristine);
}

#[test]
fn reverting_one_field_leaves_the_others() {
    let (_, mut scene) = lamp();
    scene.insert(id("a/bulb"), Light { colour: "red".into(), watts: 1, flicker: 0 }).unwrap();
    scene.revert(id("a"), id("a/bulb"), &OverridePart::field("light", "watts")).unwrap();
    assert_eq!(light(&scene, "a/bulb"), ("red", 40));
}

#[test]
fn edits_of_the_prefab_reach_all_that_is_not_overridden() {
    let (project, mut scene) = lamp();
    edit_everything(&mut scene);
    let saved = scene.to_json().unwrap();
    let moved =
        LAMP.replace(r#""name": "bulb", "parent": "post""#, r#""name": "globe", "parent": "arm""#);
    project.write(
        "lamp",
        &format!(
            r#"{}, {{"id": "arm", "name": "arm"}}"#,
            moved.replace("white", "blue").replace("40", "41")
        ),
    );
    let scene = project.reload(&scene);
    assert_eq!(
        (outline(&scene).as_str(), light(&scene, "a/bulb")),
        ("a(post arm(globe(moth)))", ("blue", 60))
    );
    assert_eq!((warnings(&scene), scene.to_json().unwrap()), (vec![], saved));
}

#[test]
fn an_override_that_equals_the_prefab_holds() {
    let (project, mut scene) = lamp();
    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 41;
    for (member, part) in [
        ("a/bulb", OverridePart::field("light", "colour")),
        ("a/bulb", OverridePart::key("position")),
        ("a/post", OverridePart::component("price")),
    ] {
        scene.pin(id(member), &part).unwrap();
    }
    project.write("lamp", &LAMP.replace("40", "41"));
    let scene = project.reload(&scene);
    project.write(
        "lamp",
        &LAMP.replace("white", "blue").replace("0, 3, 0", "9, 9, 9").replace(": 5", ": 6"),
    );
    let mut scene = project.reload(&scene);
    assert_eq!(
        (light(&scene, "a/bulb"), scene.get(id("a/post"))),
        (("white", 41), Some(&Price(5)))
    );
    assert_eq!(scene.transform(id("a/bulb")).unwrap().position, [0.0, 3.0, 0.0]);
    for (node, part) in [
        ("a", OverridePart::key("name")),
        ("a/bulb", OverridePart::field("light", "x")),
        ("a/bulb", OverridePart::Node),
    ] {
        assert_eq!(scene.pin(id(node), &part).unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    }
}

#[test]
fn members_are_moved_and_reordered_within_their_instance() {
    let (project, mut scene) = lamp();
    scene.move_before(id("a/switch"), id("a/bulb")).unwrap();
    project.assert_round_trips(&scene);
    scene.move_before(id("a/bulb"), id("a/post")).unwrap();
    scene.reparent(id("a/switch"), id("a/bulb")).unwrap();
    scene.reparent(id("a/post"), id("a/switch")).unwrap();
    assert_eq!(outline(&project.reload(&scene)), "a(bulb(switch(post)))");
    scene.despawn(id("a/post")).unwrap();
    assert_eq!(outline(&project.reload(&scene)), "a(bulb(switch))");
}

#[test]
fn an_override_whose_target_is_gone_is_kept_and_reported() {
    let (project, mut scene) = lamp();
    edit_everything(&mut scene);
    let (saved, whole) = (scene.to_json().unwrap(), contents(&scene));
    project.write("lamp", r#"{"id": "post", "name": "post"}"#);
    let mut scene = project.reload(&scene);
    let kept = "this override is kept but not applied: the prefab";
    assert_eq!(
        warnings(&scene),
        [
            format!("instance.overrides.bulb: {kept} has no such member"),
            format!(
                "instance.overrides.post.components.price: {kept}'s member has no such component"
            ),
            format!("instance.overrides.switch: {kept} has no such member"),
        ]
    );
    assert_eq!((outline(&scene).as_str(), scene.to_json().unwrap()), ("a(post moth)", saved));
    project.write("lamp", LAMP);
    assert_eq!(contents(&project.reload(&scene)), whole);

    assert_eq!(scene.unpack(id("a")).unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    for kept in scene.overrides(id("a")).unwrap() {
        assert!(!kept.is_applied());
        scene.revert(id("a"), kept.node(), kept.part()).unwrap();
    }
    assert_eq!(saved_link(&scene.to_json().unwrap(), "a"), json!({"source": "lamp"}));
}

#[test]
fn an_added_node_outlives_a_member_that_the_prefab_moves_under_a_removed_one() {
    let (project, mut scene) = lamp();
    edit_everything(&mut scene);
    project.write(
        "lamp",
        &LAMP.replace(
            r#""name": "bulb", "parent": "post""#,
            r#""name": "bulb", "parent": "switch""#,
        ),
    );
    assert_eq!(outline(&project.reload(&scene)), "a(post moth)");
}

#[test]
fn a_component_that_this_build_lacks_can_be_overridden() {
    let project = Project::with_lamp();
    let link = r#""overrides": {"post": {"layer": 3, "components": {"plugin": {"set": {"a": 2}}, "other@4": {"value": [1.50]}}}}"#;
    let scene = project.load(&instance("a", "lamp", link));
    assert_eq!(
        scene.component_json(id("a/post"), "plugin").unwrap().unwrap(),
        json!({"a": 2, "at": {"$node": "a/bulb"}})
    );
    let saved = minify(&scene.to_json().unwrap());
    assert!(
        saved.contains(
            r#"{"layer":3,"components":{"other@4":{"value":[1.50]},"plugin":{"set":{"a":2},"base""#
        ),
        "{saved}"
    );
    project.assert_round_trips(&scene);
}

#[test]
fn a_malformed_link_says_where() {
    let project = Project::with_lamp();
    let refused = |link: &str| {
        problems(Scene::from_json_with(
            &nodes(&format!(r#"{{"instance": {link}}}"#)),
            &project.options(),
        ))
    };
    for (link, message) in [
        (r#""lamp""#, r#"instance: expected an object, found the string "lamp""#),
        (r#"{"lazy": true}"#, "instance.source: this field is missing"),
        (r#"{"source": "lamp", "lazy": 1}"#, "instance.lazy: expected true or false, found 1"),
        (
            r#"{"source": "lamp", "overrides": {"bulb": {"scale": 2}}}"#,
            "instance.overrides.bulb.scale: expected a list of 3 items, found 2",
        ),
        (
            r#"{"source": "lamp", "overrides": {"bulb": {"components": {"light": {"set": {"watts": -1}}}}}}"#,
            "watts: expected an integer from 0 to 255, found -1",
        ),
    ] {
        assert_eq!(refused(link), [message]);
    }
}
