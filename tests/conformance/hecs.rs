//! The conformance suite on hecs.

use four_scene::hecs_0_11::{Transient, globals};
use hecs::World;

four_scene_conformance::suite! {
    host: World,
    new: World::new(),
    insert: |world, entity, component| world.insert_one(entity, component).unwrap(),
    mark_transient: |world, entity| world.insert_one(entity, Transient).unwrap(),
    set_global: |world, global| {
        let holder = globals(world);
        world.insert_one(holder, global).unwrap()
    },
}
