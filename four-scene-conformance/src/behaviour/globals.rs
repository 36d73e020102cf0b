//! Globals, in an engine that has them and in one that has none.

use four_scene::world;
use four_scene::{DiagnosticKind, SaveOptions};
use serde_json::json;

use crate::game::Game;
use crate::levels::{as_saved, file_with, kinds};
use crate::samples::{Leader, SCORE, Score};
use crate::subject::{Subject, WithGlobals};

fn scoring(points: u32) -> String {
    file_with(json!({"globals": {SCORE: {"points": points}}, "nodes": []}))
}

pub fn globals_are_saved_with_their_references<S: WithGlobals>() {
    let mut game = Game::<S>::new();
    let who = game.spawn("queen");
    game.set_global(Score { points: 7 });
    game.set_global(Leader { who });
    for save in game.saves(&SaveOptions::new().strict(true)) {
        let mut other = Game::<S>::new();
        other.churn();
        other.load(save);
        assert_eq!(other.get(None), Some(Score { points: 7 }));
        assert_eq!(other.get(None), Some(Leader { who: other.one("queen") }));
        assert_eq!(other.text(), game.text());
    }
}

pub fn a_quickload_sets_a_global_and_a_spawn_leaves_it<S: WithGlobals>() {
    let mut game = Game::<S>::new();
    game.set_global(Score { points: 1 });
    assert_eq!(kinds(game.add(scoring(2)).warnings()), [DiagnosticKind::NotKept]);
    assert_eq!(game.get(None), Some(Score { points: 1 }));
    assert_eq!(game.load(scoring(3)).warnings(), []);
    assert_eq!(game.get(None), Some(Score { points: 3 }));
}

pub fn a_patch_changes_a_global<S: WithGlobals>() {
    let mut game = Game::<S>::of(scoring(1));
    let patch = game.document().diff(&Game::<S>::of(scoring(2)).document());
    world::apply_patch(&mut game.host, &patch).unwrap();
    assert_eq!(game.get(None), Some(Score { points: 2 }));
}

pub fn globals_are_kept_unread<S: Subject>() {
    let mut game = Game::<S>::new();
    let spawned = game.load(scoring(1));
    assert_eq!(Vec::from_iter(spawned.warnings().iter().map(|it| it.component())), [Some(SCORE)]);
    assert_eq!(game.text(), as_saved(scoring(1)));
}
