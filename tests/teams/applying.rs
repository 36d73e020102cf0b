//! Applying an override to its prefab.

use four_scene::{DiagnosticKind, OverridePart, Resolver, Scene};

use crate::project::*;

/// Applies an override of the instance `a`, undoes that and does it again. Returns the scene, where `b`
/// has to have become like `a`.
#[track_caller]
fn applied(node: &str, part: OverridePart, edit: impl FnOnce(&mut Scene)) -> Scene {
    let project = Project::new();
    let mut scene = project.camps(&["a", "b"]);
    edit(&mut scene);
    let state = |scene: &Scene| (contents(scene), scene.to_json().unwrap(), project.text("camp"));
    let before = state(&scene);
    let edit = scene.apply_override(id("a"), id(node), &part).unwrap();
    let after = state(&scene);
    project.assert_round_trips(&scene);
    assert_eq!(
        (edit.source(), overridden(&scene, "a"), overridden(&scene, "b")),
        ("camp", Vec::new(), Vec::new())
    );
    assert_ne!(before.2, after.2);

    scene.apply_prefab_edit(&edit.inverse()).unwrap();
    assert_eq!(state(&scene), before);
    scene.apply_prefab_edit(&edit).unwrap();
    assert_eq!((state(&scene), messages(&scene)), (after, Vec::new()));
    scene
}

#[test]
fn a_field_a_key_and_a_component_reach_every_instance() {
    let mut scene = applied("a/orc", field("stats.hp"), |it| enemy(it, "a/orc").stats.hp = 20);
    assert_eq!(enemy(&mut scene, "b/orc").stats.hp, 20);
    let mut scene =
        applied("a/orc", field("target"), |it| enemy(it, "a/orc").target = Some(id("a/fire")));
    assert_eq!(enemy(&mut scene, "b/orc").target, Some(id("b/fire")));
    let scene = applied("a/bed", OverridePart::key("position"), |it| {
        it.transform_mut(id("a/bed")).unwrap().position[0] = 2.0
    });
    assert_eq!(scene.transform(id("b/bed")).unwrap().position, [2.0, 0.0, 0.0]);
    let scene = applied("a/bed", OverridePart::component("terrain"), |it| {
        it.insert(id("a/bed"), Terrain(vec![1])).unwrap()
    });
    assert_eq!(scene.get::<Terrain>(id("b/bed")), Some(&Terrain(vec![1])));
    let scene = applied("a/orc", OverridePart::component("enemy"), |it| {
        _ = it.remove::<Enemy>(id("a/orc"))
    });
    assert_eq!(scene.query::<Enemy>().count(), 0);
}

#[test]
fn a_removal_a_move_and_an_added_node_do_too() {
    let scene = applied("a/orc", OverridePart::Node, |it| it.despawn(id("a/orc")).unwrap());
    assert_eq!(outline(&scene), "a(tent(bed) fire) b(tent(bed) fire)");
    let scene = applied("a/bed", OverridePart::Children, |scene| {
        let dog = scene.spawn_child(id("a/bed"), "dog").unwrap();
        scene.insert(dog, Enemy { target: Some(id("a/orc")), ..orc() }).unwrap();
        scene.set_global(Enemy { target: Some(dog), ..orc() });
        scene.reparent(id("a/fire"), id("a/bed")).unwrap();
    });
    assert_eq!(
        outline(&scene),
        "a(tent(orc(club) bed(dog fire))) b(tent(orc(club) bed(dog fire)))"
    );
    assert_eq!(
        scene.get::<Enemy>(scene.find("b/tent/bed/dog").unwrap()).unwrap().target,
        Some(id("b/orc"))
    );
    assert_eq!(scene.global::<Enemy>().unwrap().target, scene.find("a/tent/bed/dog"));
}

#[test]
fn other_edits_stay_and_so_do_the_prefabs_comments() {
    let project = Project::new();
    project
        .write(
            "camp",
            project.text("camp").replace("\"hp\": 10,", "\"hp\": 10, // Low.").as_bytes(),
        )
        .unwrap();
    let mut scene = project.camps(&["a", "b"]);
    enemy(&mut scene, "a/orc").stats = Stats { hp: 20, speed: 2 };
    enemy(&mut scene, "b/orc").stats.hp = 30;
    scene.apply_override(id("a"), id("a/orc"), &field("stats.hp")).unwrap();
    assert_eq!(["a", "b"].map(|it| overridden(&scene, it)), [["stats.speed"], ["stats.hp"]]);
    assert_eq!(enemy(&mut scene, "b/orc").stats, Stats { hp: 30, speed: 1 });
    assert!(project.text("camp").contains("\"hp\": 20, // Low."));
}

#[test]
fn in_a_variant_it_becomes_that_ones_override() {
    let project = Project::new();
    project.save("swift", &project.camps(&["c"]));
    let (mut scene, camp) =
        (project.scene(&instance("a", "swift", r#""lazy": false"#)), project.text("camp"));
    enemy(&mut scene, "a/c/orc").stats.speed = 9;
    scene.apply_override(id("a"), id("a/c/orc"), &field("stats.speed")).unwrap();
    assert_eq!(
        (overridden(&project.load(&project.text("swift")), "c"), project.text("camp")),
        (vec!["stats.speed".into()], camp)
    );
}

#[test]
fn one_that_cannot_be_applied_changes_nothing() {
    let project = Project::new();
    let mut scene = project.camps(&["a", "b"]);
    *enemy(&mut scene, "a/orc") =
        Enemy { is_boss: true, stats: Stats { hp: 90, speed: 1 }, target: Some(id("b")), ..orc() };
    enemy(&mut scene, "b/orc").stats.speed = 50;
    let refusal = |scene: &mut Scene, path| {
        let before = (contents(scene), scene.to_json().unwrap(), project.text("camp"));
        let error = scene.apply_override(id("a"), id("a/orc"), &field(path)).unwrap_err();
        assert_eq!((contents(scene), scene.to_json().unwrap(), project.text("camp")), before);
        error.to_string()
    };
    assert!(refusal(&mut scene, "stats.hp").contains("too strong"));
    assert!(refusal(&mut scene, "target").ends_with("it refers to node b, outside it"));
    assert!(refusal(&mut scene, "stats.speed").contains("has no such override"));

    let edit = scene.apply_override(id("a"), id("a/orc"), &field("is_boss")).unwrap();
    project.edit("camp", |camp| enemy(camp, "orc").tiles.clear());
    assert_eq!(
        scene.apply_prefab_edit(&edit.inverse()).unwrap_err().kind(),
        DiagnosticKind::Conflict
    );
    assert_eq!(overridden(&scene, "a"), ["target", "stats.hp"]);
    assert!(
        refusal(&mut scene, "stats.hp").ends_with("has changed since it was read; reload it first")
    );
}

#[test]
fn a_move_alone_is_applied_and_undone() {
    let scene =
        applied("a", OverridePart::Children, |it| it.reparent(id("a/club"), id("a")).unwrap());
    assert_eq!(outline(&scene), "a(tent(orc bed) fire club) b(tent(orc bed) fire club)");
}
