//! The components that hold what a node has beside its own.

use std::any::TypeId;

use shipyard_0_11::advanced::atomic_refcell::ARef;
use shipyard_0_11::all_storages::{AllStorages, CustomStorageAccess};
use shipyard_0_11::sparse_set::SparseSet;
use shipyard_0_11::{Component, EntityId, Unique, UniqueStorage, World};

use super::access::component;
use super::storages;
use crate::world::{Entry, Kept, Memory, Part, Transient};
use crate::{NodeId, Transform};

/// The name of an entity's node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub String);

impl Name {
    /// A name. It need not be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}

/// Makes an entity's node the child of another's. Siblings keep the order that they were loaded or
/// first saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parent(pub EntityId);

/// Stands in for shipyard's derive, so that its feature `proc` can stay off.
macro_rules! components {
    ($($ty:ty),*) => {$(
        impl shipyard_0_11::Component for $ty {
            type Tracking = shipyard_0_11::track::Untracked;
        }
    )*};
}

pub(crate) use components;

components!(Kept, Name, NodeId, Parent, Transform, Transient);

impl Unique for Memory {}

/// Whether this is the type of a storage that holds a part, or the `Memory`.
pub(super) fn is_own_storage(storage: TypeId) -> bool {
    let own = [
        set_of::<Kept>(),
        set_of::<Name>(),
        set_of::<NodeId>(),
        set_of::<Parent>(),
        set_of::<Transform>(),
        set_of::<Transient>(),
        TypeId::of::<UniqueStorage<Memory>>(),
    ];
    own.contains(&storage)
}

pub(super) fn visit_entries(all: &AllStorages, mut visit: impl FnMut(Entry<'_, EntityId>)) {
    let (ids, names) = (Column::<NodeId>::of(all), Column::<Name>::of(all));
    let (transforms, parents) = (Column::<Transform>::of(all), Column::<Parent>::of(all));
    let (kept, marks) = (Column::<Kept>::of(all), Column::<Transient>::of(all));
    for entity in storages::entities(all).iter() {
        visit(Entry {
            entity,
            id: ids.get(entity).copied(),
            name: names.get(entity).map_or("", |name| &name.0),
            transform: transforms.get(entity).copied(),
            parent: parents.get(entity).map(|parent| parent.0),
            kept: kept.get(entity),
            is_transient: marks.get(entity).is_some(),
        });
    }
}

/// The entity must be alive.
pub(super) fn set(world: &mut World, entity: EntityId, part: Part<'_, EntityId>) {
    match part {
        Part::Id(id) => put(world, entity, Some(id)),
        Part::Name(name) => put(world, entity, (!name.is_empty()).then(|| Name::new(name))),
        Part::Transform(transform) => put(world, entity, Some(transform)),
        Part::Parent(parent) => put(world, entity, parent.map(Parent)),
        Part::Kept(kept) => put(world, entity, kept),
        Part::NotTransient => put(world, entity, None::<Transient>),
    }
}

fn put<T: Component + Send + Sync>(world: &mut World, entity: EntityId, part: Option<T>) {
    match part {
        Some(part) => world.add_component(entity, part),
        None => storages::delete(world, set_of::<T>(), entity),
    }
}

fn set_of<T: Component>() -> TypeId {
    TypeId::of::<SparseSet<T>>()
}

/// One part of every entity. The world may have no storage for it.
struct Column<'w, T: Component>(Option<ARef<'w, &'w SparseSet<T>>>);

impl<'w, T: Component> Column<'w, T> {
    fn of(all: &'w AllStorages) -> Self {
        Self(all.custom_storage().ok())
    }

    #[inline]
    fn get(&self, entity: EntityId) -> Option<&T> {
        component(self.0.as_deref()?, entity)
    }
}
