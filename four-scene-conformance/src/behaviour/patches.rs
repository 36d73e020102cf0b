//! Patches, undo and redo, and editing a world as a scene.

use four_scene::world::{self, Host};
use four_scene::{DiagnosticKind, Document, Patch};
use serde_json::json;

use super::references::target;
use crate::game::Game;
use crate::levels::{CHEST, chest, names};
use crate::samples::{Cache, LIGHT, Light, WALK, Walk, Wire};
use crate::subject::{Subject, Twin};

fn patch_of<S: Subject>(
    game: &mut Game<S>,
    edit: impl FnOnce(&mut Document) -> four_scene::Result<()>,
) -> Patch {
    let before = game.document();
    let mut after = before.clone();
    edit(&mut after).unwrap();
    before.diff(&after)
}

pub fn a_patch_and_its_undo_keep_entities_and_run_time_state<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let (lid, gem) = (game.one("lid"), game.one("gem"));
    game.modify(lid, |light: &mut Light| light.heat = 3);
    game.insert(lid, Cache { hits: 1 });
    let camera = game.spawn_transient("camera");
    game.set_parent(camera, lid);
    let (lid_id, gem_id, before) = (game.id(lid), game.id(gem), game.text());
    let patch = patch_of(&mut game, |it| {
        it.set_field_json(lid_id, LIGHT, "watts", &json!(6))?;
        it.set_component_json(lid_id, WALK, &json!({"speed": 2}))?;
        it.rename(gem_id, "ruby")?;
        it.reparent(gem_id, None)?;
        it.spawn_child(gem_id, "spark").map(drop)
    });

    // The second round is a redo.
    for _ in 0..2 {
        assert_eq!(world::apply_patch(&mut game.host, &patch).unwrap(), []);
        assert_eq!(game.get(lid), Some(Light { hue: 1, watts: 6, heat: 3 }));
        assert_eq!(game.get(lid), Some(Walk { speed: 2 }));
        assert_eq!((game.one("ruby"), game.entry(gem).parent), (gem, None));
        assert_eq!(game.entry(game.one("spark")).parent, Some(gem));

        assert_eq!(world::apply_patch(&mut game.host, &patch.inverse()).unwrap(), []);
        assert_eq!(game.text(), before);
        assert_eq!((game.one("gem"), target(&game, gem)), (gem, lid));
        assert_eq!(game.get(lid), Some(Light { hue: 1, watts: 5, heat: 3 }));
        assert_eq!(game.get(lid), Some(Cache { hits: 1 }));
        assert_eq!(game.entry(camera).parent, Some(lid));
    }
}

pub fn undoing_a_removal_revives_the_references_to_the_node<S: Subject>() {
    let mut game = Game::<S>::new();
    let prey = game.spawn_with("prey", Walk { speed: 1 });
    let hunter = game.spawn_with("hunter", Wire { to: prey });
    let before = game.text();
    let id = game.id(prey);
    let removal = patch_of(&mut game, |it| it.despawn(id));
    for _ in 0..2 {
        world::apply_patch(&mut game.host, &removal).unwrap();
        assert_eq!(game.named("prey"), []);
        assert!(!game.host.contains(target(&game, hunter)));

        world::apply_patch(&mut game.host, &removal.inverse()).unwrap();
        assert_eq!(target(&game, hunter), game.one("prey"));
        assert_eq!(game.text(), before);
    }
}

pub fn a_patch_reorders_siblings<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let (lid, gem) = (game.one("lid"), game.one("gem"));
    let coin = game.spawn_child("coin", lid);
    game.text();
    let (coin_id, gem_id) = (game.id(coin), game.id(gem));
    let patch = patch_of(&mut game, |it| it.move_before(coin_id, gem_id));
    world::apply_patch(&mut game.host, &patch).unwrap();
    assert_eq!(names(game.text()), ["lid", "coin", "gem"]);
    assert!(game.ordered_children(lid).is_none_or(|children| children == [coin, gem]));
}

pub fn a_refused_patch_changes_nothing<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let gem = game.one("gem");
    let (lid_id, gem_id) = (game.id(game.one("lid")), game.id(gem));
    let patch = patch_of(&mut game, |it| {
        it.rename(lid_id, "hatch")?;
        it.spawn("newcomer");
        it.rename(gem_id, "ruby")
    });
    game.host.despawn(gem);
    let before = (game.text(), game.layout());
    let error = world::apply_patch(&mut game.host, &patch).unwrap_err();
    assert_eq!(error.kind(), DiagnosticKind::Conflict, "{error}");
    assert_eq!((game.text(), game.layout()), before);
}

pub fn an_edit_reaches_entities_that_were_never_saved<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let crate_entity = game.spawn_with("crate", Light { hue: 0, watts: 0, heat: 4 });
    let (patch, warnings) = world::edit(&mut game.host, |scene| {
        scene.start_recording();
        scene.instantiate(scene.find("crate").unwrap(), CHEST)?;
        scene.finish_recording()
    })
    .unwrap();
    assert_eq!(warnings, []);
    assert_eq!(names(game.text()), ["lid", "gem", "crate", "lid", "gem"]);

    world::apply_patch(&mut game.host, &patch.inverse()).unwrap();
    assert_eq!(names(game.text()), ["lid", "gem", "crate"]);
    assert_eq!(game.get(crate_entity), Some(Light { hue: 0, watts: 0, heat: 4 }));
}

pub fn an_edit_sets_a_snapshot_field<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    let (lid, id) = (game.one("lid"), game.id(game.one("lid")));
    let warmer = Light { hue: 1, watts: 5, heat: 7 };
    world::edit(&mut game.host, |scene| scene.insert(id, <S as Twin<Light>>::held(warmer)))
        .unwrap();
    assert_eq!(game.get(lid), Some(warmer));
}

pub fn an_edit_that_changes_nothing_moves_nothing<S: Subject>() {
    let mut game = Game::<S>::of(chest(5));
    game.spawn_with("unsaved", Walk { speed: 1 });
    let before = game.layout();
    assert_eq!(world::edit(&mut game.host, |scene| Ok(scene.len())).unwrap(), (3, vec![]));
    assert_eq!(game.layout(), before);
}
