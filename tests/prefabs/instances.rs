//! Members, their ids, and copies of instances.

use four_scene::serde_json::json;
use four_scene::{DiagnosticKind, Document, SaveOptions, Scene};

use crate::project::*;
use crate::support::*;

fn wired(instance: &str) -> Wires {
    Wires(["bulb", "post", "switch"].map(|member| id(&format!("{instance}/{member}"))).into())
}

#[test]
fn members_have_derived_ids_and_refer_into_their_own_instance() {
    let project = Project::with_lamp();
    let watcher = r#"{"id": "eye", "name": "eye", "components": {"wires": [{"$node": "b/bulb"}]}}"#;
    let scene = project
        .load(&[instance("a", "lamp", ""), instance("b", "lamp", ""), watcher.into()].join(","));
    assert_eq!(outline(&scene), "a(post(bulb switch)) b(post(bulb switch)) eye");
    assert_eq!(*project.reads.lock().unwrap(), ["lamp"]);
    assert_eq!((scene.warnings().len(), scene.warnings()[0].file()), (1, Some("lamp".as_ref())));
    for lamp in ["a", "b"] {
        assert_eq!(scene.get(id(&format!("{lamp}/switch"))), Some(&wired(lamp)));
        let unknown = scene.component_json(id(&format!("{lamp}/post")), "plugin").unwrap().unwrap();
        assert_eq!(unknown["at"], json!({"$node": format!("{lamp}/bulb")}));
    }
    assert_eq!(
        (scene.instance_of(id("b/bulb")), scene.instance_of(id("b")), scene.prefab_source(id("b"))),
        (Some(id("b")), None, Some("lamp"))
    );

    let (text, report) = scene.to_json_with(&SaveOptions::new()).unwrap();
    assert_eq!((saved_link(&text, "a"), report.warnings()), (json!({"source": "lamp"}), &[][..]));
    let document = Document::from_json(&text).unwrap();
    assert_eq!((document.len(), document.warnings()), (3, &[][..]));
    project.assert_round_trips(&scene);
}

#[test]
fn instantiating_from_code_is_all_or_nothing() {
    let project = Project::with_lamp();
    project.write("broken", r#"{"id": "x", "components": {"price": "free"}}"#);
    let mut scene = Scene::new();
    scene.set_load_options(project.options());
    let [a, b] = ["a", "b"].map(|name| scene.spawn(name));
    scene.spawn_child(a, "own").unwrap();
    scene.instantiate(a, "lamp").unwrap();
    assert_eq!(scene.instantiate(a, "lamp").unwrap_err().kind(), DiagnosticKind::InvalidArgument);
    assert_eq!(
        scene.instantiate(b, "broken").unwrap_err().to_string(),
        format!(
            "broken:1:86: node x, component \"price\": expected an integer from 0 to 4294967295, found the string \"free\"\n\
             node \"b\" ({b}), field \"instance.source\": the prefab \"broken\" cannot be loaded"
        )
    );
    assert_eq!(
        (outline(&scene).as_str(), scene.prefab_source(b)),
        ("a(post(bulb switch) own) b", None)
    );
    scene.instantiate(b, "lamp").unwrap();
    assert_eq!(*project.reads.lock().unwrap(), ["lamp", "broken"]);
    assert_eq!(scene.find("b/post/bulb"), scene.find_member(b, "bulb"));
    assert!(scene.find_member(b, "bulb").is_some() && scene.find_member(b, "moth").is_none());
    project.assert_round_trips(&scene);
}

#[test]
fn a_reference_that_dangles_in_a_prefab_never_binds_outside() {
    let project = Project::default();
    project.write("p", r#"{"id": "m", "components": {"wires": [{"$node": "door"}]}}"#);
    let scene = project.load(&format!(r#"{{"id": "door"}}, {}"#, instance("a", "p", "")));
    assert_eq!(scene.get(id("a/m")), Some(&Wires([id("a/door")].into())));
    assert!(
        scene.warnings().iter().all(|warning| warning.kind() == DiagnosticKind::DanglingReference)
    );
    assert_eq!(saved_link(&scene.to_json().unwrap(), "a"), json!({"source": "p"}));
}

#[test]
fn a_copy_of_an_instance_is_an_instance_with_the_same_edits() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    scene.get_mut::<Light>(id("a/bulb")).unwrap().watts = 60;
    let moth = scene.spawn_child(id("a/bulb"), "moth").unwrap();
    scene.insert(moth, wired("a")).unwrap();
    let copy = scene.duplicate(id("a")).unwrap().to_string();
    let other = project.reload(&scene);
    let appended = scene.append(None, other).unwrap()[&id("a")].to_string();
    for copy in [copy, appended] {
        assert_eq!(
            (scene.prefab_source(id(&copy)), light(&scene, &format!("{copy}/bulb"))),
            (Some("lamp"), ("white", 60))
        );
        let its_moth = scene.children(id(&format!("{copy}/bulb"))).next().unwrap();
        assert_eq!(
            (scene.get(id(&format!("{copy}/switch"))), scene.get(its_moth)),
            (Some(&wired(&copy)), Some(&wired(&copy)))
        );
    }
    assert_eq!(scene.to_document().unwrap().len(), 8);
    project.assert_round_trips(&scene);
}

#[test]
fn a_copy_of_a_member_is_an_added_node() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    let copy = scene.duplicate(id("a/bulb")).unwrap();
    assert_eq!(
        (outline(&scene).as_str(), scene.instance_of(copy)),
        ("a(post(bulb bulb switch))", None)
    );
    project.assert_round_trips(&scene);
}

#[test]
fn the_members_of_an_unpacked_instance_are_ordinary_nodes() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    let outside = scene.spawn("outside");
    scene.unpack(id("a")).unwrap();
    scene.reparent(id("a/bulb"), outside).unwrap();
    let flat = Scene::from_json(&scene.to_json().unwrap()).unwrap();
    assert_eq!((contents(&flat), flat.prefab_source(id("a"))), (contents(&scene), None));
    assert!(
        problems(scene.instantiate(id("a"), "lamp"))[0]
            .starts_with("instance: the id of its member a/post is taken by node")
    );
    assert_eq!(outline(&scene), "a(post(switch)) outside(bulb)");
}

#[test]
fn a_subtree_folds_the_instances_that_lie_within_it() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    let street = scene.spawn("street");
    scene.reparent(id("a"), street).unwrap();
    let saved = |top| scene.to_document_with(&SaveOptions::new().subtree(top)).unwrap().0;
    assert_eq!((saved(street).len(), saved(id("a")).len()), (1, 3));
}

