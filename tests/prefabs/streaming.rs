//! Lazy instances.

use four_scene::serde_json::json;
use four_scene::{DiagnosticKind, SaveOptions};

use crate::project::*;
use crate::support::problems;

const LAZY: &str = r#""lazy": true"#;

#[test]
fn a_lazy_instance_is_a_placeholder_until_it_is_loaded_and_is_saved_as_one() {
    let project = Project::with_lamp();
    let watcher = r#"{"id": "eye", "name": "eye", "components": {"wires": [{"$node": "a/bulb"}]}}"#;
    let mut scene = project.load(&[instance("a", "lamp", LAZY), watcher.into()].join(","));
    let (placeholder, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!(
        (outline(&scene).as_str(), scene.warnings(), report.warnings()),
        ("a eye", &[][..], &[][..])
    );
    assert!(project.reads.lock().unwrap().is_empty() && !scene.is_loaded(id("a")));

    for _ in 0..2 {
        scene.load_subtree(id("a")).unwrap();
        assert_eq!(
            (outline(&scene).as_str(), scene.to_json().unwrap()),
            ("a(post(bulb switch)) eye", placeholder.clone())
        );
    }
    scene.unload_subtree(id("a")).unwrap();
    assert_eq!(
        (scene.len(), scene.query::<Light>().count(), scene.to_json().unwrap()),
        (2, 0, placeholder)
    );
    assert_eq!(scene.load_subtree(id("eye")).unwrap_err().kind(), DiagnosticKind::InvalidArgument);
}

#[test]
fn edits_survive_unloading_and_the_prefab_is_read_afresh() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", LAZY));
    scene.load_subtree(id("a")).unwrap();
    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 60;
    scene.spawn_child(id("a/bulb"), "moth").unwrap();
    let while_loaded = scene.to_json().unwrap();
    scene.unload_subtree(id("a")).unwrap();
    assert_eq!((outline(&scene).as_str(), scene.to_json().unwrap()), ("a(moth)", while_loaded));

    project.write("lamp", &LAMP.replace("white", "blue"));
    for mut scene in [project.reload(&scene), scene] {
        let copy = scene.duplicate(id("a")).unwrap();
        scene.despawn(id("a")).unwrap();
        scene.load_subtree(copy).unwrap();
        assert_eq!(
            (outline(&scene).as_str(), light(&scene, &format!("{copy}/bulb"))),
            ("a(post(bulb(moth) switch))", ("blue", 60))
        );
    }
}

#[test]
fn a_failed_load_leaves_the_placeholder() {
    let project = Project::with_lamp();
    let link = r#""lazy": true, "overrides": {"bulb": {"children": [{"$node": "moth"}], "components": {"price": {"value": -1}}}}"#;
    let mut scene = project.load(&format!(
        r#"{}, {{"id": "moth", "name": "moth", "parent": "a"}}"#,
        instance("a", "lamp", link)
    ));
    let before = scene.to_json().unwrap();
    assert_eq!(
        scene.load_subtree(id("a")).unwrap_err().diagnostics()[0].node(),
        Some(id("a/bulb"))
    );
    assert_eq!((outline(&scene).as_str(), scene.to_json().unwrap()), ("a(moth)", before));
}

#[test]
fn reading_can_be_done_on_another_thread() {
    let project = Project::with_lamp();
    project.write("street", &instance("left", "lamp", ""));
    let mut scene =
        project.load(&[instance("s", "street", LAZY), instance("x", "nowhere", LAZY)].join(","));
    let readers = ["s", "x"].map(|label| scene.subtree_reader(id(label)).unwrap());
    let [street, missing] =
        std::thread::spawn(|| readers.map(|reader| reader.read())).join().unwrap();
    assert_eq!(missing.unwrap_err().kind(), DiagnosticKind::MissingPrefab);
    project.reads.lock().unwrap().clear();
    scene.insert_subtree(street.unwrap()).unwrap();
    assert_eq!(
        (outline(&scene).as_str(), project.reads.lock().unwrap().len()),
        ("s(left(post(bulb switch))) x", 0)
    );
}

#[test]
fn a_placeholder_inside_a_prefab_streams_with_both_files_overrides() {
    let project = Project::default();
    project.write("props/lamp", LAMP);
    let inner = |colour| {
        let link = format!(
            r#"{LAZY}, "overrides": {{"bulb": {{"components": {{"light": {{"set": {{"colour": "{colour}"}}}}}}}}}}"#
        );
        project.write("props/street", &instance("left", "lamp", &link));
    };
    inner("amber");
    let mut scene = project.load(&instance("s", "props/street", ""));
    scene.load_subtree(id("s/left")).unwrap();
    assert_eq!(saved_link(&scene.to_json().unwrap(), "s"), json!({"source": "props/street"}));
    scene.get_mut::<Light>(id("s/left/bulb")).unwrap().watts = 60;
    scene.spawn_child(id("s/left/bulb"), "moth").unwrap();

    inner("green");
    let mut scene = project.reload(&scene);
    scene.load_subtree(id("s/left")).unwrap();
    assert_eq!(
        (outline(&scene).as_str(), light(&scene, "s/left/bulb")),
        ("s(left(post(bulb(moth) switch)))", ("green", 60))
    );
}

#[test]
fn scenes_may_hold_each_other_lazily() {
    let project = Project::default();
    project.write("hall", &instance("to-cellar", "cellar", LAZY));
    project.write("cellar", &instance("to-hall", "hall", LAZY));
    let mut scene = project.load(&instance("start", "hall", ""));
    scene.load_subtree(id("start/to-cellar")).unwrap();
    scene.load_subtree(id("start/to-cellar/to-hall")).unwrap();
    assert_eq!(outline(&scene), "start(to-cellar(to-hall(to-cellar)))");
    assert_eq!(saved_link(&scene.to_json().unwrap(), "start"), json!({"source": "hall"}));
}

#[test]
fn a_member_that_is_not_loaded_keeps_its_id() {
    let project = Project::with_lamp();
    let lamps = [instance("a", "lamp", ""), instance("b", "lamp", r#""lazy": true"#)];
    let mut scene = project.load(&lamps.join(","));
    scene.unload_subtree(id("a")).unwrap();
    for bulb in [id("a/bulb"), scene.refer_to_member(id("b"), "bulb")] {
        assert_eq!(
            scene.spawn_with_id(bulb, None, "thief").unwrap_err().to_string(),
            "the id is that of a member of an instance that is not loaded"
        );
    }
    scene.load_subtree(id("a")).unwrap();
    assert_eq!(outline(&scene), "a(post(bulb switch)) b");
}

#[test]
fn a_placeholder_stays_one_while_another_node_has_the_id_of_a_member() {
    let mut scene = Project::with_lamp().load(r#"{"id": "a", "name": "a"}"#);
    scene.spawn_with_id(id("a/bulb"), id("a"), "before").unwrap();
    scene.instantiate_lazy(id("a"), "lamp").unwrap();
    scene.spawn_with_id(id("a/switch"), None, "after").unwrap();
    for (taken, holder) in [("a/bulb", "a/before"), ("a/switch", "after")] {
        let before = scene.to_json().unwrap();
        let expected = format!(
            "instance: the id of its member {taken} is taken by node \"{holder}\" ({})",
            id(taken)
        );
        assert_eq!(problems(scene.load_subtree(id("a"))), [expected]);
        assert_eq!((scene.is_loaded(id("a")), scene.to_json().unwrap()), (false, before));
        scene.despawn(id(taken)).unwrap();
    }
    scene.load_subtree(id("a")).unwrap();
    assert_eq!(outline(&scene), "a(post(bulb switch))");
}
