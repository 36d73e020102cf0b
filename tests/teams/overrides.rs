//! Overrides below a component's top-level fields.

use four_scene::serde_json::{self, Value, json};
use four_scene::{Document, OverridePart, Reloader, Scene, SceneComponent, SceneValue};

use crate::project::*;

/// What an instance has once it has made one edit and the prefab another.
fn after(own: fn(&mut Enemy), prefabs: fn(&mut Enemy)) -> (Enemy, Vec<String>) {
    let project = Project::new();
    let mut scene = project.camps(&["a"]);
    own(enemy(&mut scene, "a/orc"));
    project.assert_round_trips(&scene);
    project.edit("camp", |camp| prefabs(enemy(camp, "orc")));
    let mut scene = project.reload(&scene);
    assert_eq!(messages(&scene), [""; 0]);
    project.assert_round_trips(&scene);
    (enemy(&mut scene, "a/orc").clone(), overridden(&scene, "a"))
}

#[track_caller]
fn assert_both_arrive(own: fn(&mut Enemy), prefabs: fn(&mut Enemy), path: &str) {
    let mut expected = orc();
    own(&mut expected);
    prefabs(&mut expected);
    assert_eq!(after(own, prefabs), (expected, vec![path.to_owned()]));
}

#[test]
fn the_prefabs_other_nested_changes_arrive() {
    assert_both_arrive(|it| it.stats.hp = 20, |it| it.stats.speed = 3, "stats.hp");
    assert_both_arrive(|it| it.tiles[5] = 7, |it| it.tiles[40] = 9, "tiles[5]");
    assert_both_arrive(|it| it.loot[1].count = 9, |it| it.loot[0].count = 3, "loot[1].count");
    assert_both_arrive(
        |it| _ = it.prices.insert("jam.jar".into(), 1),
        |it| _ = it.prices.remove("pie"),
        r#"prices["jam.jar"]"#,
    );
    let walk = |it: &mut Enemy| it.gait = Gait::Walk { pace: 2, sway: 1 };
    let (both, paths) = after(walk, |it| it.gait = Gait::Walk { pace: 1, sway: 5 });
    assert_eq!((both.gait, &*paths[0]), (Gait::Walk { pace: 2, sway: 5 }, "gait.Walk.pace"));
}

#[test]
fn an_override_follows_its_item_when_the_prefab_moves_that() {
    assert_both_arrive(
        |it| it.loot[1].count = 9,
        |it| it.loot.insert(0, loot("gem", 1)),
        "loot[2].count",
    );
    assert_both_arrive(|it| it.loot[0].count = 9, |it| it.loot.rotate_left(1), "loot[2].count");
}

#[test]
fn a_vector_a_set_and_a_list_of_another_length_are_overridden_whole() {
    let cases: [(fn(&mut Enemy), _); 5] = [
        (|it| it.offset[0] = 1.0, "offset"),
        (|it| _ = it.tags.insert("red".into()), "tags"),
        (|it| it.tiles.push(1), "tiles"),
        (|it| it.tiles.fill(1), "tiles"),
        (|it| _ = it.prices.remove("ale"), "prices"),
    ];
    for (edit, path) in cases {
        assert_both_arrive(edit, |it| it.is_boss = true, path);
    }
}

#[test]
fn where_the_prefab_loses_the_part_the_instance_keeps_what_held_it() {
    type Edit = fn(&mut Enemy);
    let cases: [(Edit, Edit, _); 3] = [
        (|it| it.tiles[5] = 7, |it| it.tiles.insert(0, 1), "tiles"),
        (|it| it.loot[1].count = 9, |it| _ = it.loot.remove(1), "loot"),
        (
            |it| it.gait = Gait::Walk { pace: 2, sway: 1 },
            |it| it.gait = Gait::Fly { pace: 1, height: 1 },
            "gait",
        ),
    ];
    for (own, prefabs, path) in cases {
        let mut expected = orc();
        own(&mut expected);
        assert_eq!(after(own, prefabs), (expected, vec![path.to_owned()]));
    }
}

#[test]
fn a_component_that_is_a_list_is_overridden_by_index() {
    let project = Project::new();
    project.edit("camp", |camp| camp.insert(id("fire"), Terrain(vec![0; 64])).unwrap());
    let mut scene = project.camps(&["a"]);
    scene.get_mut::<Terrain>(id("a/fire")).unwrap().0[3] = 1;
    project.edit("camp", |camp| camp.get_mut::<Terrain>(id("fire")).unwrap().0[4] = 2);
    let scene = project.reload(&scene);
    assert_eq!(scene.get::<Terrain>(id("a/fire")).unwrap().0[2..6], [0, 1, 2, 0]);
    assert_eq!(scene.overrides(id("a")).unwrap()[0].part(), &OverridePart::field("terrain", "[3]"));
}

