//! Levels whose files change, or are broken.

use bevy::asset::LoadState;
use four_scene::bevy_0_20::{SceneAsset, SceneAssetFailed};

use crate::levels::{children, spawn_level, write_guard, write_level};
use crate::support::*;

#[test]
fn a_changed_file_reloads_in_place_and_keeps_live_state() {
    let mut game = Game::new();
    let root = spawn_level(&mut game);
    let guard = game.one("guard");
    *game.get_mut(guard).unwrap() = Guard { health: 3, speed: 1.0, route: vec![7] };
    // Neither of these would be saved.
    let image = game.resource_mut::<Assets<Image>>().add(Image::default());
    game.entity_mut(guard).insert(Sprite::from_image(image.clone()));
    game.entity_mut(root).insert(Transient);

    write_guard(&game, 2.0);
    game.server().reload("rooms/hall.scene.json");
    game.until(|game| game.the::<Guard>("guard").speed == 2.0);
    assert_eq!(game.get(guard), Some(&Guard { health: 3, speed: 2.0, route: vec![7] }));
    assert_eq!(game.get::<Sprite>(guard).unwrap().image, image);

    game.write(
        "rooms/hall.scene.json",
        json!([{"id": "door", "name": "gate", "visible": false}, {"name": "key"}]),
    );
    let door = game.one("door");
    game.server().reload("rooms/hall.scene.json");
    game.until(|game| game.all("guard").is_empty());
    assert_eq!(
        (children(&game, root), game.one("gate")),
        (vec!["gate".into(), "key".into()], door)
    );
    assert_eq!(game.get(door), Some(&Visibility::Hidden));
}

#[test]
fn a_broken_file_fails_with_its_place_and_spawns_once_it_is_mended() {
    let mut game = Game::new();
    write_level(&game);
    game.write("props/guard.scene.json", json!([{"components": {"guard": {"health": "full"}}}]));
    let hall = game.server().load::<SceneAsset>("rooms/hall.scene.json");
    game.spawn(SceneAssetRoot(hall.clone()));
    game.until(|game| game.server().load_state(&hall).is_failed());
    let LoadState::Failed(error) = game.server().load_state(&hall) else { unreachable!() };
    assert_has(&error.to_string(), &["/props/guard.scene.json:1:", "health"]);

    write_guard(&game, 1.0);
    game.server().reload("rooms/hall.scene.json");
    game.until(|game| game.all("guard").len() == 1);
}

#[test]
fn a_level_that_cannot_be_spawned_says_so_and_spawns_once_it_is_mended() {
    let (sender, failures) = std::sync::mpsc::channel();
    let mut game = Game::new();
    game.add_observer(move |it: On<SceneAssetFailed>| sender.send(it.error.to_string()).unwrap());
    game.write_a(json!({"bevy:sprite": {"image": {"$asset": "../a.png"}}}));
    let root = SceneAssetRoot(game.server().load("a.scene.json"));
    game.spawn(root);
    game.until(|_| {
        failures.try_recv().is_ok_and(|error| error.contains("does not allow this path"))
    });
    game.reload_a(json!({}));
    assert_eq!(game.all("a").len(), 1);
}

#[test]
fn a_reload_changes_the_fields_beside_a_handle_that_has_no_path() {
    let mut game = Game::new();
    game.spawn_a(json!({"bevy:sprite": {}}));
    let (sprite, image) =
        (game.one("a"), game.resource_mut::<Assets<Image>>().add(Image::default()));
    game.get_mut::<Sprite>(sprite).unwrap().image = image.clone();
    game.reload_a(json!({"bevy:sprite": {"flip_x": true}}));
    let sprite = game.the::<Sprite>("a");
    assert_eq!((sprite.flip_x, &sprite.image), (true, &image));
    assert_has(&game.try_text().unwrap_err(), &["this asset has no path"]);
}

#[test]
fn a_sprite_that_a_reload_adds_is_hidden_with_its_level() {
    let mut game = Game::new();
    let group = json!({"id": "g"});
    let write = |game: &Game, components: Value| {
        game.write(
            "a.scene.json",
            json!([group, {"id": "a", "name": "a", "parent": "g", "components": components}]),
        );
    };
    write(&game, json!({}));
    let root = SceneAssetRoot(game.server().load("a.scene.json"));
    game.spawn((root, Visibility::Hidden));
    game.until(|game| !game.all("a").is_empty());
    write(&game, json!({"bevy:sprite": {}}));
    game.server().reload("a.scene.json");
    let sprite = game.one("a");
    game.until(|game| game.get::<Sprite>(sprite).is_some());
    game.frames(1);
    assert!(!game.the::<InheritedVisibility>("a").get());
}