#[test]
fn prefabs_nest_and_the_outermost_override_wins() {
    let project = Project::with_lamp();
    let set = |member, fields| {
        format!(
            r#""overrides": {{"{member}": {{"components": {{"light": {{"set": {{{fields}}}}}}}}}}}"#
        )
    };
    project.write(
        "street",
        &instance("left", "lamp", &set("bulb", r#""colour": "amber", "watts": 10"#)),
    );
    let scene = project.load(
        &[
            instance("high", "street", &set("left/bulb", r#""watts": 99"#)),
            instance("low", "street", ""),
        ]
        .join(","),
    );
    assert_eq!(
        [light(&scene, "high/left/bulb"), light(&scene, "low/left/bulb")],
        [("amber", 99), ("amber", 10)]
    );
    assert_eq!(scene.get(id("low/left/switch")), Some(&wired("low/left")));
    assert_eq!(saved_link(&scene.to_json().unwrap(), "low"), json!({"source": "street"}));
    project.assert_round_trips(&scene);
}

#[test]
fn a_member_can_be_made_an_instance_itself() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    scene.instantiate(id("a/switch"), "lamp").unwrap();
    scene.get_mut::<Light>(id("a/switch/bulb")).unwrap().watts = 1;
    assert_eq!(outline(&scene), "a(post(bulb switch(post(bulb switch))))");
    assert_eq!(scene.to_document().unwrap().len(), 1);
    project.assert_round_trips(&scene);
    scene.duplicate(id("a")).unwrap();
    project.assert_round_trips(&scene);
}

#[test]
fn random_edits_survive_saving_and_streaming() {
    let project = Project::with_lamp();
    project.write(
        "street",
        &[instance("left", "lamp", ""), instance("right", "lamp", r#""lazy": true"#)].join(","),
    );
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scene =
            project.load(&[instance("s", "street", ""), instance("l", "lamp", "")].join(","));
        scene.seed_ids(seed);
        for step in 0..12 {
            let all: Vec<_> = scene.nodes().collect();
            let Some((&node, &other)) = random.choice(&all).zip(random.choice(&all)) else { break };
            // Many of these are refused, and must then change nothing.
            let _ = match random.u8(..12) {
                0 => scene.spawn_child(node, format!("added{step}")).map(drop),
                1 => scene.despawn(node),
                2 | 3 => scene.reparent(node, other),
                4 => scene.move_before(node, other),
                5 => scene.duplicate(node).map(drop),
                6 => scene.insert(node, Wires([other, node].into())),
                7 => scene.insert(node, Light { colour: "white".into(), watts: step, flicker: 0 }),
                8 => scene.rename(node, "renamed").map(|()| _ = scene.remove::<Price>(other)),
                9 => scene.set_visible(node, false),
                10 => scene.instantiate(node, "lamp"),
                _ => scene.unpack(node),
            };
        }
        eprintln!("seed {seed}");
        project.assert_round_trips(&scene);
        let before = (outline(&scene), contents(&scene));
        for instance in scene.roots().filter(|&root| scene.is_loaded(root)).collect::<Vec<_>>() {
            scene.unload_subtree(instance).unwrap();
            scene.load_subtree(instance).unwrap();
        }
        assert_eq!((outline(&scene), contents(&scene)), before);
    }
}

#[test]
fn a_despawned_members_label_lasts_as_long_as_a_reference_to_it() {
    let project = Project::with_lamp();
    let mut scene = project.load(&instance("a", "lamp", ""));
    scene.set_global(Wires([id("a/bulb")].into()));
    scene.despawn(id("a")).unwrap();
    for _ in 0..500 {
        let lamp = scene.spawn("lamp");
        scene.instantiate(lamp, "lamp").unwrap();
        scene.despawn(lamp).unwrap();
    }
    let spelled = ["a/bulb", "a/post"].map(|member| scene.spelling(id(member)));
    assert_eq!(spelled, ["a/bulb".to_owned(), id("a/post").to_string()]);
}
