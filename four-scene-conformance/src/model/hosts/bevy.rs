//! A Bevy world as the host.

#[allow(dead_code, reason = "the tests of worlds use the rest")]
#[path = "../../ecs/bevy/adapter.rs"]
mod adapter;
#[allow(clippy::duplicate_mod, reason = "it is compiled once for each adapter")]
#[path = "world.rs"]
mod world;

use bevy_ecs::prelude::{ChildOf, Component, Entity, Name, World};
use four_scene::SceneComponent;
pub use world::Game;

const WIRE: &str = "bevy-wire";

#[derive(Component, SceneComponent, Clone)]
#[scene(name = "bevy-wire")]
struct Wire {
    to: Entity,
}

fn entities(world: &World) -> Vec<Entity> {
    world.iter_entities().map(|it| it.id()).collect()
}

fn name(world: &World, entity: Entity) -> Option<String> {
    adapter::get::<Name>(world, entity).map(|name| name.as_str().to_owned())
}

fn make_root(world: &mut World, entity: Entity) {
    world.entity_mut(entity).remove::<ChildOf>();
}
