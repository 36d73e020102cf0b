//! What the shared tests need of Bevy.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
pub use bevy_ecs::prelude::{Entity, World};
use bevy_transform::components::Transform;
use four_scene::NodeId;
pub use four_scene::bevy_0_20 as scenes;

pub const PLACEHOLDER: Entity = Entity::PLACEHOLDER;

pub fn spawn(world: &mut World, name: &str, components: impl Bundle) -> Entity {
    world.spawn((Name::new(name.to_owned()), components)).id()
}

pub fn rename(world: &mut World, entity: Entity, name: &str) {
    insert(world, entity, Name::new(name.to_owned()));
}

pub fn insert(world: &mut World, entity: Entity, component: impl Component) {
    world.entity_mut(entity).insert(component);
}

pub fn remove<T: Component>(world: &mut World, entity: Entity) {
    world.entity_mut(entity).take::<T>().unwrap();
}

pub fn get<T: Component + Clone>(world: &World, entity: Entity) -> Option<T> {
    world.get(entity).cloned()
}

pub fn edit<T: Component<Mutability = Mutable>>(
    world: &mut World,
    entity: Entity,
    edit: impl FnOnce(&mut T),
) {
    edit(&mut world.get_mut(entity).unwrap());
}

pub fn despawn(world: &mut World, entity: Entity) {
    assert!(world.despawn(entity));
}

pub fn index(entity: Entity) -> u32 {
    entity.index_u32()
}

pub fn is_alive(world: &World, entity: Entity) -> bool {
    world.get_entity(entity).is_ok()
}

pub fn entity_count(world: &World) -> u32 {
    world.entities().count_spawned()
}

pub fn set_parent(world: &mut World, child: Entity, parent: Entity) {
    insert(world, child, ChildOf(parent));
}

pub fn parent(world: &World, child: Entity) -> Option<Entity> {
    world.get(child).map(ChildOf::parent)
}

pub fn named(world: &mut World, name: &str) -> Vec<Entity> {
    let all = world.iter_entities();
    all.filter(|it| it.get::<Name>().is_some_and(|own| own.as_str() == name))
        .map(|it| it.id())
        .collect()
}

pub fn id(world: &World, entity: Entity) -> Option<NodeId> {
    scenes::id_of(world, entity)
}

pub fn transform(world: &World, entity: Entity) -> four_scene::Transform {
    let Transform { translation, rotation, scale } = get(world, entity).unwrap();
    four_scene::Transform {
        position: translation.into(),
        rotation: rotation.into(),
        scale: scale.into(),
    }
}

pub fn set_position(world: &mut World, entity: Entity, position: [f32; 3]) {
    let former: Transform = get(world, entity).unwrap_or_default();
    insert(world, entity, former.with_translation(position.into()));
}

pub fn set_global(world: &mut World, global: impl Resource) {
    world.insert_resource(global);
}

pub fn global<T: Resource + Clone>(world: &mut World) -> Option<T> {
    world.get_resource().cloned()
}
