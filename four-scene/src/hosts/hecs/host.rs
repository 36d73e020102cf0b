//! A hecs world as a host.

use std::any::{Any, TypeId};
use std::ops::Deref;

use hecs_0_11::{Component, Entity, EntityBuilder, Satisfies, World};

use super::access::Access;
use super::fill::{self, Unseated};
use super::{Name, Parent, type_names};
use crate::world::{
    Batch, ComponentType, Entry, HeldType, HeldValue, Host, HostEntity, Kept, Memory, Part,
    Transient,
};
use crate::{NodeId, Transform};

impl HostEntity for Entity {
    #[inline]
    fn to_bits(self) -> u64 {
        Entity::to_bits(self).get()
    }

    #[inline]
    fn from_bits(bits: u64) -> Option<Self> {
        Entity::from_bits(bits)
    }

    fn placeholder() -> Option<Self> {
        Some(Entity::DANGLING)
    }
}

crate::entity_field!(Entity);

/// The globals are the components of the entity that has the memory.
pub(super) fn find_globals(world: &World) -> Option<Entity> {
    world.query::<Entity>().with::<&Memory>().iter().next()
}

fn set_or_remove<T: Component>(world: &mut World, entity: Entity, component: Option<T>) {
    match component {
        Some(component) => _ = world.insert_one(entity, component),
        None => _ = world.remove_one::<T>(entity),
    }
}

type Parts<'p> = (
    Entity,
    Option<&'p NodeId>,
    Option<&'p Name>,
    Option<&'p Transform>,
    Option<&'p Parent>,
    Option<&'p Kept>,
    Satisfies<&'p Transient>,
);

impl Host for World {
    type Entity = Entity;
    type Access = Access;

    fn access(of: &ComponentType, _: bool) -> Result<Access, &'static str> {
        of.bound().copied().ok_or("is not a hecs `Component`")
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.get::<&Memory>(find_globals(self)?).ok()
    }

    fn set_memory(&mut self, memory: Memory) {
        match find_globals(self) {
            Some(holder) => _ = self.insert_one(holder, memory),
            None => _ = self.spawn((memory,)),
        }
    }

    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        self.contains(entity)
    }

    fn entities(&self, visit: impl FnMut(Entry<'_, Entity>)) {
        let mut query = self.query::<Parts<'_>>().without::<&Memory>();
        let entries =
            query.iter().map(|(entity, id, name, transform, parent, kept, is_transient)| {
                let (id, transform, parent) =
                    (id.copied(), transform.copied(), parent.map(|it| it.0));
                let name = name.map_or("", |name| &name.0);
                Entry { entity, id, name, transform, parent, kept, is_transient }
            });
        Entry::visit_all(entries, visit);
    }

    fn types(&self, mut visit: impl FnMut(HeldType<'_>, &[Entity])) {
        // A query visits the archetypes in turn, and only it gives whole handles.
        let (mut query, mut holders) = (self.query::<Entity>(), Vec::new());
        let mut entities = query.iter();
        for archetype in self.archetypes().filter(|archetype| !archetype.is_empty()) {
            holders.clear();
            holders.extend(entities.by_ref().take(archetype.len() as usize));
            if !archetype.has::<Memory>() {
                archetype.component_types().for_each(|held| visit(held.into(), &holders));
            }
        }
    }

    fn globals(&self, visit: impl FnMut(HeldType<'_>)) {
        if let Some(holder) = find_globals(self).and_then(|holder| self.entity(holder).ok()) {
            holder.component_types().map(HeldType::from).for_each(visit);
        }
    }

    fn get(&self, access: Access, holder: Option<Entity>, visit: impl FnOnce(&dyn Any)) {
        let (holder, mut visit) = (holder.or_else(|| find_globals(self)), Some(visit));
        self.get_all(access, holder.as_slice(), |_, held| _ = visit.take().map(|it| it(held)));
    }

    fn get_all(&self, access: Access, holders: &[Entity], mut visit: impl FnMut(Entity, &dyn Any)) {
        (access.get_all)(self, holders, &mut visit);
    }

    fn modify(&mut self, access: Access, holder: Option<Entity>, edit: impl FnOnce(&mut dyn Any)) {
        let Some(holder) = holder.or_else(|| find_globals(self)) else { return };
        let mut edit = Some(edit);
        (access.modify)(self, holder, &mut |held| _ = edit.take().map(|it| it(held)));
    }

    fn insert(&mut self, access: Access, holder: Option<Entity>, value: HeldValue<'_>) {
        let (holder, mut builder) =
            (holder.unwrap_or_else(|| super::globals(self)), EntityBuilder::new());
        (access.add)(&mut builder, value);
        _ = self.insert(holder, builder.build());
    }

    fn remove(&mut self, access: Access, holder: Option<Entity>) {
        holder.or_else(|| find_globals(self)).inspect(|&holder| (access.remove)(self, holder));
    }

    fn spawn(&mut self) -> Entity {
        self.spawn(())
    }

    fn despawn(&mut self, entity: Entity) {
        _ = self.despawn(entity);
    }

    fn clear(&mut self, entity: Entity) {
        if self.contains(entity) {
            self.spawn_at(entity, ());
        }
    }

    fn set(&mut self, entity: Entity, part: Part<'_, Entity>) {
        match part {
            Part::Id(id) => _ = self.insert_one(entity, id),
            Part::Name(name) => {
                set_or_remove(self, entity, (!name.is_empty()).then(|| Name::new(name)))
            }
            Part::Transform(transform) => _ = self.insert_one(entity, transform),
            Part::Parent(parent) => set_or_remove(self, entity, parent.map(Parent)),
            Part::Kept(kept) => set_or_remove(self, entity, kept),
            Part::NotTransient => _ = self.remove_one::<Transient>(entity),
        }
    }

    fn fill(&mut self, batch: &mut Batch<'_, Self>) {
        fill::fill(self, batch);
    }

    fn is_part(held: TypeId) -> bool {
        [TypeId::of::<Name>(), TypeId::of::<Parent>(), TypeId::of::<Unseated>()].contains(&held)
    }

    fn describe(&mut self, held: TypeId) -> Option<String> {
        type_names::describe(self, held)
    }

    fn flush(&mut self) {
        self.flush();
    }
}
