//! The functions that reach one type's components, or its unique.
//!
//! They are compiled for every type that derives, so they do only what needs the type.

use std::any::{Any, TypeId};

use shipyard_0_11::sparse_set::SparseSet;
use shipyard_0_11::{Component, EntityId, Unique, UniqueStorage, World};

use crate::world::{Bind, HeldValue};

type Visit<'v> = &'v mut dyn FnMut(&dyn Any);
type Edit<'e> = &'e mut dyn FnMut(&mut dyn Any);

/// How to reach a type, where it is held.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// On entities.
    Component(ComponentAccess),
    /// As a global.
    Unique(UniqueAccess),
}

/// The table of a `Component`. Its functions must be given living entities only.
#[derive(Clone, Copy, Debug)]
pub struct ComponentAccess {
    /// The type of its `SparseSet`, which is what `holder_at` and `get` take.
    pub(super) storage: TypeId,
    pub(super) holder_at: fn(&dyn Any, usize) -> Option<EntityId>,
    pub(super) get: fn(&dyn Any, EntityId) -> Option<&dyn Any>,
    pub(super) modify: fn(&mut World, EntityId, Edit<'_>),
    pub(super) insert: fn(&mut World, EntityId, HeldValue<'_>),
}

impl<T: Component + Send + Sync> Bind<T> for ComponentAccess {
    fn bind() -> Self {
        Self {
            storage: TypeId::of::<SparseSet<T>>(),
            holder_at: |set, place| set.downcast_ref::<SparseSet<T>>()?.id_at(place),
            get: |set, entity| Some(component::<T>(set.downcast_ref()?, entity)?),
            modify: |world, entity, edit| {
                if let Ok(mut component) = world.get::<&mut T>(entity) {
                    edit(&mut **component);
                }
            },
            insert: |world, entity, value| world.add_component(entity, value.take::<T>()),
        }
    }
}

pub(super) fn component<T: Component>(set: &SparseSet<T>, entity: EntityId) -> Option<&T> {
    set.as_slice().get(set.index_of(entity)?)
}

/// The table of a `Unique`.
#[derive(Clone, Copy, Debug)]
pub struct UniqueAccess {
    /// The type of its `UniqueStorage`.
    pub(super) storage: TypeId,
    pub(super) get: fn(&World, Visit<'_>),
    pub(super) modify: fn(&mut World, Edit<'_>),
    pub(super) insert: fn(&mut World, HeldValue<'_>),
    pub(super) remove: fn(&mut World),
}

impl<T: Unique + Send + Sync> Bind<T> for UniqueAccess {
    fn bind() -> Self {
        Self {
            storage: TypeId::of::<UniqueStorage<T>>(),
            get: |world, visit| {
                if let Ok(unique) = world.get_unique::<&T>() {
                    visit(&*unique);
                }
            },
            modify: |world, edit| {
                if let Ok(mut unique) = world.get_unique::<&mut T>() {
                    edit(&mut *unique);
                }
            },
            // Adding it a second time would flag it as inserted, and not as modified.
            insert: |world, value| match world.get_unique::<&mut T>() {
                Ok(mut unique) => *unique = value.take(),
                Err(_) => world.add_unique(value.take::<T>()),
            },
            remove: |world| drop(world.remove_unique::<T>()),
        }
    }
}
