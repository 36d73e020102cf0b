//! Finding out what a concrete type is to Bevy, with no attribute to say so.

use std::alloc::Layout;
use std::any::Any;
use std::marker::PhantomData;
use std::ops::Deref;

use bevy_ecs::component::{Component, ComponentId};
use bevy_ecs::entity::{Entity, EntityHashSet};
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::relationship::{Relationship, RelationshipSourceCollection, RelationshipTarget};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::{EntityRef, World};

use crate::hosts::world::binding::take;

/// The functions that reach one type in a world.
#[derive(Clone, Copy)]
pub struct Access {
    pub(in crate::hosts) read: for<'e> fn(EntityRef<'e>) -> Option<&'e dyn Any>,
    pub(in crate::hosts) kind: Kind,
}

/// Moves a value out, to a function that has to take it.
type Give = fn(&mut dyn Any, usize, &mut dyn FnMut(OwningPtr<'_>, Layout));

/// The functions take staged values and a row.
#[derive(Clone, Copy)]
pub(in crate::hosts) enum Kind {
    Component {
        register: fn(&mut World) -> ComponentId,
        give: Give,
        is_relationship: bool,
    },
    Resource {
        insert: fn(&mut World, &mut dyn Any, usize),
    },
    /// The side of a relationship that Bevy builds from the other.
    Target {
        restore: fn(&mut World, Entity, &mut dyn Any, usize),
        remove: fn(&mut World, Entity),
    },
}

impl Access {
    fn new<T: Component>(kind: Kind) -> Option<Self> {
        Some(Self { read: |entity| Some(entity.get::<T>()?), kind })
    }

    fn component<T: Component>(is_relationship: bool) -> Option<Self> {
        Self::new::<T>(Kind::Component {
            register: World::register_component::<T>,
            give: |values, row, receive| {
                OwningPtr::make(take::<T>(values, row), |value| receive(value, Layout::new::<T>()));
            },
            is_relationship,
        })
    }
}

/// Has the `access` of the first of five types whose bound `T` meets, since a method call tries each
/// `Deref` target in turn.
pub struct Probe<T>(MaybeRelationship<T>);
pub struct MaybeRelationship<T>(MaybeResource<T>);
pub struct MaybeResource<T>(MaybeComponent<T>);
pub struct MaybeComponent<T>(Foreign<T>);
pub struct Foreign<T>(PhantomData<T>);

impl<T> Probe<T> {
    pub const NEW: Self =
        Self(MaybeRelationship(MaybeResource(MaybeComponent(Foreign(PhantomData)))));
}

macro_rules! falls_back {
    ($($outer:ident => $inner:ident),*) => {$(
        impl<T> Deref for $outer<T> {
            type Target = $inner<T>;

            fn deref(&self) -> &$inner<T> {
                &self.0
            }
        }
    )*};
}

falls_back!(
    Probe => MaybeRelationship,
    MaybeRelationship => MaybeResource,
    MaybeResource => MaybeComponent,
    MaybeComponent => Foreign
);

impl<T: RelationshipTarget> Probe<T> {
    pub fn access(&self) -> Option<Access> {
        Access::new::<T>(Kind::Target {
            restore: |world, entity, values, row| {
                restore_target::<T>(world, entity, take(values, row))
            },
            remove: remove_target::<T>,
        })
    }
}

impl<T: Relationship> MaybeRelationship<T> {
    pub fn access(&self) -> Option<Access> {
        Access::component::<T>(true)
    }
}

impl<T: Resource> MaybeResource<T> {
    pub fn access(&self) -> Option<Access> {
        Access::new::<T>(Kind::Resource {
            insert: |world, values, row| world.insert_resource(take::<T>(values, row)),
        })
    }
}

impl<T: Component> MaybeComponent<T> {
    pub fn access(&self) -> Option<Access> {
        Access::component::<T>(false)
    }
}

impl<T> Foreign<T> {
    pub fn access(&self) -> Option<Access> {
        None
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
