//! The conformance suite on shipyard.

use four_scene::shipyard_0_11::Transient;
use shipyard::{Component, Unique, World};

four_scene_conformance::suite! {
    host: World,
    new: World::new(),
    insert: |world, entity, component| world.add_component(entity, component),
    mark_transient: |world, entity| world.add_component(entity, Transient),
    set_global: |world, global| world.add_unique(global),
    component_attributes: { #[derive(Component)] },
    global_attributes: { #[derive(Unique)] },
}
