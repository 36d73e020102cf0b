//! `globals`, and the methods for components when the holder is the host itself.

use four_scene::world::Host;

use super::courier::deliver;
use crate::game::Game;
use crate::samples::Score;
use crate::subject::{Subject, WithGlobals};

fn times_listed<S: Subject>(game: &Game<S>) -> usize {
    let (score, mut count) = (Game::<S>::component_type::<Score>().id(), 0);
    game.host.globals(|held| count += usize::from(held.id == Some(score)));
    count
}

pub fn globals_lists_what_the_game_has_set<S: WithGlobals>() {
    let mut game = Game::<S>::new();
    assert_eq!(times_listed(&game), 0, "`Host::globals` lists a type that was never set");
    assert_eq!(game.get::<Score>(None), None, "`Host::get` of a global that was never set");
    let before = game.layout();
    game.set_global(Score { points: 1 });
    assert_eq!(times_listed(&game), 1, "how often `Host::globals` lists a global's `TypeId`");
    assert_eq!(game.get(None), Some(Score { points: 1 }), "`Host::get` of a global");
    assert_eq!(game.layout(), before, "`Host::entities` or `Host::types` lists a global's holder");
}

pub fn a_global_is_inserted_modified_and_removed<S: WithGlobals>() {
    let mut game = Game::<S>::new();
    game.modify(None, |_: &mut Score| panic!("`Host::modify` lent a global that was never set"));
    for points in [1, 2] {
        deliver(&mut game, None, Score { points });
        assert_eq!(game.get(None), Some(Score { points }), "a global after `Host::insert`");
    }
    game.modify(None, |it: &mut Score| it.points += 1);
    assert_eq!(game.get(None), Some(Score { points: 3 }), "a global after `Host::modify`");
    for _ in 0..2 {
        game.remove::<Score>(None);
        assert_eq!(game.get::<Score>(None), None, "a global after `Host::remove`");
        assert_eq!(times_listed(&game), 0, "`Host::globals` lists a global after `Host::remove`");
    }
}

pub fn access_refuses_globals<S: Subject>() {
    assert!(
        S::Host::access(Game::<S>::component_type::<Score>(), true).is_err(),
        "`Host::access` accepts a global; refuse it, or give `suite!` a `set_global`"
    );
}
