//! Which type each storage of a world holds, and for which entities.
//!
//! A storage tells only its own type and name. The tables lead from that type to the one inside it. Any
//! type without a table has no codec, and is cut out of the name.

use std::any::{TypeId, type_name};
use std::cell::LazyCell;
use std::sync::LazyLock;

use foldhash::HashMap;
use shipyard_0_11::advanced::{Entities, Storage};
use shipyard_0_11::all_storages::{AllStorages, CustomStorageAccess};
use shipyard_0_11::sparse_set::SparseSet;
use shipyard_0_11::{EntityId, UniqueStorage};

use super::access::{ComponentAccess, UniqueAccess};
use super::{Name, parts, storages};
use crate::world::{ComponentType, HeldType, Memory};

/// Every type that has a table, by the type of its storage.
static BY_STORAGE: LazyLock<HashMap<TypeId, &'static ComponentType>> = LazyLock::new(|| {
    let storages = ComponentType::all().flat_map(|of| {
        let set = of.bound::<ComponentAccess>().map(|access| access.storage);
        let unique = of.bound::<UniqueAccess>().map(|access| access.storage);
        set.into_iter().chain(unique).map(move |storage| (storage, of))
    });
    storages.collect()
});

pub(super) fn visit_types(all: &AllStorages, mut visit: impl FnMut(HeldType<'_>, &[EntityId])) {
    let entities = storages::entities(all);
    let living = LazyCell::new(|| Vec::from_iter(entities.iter()));
    let mut holders = Vec::new();
    visit_storages(all, |storage, held, of| {
        let Some(sparse) = storage.sparse_array() else { return };
        holders.clear();
        match of.and_then(ComponentType::bound::<ComponentAccess>) {
            Some(access) => {
                let set = storage.any();
                let listed = (0..).map_while(|place| (access.holder_at)(set, place));
                // `delete_unchecked` leaves components behind. When the next entity with that index
                // overwrites one, shipyard may list it under a wrong generation.
                let heir = |listed: EntityId| {
                    let place = living.binary_search_by_key(&listed.index(), |it| it.index());
                    Some(living[place.ok()?]).filter(|&heir| sparse.contains(heir))
                };
                let holder = |it| if entities.is_alive(it) { Some(it) } else { heir(it) };
                holders.extend(listed.filter_map(holder));
            }
            None => holders.extend(living.iter().filter(|&&entity| sparse.contains(entity))),
        }
        if !holders.is_empty() {
            visit(held, &holders);
        }
    });
}

/// A custom storage that does not say which entities it is about counts as a global.
pub(super) fn visit_globals(all: &AllStorages, mut visit: impl FnMut(HeldType<'_>)) {
    visit_storages(all, |storage, held, _| {
        if storage.sparse_array().is_none() {
            visit(held);
        }
    });
}

/// Visits each of the game's storages that is not empty.
fn visit_storages(
    all: &AllStorages,
    mut visit: impl FnMut(&dyn Storage, HeldType<'_>, Option<&ComponentType>),
) {
    for storage in all.iter_storages().iter().map(|it| &**it).filter(|it| !it.is_empty()) {
        let (id, name) = (storage.any().type_id(), storage.name());
        let whole = HeldType { name: Some(&name), ..id.into() };
        let by_name = |name| HeldType { name: Some(name), ..HeldType::default() };
        if let Some(held) = without_thread_wrapper(&name).and_then(held_name) {
            visit(storage, by_name(held), None);
        } else if !is_seen_by_views(all, storage) {
            visit(storage, whole, None);
        } else if let Some(&of) = BY_STORAGE.get(&id) {
            visit(storage, HeldType { name: Some(of.name()), ..of.id().into() }, Some(of));
        } else if id != TypeId::of::<Entities>() && !parts::is_own_storage(id) {
            visit(storage, held_name(&name).map_or(whole, by_name), None);
        }
    }
}

/// A second storage of one type lies under a custom id, where no table reaches it.
fn is_seen_by_views(all: &AllStorages, storage: &dyn Storage) -> bool {
    let seen = storages::find(all, storage.any().type_id());
    seen.is_some_and(|seen| std::ptr::addr_eq(&*seen, storage))
}

/// The storage inside a `NonSend`, `NonSync` or `NonSendSync`. Those types exist only with shipyard's
/// feature `thread_local`, so they are known by their module.
fn without_thread_wrapper(storage: &str) -> Option<&str> {
    let (wrapper, inner) = split_generic(storage)?;
    wrapper.starts_with("shipyard::borrow::").then_some(inner)
}

/// The `T` of a `SparseSet<T>` or a `UniqueStorage<T>`.
fn held_name(storage: &str) -> Option<&str> {
    let (outer, held) = split_generic(storage)?;
    let samples = [type_name::<SparseSet<Name>>(), type_name::<UniqueStorage<Memory>>()];
    samples.into_iter().filter_map(split_generic).any(|(known, _)| known == outer).then_some(held)
}

fn split_generic(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix('>')?.split_once('<')
}
