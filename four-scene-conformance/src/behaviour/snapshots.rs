//! Run-time state and the order of queries.

use four_scene::SaveOptions;
use four_scene::world::{self, Host};

use crate::game::Game;
use crate::levels::vault;
use crate::samples::{Light, Swim, Walk, Wire};
use crate::subject::Subject;

/// A game whose queries have another order than its spawns, its hierarchy, and each other.
fn played<S: Subject>() -> Game<S> {
    let mut game = Game::<S>::new();
    let all = Vec::from_iter((0..12).map(|number| game.spawn(&format!("n{number}"))));
    for number in [7, 2, 9, 0, 4, 11, 5, 1] {
        game.insert(all[number], Walk { speed: 1 });
    }
    for number in [5, 10, 2, 8, 7] {
        game.insert(all[number], Swim { speed: 1 });
    }
    for (child, parent) in [(1, 9), (0, 9), (9, 10), (6, 4)] {
        game.set_parent(all[child], all[parent]);
    }
    game.set_x(all[11], 1.0);
    game.remove::<Walk>(all[2]);
    game.host.despawn(all[3]);
    game.host.despawn(all[7]);
    game.spawn_with("late", Walk { speed: 1 });
    game
}

/// The names of all entities, of the walkers and of the swimmers.
fn queries<S: Subject>(game: &Game<S>) -> [Vec<String>; 3] {
    [game.layout().entities, game.holders::<Walk>(), game.holders::<Swim>()]
        .map(|entities| entities.into_iter().map(|entity| game.entry(entity).name).collect())
}

pub fn saving_changes_no_order_and_no_entity<S: Subject>() {
    let mut game = played::<S>();
    let state = |game: &Game<S>| (game.layout(), format!("{:#?}", game.entries()));
    let before = state(&game);
    game.text();
    assert_eq!(state(&game), before, "after the first save");
    game.saves(&SaveOptions::new().snapshot(true));
    assert_eq!(state(&game), before, "after a snapshot");
    world::to_scene(&mut game.host).unwrap();
    assert_eq!(state(&game), before, "after `to_scene`");
}

pub fn a_snapshot_resumes_the_order_of_queries<S: Subject>() {
    let mut game = played::<S>();
    for snapshot in game.saves(&SaveOptions::new().snapshot(true)) {
        let mut spawned = Game::<S>::new();
        spawned.add(&snapshot);
        assert_eq!(queries(&spawned), queries(&game), "after `spawn`");
        assert_eq!(queries(&Game::<S>::of(&snapshot)), queries(&game), "after a load");
    }
}

/// An engine may well write many entities in another way than a few.
pub fn a_snapshot_of_many_entities_resumes_their_order<S: Subject>() {
    let (mut game, mut random) = (Game::<S>::new(), fastrand::Rng::with_seed(1));
    let mut all = Vec::from_iter((0..200).map(|number| game.spawn(&format!("n{number}"))));
    random.shuffle(&mut all);
    all[..120].iter().for_each(|&entity| game.insert(entity, Walk { speed: 1 }));
    all[80..].iter().rev().for_each(|&entity| game.insert(entity, Swim { speed: 1 }));
    (1..100).for_each(|at| game.set_parent(all[2 * at], all[random.usize(..2 * at)]));
    let [_, snapshot] = game.saves(&SaveOptions::new().snapshot(true));
    let mut resumed = Game::<S>::of(snapshot);
    assert_eq!(queries(&resumed), queries(&game));
    assert_eq!(resumed.text(), game.text());
}

pub fn a_quickload_of_a_snapshot_puts_the_components_back_in_order<S: Subject>() {
    let mut game = played::<S>();
    let ([_, snapshot], [_, expected @ ..]) =
        (game.saves(&SaveOptions::new().snapshot(true)), queries(&game));
    let walkers = game.holders::<Walk>();
    game.remove::<Walk>(walkers[0]);
    let newcomer = game.spawn_with("newcomer", Walk { speed: 2 });
    game.insert(walkers[0], Walk { speed: 2 });
    game.set_parent(walkers[1], newcomer);
    game.insert(walkers[2], Wire { to: newcomer });
    game.load(snapshot);
    assert_eq!(queries(&game)[1..], expected);
    assert_eq!(game.holders::<Walk>(), walkers);
}

pub fn a_snapshot_resumes_state_and_what_was_streamed_in<S: Subject>() {
    let mut game = Game::<S>::of(vault(true));
    let chest = game.one("chest");
    world::load_subtree(&mut game.host, chest).unwrap();
    game.modify(game.one("lid"), |light: &mut Light| light.heat = 3);
    game.spawn_with("torch", Light { hue: 0, watts: 0, heat: 4 });
    let heat = |game: &Game<S>, name| game.get::<Light>(game.one(name)).unwrap().heat;

    for snapshot in game.saves(&SaveOptions::new().snapshot(true)) {
        game.modify(game.one("torch"), |light: &mut Light| light.heat = 9);
        game.load(&snapshot);
        for resumed in [&Game::<S>::of(&snapshot), &game] {
            assert_eq!((heat(resumed, "lid"), heat(resumed, "torch")), (3, 4));
        }
    }
    let plain = Game::<S>::of(game.text());
    assert_eq!((plain.named("lid"), heat(&plain, "torch")), (vec![], 0));
}
