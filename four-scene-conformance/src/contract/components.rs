//! `access`, `get`, `get_all`, `modify`, `insert`, `remove` and `types`, for entities.

use std::collections::HashSet;

use four_scene::world::{self, Host, Part};
use four_scene::{DiagnosticKind, NodeId};

use super::courier::deliver;
use super::parts::{is_no_component, some_kept};
use crate::game::Game;
use crate::samples::{Route, Swim, Trail, Walk};
use crate::subject::Subject;

pub fn get_shows_what_the_game_has_inserted<S: Subject>() {
    let mut game = Game::<S>::new();
    let idle = game.spawn("idle");
    assert_eq!(game.get::<Walk>(idle), None, "`Host::get` of a type that no entity has had");
    let walkers = [1, 2].map(|speed| (game.spawn_with("walker", Walk { speed }), Walk { speed }));
    for (walker, walk) in walkers {
        assert_eq!(game.get(walker), Some(walk), "`Host::get` of what the game has inserted");
        assert_eq!(game.get::<Swim>(walker), None, "`Host::get` of a type that the entity lacks");
    }
    assert_eq!(game.get::<Walk>(idle), None, "`Host::get` of a type that only others have");
}

pub fn get_all_is_get_for_each_holder_in_turn<S: Subject>() {
    let mut game = Game::<S>::new();
    let [a, b, c, _unasked] = [0, 1, 2, 3].map(|speed| game.spawn_with("walker", Walk { speed }));
    game.insert(b, Swim { speed: 9 });
    let (idle, gone) = (game.spawn("idle"), game.spawn_with("gone", Walk { speed: 4 }));
    game.host.despawn(gone);
    let mut found = Vec::new();
    game.host.get_all(Game::<S>::access::<Walk>(false), &[c, idle, b, gone, a], |holder, held| {
        found.push((holder, Game::<S>::plain::<Walk>(held).speed));
    });
    assert_eq!(
        found,
        [(c, 2), (b, 1), (a, 0)],
        "`Host::get_all` has to visit just the given holders that have the type, in their order"
    );
}

pub fn modify_lends_the_component_itself<S: Subject>() {
    let mut game = Game::<S>::new();
    let [walker, other] = [(); 2].map(|()| game.spawn_with("walker", Walk { speed: 1 }));
    game.modify(walker, |it: &mut Walk| it.speed += 1);
    assert_eq!(game.get(walker), Some(Walk { speed: 2 }), "`Host::get` after `Host::modify`");
    assert_eq!(game.get(other), Some(Walk { speed: 1 }), "`Host::modify` changed another entity");
    game.modify(walker, |_: &mut Swim| panic!("`Host::modify` lent a type that the entity lacks"));
}

pub fn insert_adds_or_replaces_one_component<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.spawn_with("duck", Swim { speed: 9 });
    for speed in [1, 2] {
        deliver(&mut game, Some(entity), Walk { speed });
        assert_eq!(game.get(entity), Some(Walk { speed }), "`Host::get` after `Host::insert`");
        assert_eq!(game.holders::<Walk>(), [entity], "`Host::types` after `Host::insert`");
        assert_eq!(game.get(entity), Some(Swim { speed: 9 }), "`Host::insert` hit another type");
    }
}

pub fn remove_takes_one_component_off<S: Subject>() {
    let mut game = Game::<S>::new();
    let [duck, other] = [(); 2].map(|()| game.spawn_with("walker", Walk { speed: 1 }));
    game.remove::<Swim>(other);
    game.insert(duck, Swim { speed: 9 });
    for _ in 0..2 {
        game.remove::<Walk>(duck);
        assert_eq!(game.get::<Walk>(duck), None, "`Host::get` after `Host::remove`");
        assert_eq!(game.holders::<Walk>(), [other], "`Host::types` after `Host::remove`");
        assert_eq!(game.get(duck), Some(Swim { speed: 9 }), "`Host::remove` hit another type");
    }
}

pub fn types_lists_each_holder_once<S: Subject>() {
    let mut game = Game::<S>::new();
    game.spawn("idle");
    let walkers = [1, 2, 3].map(|speed| game.spawn_with("walker", Walk { speed }));
    game.insert(walkers[1], Swim { speed: 9 });
    let found = game.holders::<Walk>();
    assert!(
        found.len() == 3 && HashSet::from_iter(found.clone()) == HashSet::from(walkers),
        "`Host::types` lists {found:?} under the `TypeId` of a type that {walkers:?} have"
    );
    assert_eq!(game.holders::<Swim>(), [walkers[1]], "`Host::types` for a type with one holder");
    assert_eq!(game.layout(), game.layout(), "`Host::types` has another order at each call");
}

pub fn types_lists_a_type_that_has_no_codec_or_says_that_it_cannot<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.spawn_with("cart", Trail);
    if let Err(error) = world::capture(&mut game.host) {
        panic!("`Host::types` has to give the `id` or `name` of a run-time type: {error}");
    }
    game.insert(entity, Route);
    let error = world::capture(&mut game.host).err();
    assert_eq!(
        error.is_some(),
        S::Host::LISTS_EVERY_TYPE,
        "`Host::LISTS_EVERY_TYPE` has to say whether `Host::types` lists a type that has no codec"
    );
    let Some(error) = error else { return };
    assert_eq!(error.kind(), DiagnosticKind::Registry, "{error}");
    assert_eq!(error.diagnostics().len(), 1, "only one type has no codec and no mark: {error}");
}

pub fn is_part_covers_what_set_stores_and_no_component<S: Subject>() {
    let mut game = Game::<S>::new();
    let parent = game.spawn("parent");
    let entity = game.spawn_child("child", parent);
    game.set_x(entity, 1.0);
    game.host.set(entity, Part::Id(NodeId::from_bits(7)));
    game.host.set(entity, Part::Kept(Some(some_kept::<S>())));
    game.spawn_transient("camera");
    game.host.types(|held, holders| {
        assert!(
            holders.is_empty() || is_no_component::<S>(held),
            "`Host::types` lists {held:?} for entities that have no component; leave the type out, \
             or have `Host::is_part` say that it is part of an entry"
        );
    });
    let walk = Game::<S>::component_type::<Walk>().id();
    assert!(!S::Host::is_part(walk), "`Host::is_part` holds for an ordinary component");
}
