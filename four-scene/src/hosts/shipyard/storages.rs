//! Borrowing a world's storages. shipyard's views would create those that are missing.

use std::any::TypeId;

use shipyard_0_11::advanced::atomic_refcell::ARef;
use shipyard_0_11::advanced::{Entities, Storage};
use shipyard_0_11::all_storages::{AllStorages, CustomStorageAccess};
use shipyard_0_11::{EntityId, World};

pub(super) fn all(world: &World) -> ARef<'_, &AllStorages> {
    world.all_storages().expect("no system is running")
}

pub(super) fn entities(all: &AllStorages) -> ARef<'_, &Entities> {
    all.custom_storage().expect("no system is running")
}

/// The storage that views of this type of storage see.
pub(super) fn find(all: &AllStorages, storage: TypeId) -> Option<ARef<'_, &dyn Storage>> {
    all.custom_storage_by_id(storage.into()).ok()
}

/// Drops a living entity's component, and flags it as deleted.
pub(super) fn delete(world: &mut World, storage: TypeId, entity: EntityId) {
    if let Ok(mut storage) = all(world).custom_storage_mut_by_id(storage.into()) {
        storage.delete(entity, world.get_tracking_timestamp());
    }
}
