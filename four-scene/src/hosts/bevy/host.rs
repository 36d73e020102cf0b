//! A Bevy world as a host.
//!
//! It goes by tables and not by queries, which would pass over disabled entities.

use std::any::{Any, TypeId};
use std::ops::Deref;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_transform::components::Transform;
use foldhash::HashMap;

use super::access::{Access, BevyComponent, BevyRelationship, BevyResource, BevyTarget, Kind};
use super::computed::{self, Standing};
use super::fill::{self, Unseated};
use super::handle::Server;
use super::own::{Remembered, from_bevy, to_bevy};
use crate::Context;
use crate::world::{
    Batch, ComponentType, Entry, HeldType, Host, HostEntity, Kept, Memory, Part, Transient, Value,
};

const OWN_ENTITY: &str = "it is on the entity of a resource, an observer, a system or a device; \
                          move it to another, or give that one `Transient`";
const NON_SEND: &str = "it is non-send data; make it a resource";

impl HostEntity for Entity {
    #[inline]
    fn to_bits(self) -> u64 {
        Entity::to_bits(self)
    }

    #[inline]
    fn from_bits(bits: u64) -> Option<Self> {
        Entity::try_from_bits(bits)
    }

    #[inline]
    fn index(self) -> u32 {
        self.index_u32()
    }

    fn placeholder() -> Option<Self> {
        Some(Entity::PLACEHOLDER)
    }
}

crate::entity_field!(Entity);

/// A resource is a component of an entity of its own.
fn find(world: &World, access: Access, holder: Option<Entity>) -> Option<Entity> {
    holder.or_else(|| world.resource_entities().get(world.components().get_id(access.id)?))
}

