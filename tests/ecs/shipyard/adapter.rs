//! What the shared tests need of shipyard.

pub use four_scene::shipyard_0_11 as scenes;
use four_scene::{NodeId, Transform};
use scenes::{Name, Parent};
use shipyard::sparse_set::TupleAddComponent;
use shipyard::{Component, EntitiesView, IntoIter, Unique, View};
pub use shipyard::{EntityId as Entity, World};

pub const PLACEHOLDER: Entity = Entity::new_from_index_and_gen((1 << 48) - 2, u16::MAX);

pub fn spawn(world: &mut World, name: &str, components: impl TupleAddComponent) -> Entity {
    let entity = world.add_entity(components);
    rename(world, entity, name);
    entity
}

pub fn rename(world: &mut World, entity: Entity, name: &str) {
    insert(world, entity, Name::new(name));
}

pub fn insert(world: &mut World, entity: Entity, component: impl Component + Send + Sync) {
    world.add_component(entity, (component,));
}

pub fn remove<T: Component + Send + Sync>(world: &mut World, entity: Entity) {
    world.remove::<(T,)>(entity).0.unwrap();
}

pub fn get<T: Component + Send + Sync + Clone>(world: &World, entity: Entity) -> Option<T> {
    world.get::<&T>(entity).ok().map(|component| T::clone(&component))
}

pub fn edit<T: Component + Send + Sync>(
    world: &mut World,
    entity: Entity,
    edit: impl FnOnce(&mut T),
) {
    edit(&mut world.get::<&mut T>(entity).unwrap());
}

pub fn despawn(world: &mut World, entity: Entity) {
    assert!(world.delete_entity(entity));
}

pub fn index(entity: Entity) -> u32 {
    entity.index() as u32
}

pub fn is_alive(world: &World, entity: Entity) -> bool {
    world.run(|entities: EntitiesView| entities.is_alive(entity))
}

pub fn entity_count(world: &World) -> u32 {
    world.run(|entities: EntitiesView| entities.iter().count() as u32)
}

pub fn set_parent(world: &mut World, child: Entity, parent: Entity) {
    insert(world, child, Parent(parent));
}

pub fn parent(world: &World, child: Entity) -> Option<Entity> {
    get::<Parent>(world, child).map(|parent| parent.0)
}

pub fn named(world: &mut World, name: &str) -> Vec<Entity> {
    let names = world.borrow::<View<Name>>().unwrap();
    names.iter().with_id().filter(|(_, own)| own.0 == name).map(|(entity, _)| entity).collect()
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

pub fn set_global(world: &mut World, global: impl Unique + Send + Sync) {
    world.add_unique(global);
}

pub fn global<T: Unique + Send + Sync + Clone>(world: &mut World) -> Option<T> {
    world.get_unique::<&T>().ok().map(|global| T::clone(&global))
}
