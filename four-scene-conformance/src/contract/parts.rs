//! `set`, what `entities` reports of it, and the order of siblings.

use std::any::TypeId;

use four_scene::world::{HeldType, Host, Kept, Memory, Part, Transient};
use four_scene::{NodeId, Transform};
use serde_json::json;

use crate::game::Game;
use crate::levels::file;
use crate::subject::Subject;

/// Whether a save passes over the type. It knows the library's own without being told.
pub(super) fn is_no_component<S: Subject>(held: HeldType<'_>) -> bool {
    let own = [
        TypeId::of::<Kept>(),
        TypeId::of::<Memory>(),
        TypeId::of::<Transient>(),
        TypeId::of::<NodeId>(),
        TypeId::of::<Transform>(),
    ];
    held.is_computed || held.id.is_some_and(|id| own.contains(&id) || S::Host::is_part(id))
}

/// Only a load makes one.
pub(super) fn some_kept<S: Subject>() -> Kept {
    let game = Game::<S>::of(file(json!([{"name": "a", "components": {"conformance:odd": 1}}])));
    game.entry(game.one("a")).kept.expect(
        "`Host::entities` reports no `kept` for an entity that was loaded with unknown data; \
         `Host::set` or `Host::fill` has to store it",
    )
}

pub fn set_changes_the_name<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.host.spawn();
    for name in ["first", "zweite Tür/2", "", ""] {
        game.host.set(entity, Part::Name(name));
        assert_eq!(game.entry(entity).name, name, "`Host::entities` after `Host::set` of a name");
    }
}

pub fn set_changes_the_transform<S: Subject>() {
    let mut game = Game::<S>::new();
    let parent = game.spawn("parent");
    game.set_x(parent, 9.0);
    let entity = game.spawn_child("child", parent);
    let (position, scale) = ([0.1, -2.0, 3.5], [1.0, -2.0, 0.3]);
    let moved = Transform { position, rotation: [0.1, 0.5, 0.3, 0.8], scale };
    for transform in [moved, Transform::IDENTITY] {
        game.host.set(entity, Part::Transform(transform));
        assert_eq!(
            game.entry(entity).transform,
            transform,
            "`Host::entities` has to report exactly the transform that `Host::set` was given"
        );
    }
}

pub fn set_changes_the_parent<S: Subject>() {
    let mut game = Game::<S>::new();
    let [entity, first, second] = ["entity", "first", "second"].map(|name| game.spawn(name));
    let child = game.spawn_child("child", entity);
    game.set_x(first, 9.0);
    for parent in [Some(first), Some(first), None, None, Some(first), Some(second)] {
        game.host.set(entity, Part::Parent(parent));
        let entry = game.entry(entity);
        assert_eq!(entry.parent, parent, "`Host::entities` after `Host::set` of a parent");
        assert_eq!(entry.transform, Transform::IDENTITY, "`Part::Parent` changed the transform");
        assert_eq!(game.entry(child).parent, Some(entity), "`Part::Parent` left a child behind");
    }
    game.host.despawn(first);
    assert!(
        game.host.contains(entity),
        "`Part::Parent` left the entity with its former parent too"
    );
}

pub fn set_stores_kept_data<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.host.spawn();
    for kept in [Some(some_kept::<S>()), None, None] {
        let is_given = kept.is_some();
        game.host.set(entity, Part::Kept(kept));
        assert_eq!(
            game.entry(entity).kept.is_some(),
            is_given,
            "whether `Host::entities` reports `kept` after `Host::set` of it"
        );
    }
}

pub fn set_shows_the_id_or_ignores_it<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.host.spawn();
    let ids = [7, 8].map(NodeId::from_bits);
    let shown = ids.map(|id| {
        game.host.set(entity, Part::Id(id));
        game.entry(entity).id
    });
    assert!(
        shown == ids.map(Some) || shown == [None; 2],
        "`Host::entities` showed {shown:?} after `Host::set` of {ids:?}"
    );
}

pub fn set_takes_the_transient_mark_away<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.spawn_transient("camera");
    assert!(game.entry(entity).is_transient, "`Host::entities` does not see `mark_transient`");
    for _ in 0..2 {
        game.host.set(entity, Part::NotTransient);
        assert!(!game.entry(entity).is_transient, "`Host::set` ignores `Part::NotTransient`");
    }
}

pub fn siblings_keep_an_order_or_have_none<S: Subject>() {
    let mut game = Game::<S>::new();
    let [parent, late] = ["parent", "late"].map(|name| game.spawn(name));
    let [a, b, c] = ["a", "b", "c"].map(|name| game.spawn_child(name, parent));
    let has_order = game.ordered_children(parent).is_some();
    let check = |game: &Game<S>, expected: [S::Entity; 4], rule: &str| {
        assert_eq!(game.ordered_children(parent), has_order.then(|| expected.to_vec()), "{rule}");
        let has_parent = |&child: &S::Entity| game.entry(child).parent == Some(parent);
        assert!(expected.iter().all(has_parent), "a child lost its parent, where {rule}");
    };
    game.set_parent(late, parent);
    check(&game, [a, b, c, late], "`Part::Parent` has to make the entity the last child");
    game.set_parent(a, parent);
    check(&game, [a, b, c, late], "`Part::Parent` must not move a child that has this parent");
    game.host.order_children(parent, &[c, late, a, b]);
    check(&game, [c, late, a, b], "`Host::sibling_places` has to follow `Host::order_children`");
    game.host.order_children(parent, &[b, c]);
    check(&game, [b, late, a, c], "`Host::order_children` has to leave the others where they are");
}
