//! Levels and prefabs as assets.

use bevy::asset::RecursiveDependencyLoadState;
use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use four_scene::bevy_0_20::{SceneAsset, SceneAssetSpawned};

use crate::support::*;

pub fn write_guard(game: &Game, speed: f32) {
    let guard = json!({"guard": {"health": 10, "speed": speed}});
    game.write(
        "props/guard.scene.json",
        json!([{"id": "guard", "name": "guard", "components": guard}]),
    );
}

pub fn write_level(game: &Game) {
    write_guard(game, 1.0);
    game.write(
        "rooms/cellar.scene.json",
        json!([{"id": "rat", "name": "rat", "components": {"guard": {}}}]),
    );
    game.write("rooms/hall.scene.json", json!([
        {"id": "post", "name": "post", "instance": {"source": "../props/guard.scene.json"}},
        {"id": "stairs", "name": "stairs", "instance": {"source": "cellar.scene.json", "lazy": true}},
        {"id": "door", "name": "door"},
    ]));
}

pub fn spawn_level(game: &mut Game) -> Entity {
    write_level(game);
    let hall = SceneAssetRoot(game.server().load("rooms/hall.scene.json"));
    let root = game.spawn((named("level"), hall)).id();
    game.until(|game| !game.all("guard").is_empty());
    root
}

pub fn children(game: &Game, parent: Entity) -> Vec<String> {
    game.names(game.get::<Children>(parent).into_iter().flatten().copied())
}

#[test]
fn a_root_spawns_its_level_once_with_the_prefabs_in_it() {
    let (sender, spawned) = std::sync::mpsc::channel();
    let mut game = Game::new();
    game.add_observer(move |event: On<SceneAssetSpawned>| sender.send(event.entity).unwrap());
    let root = spawn_level(&mut game);
    game.get_mut::<SceneAssetRoot>(root).unwrap().set_changed();
    game.frames(3);
    assert_eq!(children(&game, root), ["post", "stairs", "door"]);
    assert_eq!(game.the::<Guard>("guard").health, 10);
    assert_eq!(Vec::from_iter(spawned.try_iter()), [root]);
}

#[test]
fn a_lazy_prefab_streams_in_without_its_file() {
    let mut game = Game::new();
    spawn_level(&mut game);
    std::fs::remove_file(game.folder().join("rooms/cellar.scene.json")).unwrap();
    let stairs = game.one("stairs");
    scenes::load_subtree(&mut game, stairs).unwrap();
    assert_eq!(*game.the::<Guard>("rat"), Guard::default());
}

#[test]
fn a_save_has_a_link_and_what_the_game_has_changed() {
    let mut game = Game::new();
    spawn_level(&mut game);
    let (guard, door) = (game.one("guard"), game.one("door"));
    game.get_mut::<Guard>(guard).unwrap().health = 3;
    game.despawn(door);
    let text = game.text();
    assert!(
        text.contains("\"source\": \"/rooms/hall.scene.json\"") && !text.contains("stairs"),
        "{text}"
    );

    write_guard(&game, 2.0);
    let mut next = game.again(|_| ());
    next.load(text);
    let level = next.the::<SceneAssetRoot>("level").0.clone();
    next.until(|next| next.server().is_loaded(&level));
    next.frames(3);
    assert_eq!(*next.the::<Guard>("guard"), Guard { health: 3, speed: 2.0, route: Vec::new() });
    assert_eq!(next.all("door"), []);
}

#[test]
fn the_assets_that_a_level_names_are_its_dependencies() {
    let mut game = Game::new();
    let root = |path: &str| json!([{"components": {"four:scene-asset-root": {"$asset": path}}}]);
    write_guard(&game, 1.0);
    game.write("whole.scene.json", root("props/guard.scene.json"));
    game.write("lacking.scene.json", root("missing.scene.json"));
    let [whole, lacking] =
        ["whole.scene.json", "lacking.scene.json"].map(|it| game.server().load::<SceneAsset>(it));
    game.until(|game| game.server().is_loaded_with_dependencies(&whole));
    assert!(game.server().get_handle::<SceneAsset>("props/guard.scene.json").is_some());
    let state = |game: &mut Game| game.server().recursive_dependency_load_state(&lacking);
    game.until(|game| matches!(state(game), RecursiveDependencyLoadState::Failed(_)));

    game.spawn(SceneAssetRoot(whole));
    game.until(|game| game.all("guard").len() == 1);
}