fn written(change: &str) -> String {
    instance(
        "a",
        "camp",
        &format!(r#""overrides": {{"orc": {{"components": {{"enemy": {change}}}}}}}"#),
    )
}

#[test]
fn only_a_deep_override_raises_the_version() {
    let mut scene = Project::new().camps(&["a"]);
    let saved = |scene: &Scene| serde_json::from_str::<Value>(&scene.to_json().unwrap()).unwrap();
    enemy(&mut scene, "a/orc").is_boss = true;
    assert_eq!(saved(&scene)["version"], 1);
    enemy(&mut scene, "a/orc").stats.hp = 20;
    let file = saved(&scene);
    let change = &file["nodes"][0]["instance"]["overrides"]["orc"]["components"]["enemy"];
    assert_eq!(
        [&file["version"], &change["set"], &change["set_at"]],
        [&json!(2), &json!({"is_boss": true}), &json!({"stats.hp": 20})]
    );
    assert_eq!(scene.to_bytes().unwrap()[8], 2);
}

#[test]
fn a_whole_field_of_an_older_file_stays_whole() {
    let scene = Project::new().scene(&written(r#"{"set": {"stats": {"hp": 20, "speed": 1}}}"#));
    assert_eq!(overridden(&scene, "a"), ["stats"]);
}

#[test]
fn a_path_may_be_written_by_hand_with_aliases_and_axes() {
    let mut scene =
        Project::new().scene(&written(r#"{"set_at": {"attributes.health": 20, "offset.y": 2}}"#));
    assert_eq!(overridden(&scene, "a"), ["stats.hp", "offset[1]"]);
    assert_eq!(
        (enemy(&mut scene, "a/orc").stats.hp, enemy(&mut scene, "a/orc").offset),
        (20, [0.0, 2.0, 0.0])
    );
}

#[test]
fn a_path_that_leads_nowhere_is_kept_and_reported() {
    for (change, said) in [
        (
            r#"{"set_at": {"tiles[99]": 1}}"#,
            r#"the prefab's "tiles" has no such part, and there is no `base` to take it from"#,
        ),
        (
            r#"{"set_at": {"tiles[": 1}}"#,
            r#"expected {"set": …}, {"set_at": …}, {"value": …} or {"removed": true}"#,
        ),
    ] {
        let scene = Project::new().scene(&written(change));
        assert_eq!(messages(&scene), [format!("this override is kept but not applied: {said}")]);
        assert!(scene.to_json().unwrap().contains("\"tiles["));
    }
}

#[test]
fn a_nested_part_can_be_pinned() {
    let project = Project::new();
    let mut scene = project.camps(&["a"]);
    scene.pin(id("a/orc"), &field("stats.health")).unwrap();
    project.edit("camp", |camp| enemy(camp, "orc").stats = Stats { hp: 50, speed: 5 });
    assert_eq!(enemy(&mut project.reload(&scene), "a/orc").stats, Stats { hp: 10, speed: 5 });
    assert!(scene.pin(id("a/orc"), &field("stats.luck")).is_err());
}

#[test]
fn reverting_takes_back_just_the_part_that_is_named() {
    let project = Project::new();
    let whole = [
        r#"{"set": {"stats": {"hp": 20, "speed": 1}}}"#,
        r#"{"set_at": {"stats.hp": 20, "stats.speed": 1}}"#,
    ];
    for change in whole {
        let mut scene = project.scene(&written(change));
        scene.revert(id("a"), id("a/orc"), &field("stats.hp")).unwrap();
        assert_eq!(
            (overridden(&scene, "a"), enemy(&mut scene, "a/orc").clone()),
            (vec!["stats.speed".into()], orc())
        );
        scene.revert(id("a"), id("a/orc"), &field("stats")).unwrap();
        assert_eq!(overridden(&scene, "a"), [""; 0]);
    }
}

#[test]
fn reverting_what_is_not_there_is_an_error() {
    let mut scene = Project::new().camps(&["a"]);
    enemy(&mut scene, "a/orc").tiles.push(1);
    let mut said = |node, part| {
        scene.revert(id("a"), id(node), &part).map_err(|it| it.to_string().replace('"', "'"))
    };
    assert_eq!(said("a/orc", field("stats.hp")), Ok(()));
    assert_eq!(
        said("a/orc", field("stats.luck")).unwrap_err(),
        "node 'a/tent/orc' (a/orc) has no field 'stats.luck' in 'enemy'"
    );
    assert_eq!(
        said("a/fire", OverridePart::component("enemy")).unwrap_err(),
        "node 'a/fire' (a/fire) has no component 'enemy'"
    );
    assert_eq!(
        said("a/orc", field("tiles[3]")).unwrap_err(),
        "node 'a/tent/orc' (a/orc) overrides what holds 'tiles[3]' in 'enemy' as one value; revert that"
    );
}

#[test]
fn an_outer_scene_overrides_other_parts_of_a_placeholder_than_its_prefab() {
    let project = Project::new();
    let mut valley = project.scene(&instance("c", "camp", r#""lazy": true"#));
    valley.load_subtree(id("c")).unwrap();
    enemy(&mut valley, "c/orc").stats.hp = 20;
    project.save("valley", &valley);
    let mut scene = project.scene(&instance("v", "valley", r#""lazy": false"#));
    scene.load_subtree(id("v/c")).unwrap();
    enemy(&mut scene, "v/c/orc").stats.speed = 3;
    enemy(&mut valley, "c/orc").stats.hp = 30;
    project.save("valley", &valley);
    let mut scene = project.reload(&scene);
    scene.load_subtree(id("v/c")).unwrap();
    assert_eq!(enemy(&mut scene, "v/c/orc").stats, Stats { hp: 30, speed: 3 });
}

#[derive(SceneComponent, Debug, PartialEq)]
#[scene(version = 2, migrate = rename_size)]
struct Chest {
    inside: Size,
}

#[derive(SceneValue, Debug, PartialEq)]
struct Size {
    width: u32,
    depth: u32,
}

fn rename_size(_: u32, data: &mut Value) -> Result<(), four_scene::BoxError> {
    data["inside"] = data.as_object_mut().unwrap().remove("size").unwrap();
    Ok(())
}

#[test]
fn a_migration_leaves_a_deep_override_deep() {
    let project = Project::new();
    project.edit("camp", |camp| {
        camp.insert(id("bed"), Chest { inside: Size { width: 1, depth: 7 } }).unwrap()
    });
    let change = r#"{"set_at": {"size.width": 5}, "base": {"size": {"width": 1, "depth": 1}}}"#;
    let scene = project.scene(&written(change).replace("orc", "bed").replace("enemy", "chest"));
    assert_eq!(scene.get::<Chest>(id("a/bed")).unwrap().inside, Size { width: 5, depth: 7 });
    assert_eq!(
        scene.overrides(id("a")).unwrap()[0].part(),
        &OverridePart::field("chest", "inside.width")
    );
}

#[test]
fn a_reload_and_an_undo_go_as_deep() {
    let project = Project::new();
    let mut level = project.camps(&["a"]);
    level.set_global(orc());
    let (mut game, mut reloader) =
        Reloader::from_bytes_with(&level.to_bytes().unwrap(), &project.options()).unwrap();
    let play = |it: &mut Enemy| (it.tiles[1], it.stats.hp, it.loot[2].count) = (1, 3, 0);
    let design = |it: &mut Enemy| {
        (it.tiles[2], it.stats.speed, ()) = (2, 4, it.loot.insert(0, loot("gem", 1)))
    };
    play(game.global_mut().unwrap());
    play(enemy(&mut game, "a/orc"));
    design(level.global_mut().unwrap());
    project.edit("camp", |camp| design(enemy(camp, "orc")));
    reloader.reload_bytes(&mut game, &level.to_bytes().unwrap()).unwrap();
    let mut both = orc();
    play(&mut both);
    design(&mut both);
    assert_eq!([game.global().unwrap(), game.get::<Enemy>(id("a/orc")).unwrap()], [&both; 2]);

    let before: Document = game.to_document().unwrap();
    game.start_recording();
    game.global_mut::<Enemy>().unwrap().tiles[9] = 9;
    let patch = game.finish_recording().unwrap();
    assert!(patch.to_json().len() < 320, "{}", patch.to_json());
    game.apply_patch(&patch.inverse()).unwrap();
    assert_eq!(game.to_document().unwrap(), before);
}
