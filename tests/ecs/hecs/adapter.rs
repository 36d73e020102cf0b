//! What the shared tests need of hecs.

pub use four_scene::hecs_0_11 as scenes;
use four_scene::{NodeId, Transform};
use hecs::{Component, DynamicBundle};
pub use hecs::{Entity, World};
use scenes::{Name, Parent};

pub const PLACEHOLDER: Entity = Entity::DANGLING;

pub fn spawn(world: &mut World, name: &str, components: impl DynamicBundle) -> Entity {
    let entity = world.spawn(components);
    rename(world, entity, name);
    entity
}

pub fn rename(world: &mut World, entity: Entity, name: &str) {
    insert(world, entity, Name::new(name));
}

pub fn insert(world: &mut World, entity: Entity, component: impl Component) {
    world.insert_one(entity, component).unwrap();
}

pub fn remove<T: Component>(world: &mut World, entity: Entity) {
    world.remove_one::<T>(entity).unwrap();
}

pub fn get<T: Component + Clone>(world: &World, entity: Entity) -> Option<T> {
    world.get::<&T>(entity).ok().map(|component| T::clone(&component))
}

pub fn edit<T: Component>(world: &mut World, entity: Entity, edit: impl FnOnce(&mut T)) {
    edit(&mut world.get::<&mut T>(entity).unwrap());
}

pub fn despawn(world: &mut World, entity: Entity) {
    world.despawn(entity).unwrap();
}

pub fn index(entity: Entity) -> u32 {
    entity.id()
}

pub fn is_alive(world: &World, entity: Entity) -> bool {
    world.contains(entity)
}

pub fn entity_count(world: &World) -> u32 {
    world.len()
}

pub fn set_parent(world: &mut World, child: Entity, parent: Entity) {
    insert(world, child, Parent(parent));
}

pub fn parent(world: &World, child: Entity) -> Option<Entity> {
    get::<Parent>(world, child).map(|parent| parent.0)
}

pub fn named(world: &mut World, name: &str) -> Vec<Entity> {
    let all = world.query_mut::<(Entity, &Name)>().into_iter();
    all.filter(|(_, own)| own.0 == name).map(|(entity, _)| entity).collect()
}

pub fn id(world: &World, entity: Entity) -> Option<NodeId> {
    scenes::id_of(world, entity)
}

pub fn transform(world: &World, entity: Entity) -> Transform {
    get(world, entity).unwrap()
}

pub fn set_position(world: &mut World, entity: Entity, position: [f32; 3]) {
    let former = get(world, entity).unwrap_or_default();
    insert(world, entity, Transform { position, ..former });
}

pub fn set_global(world: &mut World, global: impl Component) {
    let holder = scenes::globals(world);
    insert(world, holder, global);
}

pub fn global<T: Component + Clone>(world: &mut World) -> Option<T> {
    let holder = scenes::globals(world);
    get(world, holder)
}
