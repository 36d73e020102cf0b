//! Making prefabs, relinking instances, and copying between scenes.

use four_scene::{
    Channel, Clip, Document, Interpolation, LoadOptions, NodeId, Property, Resolver, Scene,
};

use crate::project::*;

/// Makes an edit, and checks that it saves, and that one patch undoes it and does it again.
#[track_caller]
fn undoable<T>(project: &Project, scene: &mut Scene, edit: impl FnOnce(&mut Scene) -> T) -> T {
    let before = (contents(scene), scene.to_json().unwrap());
    scene.start_recording();
    let result = edit(scene);
    let (patch, after) = (scene.finish_recording().unwrap(), contents(scene));
    scene.apply_patch(&patch.inverse()).unwrap();
    assert_eq!((contents(scene), scene.to_json().unwrap()), before);
    scene.apply_patch(&patch).unwrap();
    assert_eq!(contents(scene), after);
    project.assert_round_trips(scene);
    result
}

fn aiming_at(scene: &mut Scene, node: &str, target: &str) {
    scene.insert(id(node), Enemy { target: Some(id(target)), ..orc() }).unwrap();
}

fn target_of(scene: &Scene, path: &str) -> Option<NodeId> {
    scene.get::<Enemy>(scene.find(path).unwrap()).unwrap().target
}