#[test]
fn another_handle_replaces_the_level_and_none_despawns_it() {
    let mut game = Game::new();
    let root = spawn_level(&mut game);
    game.entity_mut(root).with_child(Name::new("camera"));
    let door = game.one("door");
    game.entity_mut(door).remove::<ChildOf>().insert(Saved);
    game.write("next.scene.json", json!([{"id": "door", "name": "portal"}]));
    let next = SceneAssetRoot(game.server().load("next.scene.json"));
    game.entity_mut(root).insert(next);
    game.until(|game| game.all("guard").is_empty());
    assert_eq!(
        (children(&game, root), game.one("door")),
        (vec!["camera".into(), "portal".into()], door)
    );
    assert_eq!(four_scene::Document::from_json(&game.text()).unwrap().len(), 3);

    game.entity_mut(root).remove::<SceneAssetRoot>();
    game.frames(1);
    assert_eq!(children(&game, root), ["camera"]);
    assert!(!game.text().contains("instance"));
}

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Aim(Entity);

#[test]
fn each_of_a_thousand_spawns_refers_to_its_own_nodes() {
    let mut game = Game::new();
    game.write(
        "turret.scene.json",
        json!([
            {"id": "base", "name": "base"},
            {"parent": "base", "components": {"aim": {"$node": "base"}}},
        ]),
    );
    let turret = SceneAssetRoot(game.server().load("turret.scene.json"));
    for total in [500, 1000] {
        game.spawn_batch(vec![(Saved, turret.clone()); 500]);
        game.until(|game| game.all("base").len() == total);
    }
    let mut barrels = game.query::<(&Aim, &ChildOf)>();
    assert_eq!(barrels.iter(&game).filter(|(aim, parent)| aim.0 == parent.0).count(), 1000);
    assert!(!game.text().contains("overrides"));
}

#[test]
fn a_levels_globals_are_set_unless_the_world_has_them() {
    #[derive(Resource, SceneComponent)]
    struct Wind(u8);

    let mut game = Game::new();
    let level = json!({"format": "four-scene", "version": 1, "globals": {"wind": 3}, "nodes": [{"name": "a"}]});
    std::fs::write(game.folder().join("a.scene.json"), level.to_string()).unwrap();
    let root = SceneAssetRoot(game.server().load("a.scene.json"));
    for (count, wind) in [(1, 3), (2, 9)] {
        game.spawn(root.clone());
        game.until(|game| game.all("a").len() == count);
        assert_eq!(std::mem::replace(&mut game.resource_mut::<Wind>().0, 9), wind);
    }
}

#[test]
fn files_come_from_bevys_asset_sources_and_from_nowhere_else() {
    let files = Dir::default();
    let link = |source: &str| file(json!([{"instance": {"source": source}}]));
    files.insert_asset_text("rooms/a.scene.json".as_ref(), &link("../b.scene.json"));
    files.insert_asset_text("b.scene.json".as_ref(), &file(json!([{"name": "b"}])));
    let outside = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&outside, file(json!([{"name": "secret"}]))).unwrap();
    files.insert_asset_text(
        "thief.scene.json".as_ref(),
        &link(&format!("../../../..{}", outside.path().display())),
    );

    let mut app = App::new();
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: files.clone() }));
    app.register_asset_source("mods", source);
    // The order of the two makes no difference.
    let mut game = Game::of(app, |app, bevys, ours| _ = app.add_plugins((ours, bevys)));
    let [level, thief] =
        ["mods://rooms/a.scene.json", "mods://thief.scene.json"].map(|it| game.server().load(it));
    game.spawn(SceneAssetRoot(level));
    game.until(|game| game.all("b").len() == 1 && game.server().load_state(&thief).is_failed());
}

#[test]
fn a_level_that_asks_for_itself_stops() {
    let mut game = Game::new();
    game.spawn_a(json!({"four:scene-asset-root": {"$asset": "a.scene.json"}}));
    game.frames(5);
    let first = game.one("a");

    // The game may still nest it.
    let again = game.the::<SceneAssetRoot>("level").clone();
    game.entity_mut(first).with_child(again);
    game.frames(5);
    assert_eq!(game.all("a").len(), 2);
}

#[test]
fn removing_the_component_takes_effect_at_once_so_that_a_level_can_restart() {
    let mut game = Game::new();
    let root = game.spawn_a(json!({"guard": {"health": 10}}));
    let guard = game.one("a");
    game.get_mut::<Guard>(guard).unwrap().health = 1;
    let level = game.entity_mut(root).take::<SceneAssetRoot>().unwrap();
    assert!(!game.text().contains("instance"));
    game.entity_mut(root).insert(level);
    game.frames(2);
    assert_eq!(game.the::<Guard>("a").health, 10);
}

#[test]
fn a_clone_of_a_root_has_its_nodes_once() {
    let mut game = Game::new();
    let root = game.spawn_a(json!({}));
    for is_linked in [true, false] {
        let clone = game
            .entity_mut(root)
            .clone_and_spawn_with_opt_out(move |it| _ = it.linked_cloning(is_linked));
        game.frames(2);
        assert_eq!(children(&game, clone), ["a"]);
    }
}
