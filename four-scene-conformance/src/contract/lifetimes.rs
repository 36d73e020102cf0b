//! `spawn`, `despawn`, `clear`, `contains` and `entities`.

use four_scene::world::{Host, Part};
use four_scene::{NodeId, Transform};

use super::courier::deliver;
use super::parts::some_kept;
use crate::game::Game;
use crate::samples::{Cache, Route, Walk};
use crate::subject::{Engine, Subject};

#[track_caller]
fn assert_blank<S: Subject>(game: &Game<S>, entity: S::Entity, call: &str) {
    assert!(game.host.contains(entity), "after {call}, `Host::contains` denies the entity");
    let entry = game.entry(entity);
    assert_eq!(entry.id, None, "after {call}, the entity shows an id");
    assert_eq!(entry.name, "", "after {call}, the entity has a name");
    assert_eq!(entry.transform, Transform::IDENTITY, "after {call}, the entity has a transform");
    assert_eq!(entry.parent, None, "after {call}, the entity has a parent");
    assert!(entry.kept.is_none(), "after {call}, the entity has kept data");
    assert!(!entry.is_transient, "after {call}, the entity is transient");
    assert_eq!(game.get::<Walk>(entity), None, "after {call}, the entity has a component");
    assert_eq!(game.get::<Cache>(entity), None, "after {call}, it has a run-time component");
}

fn spawn_with_everything<S: Subject>(game: &mut Game<S>, parent: S::Entity) -> S::Entity {
    let entity = game.spawn_child("full", parent);
    game.set_x(entity, 1.0);
    game.host.set(entity, Part::Id(NodeId::from_bits(7)));
    game.host.set(entity, Part::Kept(Some(some_kept::<S>())));
    game.insert(entity, Walk { speed: 1 });
    game.insert(entity, Cache { hits: 1 });
    S::mark_transient(&mut game.host, entity);
    entity
}

pub fn entities_lists_each_living_entity_once<S: Subject>() {
    let mut game = Game::<S>::new();
    let listed = |game: &Game<S>| {
        Vec::from_iter(game.entries().iter().filter(|it| !it.is_transient).map(|it| it.entity))
    };
    assert_eq!(listed(&game), [], "`Host::entities` lists the engine's own entities in a new host");
    let [bare, gone] = [(); 2].map(|()| game.host.spawn());
    let walker = game.spawn_with("walker", Walk { speed: 1 });
    game.host.despawn(gone);
    let found = listed(&game);
    assert!(
        found == [bare, walker] || found == [walker, bare],
        "`Host::entities` lists {found:?}; alive are {walker:?} and {bare:?}, which has nothing"
    );
    assert_eq!(listed(&game), found, "`Host::entities` has another order at each call");
}

pub fn spawn_makes_an_entity_that_has_nothing<S: Subject>() {
    let mut game = Game::<S>::new();
    let parent = game.host.spawn();
    assert_blank(&game, parent, "`Host::spawn`");
    let former = spawn_with_everything(&mut game, parent);
    game.host.despawn(former);
    game.churn();
    for _ in 0..301 {
        let heir = game.host.spawn();
        assert_blank(&game, heir, "`Host::despawn` and a `Host::spawn` that reuses the index");
    }
}

pub fn despawn_ends_an_entity_and_spares_those_beside_and_above<S: Subject>() {
    let mut game = Game::<S>::new();
    let parent = game.spawn("parent");
    let [doomed, sibling] = ["doomed", "sibling"].map(|name| game.spawn_child(name, parent));
    let child = game.spawn_child("child", doomed);
    game.insert(doomed, Walk { speed: 1 });
    game.host.despawn(doomed);

    assert!(!game.host.contains(doomed), "after `Host::despawn`, `Host::contains` still holds");
    assert_eq!(game.named("doomed"), [], "`Host::entities` lists a despawned entity");
    assert_eq!(game.holders::<Walk>(), [], "`Host::types` lists a despawned entity");
    assert!(game.host.contains(parent), "`Host::despawn` took the parent along");
    assert_eq!(game.entry(sibling).parent, Some(parent), "`Host::despawn` moved a sibling");
    if let Some(children) = game.ordered_children(parent) {
        assert_eq!(children, [sibling], "`Host::sibling_places` after `Host::despawn`");
    }
    assert_eq!(
        game.host.contains(child),
        !game.named("child").is_empty(),
        "`Host::contains` and `Host::entities` disagree about a despawned entity's child"
    );
}

pub fn clear_leaves_an_entity_that_has_nothing<S: Subject>() {
    let mut game = Game::<S>::new();
    let parent = game.spawn("parent");
    let entity = spawn_with_everything(&mut game, parent);
    game.insert(entity, Route);
    game.host.clear(entity);
    assert_blank(&game, entity, "`Host::clear`");
    assert_eq!(game.holders::<Route>(), [], "`Host::clear` left a component that has no codec");
    let sibling = game.spawn_child("sibling", parent);
    if let Some(children) = game.ordered_children(parent) {
        assert_eq!(children, [sibling], "`Host::sibling_places` after `Host::clear`");
    }
    game.host.despawn(parent);
    assert!(
        game.host.contains(entity),
        "`Host::clear` left the entity among its parent's children"
    );
}

pub fn a_call_for_an_entity_that_is_gone_does_nothing<S: Subject>() {
    type Call<S> = fn(&mut Game<S>, <S as Engine>::Entity);
    let calls: [(&str, Call<S>); 11] = [
        ("modify", |game, gone| game.modify(gone, |it: &mut Walk| it.speed = 2)),
        ("insert", |game, gone| deliver(game, Some(gone), Walk { speed: 2 })),
        ("remove", |game, gone| game.remove::<Walk>(gone)),
        ("set", |game, gone| game.host.set(gone, Part::Name("ghost"))),
        ("set", |game, gone| game.set_x(gone, 1.0)),
        ("set", |game, gone| game.set_parent(gone, game.entries()[0].entity)),
        ("set", |game, gone| game.host.set(gone, Part::Kept(None))),
        ("set", |game, gone| game.host.set(gone, Part::NotTransient)),
        ("order_children", |game, gone| game.host.order_children(gone, &[])),
        ("clear", |game, gone| game.host.clear(gone)),
        ("despawn", |game, gone| game.host.despawn(gone)),
    ];
    let mut game = Game::<S>::new();
    let herd = game.churn();
    let heirs = Vec::from_iter((0..200).map(|_| game.spawn_with("heir", Walk { speed: 1 })));
    let state = |game: &Game<S>| {
        let walks = Vec::from_iter(heirs.iter().map(|&heir| game.get::<Walk>(heir)));
        format!("{:?} {walks:?}", game.entries())
    };
    let before = state(&game);
    for &gone in &herd {
        assert!(
            !game.host.contains(gone),
            "a despawned entity is alive: `Host::despawn` is deferred, or `Host::contains` ignores the generation"
        );
        assert_eq!(game.get::<Walk>(gone), None, "`Host::get` ignores the generation");
    }
    for (method, call) in calls {
        herd.iter().step_by(10).for_each(|&gone| call(&mut game, gone));
        assert!(state(&game) == before, "`Host::{method}` acted on an entity that is gone");
    }
}
