//! Loading into a world that is running.

use four_scene::world::{self, Host, Selection};
use serde_json::json;

use super::references::target;
use crate::game::Game;
use crate::levels::{as_saved, chest, file, names, options, scene};
use crate::samples::{Cache, Swim, WALK, Walk, Wire};
use crate::subject::{Subject, Twin};

pub fn a_quickload_undoes_every_edit_and_keeps_the_entities<S: Subject>() {
    let mut game = Game::<S>::new();
    let player = game.spawn_with("player", Walk { speed: 9 });
    game.insert(player, Cache { hits: 1 });
    let [sword, shield, potion] =
        ["sword", "shield", "potion"].map(|name| game.spawn_child(name, player));
    game.insert(sword, Wire { to: shield });
    let camera = game.spawn_transient("camera");
    game.insert(camera, Wire { to: player });
    let saved = game.text();

    let bullet = game.spawn("bullet");
    game.set_parent(sword, bullet);
    game.set_parent(player, bullet);
    game.remove::<Wire<S::Entity>>(sword);
    game.host.despawn(shield);
    game.set_x(potion, 1.0);
    game.insert(potion, Swim { speed: 1 });
    game.insert(player, Walk { speed: 0 });
    let spawned = game.load(&saved);

    assert_eq!(game.text(), saved);
    assert_eq!((spawned.roots(), spawned.warnings()), (&[player][..], &[][..]));
    assert_eq!((game.one("sword"), game.one("potion")), (sword, potion));
    assert_eq!((target(&game, sword), target(&game, camera)), (game.one("shield"), player));
    assert_eq!(game.get(player), Some(Cache { hits: 1 }));
    assert!(!game.host.contains(bullet));
}

pub fn a_parent_and_its_child_can_trade_places<S: Subject>() {
    let nested = |top: &str, below: &str| file(json!([{"id": top}, {"id": below, "parent": top}]));
    let mut game = Game::<S>::of(nested("a", "b"));
    game.load(nested("b", "a"));
    assert_eq!(game.text(), as_saved(nested("b", "a")));
}

pub fn a_failed_load_changes_nothing<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let (text, layout) = (game.text(), game.layout());
    let invalid = file(json!([{"id": "new"}, {"id": "lid", "components": {WALK: {"speed": -1}}}]));
    let no_prefab = file(json!([{"id": "new", "instance": {"source": "missing.scene.json"}}]));
    for broken in [&text[..text.len() / 2], &invalid, &no_prefab] {
        let all = Selection::all();
        world::load_bytes(&mut game.host, broken.as_bytes(), all, &options()).unwrap_err();
        assert_eq!((&game.layout(), &game.text()), (&layout, &text));
    }

    // This one loads as a scene, and fails only on its way into the world.
    let mut stray = scene(chest(6));
    let wire = <S as Twin<Wire<S::Entity>>>::held(Wire { to: game.one("lid") });
    let holder = stray.spawn("stray");
    stray.insert(holder, wire).unwrap();
    world::replace(&mut game.host, Selection::all(), stray).unwrap_err();
    assert_eq!((game.layout(), game.text()), (layout, text));
}

pub fn a_quickload_takes_back_a_saved_entity_that_became_transient<S: Subject>() {
    let mut game = Game::<S>::new();
    let wolf = game.spawn("wolf");
    let saved = game.text();
    S::mark_transient(&mut game.host, wolf);
    assert_eq!(game.load(&saved).roots(), [wolf]);
    assert_eq!(game.text(), saved);
}

pub fn a_quickload_leaves_a_transient_preview_that_has_its_ids<S: Subject>() {
    let mut game = Game::<S>::new();
    game.add(chest(5));
    let saved = game.text();
    ["gem", "lid"].into_iter().for_each(|name| game.host.despawn(game.one(name)));
    let preview = game.spawn_transient("preview");
    let lid = game.add(chest(5)).roots()[0];
    let gem = game.one("gem");
    game.set_parent(lid, preview);

    let loaded = game.load(&saved).roots()[0];
    assert_ne!(loaded, lid, "the preview was taken over");
    assert_eq!((game.entry(lid).parent, game.entry(gem).parent), (Some(preview), Some(lid)));
    assert_eq!((game.named("gem").len(), target(&game, gem)), (2, lid));
    assert_eq!(names(&saved), ["lid", "gem"]);
    assert_eq!(game.text(), saved);
}
