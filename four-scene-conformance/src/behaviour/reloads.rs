//! Hot reload.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use four_scene::world::{self, Host};
use four_scene::{LoadOptions, Reloader};
use serde_json::json;

use super::references::target;
use crate::game::Game;
use crate::levels::{chest, file, names, vault, wire_to};
use crate::samples::{Cache, LIGHT, Light, WIRE};
use crate::subject::Subject;

fn running<S: Subject>(level: &str, options: &LoadOptions) -> (Game<S>, Reloader) {
    let (scene, reloader) = Reloader::from_bytes_with(level.as_bytes(), options).unwrap();
    let mut game = Game::<S>::new();
    world::spawn(&mut game.host, scene).unwrap();
    (game, reloader)
}

pub fn a_reload_changes_only_what_the_file_changed<S: Subject>() {
    let (mut game, mut reloader) = running::<S>(&chest(5), &LoadOptions::new());
    let (lid, gem) = (game.one("lid"), game.one("gem"));
    game.modify(lid, |light: &mut Light| (light.hue, light.heat) = (2, 3));
    game.insert(lid, Cache { hits: 1 });
    let bullet = game.spawn("bullet");
    let gem_id = game.id(gem);
    let edited = file(json!([
        {"id": "lid", "name": "lid", "components": {LIGHT: {"hue": 1, "watts": 6}}},
        {"id": "key", "name": "key", "parent": "lid", "components": {WIRE: wire_to("lid")}},
    ]));
    let report = world::reload_bytes(&mut game.host, &mut reloader, edited.as_bytes()).unwrap();

    let key = game.one("key");
    assert_eq!((report.added(), report.removed()), (&[game.id(key)][..], &[gem_id][..]));
    assert_eq!((report.changed(), report.warnings()), (&[game.id(lid)][..], &[][..]));
    assert_eq!(game.get(lid), Some(Light { hue: 2, watts: 6, heat: 3 }));
    assert_eq!(game.get(lid), Some(Cache { hits: 1 }));
    assert_eq!((game.entry(key).parent, target(&game, key)), (Some(lid), lid));
    assert_eq!((game.host.contains(gem), game.host.contains(bullet)), (false, true));
}

pub fn a_reload_follows_a_prefab<S: Subject>() {
    let watts = Arc::new(AtomicU32::new(5));
    let options = LoadOptions::new().resolver({
        let watts = watts.clone();
        move |_: &str| Ok(chest(watts.load(Ordering::Relaxed)).into_bytes())
    });
    let (mut game, mut reloader) = running::<S>(&vault(false), &options);
    let (lid, gem) = (game.one("lid"), game.one("gem"));
    game.modify(lid, |light: &mut Light| light.heat = 3);
    watts.store(6, Ordering::Relaxed);
    world::reload_bytes(&mut game.host, &mut reloader, vault(false).as_bytes()).unwrap();

    assert_eq!(game.get(lid), Some(Light { hue: 1, watts: 6, heat: 3 }));
    assert_eq!(target(&game, game.one("thief")), gem);
    assert!(!game.text().contains("overrides"), "the prefab's change became an override");
}

pub fn a_failed_reload_changes_nothing_and_the_next_catches_up<S: Subject>() {
    let (mut game, mut reloader) = running::<S>(&chest(5), &LoadOptions::new());
    let before = (game.text(), game.layout());
    let edited = chest(6).into_bytes();
    world::reload_bytes(&mut game.host, &mut reloader, &edited[..edited.len() / 2]).unwrap_err();
    assert_eq!((game.text(), game.layout()), before);

    world::reload_bytes(&mut game.host, &mut reloader, &edited).unwrap();
    assert_eq!(game.get(game.one("lid")), Some(Light { hue: 1, watts: 6, heat: 0 }));
    assert_eq!(names(game.text()), ["lid", "gem"]);
}
