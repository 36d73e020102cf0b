//! Sequences of edits, and odd links, that once lost something or would not end.

use std::sync::atomic::{AtomicUsize, Ordering};

use four_scene::{DiagnosticKind, Limits, LoadOptions, OverridePart, SaveOptions, Scene};

use crate::project::*;

const LAZY: &str = r#""lazy": true"#;

#[test]
fn a_pinned_member_can_be_removed() {
    let project = Project::with_lamp();
    for part in [OverridePart::key("position"), OverridePart::component("light")] {
        let mut scene = project.load(&instance("a", "lamp", ""));
        scene.pin(id("a/bulb"), &part).unwrap();
        scene.despawn(id("a/bulb")).unwrap();
        project.assert_round_trips(&scene);
    }
}

#[test]
fn an_override_that_is_only_kept_is_never_replaced_silently() {
    let project = Project::with_lamp();
    let kept = r#""overrides": {"bulb": {"components": {"light": {"future": 1}}}}"#;
    let mut scene = project.load(&instance("a", "lamp", kept));
    assert!(scene.pin(id("a/bulb"), &OverridePart::component("light")).is_err());
    project.assert_round_trips(&scene);

    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 60;
    scene.pin(id("a/post"), &OverridePart::key("name")).unwrap();
    assert_eq!(scene.warnings().last().unwrap().kind(), DiagnosticKind::NotKept);
    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 40;
    assert_eq!(light(&project.reload(&scene), "a/bulb"), ("white", 40));
}

#[test]
fn reverting_a_kept_override_leaves_another_instances_member_alone() {
    let project = Project::with_lamp();
    project.write("street", &instance("left", "lamp", LAZY));
    let kept = r#""overrides": {"left/bulb": {"name": "old"}}"#;
    let mut scene = project.load(&instance("s", "street", kept));
    scene.load_subtree(id("s/left")).unwrap();
    scene.revert(id("s"), id("s/left/bulb"), &OverridePart::key("name")).unwrap();
    assert_eq!(outline(&scene), "s(left(post(bulb switch)))");
    assert_eq!(scene.overrides(id("s")).unwrap(), []);
}