fn show(info: &ComponentInfo, is_computed: bool, visit: impl FnOnce(HeldType<'_>)) {
    visit(HeldType { id: info.type_id(), name: Some(&info.name()), is_computed });
}

impl Host for World {
    type Entity = Entity;
    type Access = Access;

    fn access(of: &ComponentType, is_global: bool) -> Result<Access, &'static str> {
        let target = of.bound::<BevyTarget>().map(|it| it.0);
        let is_relationship = of.bound::<BevyRelationship>().is_some();
        let component = of.bound::<BevyComponent>().map(|it| Access { is_relationship, ..it.0 });
        match of.bound::<BevyResource>() {
            Some(resource) if is_global => Ok(resource.0),
            Some(_) => Err("is a Bevy `Resource`, which a node cannot have"),
            None if is_global => Err("is not a Bevy `Resource`"),
            None => target.or(component).ok_or("is not a Bevy `Component`"),
        }
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.get_resource::<Remembered>().map(|remembered| &remembered.0)
    }

    fn set_memory(&mut self, memory: Memory) {
        self.insert_resource(Remembered(memory));
    }

    fn contains(&self, entity: Entity) -> bool {
        self.get_entity(entity).is_ok()
    }

    fn entities(&self, mut visit: impl FnMut(Entry<'_, Entity>)) {
        let standings = computed::standings(self);
        let entities = self.storages().tables.iter().flat_map(|table| table.entities());
        for it in entities.filter_map(|&entity| self.get_entity(entity).ok()) {
            let standing = standings[it.location().archetype_id.index()];
            if standing != Standing::Machinery {
                visit(Entry {
                    entity: it.id(),
                    id: it.get().copied(),
                    name: it.get::<Name>().map_or("", Name::as_str),
                    transform: it.get().map(from_bevy),
                    parent: it.get().map(ChildOf::parent),
                    kept: it.get(),
                    is_transient: standing != Standing::Node,
                });
            }
        }
    }

    fn types(&self, mut visit: impl FnMut(HeldType<'_>, &[Entity])) {
        let (standings, mut are_computed) = (computed::standings(self), HashMap::default());
        for (archetype, standing) in self.archetypes().iter().zip(standings) {
            if standing == Standing::Machinery || archetype.is_empty() {
                continue;
            }
            let mut rows = Vec::from_iter(archetype.entities());
            rows.sort_unstable_by_key(|row| row.table_row().index());
            let holders = Vec::from_iter(rows.iter().map(|row| row.id()));
            for id in archetype.iter_components() {
                let Some(info) = self.components().get_info(id) else { continue };
                let is_computed =
                    are_computed.entry(id).or_insert_with(|| computed::is_computed(info));
                show(info, *is_computed, |held| visit(held, &holders));
            }
        }
    }

    fn globals(&self, mut visit: impl FnMut(HeldType<'_>)) {
        for (_, info, _) in self.iter_resources() {
            show(info, computed::is_bevys_resource(info), &mut visit);
        }
    }

    fn get(&self, access: Access, holder: Option<Entity>, visit: impl FnOnce(&dyn Any)) {
        let holder = find(self, access, holder).and_then(|holder| self.get_entity(holder).ok());
        holder.and_then(access.read).map(visit);
    }

    fn modify(&mut self, access: Access, holder: Option<Entity>, edit: impl FnOnce(&mut dyn Any)) {
        let Some(holder) = find(self, access, holder) else { return };
        let mut edit = Some(edit);
        (access.modify)(self, holder, &mut |held| _ = edit.take().map(|it| it(held)));
    }

    fn insert(&mut self, access: Access, holder: Option<Entity>, value: Value<'_>) {
        match (access.kind, holder) {
            (Kind::Resource { insert, .. }, _) => insert(self, value),
            (Kind::Target { restore, .. }, Some(holder)) => restore(self, holder, value),
            (Kind::Component { .. }, Some(holder)) => fill::insert(self, access, holder, value),
            (_, None) => unreachable!("only a resource has access as a global"),
        }
    }

    fn remove(&mut self, access: Access, holder: Option<Entity>) {
        match (access.kind, holder) {
            (Kind::Resource { remove, .. }, _) => remove(self),
            (Kind::Target { remove, .. }, Some(holder)) => remove(self, holder),
            (Kind::Component { register, .. }, Some(holder)) => {
                let id = register(self);
                _ = self.get_entity_mut(holder).map(|mut holder| _ = holder.remove_by_id(id));
            }
            (_, None) => unreachable!("only a resource has access as a global"),
        }
    }

    fn spawn(&mut self) -> Entity {
        self.spawn_empty().id()
    }

    fn despawn(&mut self, entity: Entity) {
        _ = self.try_despawn(entity);
    }

    fn clear(&mut self, entity: Entity) {
        _ = self.get_entity_mut(entity).map(|mut holder| _ = holder.despawn_children());
        let Ok(mut holder) = self.get_entity_mut(entity) else { return };
        // Taking those off would take the relationships off the entities that refer to this one.
        let is_target = |&id: &ComponentId| {
            let info = holder.world().components().get_info(id);
            let accessor = info.and_then(ComponentInfo::relationship_accessor);
            matches!(accessor, Some(RelationshipAccessor::RelationshipTarget { .. }))
        };
        let others =
            Vec::from_iter(holder.archetype().iter_components().filter(|id| !is_target(id)));
        holder.remove_by_ids(&others);
    }

    fn set(&mut self, entity: Entity, part: Part<'_, Entity>) {
        let Ok(mut it) = self.get_entity_mut(entity) else { return };
        match part {
            Part::Id(id) => it.insert(id),
            Part::Name("") => it.remove::<Name>(),
            Part::Name(name) => it.insert(Name::new(name.to_owned())),
            Part::Transform(transform) => it.insert(to_bevy(transform)),
            Part::Parent(parent) if parent == it.get().map(ChildOf::parent) => return,
            Part::Parent(Some(parent)) => it.insert(ChildOf(parent)),
            Part::Parent(None) => it.remove::<ChildOf>(),
            Part::Kept(Some(kept)) => it.insert(kept),
            Part::Kept(None) => it.remove::<Kept>(),
            Part::NotTransient => it.remove::<Transient>(),
        };
    }

    fn sibling_places(&self, mut visit: impl FnMut(Entity, usize)) {
        let Some(children) = self.component_id::<Children>() else { return };
        let archetypes = self.archetypes().iter().filter(|it| it.contains(children));
        // Apart from the visits, so that the reads of the lists overlap.
        let lists: Vec<&[Entity]> = (archetypes.flat_map(Archetype::entities))
            .filter_map(|it| Some(&**self.get::<Children>(it.id())?))
            .collect();
        for children in lists {
            children.iter().enumerate().for_each(|(place, &child)| visit(child, place));
        }
    }

    fn order_children(&mut self, parent: Entity, ordered: &[Entity]) {
        let Some(mut children) = self.get_mut::<Children>(parent).filter(|it| ***it != *ordered)
        else {
            return;
        };
        let mut present: EntityHashSet = children.iter().collect();
        let ordered = Vec::from_iter(ordered.iter().copied().filter(|it| present.contains(it)));
        present = ordered.iter().copied().collect();
        let places = children.collection_mut_risky().iter_mut().filter(|it| present.contains(*it));
        places.zip(ordered).for_each(|(place, child)| *place = child);
    }

    fn fill(&mut self, batch: &mut Batch<'_, Self>) {
        fill::fill(self, batch);
    }

    fn is_part(held: TypeId) -> bool {
        [
            TypeId::of::<Name>(),
            TypeId::of::<ChildOf>(),
            TypeId::of::<Children>(),
            TypeId::of::<Transform>(),
            TypeId::of::<Remembered>(),
            TypeId::of::<Unseated>(),
        ]
        .contains(&held)
    }

    fn out_of_reach(&self, mut visit: impl FnMut(&[TypeId], bool, &str)) {
        let (standings, resources) = (computed::standings(self), self.resource_entities());
        for (archetype, standing) in self.archetypes().iter().zip(standings) {
            let is_own = matches!(standing, Standing::Machinery | Standing::Device)
                && !self.component_id::<Transient>().is_some_and(|id| archetype.contains(id));
            let Some(first) = archetype.entities().first().filter(|_| is_own) else { continue };
            let others =
                archetype.iter_components().filter(|&id| resources.get(id) != Some(first.id()));
            let types = others.filter_map(|id| self.components().get_info(id)?.type_id());
            visit(&Vec::from_iter(types), false, OWN_ENTITY);
        }
        let present = self.storages().non_sends.iter().filter(|(_, data)| data.is_present());
        for id in present.map(|(id, _)| id).filter(|&id| !self.contains_resource_by_id(id)) {
            let held = self.components().get_info(id).and_then(ComponentInfo::type_id);
            visit(held.as_slice(), true, NON_SEND);
        }
    }

    fn context(&self, context: Context) -> Context {
        context.with(Server::of(self))
    }

    fn flush(&mut self) {
        self.flush();
    }
}
