//! The conformance suite on Bevy.

use bevy_ecs::prelude::{Component, Resource, World};
use four_scene::world::Transient;

four_scene_conformance::suite! {
    host: World,
    new: World::new(),
    insert: |world, entity, component| world.entity_mut(entity).insert(component),
    mark_transient: |world, entity| world.entity_mut(entity).insert(Transient),
    set_global: |world, global| world.insert_resource(global),
    component_attributes: { #[derive(Component)] },
    global_attributes: { #[derive(Resource)] },
}
