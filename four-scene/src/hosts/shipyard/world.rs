//! A `World` as a host.

use std::any::{Any, TypeId};
use std::ops::Deref;

use shipyard_0_11::{EntityId, World};

use super::access::Access;
use super::{Name, Parent, listing, parts, storages};
use crate::world::{ComponentType, Entry, HeldType, HeldValue, Host, Memory, Part};

impl Host for World {
    type Entity = EntityId;
    type Access = Access;

    fn access(of: &ComponentType, is_global: bool) -> Result<Access, &'static str> {
        match is_global {
            true => of.bound().copied().map(Access::Unique).ok_or("is not a `Unique`"),
            false => of.bound().copied().map(Access::Component).ok_or("is not a `Component`"),
        }
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.get_unique::<&Memory>().ok()
    }

    fn set_memory(&mut self, memory: Memory) {
        self.add_unique(memory);
    }

    fn contains(&self, entity: EntityId) -> bool {
        storages::entities(&storages::all(self)).is_alive(entity)
    }

    fn entities(&self, visit: impl FnMut(Entry<'_, EntityId>)) {
        parts::visit_entries(&storages::all(self), visit);
    }

    fn types(&self, visit: impl FnMut(HeldType<'_>, &[EntityId])) {
        listing::visit_types(&storages::all(self), visit);
    }

    fn globals(&self, visit: impl FnMut(HeldType<'_>)) {
        listing::visit_globals(&storages::all(self), visit);
    }

    fn get(&self, access: Access, holder: Option<EntityId>, visit: impl FnOnce(&dyn Any)) {
        let mut visit = Some(visit);
        let mut visit = |value: &dyn Any| _ = visit.take().map(|visit| visit(value));
        match (access, holder) {
            (_, Some(entity)) => self.get_all(access, &[entity], |_, value| visit(value)),
            (Access::Unique(unique), None) => (unique.get)(self, &mut visit),
            (Access::Component(_), None) => {}
        }
    }

    fn get_all(
        &self,
        access: Access,
        holders: &[EntityId],
        mut visit: impl FnMut(EntityId, &dyn Any),
    ) {
        let Access::Component(component) = access else { return };
        let all = storages::all(self);
        let Some(storage) = storages::find(&all, component.storage) else { return };
        let (set, entities) = (storage.any(), storages::entities(&all));
        for &holder in holders.iter().filter(|&&holder| entities.is_alive(holder)) {
            if let Some(value) = (component.get)(set, holder) {
                visit(holder, value);
            }
        }
    }

    fn modify(
        &mut self,
        access: Access,
        holder: Option<EntityId>,
        edit: impl FnOnce(&mut dyn Any),
    ) {
        let mut edit = Some(edit);
        let mut edit = |value: &mut dyn Any| _ = edit.take().map(|edit| edit(value));
        match (access, holder) {
            (Access::Component(component), Some(entity)) if self.is_entity_alive(entity) => {
                (component.modify)(self, entity, &mut edit);
            }
            (Access::Unique(unique), None) => (unique.modify)(self, &mut edit),
            _ => {}
        }
    }

    fn insert(&mut self, access: Access, holder: Option<EntityId>, value: HeldValue<'_>) {
        match (access, holder) {
            (Access::Component(component), Some(entity)) if self.is_entity_alive(entity) => {
                (component.insert)(self, entity, value);
            }
            (Access::Unique(unique), None) => (unique.insert)(self, value),
            _ => {}
        }
    }

    fn remove(&mut self, access: Access, holder: Option<EntityId>) {
        match (access, holder) {
            (Access::Component(component), Some(entity)) if self.is_entity_alive(entity) => {
                storages::delete(self, component.storage, entity);
            }
            (Access::Unique(unique), None) => (unique.remove)(self),
            _ => {}
        }
    }

    fn spawn(&mut self) -> EntityId {
        self.add_entity(())
    }

    fn despawn(&mut self, entity: EntityId) {
        self.delete_entity(entity);
    }

    fn clear(&mut self, entity: EntityId) {
        // shipyard would strip a living entity of the same index and a lower generation.
        if self.is_entity_alive(entity) {
            self.strip(entity);
        }
    }

    fn set(&mut self, entity: EntityId, part: Part<'_, EntityId>) {
        if self.is_entity_alive(entity) {
            parts::set(self, entity, part);
        }
    }

    fn is_part(held: TypeId) -> bool {
        [TypeId::of::<Name>(), TypeId::of::<Parent>()].contains(&held)
    }
}
