use four_scene::{DiagnosticKind, LoadOptions, Scene};

use super::support::*;
use crate::adapter::*;

fn load(text: &str) -> Scene {
    let chest = file(
        r#""nodes": [
            {"id": "lid", "name": "lid", "components": {"health": {"current": 5}, "odd": 1}},
            {"id": "gem", "name": "gem", "parent": "lid", "components": {"follow": {"target": {"$node": "lid"}}}}
        ]"#,
    );
    let options = LoadOptions::new().resolver(move |source: &str| match source {
        "chest.scene.json" => Ok(chest.clone().into_bytes()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    });
    Scene::from_json_with(text, &options).unwrap()
}

fn level(is_lazy: bool) -> String {
    let members = format!(
        r#""nodes": [
            {{"id": "chest", "name": "chest", "instance": {{"source": "chest.scene.json", "lazy": {is_lazy}}}}},
            {{"id": "thief", "name": "thief", "components": {{"follow": {{"target": {{"$node": "chest/gem"}}}}}}}}
        ]"#
    );
    load(&file(&members)).to_json().unwrap()
}

fn world_with(text: &str) -> World {
    let mut world = World::new();
    scenes::spawn(&mut world, load(text)).unwrap();
    world
}

#[test]
fn a_link_survives_and_an_edit_of_a_member_is_an_override() {
    let mut world = world_with(&level(false));
    assert_eq!(text(&mut world), level(false));
    let (lid, gem) = (one(&mut world, "lid"), one(&mut world, "gem"));
    assert_eq!(target(&world, gem), lid);
    edit(&mut world, lid, |health: &mut Health| health.current = 1);

    let mut expected = load(&level(false));
    expected.get_mut::<Health>(expected.find("chest/lid").unwrap()).unwrap().current = 1;
    assert_eq!(text(&mut world), expected.to_json().unwrap());
    despawn(&mut world, gem);
    assert_eq!(names(&load(&text(&mut world))), ["chest", "lid", "thief"]);

    scenes::replace(&mut world, scenes::Selection::all(), load(&level(false))).unwrap();
    assert_eq!((text(&mut world), one(&mut world, "lid")), (level(false), lid));
}

#[test]
fn a_second_spawn_is_a_second_instance() {
    for is_lazy in [false, true] {
        let mut world = world_with(&level(is_lazy));
        let &[chest, thief] = scenes::spawn(&mut world, load(&level(is_lazy))).unwrap().roots()
        else {
            panic!()
        };
        scenes::load_subtree(&mut world, chest).unwrap();
        let lid = parent(&world, target(&world, thief)).unwrap();
        assert_eq!(parent(&world, lid), Some(chest));
        let saved = text(&mut world);
        assert_eq!(
            (saved.matches("chest.scene.json").count(), saved.matches("overrides").count()),
            (2, 0)
        );
    }
}

#[test]
fn a_member_that_leaves_its_instance_becomes_an_ordinary_node() {
    let mut world = world_with(&level(false));
    let (gem, thief) = (one(&mut world, "gem"), one(&mut world, "thief"));
    set_parent(&mut world, gem, thief);
    let saved = text(&mut world);
    assert_eq!(text(&mut world), saved);
    assert_eq!(names(&load(&saved)), ["chest", "lid", "thief", "gem"]);
    let mut world = world_with(&saved);
    let thief = one(&mut world, "thief");
    assert_eq!(target(&world, thief), one(&mut world, "gem"));
}

#[test]
fn a_placeholder_loads_and_unloads_and_references_into_it_hold() {
    let mut world = world_with(&level(true));
    assert_eq!(text(&mut world), level(true));
    let (chest, thief) = (one(&mut world, "chest"), one(&mut world, "thief"));
    let gem = target(&world, thief);
    insert(&mut world, chest, Cache(7));

    assert_eq!(scenes::load_subtree(&mut world, chest).unwrap().entities().len(), 3);
    assert_eq!((one(&mut world, "gem"), text(&mut world)), (gem, level(true)));
    let lid = one(&mut world, "lid");
    edit(&mut world, lid, |health: &mut Health| health.current = 1);
    let sticker = spawn(&mut world, "sticker", (Health { current: 2 },));
    set_parent(&mut world, sticker, lid);
    let edited = text(&mut world);

    assert_eq!(scenes::unload_subtree(&mut world, chest).unwrap(), []);
    assert!(!is_alive(&world, lid) && named(&mut world, "gem").is_empty());
    assert_eq!((parent(&world, sticker), text(&mut world)), (Some(chest), edited.clone()));

    scenes::load_subtree(&mut world, chest).unwrap();
    let lid = one(&mut world, "lid");
    assert_eq!((one(&mut world, "gem"), parent(&world, sticker)), (gem, Some(lid)));
    assert_eq!(
        (get(&world, lid), get(&world, chest)),
        (Some(Health { current: 1 }), Some(Cache(7)))
    );
    assert_eq!(text(&mut world), edited);
}