#[test]
fn a_member_that_went_with_its_parent_takes_no_former_child_along() {
    let project = Project::with_lamp();
    project.write("two", &format!(r#"{LAMP}, {{"id": "sign", "name": "sign"}}"#));
    let moved = r#""overrides": {"bulb": {"children": [{"$node": "a/sign"}]}}"#;
    let mut scene = project.load(&instance("a", "two", moved));
    scene.reparent(id("a/sign"), id("a")).unwrap();
    scene.despawn(id("a/post")).unwrap();
    assert_eq!(outline(&project.reload(&scene)), "a(sign)");
}

#[test]
fn a_placeholder_two_prefabs_deep_finds_its_source() {
    let project = Project::default();
    project.write("props/lamp", LAMP);
    let renamed =
        |member: &str| format!(r#"{LAZY}, "overrides": {{"{member}": {{"name": "my-{member}"}}}}"#);
    project.write("props/street", &instance("left", "lamp", &renamed("bulb")));
    let inner = format!(
        r#""overrides": {{"left": {{"instance": {{"source": "lamp", {}}}}}}}"#,
        renamed("post")
    );
    for (more, post) in [("", "post"), (&inner, "my-post")] {
        project.write("props/town", &instance("s", "street", more));
        let mut scene = project.load(&instance("t", "props/town", ""));
        scene.load_subtree(id("t/s/left")).unwrap();
        assert_eq!(outline(&scene), format!("t(s(left({post}(my-bulb switch))))"));
    }
}

/// `s` is an instance, and `s/left` another that is not its member.
fn namesakes(project: &Project) -> Scene {
    project.write("plot", r#"{"id": "ground", "name": "ground"}"#);
    let mut scene =
        project.load(&[instance("s", "plot", ""), instance("s/left", "lamp", "")].join(","));
    scene.reparent(id("s/left"), id("s/ground")).unwrap();
    scene.spawn_child(id("s/left/bulb"), "moth").unwrap();
    scene
}

#[test]
fn unloading_spares_an_instance_whose_id_only_looks_like_a_members() {
    let mut scene = namesakes(&Project::with_lamp());
    let before = outline(&scene);
    scene.unload_subtree(id("s")).unwrap();
    scene.load_subtree(id("s")).unwrap();
    assert_eq!(outline(&scene), before);
}

#[test]
fn copying_keeps_an_instance_whose_id_only_looks_like_a_members() {
    let project = Project::with_lamp();
    let mut scene = namesakes(&project);
    scene.duplicate(id("s")).unwrap();
    assert_eq!(scene.to_document().unwrap().len(), 6);
    project.assert_round_trips(&scene);
}

#[test]
fn undoing_what_a_prefab_says_of_its_placeholder_is_saved() {
    let project = Project::with_lamp();
    let added = format!(
        r#"{LAZY}, "overrides": {{"bulb": {{"components": {{"price": {{"value": 1}}}}}}}}"#
    );
    project.write("street", &instance("left", "lamp", &added));
    let mut scene = project.load(&instance("s", "street", ""));
    scene.load_subtree(id("s/left")).unwrap();
    scene.remove::<Price>(id("s/left/bulb")).unwrap();
    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(report.warnings(), []);
    let inner = &saved_link(&text, "s")["overrides"]["left"]["instance"];
    assert_eq!(inner["overrides"].to_string(), r#"{"bulb":{"replaces":true}}"#);
    let mut loaded = project.reload(&scene);
    loaded.load_subtree(id("s/left")).unwrap();
    assert_eq!(contents(&loaded), contents(&scene));
}

#[test]
fn sources_that_branch_without_end_are_refused_at_once() {
    let reads = AtomicUsize::new(0);
    let fork = nodes(&[instance("a", "a/p", ""), instance("b", "b/p", "")].join(","));
    let options = LoadOptions::new().resolver(move |_: &str| {
        assert!(reads.fetch_add(1, Ordering::Relaxed) < 1000);
        Ok(fork.clone().into_bytes())
    });
    let error = Scene::from_json_with(&nodes(&instance("top", "p", "")), &options).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Limit);
}

#[test]
fn an_instance_that_an_override_makes_counts_towards_the_size_limit() {
    let project = Project::with_lamp();
    project.write("big", &format!(r#"{{"name": "{}"}}"#, "x".repeat(5000)));
    let link = r#""overrides": {"bulb": {"instance": {"source": "big"}}}"#;
    let options = project.options().limits(Limits::new().max_expanded_size(4000));
    let error = Scene::from_json_with(&nodes(&instance("a", "lamp", link)), &options).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Limit);
}

#[test]
fn an_appended_node_does_not_become_a_removed_member() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    scene.despawn(id("a/bulb")).unwrap();
    scene.append(None, project.load(r#"{"id": "a/bulb", "name": "stray"}"#)).unwrap();
    project.assert_round_trips(&scene);
}

#[test]
fn an_instance_too_deep_to_know_its_members_is_refused() {
    let project = Project::with_lamp();
    let [deepest, too_deep] = [255, 256].map(|slashes| "x/".repeat(slashes) + "a");
    let mut scene = project
        .load(&[instance(&deepest, "lamp", ""), instance(&too_deep, "lamp", LAZY)].join(","));
    assert_eq!(scene.load_subtree(id(&too_deep)).unwrap_err().kind(), DiagnosticKind::Limit);
    scene.unload_subtree(id(&deepest)).unwrap();
    assert_eq!(scene.len(), 2);
}

#[test]
fn no_member_gets_an_id_that_is_too_long_for_a_file() {
    let project = Project::default();
    project.write("long", &format!(r#"{{"id": "{}"}}"#, "x".repeat(1022)));
    let mut scene =
        project.load(&[instance("a", "long", ""), instance("bb", "long", LAZY)].join(","));
    for error in [scene.load_subtree(id("bb")).unwrap_err(), scene.duplicate(id("a")).unwrap_err()]
    {
        assert_eq!(error.kind(), DiagnosticKind::Limit, "{error}");
    }
    assert_eq!(scene.len(), 3);
    project.assert_round_trips(&scene);
}
