//! A hecs world as the host.

#[allow(dead_code, reason = "the tests of worlds use the rest")]
#[path = "../../ecs/hecs/adapter.rs"]
mod adapter;
#[path = "world.rs"]
mod world;

use adapter::scenes::{Name, Parent};
use adapter::{Entity, World};
use four_scene::SceneComponent;
pub use world::Game;

const WIRE: &str = "hecs-wire";

#[derive(SceneComponent, Clone)]
#[scene(name = "hecs-wire")]
struct Wire {
    to: Entity,
}

fn entities(world: &World) -> Vec<Entity> {
    world.iter().map(|it| it.entity()).collect()
}

fn name(world: &World, entity: Entity) -> Option<String> {
    adapter::get::<Name>(world, entity).map(|name| name.0.to_string())
}

fn make_root(world: &mut World, entity: Entity) {
    if adapter::parent(world, entity).is_some() {
        adapter::remove::<Parent>(world, entity);
    }
}