/// hero gate(guard) tower well, and the instance a.
fn village(project: &Project) -> Scene {
    let plain = ["hero", "gate", "tower", "well"]
        .map(|it| format!(r#"{{"id": "{it}", "name": "{it}"}}"#))
        .join(",");
    let guard = r#"{"id": "guard", "name": "guard", "parent": "gate", "position": [1, 2, 3]}"#;
    project.scene(&format!("{plain}, {guard}, {}", instance("a", "camp", r#""lazy": false"#)))
}

#[test]
fn a_selection_becomes_an_instance_and_every_reference_follows() {
    let project = Project::new();
    let mut scene = village(&project);
    for (node, target) in
        [("hero", "guard"), ("a/orc", "tower"), ("guard", "tower"), ("tower", "hero")]
    {
        aiming_at(&mut scene, node, target);
    }
    scene.set_global(Enemy { target: Some(id("gate")), ..orc() });
    let selection = ["tower", "guard", "gate"].map(id);
    let wall = undoable(&project, &mut scene, |scene| {
        scene.make_prefab(&selection, "wall.scene.json").unwrap()
    });

    assert_eq!(outline(&scene), "hero wall(gate(guard) tower) well a(tent(orc(club) bed) fire)");
    let [gate, guard, tower] = ["gate", "guard", "tower"].map(|it| scene.find_member(wall, it));
    let targets =
        ["hero", "a/tent/orc", "wall/gate/guard", "wall/tower"].map(|it| target_of(&scene, it));
    assert_eq!(
        (targets, scene.global::<Enemy>().unwrap().target),
        ([guard, tower, tower, Some(id("hero"))], gate)
    );
    assert_eq!(scene.transform(guard.unwrap()).unwrap().position, [1.0, 2.0, 3.0]);
    assert_eq!(overridden(&scene, &wall.to_string()), ["target"]);
    assert_eq!(outline(&project.load(&project.text("wall.scene.json"))), "gate(guard) tower");
}

#[test]
fn an_instance_in_the_selection_stays_one_in_the_prefab() {
    for is_lazy in [false, true] {
        let project = Project::new();
        let mut scene = project.scene(&format!(
            r#"{{"id": "hero", "name": "hero"}}, {}"#,
            instance("a", "camp", &format!(r#""lazy": {is_lazy}"#))
        ));
        scene.load_subtree(id("a")).unwrap();
        aiming_at(&mut scene, "hero", "a/club");
        enemy(&mut scene, "a/orc").target = Some(id("hero"));
        let valley = scene.make_prefab(&[id("a")], "places/valley").unwrap();
        assert!(project.text("places/valley").contains(r#""source": "../camp""#));

        let mut scene = project.reload(&scene);
        if is_lazy {
            scene.load_subtree(scene.find_member(valley, "a").unwrap()).unwrap();
        }
        assert_eq!(target_of(&scene, "hero"), scene.find("valley/a/tent/orc/club"));
        assert_eq!(target_of(&scene, "valley/a/tent/orc"), Some(id("hero")));
    }
}

#[test]
fn nodes_that_were_added_to_a_member_leave_their_instance_there() {
    let project = Project::new();
    let mut scene = village(&project);
    ["gate", "hero", "tower"].iter().for_each(|it| scene.reparent(id(it), id("a/bed")).unwrap());
    undoable(&project, &mut scene, |scene| {
        scene.make_prefab(&[id("gate"), id("tower")], "wall").unwrap()
    });
    assert_eq!(outline(&scene), "well a(tent(orc(club) bed(wall(gate(guard) tower) hero)) fire)");
}

#[test]
fn a_clip_goes_into_the_prefab_only_if_it_plays_within_it() {
    let project = Project::new();
    let mut scene = village(&project);
    for (name, nodes) in [("own", &["guard"][..]), ("shared", &["guard", "hero"])] {
        let channel = |node: &&str| {
            Channel::new(
                id(node),
                Property::Translation,
                Interpolation::Step,
                vec![0.0],
                vec![0.0; 3],
            )
        };
        scene.add_clip(Clip::new(name, nodes.iter().map(channel).collect::<Vec<_>>())).unwrap();
    }
    undoable(&project, &mut scene, |scene| scene.make_prefab(&[id("gate")], "wall").unwrap());
    let (prefab, level) = (project.text("wall"), scene.to_json().unwrap());
    assert_eq!(
        [&prefab, &level].map(|it| (it.contains("\"own\""), it.contains("\"shared\""))),
        [(true, false), (false, true)]
    );
    assert!(
        scene
            .clips(None)
            .all(|(_, clip)| Some(clip.channels[0].target) == scene.find("wall/gate/guard"))
    );
    assert_eq!(scene.clips(None).count(), 2);
}

#[test]
fn a_prefab_that_cannot_be_made_changes_nothing() {
    let project = Project::new();
    let mut scene = village(&project);
    let (before, camp) = (scene.to_json().unwrap(), project.text("camp"));
    for (selection, source, said) in [
        (&["gate"][..], "camp", "the prefab 'camp' exists already"),
        (&[], "new", "no node is selected"),
        (
            &["a/fire"],
            "new",
            "node 'a/fire' (a/fire) is a member of an instance; select that, or unpack it first",
        ),
        (
            &["hero", "guard"],
            "new",
            "node 'gate/guard' (guard) has another parent than node 'hero' (hero); move it there first",
        ),
    ] {
        let error = scene
            .make_prefab(&Vec::from_iter(selection.iter().copied().map(id)), source)
            .unwrap_err();
        assert_eq!(error.to_string().replace('"', "'"), said);
    }
    assert_eq!(
        (scene.to_json().unwrap(), project.text("camp"), project.read("new").is_err()),
        (before, camp, true)
    );
    scene.set_load_options(
        LoadOptions::new().resolver(|_: &str| Err(std::io::ErrorKind::NotFound.into())),
    );
    assert!(
        scene
            .make_prefab(&[id("gate")], "new")
            .unwrap_err()
            .to_string()
            .contains("does not implement `write`")
    );
}

#[test]
fn on_disk_the_prefabs_links_hold_from_its_own_folder_and_confinement_holds_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("game")).unwrap();
    std::fs::write(path("game/camp"), Project::new().text("camp")).unwrap();
    std::fs::write(path("game/level.json"), nodes(&instance("a", "camp", r#""lazy": false"#)))
        .unwrap();
    let mut scene = Scene::load_with(
        path("game/level.json"),
        &LoadOptions::new().confine_sources(path("game")),
    )
    .unwrap();
    assert!(
        scene.make_prefab(&[id("a")], "../out.scene.bin").is_err()
            && !path("out.scene.bin").exists()
    );
    scene.make_prefab(&[id("a")], "places/valley.scene.bin").unwrap();
    scene.save(path("game/level.json")).unwrap();
    assert_eq!(
        outline(&Scene::load(path("game/level.json")).unwrap()),
        "valley(a(tent(orc(club) bed) fire))"
    );
}

/// Saves a variant of `camp` whose orc has this speed.
fn variant(project: &Project, name: &str, speed: u32) {
    let mut variant = project.camps(&[name]);
    enemy(&mut variant, &format!("{name}/orc")).stats.speed = speed;
    project.save(name, &variant);
}

#[test]
fn an_instance_keeps_its_overrides_between_a_prefab_and_its_variants() {
    let project = Project::new();
    [("swift", 9), ("slow", 0)].iter().for_each(|(name, speed)| variant(&project, name, *speed));
    let mut scene = village(&project);
    enemy(&mut scene, "a/orc").stats.hp = 20;
    scene.despawn(id("a/fire")).unwrap();
    scene.reparent(id("well"), id("a/bed")).unwrap();
    aiming_at(&mut scene, "hero", "a/club");
    for (source, tent, speed) in
        [("swift", "a/swift/tent", 9), ("slow", "a/slow/tent", 0), ("camp", "a/tent", 1)]
    {
        undoable(&project, &mut scene, |scene| scene.relink(id("a"), source).unwrap());
        let find = |path: &str| scene.find(&format!("{tent}/{path}"));
        assert_eq!(
            scene.get::<Enemy>(find("orc").unwrap()).unwrap().stats,
            Stats { hp: 20, speed }
        );
        assert_eq!(
            (target_of(&scene, "hero"), find("bed/well")),
            (find("orc/club"), Some(id("well")))
        );
        assert_eq!((messages(&scene), outline(&scene).contains("fire")), (Vec::new(), false));
    }
}

#[test]
fn an_override_that_finds_no_member_is_kept_and_a_lazy_instance_stays_loaded() {
    let project = Project::new();
    project.save("hut", &project.scene(r#"{"id": "fire", "name": "fire"}"#));
    let mut scene = project.scene(&instance("a", "camp", r#""lazy": true"#));
    scene.load_subtree(id("a")).unwrap();
    enemy(&mut scene, "a/orc").stats.hp = 20;
    assert!(
        scene.relink(id("a"), "nowhere").is_err() && scene.prefab_source(id("a")) == Some("camp")
    );
    scene.relink(id("a"), "hut").unwrap();
    assert_eq!(
        (&*outline(&scene), &*messages(&scene)[0]),
        ("a(fire)", "this override is kept but not applied: the prefab has no such member")
    );
    scene.relink(id("a"), "camp").unwrap();
    assert_eq!(enemy(&mut scene, "a/orc").stats.hp, 20);
}

#[test]
fn several_nodes_are_pasted_into_another_scene_by_way_of_text() {
    let project = Project::new();
    let (mut from, mut to) = (village(&project), project.camps(&["a"]));
    aiming_at(&mut from, "guard", "a/orc");
    aiming_at(&mut from, "a/orc", "hero");
    let clipboard = from.copy(&["a", "guard", "gate"].map(id)).unwrap().to_json().unwrap();
    let pasted = to.paste(id("a/fire"), &Document::from_json(&clipboard).unwrap()).unwrap();

    assert_eq!(
        outline(&to),
        "a(tent(orc(club) bed) fire(gate(guard) a(tent(orc(club) bed) fire)))"
    );
    assert_eq!(
        (to.prefab_source(pasted[1]), target_of(&to, "a/fire/gate/guard")),
        (Some("camp"), to.find("a/fire/a/tent/orc"))
    );
    assert_eq!(messages(&to), ["refers to node hero, which is not in the scene"]);
}

#[test]
fn within_one_scene_a_paste_is_a_copy_and_after_a_cut_it_is_the_node() {
    let project = Project::new();
    let mut scene = village(&project);
    aiming_at(&mut scene, "hero", "guard");
    aiming_at(&mut scene, "guard", "hero");
    let clipboard = scene.copy(&["gate", "a/orc"].map(id)).unwrap();
    let copies =
        undoable(&project, &mut scene, |scene| scene.paste(id("well"), &clipboard).unwrap());
    assert_eq!(
        (scene.instance_of(copies[1]), target_of(&scene, "well/gate/guard")),
        (None, Some(id("hero")))
    );
    scene.despawn(id("gate")).unwrap();
    assert_eq!(scene.paste(id("tower"), &clipboard).unwrap()[0], id("gate"));
    assert_eq!(
        (target_of(&scene, "hero"), messages(&scene)),
        (scene.find("tower/gate/guard"), Vec::new())
    );
}

#[test]
fn a_prefabs_reference_follows_a_member_that_has_left() {
    let project = Project::new();
    project.edit("camp", |camp| enemy(camp, "orc").target = Some(id("fire")));
    project.save("variant", &project.camps(&["inner"]));
    let edits: [fn(&mut Scene); 2] = [
        |scene| _ = scene.make_prefab(&[id("a/fire")], "torch").unwrap(),
        |scene| scene.relink(id("a"), "variant").unwrap(),
    ];
    for edit in edits {
        let mut scene = project.camps(&["a"]);
        scene.reparent(id("a/fire"), None).unwrap();
        undoable(&project, &mut scene, edit);
        let target = scene.query::<Enemy>().next().unwrap().1.target.unwrap();
        assert_eq!(scene.name(target), Some("fire"));
    }
}

#[test]
fn relinking_warns_of_a_reference_that_it_breaks() {
    let project = Project::new();
    project.save("empty", &project.scene(""));
    let mut scene = project.camps(&["a"]);
    scene.set_global(Enemy { target: Some(id("a/fire")), ..orc() });
    scene.relink(id("a"), "empty").unwrap();
    assert_eq!(messages(&scene), ["refers to node a/fire, which is not in the scene"]);
}

#[test]
fn copied_text_links_to_the_same_prefab_from_another_folder() {
    let root = tempfile::tempdir().unwrap();
    let [cave, mut town] = ["cave", "town"].map(|folder| {
        let mut scene = Scene::new();
        scene.set_load_options(
            LoadOptions::new().asset_root(root.path()).folder(root.path().join(folder)),
        );
        let lamp = scene.spawn(format!("of the {folder}"));
        scene.make_prefab(&[lamp], "lamp.scene.json").unwrap();
        scene
    });
    let text = cave.copy(&Vec::from_iter(cave.roots())).unwrap().to_json().unwrap();
    let pasted = town.paste(None, &Document::from_json(&text).unwrap()).unwrap();
    assert_eq!(town.prefab_source(pasted[0]), Some("../cave/lamp.scene.json"));
    assert_eq!(town.warnings(), []);
}
