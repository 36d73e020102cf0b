//! Making, changing and copying prefabs from within a world.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::Mutex;

use four_scene::world;
use four_scene::{LoadOptions, OverridePart, Resolver, Scene};

use super::references::target;
use crate::game::Game;
use crate::levels::{CHEST, chest, vault};
use crate::samples::{LIGHT, Light, Wire};
use crate::subject::Subject;

const CRATE: &str = "crate.scene.json";

struct Prefabs(Mutex<BTreeMap<String, Vec<u8>>>);

impl Resolver for Prefabs {
    fn read(&self, source: &str) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().get(source).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn write(&self, source: &str, content: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap().insert(source.into(), content.into());
        Ok(())
    }
}

/// A game whose prefabs can be written.
fn workshop<S: Subject>(level: String) -> Game<S> {
    let files =
        [(CHEST, 5), (CRATE, 8)].map(|(source, watts)| (source.into(), chest(watts).into()));
    let options = LoadOptions::new().resolver(Prefabs(Mutex::new(files.into())));
    let mut game = Game::<S>::of(level);
    edit(&mut game, |scene| {
        scene.set_load_options(options);
        Ok(())
    });
    game
}

#[track_caller]
fn edit<S: Subject, T>(
    game: &mut Game<S>,
    edit: impl FnOnce(&mut Scene) -> four_scene::Result<T>,
) -> T {
    world::edit(&mut game.host, edit).unwrap().0
}

/// Makes an edit, undoes it, and makes it again.
#[track_caller]
fn undoable<S: Subject, T>(
    game: &mut Game<S>,
    change: impl FnOnce(&mut Scene) -> four_scene::Result<T>,
) {
    let before = game.text();
    let patch = edit(game, |scene| {
        scene.start_recording();
        change(scene)?;
        scene.finish_recording()
    });
    let after = game.text();
    for (patch, text) in [(patch.inverse(), before), (patch, after)] {
        world::apply_patch(&mut game.host, &patch).unwrap();
        assert_eq!(game.text(), text);
    }
}

fn watts<S: Subject>(game: &Game<S>) -> Vec<u32> {
    game.named("lid").into_iter().map(|lid| game.get::<Light>(lid).unwrap().watts).collect()
}

pub fn references_follow_a_selection_into_its_new_prefab<S: Subject>() {
    let mut game = workshop::<S>(chest(5));
    let thief = game.spawn_with("thief", Wire { to: game.one("gem") });
    undoable(&mut game, |scene| scene.make_prefab(&[scene.find("lid").unwrap()], "box.scene.json"));
    assert_eq!(game.entry(game.one("lid")).parent, Some(game.one("box")));
    assert_eq!(target(&game, thief), game.one("gem"));
    assert_eq!(game.document().len(), 2);
}

pub fn a_pasted_instance_gets_an_override_that_is_applied_to_its_prefab<S: Subject>() {
    let mut game = workshop::<S>(vault(false));
    let (instance, lid) = (game.id(game.one("chest")), game.one("lid"));
    undoable(&mut game, |scene| scene.paste(None, &scene.copy(&[instance])?));
    game.modify(lid, |light: &mut Light| (light.watts, light.heat) = (1, 3));
    let (before, member) = (game.text(), game.id(lid));

    let part = OverridePart::field(LIGHT, "watts");
    let applied = edit(&mut game, |scene| scene.apply_override(instance, member, &part));
    assert_eq!((watts(&game), game.text().contains("overrides")), (vec![1, 1], false));
    edit(&mut game, |scene| scene.apply_prefab_edit(&applied.inverse()));
    assert_eq!((watts(&game).iter().sum::<u32>(), game.text()), (6, before));
    assert_eq!(game.get(lid), Some(Light { hue: 1, watts: 1, heat: 3 }));
}

pub fn a_relinked_instance_keeps_its_overrides_and_its_referrers<S: Subject>() {
    let mut game = workshop::<S>(vault(false));
    let instance = game.id(game.one("chest"));
    game.modify(game.one("lid"), |light: &mut Light| light.hue = 2);
    undoable(&mut game, |scene| scene.relink(instance, CRATE));
    assert_eq!(game.get(game.one("lid")), Some(Light { hue: 2, watts: 8, heat: 0 }));
    assert_eq!(target(&game, game.one("thief")), game.one("gem"));
}
