//! Save games as commands.

use four_scene::bevy_0_20::{
    DeleteSave, GameLoaded, GameSaved, ListSaves, LoadGame, SaveDeleted, SaveGame, SavesListed,
};

use crate::levels::spawn_level;
use crate::support::*;

fn save(game: &mut Game, command: SaveGame) -> Result<usize, String> {
    game.run(command, |it: &GameSaved| {
        it.result.as_ref().map(Vec::len).map_err(ToString::to_string)
    })
}

fn load(game: &mut Game, slot: &str) -> Result<usize, String> {
    let read = |it: &GameLoaded| {
        it.result.as_ref().map(|it| it.warnings().len()).map_err(ToString::to_string)
    };
    game.run(LoadGame::new(slot), read)
}

/// Each slot with its title, and then the errors.
fn list(game: &mut Game) -> Vec<String> {
    game.run(ListSaves, |it: &SavesListed| {
        let saves = it.saves.iter().map(|save| format!("{}: {}", save.slot, save.title));
        saves.chain(it.errors.iter().map(ToString::to_string)).collect()
    })
}

#[test]
fn a_game_resumes_in_the_next_run_with_its_level_and_its_streamed_rooms() {
    let mut game = Game::new();
    spawn_level(&mut game);
    let stairs = game.one("stairs");
    scenes::load_subtree(&mut game, stairs).unwrap();
    let rat = game.one("rat");
    game.get_mut::<Guard>(rat).unwrap().health = 2;
    assert_eq!(save(&mut game, SaveGame::new("quick")), Ok(0));

    let mut next = game.again(|_| ());
    spawn_level(&mut next);
    let camera = next.spawn(Camera2d).id();
    for _ in 0..2 {
        assert_eq!(load(&mut next, "quick"), Ok(0));
        next.frames(3);
        assert_eq!(["level", "guard", "door"].map(|name| next.all(name).len()), [1; 3]);
        assert_eq!(next.the::<Guard>("rat").health, 2);
    }
    assert!(next.get_entity(camera).is_ok());
}

#[test]
fn a_game_that_was_saved_before_its_level_had_loaded_spawns_it() {
    let mut game = Game::new();
    crate::levels::write_level(&game);
    let hall = SceneAssetRoot(game.server().load("rooms/hall.scene.json"));
    game.spawn((Saved, hall));
    assert_eq!(save(&mut game, SaveGame::new("early")), Ok(0));
    game.until(|game| game.all("guard").len() == 1);
    for mut game in [game.again(|_| ()), game] {
        assert_eq!(load(&mut game, "early"), Ok(0));
        game.until(|game| game.all("guard").len() == 1);
    }
}

#[test]
fn slots_are_listed_with_their_titles_newest_first_and_can_be_deleted() {
    let mut game = Game::new();
    game.spawn(Saved);
    assert_eq!(list(&mut game), [""; 0]);
    save(&mut game, SaveGame::new("a").title("Der Hafen / 港")).unwrap();
    save(&mut game, SaveGame::new("b")).unwrap();
    std::fs::write(game.folder().join("saves/c.scene.bin"), "not a save").unwrap();
    std::fs::write(game.folder().join("saves/notes.txt"), "").unwrap();
    let listed = list(&mut game);
    assert_eq!((&listed[..2], listed.len()), (&["b: b".into(), "a: Der Hafen / 港".into()][..], 3));
    assert_has(&listed[2], &["c.scene.bin"]);

    for (slot, is_there) in [("c", true), ("b", true), ("b", false)] {
        assert_eq!(game.run(DeleteSave::new(slot), |it: &SaveDeleted| it.result.is_ok()), is_there);
    }
    assert_eq!(list(&mut game).len(), 1);
}

#[test]
fn commands_are_carried_out_in_their_order_and_quitting_waits_for_them() {
    let mut game = Game::new();
    let entity = game.spawn(named("it")).id();
    for health in 0..20 {
        game.entity_mut(entity).insert(Guard { health, ..default() });
        SaveGame::new("auto").apply(&mut game);
    }
    let mut next = game.again(|_| ());
    SaveGame::new("last").apply(&mut game);
    drop(game);
    for slot in ["last", "auto"] {
        assert_eq!(load(&mut next, slot), Ok(0));
        assert_eq!(next.the::<Guard>("it").health, 19);
    }
}

#[derive(Component, SceneComponent)]
#[scene(validate = Self::note_thread)]
struct Witness;

static THREADS: std::sync::Mutex<Vec<std::thread::ThreadId>> = std::sync::Mutex::new(Vec::new());

impl Witness {
    fn note_thread(&self) -> Result<(), String> {
        THREADS
            .lock()
            .map(|mut it| it.push(std::thread::current().id()))
            .map_err(|it| it.to_string())
    }
}

#[test]
fn a_save_is_read_away_from_the_main_thread() {
    let mut game = Game::new();
    game.spawn((Saved, Witness));
    save(&mut game, SaveGame::new("a")).unwrap();
    THREADS.lock().unwrap().clear();
    load(&mut game, "a").unwrap();
    let threads = THREADS.lock().unwrap();
    assert!(!threads.is_empty() && !threads.contains(&std::thread::current().id()));
}

#[derive(Component)]
struct Forgotten;

#[test]
fn a_failure_is_an_event_and_leaves_the_slot_and_the_world_as_they_were() {
    let mut game = Game::new();
    assert_has(&save(&mut game, SaveGame::new("a")).unwrap_err(), &["nothing to save", "`Saved`"]);
    let entity = game.spawn(named("it")).id();
    for slot in ["", "../a", "Quick", "con", "a.b", &"a".repeat(65)] {
        assert_has(&save(&mut game, SaveGame::new(slot)).unwrap_err(), &["cannot name a slot"]);
        assert_has(&load(&mut game, slot).unwrap_err(), &["cannot name a slot"]);
    }
    save(&mut game, SaveGame::new("a").title("good")).unwrap();
    game.entity_mut(entity).insert(Forgotten);
    assert_has(&save(&mut game, SaveGame::new("a")).unwrap_err(), &["Forgotten"]);
    assert_eq!(list(&mut game), ["a: good"]);
    assert_has(&load(&mut game, "b").unwrap_err(), &["b.scene.bin"]);
    assert_eq!(game.one("it"), entity);
}

#[test]
fn a_save_whose_level_is_gone_does_not_load() {
    let mut game = Game::new();
    spawn_level(&mut game);
    save(&mut game, SaveGame::new("a")).unwrap();
    std::fs::remove_file(game.folder().join("props/guard.scene.json")).unwrap();
    assert_has(&load(&mut game, "a").unwrap_err(), &["/props/guard.scene.json"]);
    assert_eq!(game.all("guard").len(), 1);
}

#[test]
fn a_save_that_follows_a_load_has_the_loaded_game() {
    let mut game = Game::new();
    let entity = game.spawn((named("it"), Guard { health: 1, ..default() })).id();
    save(&mut game, SaveGame::new("a").title("The harbour")).unwrap();
    game.entity_mut(entity).insert(Guard::default());
    LoadGame::new("a").apply(&mut game);
    save(&mut game, SaveGame::new("b")).unwrap();
    assert!(!game.text().contains("harbour"));

    let mut next = game.again(|_| ());
    load(&mut next, "b").unwrap();
    assert_eq!(next.the::<Guard>("it").health, 1);
}
