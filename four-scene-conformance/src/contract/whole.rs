//! The methods that concern a whole host: `memory`, `fill`, `context`, `flush` and `out_of_reach`.

use four_scene::Context;
use four_scene::world::{Host, Memory, Part};
use serde_json::json;

use super::parts::{is_no_component, some_kept};
use crate::game::Game;
use crate::levels::file;
use crate::samples::{SWIM, Swim, WALK, Walk};
use crate::subject::Subject;

pub fn memory_is_stored_apart_from_the_entities<S: Subject>() {
    let mut game = Game::<S>::new();
    let entity = game.spawn("only");
    let before = game.layout();
    game.host.set_memory(Memory::default());
    assert!(game.host.memory().is_some(), "`Host::memory` is `None` after `Host::set_memory`");
    assert_eq!(
        game.layout(),
        before,
        "`Host::entities` or `Host::types` lists the memory's holder"
    );
    game.host.globals(|held| {
        assert!(
            is_no_component::<S>(held),
            "`Host::globals` lists {held:?} in a host that has only its memory; leave the type out, \
             or have `Host::is_part` hold for it"
        );
    });
    game.host.despawn(entity);
    assert!(game.host.memory().is_some(), "`Host::memory` went with the last entity");
}

pub fn fill_writes_new_entities<S: Subject>() {
    let game = Game::<S>::of(file(json!([
        {"name": "duck", "position": [1, 0, 0], "components": {WALK: {"speed": 1}, SWIM: {"speed": 2}}, "id": "duck"},
        {"name": "chick", "parent": "duck", "components": {WALK: {"speed": 3}}},
        {"name": "egg", "parent": "duck"},
    ])));
    let [duck, chick, egg] = ["duck", "chick", "egg"].map(|name| game.one(name));
    let components = |entity| (game.get::<Walk>(entity), game.get::<Swim>(entity));
    assert_eq!(
        [duck, chick, egg].map(components),
        [
            (Some(Walk { speed: 1 }), Some(Swim { speed: 2 })),
            (Some(Walk { speed: 3 }), None),
            (None, None)
        ],
        "the components that `Host::fill` wrote"
    );
    assert_eq!(
        game.entry(duck).transform.position[0],
        1.0,
        "the transform that `Host::fill` wrote"
    );
    assert_eq!(game.entry(chick).parent, Some(duck), "the parent that `Host::fill` wrote");
    if let Some(children) = game.ordered_children(duck) {
        assert_eq!(children, [chick, egg], "the order of siblings after `Host::fill`");
    }
}

pub fn fill_takes_from_an_old_entity_what_it_is_not_given<S: Subject>() {
    let level = file(json!([{"id": "a", "components": {WALK: {"speed": 1}}}, {"id": "b"}]));
    let mut game = Game::<S>::new();
    let &[entity, other] = game.load(&level).roots() else { panic!("the file has two roots") };
    game.host.set(entity, Part::Name("named"));
    game.host.set(entity, Part::Kept(Some(some_kept::<S>())));
    game.set_parent(entity, other);
    game.set_x(entity, 1.0);
    game.insert(entity, Walk { speed: 2 });
    game.text();
    S::mark_transient(&mut game.host, entity);

    assert_eq!(game.load(&level).roots(), [entity, other], "a quickload made new entities");
    let entry = game.entry(entity);
    assert_eq!(entry.name, "", "`Host::fill` left an old entity its name");
    assert_eq!(entry.parent, None, "`Host::fill` left an old entity its parent");
    assert_eq!(entry.transform.position[0], 0.0, "`Host::fill` left an old entity its transform");
    assert!(entry.kept.is_none(), "`Host::fill` left an old entity its kept data");
    assert!(!entry.is_transient, "`Host::fill` left an old entity its mark as run-time only");
    assert_eq!(game.get(entity), Some(Walk { speed: 1 }), "`Host::fill` kept an old component");
}

pub fn context_keeps_what_it_is_given<S: Subject>() {
    struct Given;
    let context = Game::<S>::new().host.context(Context::new().with(Given));
    assert!(context.get::<Given>().is_some(), "`Host::context` has to add to its argument");
}

pub fn a_plain_host_has_nothing_queued_or_out_of_reach<S: Subject>() {
    let mut game = Game::<S>::new();
    game.spawn_with("walker", Walk { speed: 1 });
    let before = game.layout();
    game.host.flush();
    assert_eq!(game.layout(), before, "`Host::spawn` or `Host::set` waited for `Host::flush`");
    let walk = Game::<S>::component_type::<Walk>().id();
    game.host.out_of_reach(|types, _, reason| {
        assert!(!types.contains(&walk), "`Host::out_of_reach` lists a plain component: {reason}");
    });
}