#[test]
fn a_quickload_makes_a_loaded_placeholder_one_again() {
    let mut world = world_with(&level(true));
    let (chest, thief) = (one(&mut world, "chest"), one(&mut world, "thief"));
    let count = entity_count(&world);
    scenes::load_subtree(&mut world, chest).unwrap();
    for _ in 0..2 {
        scenes::replace(&mut world, scenes::Selection::all(), load(&level(true))).unwrap();
        assert_eq!((text(&mut world), entity_count(&world)), (level(true), count));
    }
    let vacant = target(&world, thief);
    quickload(&mut world, &file(r#""nodes": []"#));
    assert!(!is_alive(&world, vacant));
}

#[test]
fn a_prefab_that_cannot_be_loaded_changes_nothing() {
    let broken = level(true).replace("chest.scene", "lost.scene");
    let mut world = world_with(&broken);
    let (chest, thief) = (one(&mut world, "chest"), one(&mut world, "thief"));
    let kind = |world: &mut World, entity| scenes::load_subtree(world, entity).unwrap_err().kind();
    assert_eq!(kind(&mut world, chest), DiagnosticKind::MissingPrefab);
    assert_eq!(kind(&mut world, thief), DiagnosticKind::InvalidArgument);
    assert_eq!(kind(&mut world, PLACEHOLDER), DiagnosticKind::NoSuchNode);
    assert_eq!(text(&mut world), broken);
}

#[test]
fn sources_stay_true_when_a_world_is_saved_to_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("saves")).unwrap();
    std::fs::write(path("chest.scene.json"), file(r#""nodes": [{"id": "gem", "name": "gem"}]"#))
        .unwrap();
    std::fs::write(path("level.scene.json"), level(false)).unwrap();
    let mut world = World::new();
    scenes::spawn(&mut world, Scene::load(path("level.scene.json")).unwrap()).unwrap();
    scenes::save(&mut world, path("saves/one.scene.bin")).unwrap();
    let options = LoadOptions::new().asset_root(folder.path());
    scenes::spawn(&mut world, Scene::load_with(path("saves/one.scene.bin"), &options).unwrap())
        .unwrap();
    scenes::save(&mut world, path("two.scene.json")).unwrap();
    let loaded = Scene::load(path("two.scene.json")).unwrap();
    assert_eq!(names(&loaded), ["chest", "gem", "thief", "chest", "gem", "thief"]);
}

/// Two lazy chests. The lid of the first follows the gem of the second.
fn two_rooms() -> World {
    let follows =
        r#"{"lid": {"components": {"follow": {"value": {"target": {"$node": "b/gem"}}}}}}"#;
    let room = |id, overrides| {
        let link =
            format!(r#"{{"source": "chest.scene.json", "lazy": true, "overrides": {overrides}}}"#);
        format!(r#"{{"id": "{id}", "name": "{id}", "instance": {link}}}"#)
    };
    let hero = r#"{"id": "hero", "name": "hero"}"#;
    world_with(&file(&format!(r#""nodes": [{}, {}, {hero}]"#, room("a", follows), room("b", "{}"))))
}

fn stream_in(world: &mut World, room: &str, member: &str) -> Entity {
    let instance = one(world, room);
    let member = format!("{room}/{member}").parse().unwrap();
    scenes::load_subtree(world, instance).unwrap().entities()[&member]
}

#[test]
fn a_reference_from_one_room_into_another_that_loads_later_is_filled() {
    let mut world = two_rooms();
    let lid = stream_in(&mut world, "a", "lid");
    let gem = stream_in(&mut world, "b", "gem");
    assert_eq!(target(&world, lid), gem);
}

#[test]
fn an_unloaded_rooms_reference_to_an_item_that_was_picked_up_holds_through_a_save() {
    let mut world = two_rooms();
    let (gem, hero) = (stream_in(&mut world, "b", "gem"), one(&mut world, "hero"));
    set_parent(&mut world, gem, hero);
    text(&mut world);
    let room = one(&mut world, "b");
    scenes::unload_subtree(&mut world, room).unwrap();
    let lid = stream_in(&mut world, "a", "lid");
    assert_eq!((target(&world, lid), parent(&world, gem)), (gem, Some(hero)));
}
