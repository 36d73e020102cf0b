//! The functions that reach one type in a world, by what that type is to Bevy.

use std::alloc::Layout;
use std::any::{Any, TypeId};

use bevy_ecs::component::{Component, ComponentId, ComponentMutability};
use bevy_ecs::entity::{Entity, EntityHashSet};
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::relationship::{Relationship, RelationshipSourceCollection, RelationshipTarget};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::{EntityRef, World};

use crate::world::{Bind, Value};

/// How Bevy reaches the components, or the resource, of one type.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub(super) id: TypeId,
    pub(super) read: for<'e> fn(EntityRef<'e>) -> Option<&'e dyn Any>,
    pub(super) modify: Modify,
    pub(super) kind: Kind,
    /// Bevy may take such a component off again.
    pub(super) is_relationship: bool,
}

type Modify = fn(&mut World, Entity, &mut dyn FnMut(&mut dyn Any));
/// Moves a value out, to a function that has to take it.
type Give = fn(Value<'_>, &mut dyn FnMut(OwningPtr<'_>, Layout));

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Component {
        register: fn(&mut World) -> ComponentId,
        give: Give,
    },
    Resource {
        insert: fn(&mut World, Value<'_>),
        remove: fn(&mut World),
    },
    /// The side of a relationship that Bevy builds from the other.
    Target {
        restore: fn(&mut World, Entity, Value<'_>),
        remove: fn(&mut World, Entity),
    },
}

pub struct BevyComponent(pub(super) Access);
pub struct BevyRelationship;
pub struct BevyResource(pub(super) Access);
pub struct BevyTarget(pub(super) Access);

impl Access {
    fn new<T: Component>(kind: Kind) -> Self {
        Self {
            id: TypeId::of::<T>(),
            read: |holder| Some(holder.get::<T>()?),
            modify: modify::<T>,
            kind,
            is_relationship: false,
        }
    }
}

impl<T: Component> Bind<T> for BevyComponent {
    fn bind() -> Self {
        Self(Access::new::<T>(Kind::Component {
            register: World::register_component::<T>,
            give: |value, receive| {
                OwningPtr::make(value.take::<T>(), |value| receive(value, Layout::new::<T>()));
            },
        }))
    }
}

impl<T: Relationship> Bind<T> for BevyRelationship {
    fn bind() -> Self {
        Self
    }
}

impl<T: Resource> Bind<T> for BevyResource {
    fn bind() -> Self {
        Self(Access::new::<T>(Kind::Resource {
            insert: |world, value| world.insert_resource(value.take::<T>()),
            remove: |world| _ = world.remove_resource::<T>(),
        }))
    }
}

impl<T: RelationshipTarget> Bind<T> for BevyTarget {
    fn bind() -> Self {
        Self(Access::new::<T>(Kind::Target {
            restore: |world, entity, value| restore_target::<T>(world, entity, value.take()),
            remove: remove_target::<T>,
        }))
    }
}

/// Bevy runs the hooks of an immutable component around an edit.
fn modify<T: Component>(world: &mut World, entity: Entity, edit: &mut dyn FnMut(&mut dyn Any)) {
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    if const { T::Mutability::MUTABLE } {
        // SAFETY: The type is mutable, as just checked.
        #[allow(unsafe_code)]
        let held = unsafe { holder.get_mut_assume_mutable::<T>() };
        held.into_iter().for_each(|mut held| edit(&mut *held));
    } else {
        holder.modify_component(|held: &mut T| edit(held));
    }
}

/// Bevy removes a relationship target with its last source. Removing it here would cut off the others.
fn remove_target<T: RelationshipTarget>(world: &mut World, entity: Entity) {
    if world.get::<T>(entity).is_some_and(T::is_empty) {
        world.entity_mut(entity).remove::<T>();
    }
}

/// Bevy has listed the sources already. What was saved only gives their order, and any other fields.
fn restore_target<T: RelationshipTarget>(world: &mut World, entity: Entity, mut saved: T) {
    let Ok(mut holder) = world.get_entity_mut(entity) else { return };
    let Some(mut live) = holder.get_mut::<T>() else {
        saved.collection_mut_risky().clear();
        holder.insert(saved);
        return;
    };
    let mut unlisted: EntityHashSet = live.iter().collect();
    let mut sources = T::Collection::with_capacity(live.len());
    for source in saved.iter().chain(live.iter()).filter(|source| unlisted.remove(*source)) {
        sources.add(source);
    }
    *saved.collection_mut_risky() = sources;
    *live = saved;
}
