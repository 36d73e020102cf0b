//! A Bevy world as a host.
//!
//! It goes by tables and not by queries, which would pass over disabled entities.

use std::any::{Any, TypeId};
use std::ops::Deref;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::access::{Access, Transitioning};
use super::computed::{self, Computed, Rules};
use super::fill::{self, Unseated};
use super::own::{Catalog, Remembered, from_bevy, to_bevy};
use super::reflect::Reflection;
use super::relationships::{self, List};
use super::required::{self, Implied, Removed};
use super::standing::{self, Standing};
use super::{advice, handle, plugin, visibility};
use crate::world::{
    Batch, ComponentType, Entry, HeldType, HeldValue, Host, HostEntity, Kept, Memory, Part,
    Sources, Transient,
};
use crate::{Context, Registry};

const MODEL_PART: &str = "it is on a part of a model, which Bevy spawns anew; add it again when the \
                          model is ready, and mark it as run-time only with `transient!`";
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
    holder.or_else(|| world.resource_entities().get(world.components().get_id(access.id())?))
}

fn show(info: &ComponentInfo, is_computed: bool, visit: impl FnOnce(HeldType<'_>)) {
    visit(HeldType { id: info.type_id(), name: Some(&info.name()), is_computed });
}

impl Host for World {
    type Entity = Entity;
    type Access = Access;

    const HAS_RELATIONSHIPS: bool = true;

    fn access(of: &ComponentType, is_global: bool) -> Result<Access, &'static str> {
        Access::of(of, is_global)
    }

    fn memory(&self) -> Option<impl Deref<Target = Memory>> {
        self.get_resource::<Remembered>().map(|remembered| &remembered.memory)
    }

    fn set_memory(&mut self, memory: Memory) {
        self.insert_resource(Remembered { memory, asset_types: Default::default() });
    }

    fn contains(&self, entity: Entity) -> bool {
        self.get_entity(entity).is_ok()
    }

    fn entities(&self, visit: impl FnMut(Entry<'_, Entity>)) {
        let standings = standing::standings(self);
        let entry = |&entity: &Entity| {
            let it = self.get_entity(entity).ok()?;
            let standing = standings[it.location().archetype_id.index()];
            (standing != Standing::Machinery).then(|| Entry {
                entity,
                id: it.get().copied(),
                name: it.get::<Name>().map_or("", Name::as_str),
                transform: it.get().map(from_bevy),
                parent: it.get().map(ChildOf::parent),
                kept: it.get(),
                is_transient: standing == Standing::Transient,
            })
        };
        let entities = self.storages().tables.iter().flat_map(|table| table.entities());
        Entry::visit_all(entities.filter_map(entry), visit);
    }

    fn types(&self, mut visit: impl FnMut(HeldType<'_>, &[Entity])) {
        let mut rules = Rules::new(self);
        for (archetype, standing) in self.archetypes().iter().zip(standing::standings(self)) {
            if standing == Standing::Machinery || archetype.is_empty() {
                continue;
            }
            let mut rows = Vec::from_iter(archetype.entities());
            rows.sort_unstable_by_key(|row| row.table_row().index());
            let holders = Vec::from_iter(rows.iter().map(|row| row.id()));
            if Removed::of(self, archetype).is_some() {
                visit(TypeId::of::<Removed>().into(), &holders);
            }
            for id in archetype.iter_components() {
                let Some(info) = self.components().get_info(id) else { continue };
                let mut list = |is_computed, holders: &[Entity]| {
                    show(info, is_computed, |held| visit(held, holders));
                };
                match rules.of(id, info, archetype) {
                    Computed::All => list(true, &holders),
                    Computed::None => list(false, &holders),
                    Computed::Where(is_computed) => {
                        let is_computed = |&holder: &Entity| is_computed(self, holder, info);
                        let each = Vec::from_iter(holders.iter().map(|it| (is_computed(it), *it)));
                        for run in each.chunk_by(|one, next| one.0 == next.0) {
                            list(run[0].0, &Vec::from_iter(run.iter().map(|it| it.1)));
                        }
                    }
                }
            }
        }
    }

    fn globals(&self, mut visit: impl FnMut(HeldType<'_>)) {
        for (_, info, _) in self.iter_resources() {
            show(info, computed::is_unsaved_resource(self, info), &mut visit);
        }
    }

    fn get(&self, access: Access, holder: Option<Entity>, visit: impl FnOnce(&dyn Any)) {
        let holder = find(self, access, holder).and_then(|holder| self.get_entity(holder).ok());
        match access.id() == TypeId::of::<Removed>() {
            true => holder.and_then(|it| Removed::of(self, it.archetype())).map(|it| visit(&it)),
            false => holder.and_then(|it| access.read(it)).map(visit),
        };
    }

    fn get_all(&self, access: Access, holders: &[Entity], mut visit: impl FnMut(Entity, &dyn Any)) {
        match access {
            Access::Typed(typed) if access.id() != TypeId::of::<Removed>() => {
                (typed.read_all)(self, holders, &mut visit)
            }
            _ => {
                holders
                    .iter()
                    .for_each(|&it| Host::get(self, access, Some(it), |held| visit(it, held)));
            }
        }
    }

    fn modify(&mut self, access: Access, holder: Option<Entity>, edit: impl FnOnce(&mut dyn Any)) {
        let Some(holder) = find(self, access, holder) else { return };
        let mut edit = Some(edit);
        access.modify(self, holder, &mut |held| _ = edit.take().map(|it| it(held)));
    }

    fn insert(&mut self, access: Access, holder: Option<Entity>, value: HeldValue<'_>) {
        match (access.set_resource(), holder) {
            (Some(set), _) => set(self, value.into_box()),
            (None, Some(holder)) => fill::insert(self, access, holder, value),
            (None, None) => unreachable!("only a resource has access as a global"),
        }
    }

    fn remove(&mut self, access: Access, holder: Option<Entity>) {
        let id = access.register(self);
        let Some(holder) = holder else {
            self.remove_resource_by_id(id);
            return;
        };
        // Bevy removes a target with its last source. Removing it here would cut off the others.
        if relationships::listed(self, holder, id).is_none_or(|sources| sources.is_empty()) {
            required::remove(self, holder, id);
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
            holder.world().components().get_info(id).and_then(List::of).is_some()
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

    fn finish_edit(&mut self, entity: Entity, removed: &[Access]) {
        required::restore(self, entity, removed);
        visibility::give_to_ancestors(self, [entity].into_iter());
    }

    fn sources(&self, visit: impl FnMut(Sources<'_, Entity>)) {
        relationships::visit_all(self, visit);
    }

    fn order_sources(&mut self, relationship: TypeId, target: Entity, sources: &[Entity]) {
        relationships::order(self, relationship, target, sources);
    }

    fn hidden(&self) -> Option<Vec<Entity>> {
        visibility::hidden(self)
    }

    fn set_visible(&mut self, entity: Entity, is_visible: bool) {
        visibility::set(self, entity, is_visible);
    }

    fn own_entities(&self) -> Vec<Entity> {
        standing::devices(self).chain(standing::model_parts(self)).collect()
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
            TypeId::of::<Implied>(),
            TypeId::of::<Catalog>(),
            TypeId::of::<Reflection>(),
            TypeId::of::<Transitioning>(),
        ]
        .contains(&held)
    }

    fn advice(&self, held: HeldType<'_>, is_global: bool) -> Option<String> {
        advice::for_unclaimed(self, held, is_global)
    }

    fn out_of_reach(&self, mut visit: impl FnMut(&[TypeId], bool, &str)) {
        let (standings, resources) = (standing::standings(self), self.resource_entities());
        let infos = |entity| self.inspect_entity(entity).into_iter().flatten();
        for (archetype, standing) in self.archetypes().iter().zip(standings) {
            let is_own = matches!(standing, Standing::Machinery | Standing::Device)
                && !self.component_id::<Transient>().is_some_and(|id| archetype.contains(id));
            let Some(first) = archetype.entities().first().filter(|_| is_own) else { continue };
            // Bevy's reflected components there are the device or the observer itself.
            let others = infos(first.id()).filter(|(id, info)| {
                resources.get(*id) != Some(first.id())
                    && computed::name_in_bevy(&info.name()).is_none()
            });
            visit(
                &Vec::from_iter(others.filter_map(|(_, info)| info.type_id())),
                false,
                OWN_ENTITY,
            );
        }
        // What is reflected may have come with the model.
        let registry = self.get_resource::<AppTypeRegistry>().map(|it| it.read());
        for part in standing::model_parts(self).filter(|&it| self.get::<Transient>(it).is_none()) {
            let types = infos(part).filter_map(|(_, info)| info.type_id());
            let added = types.filter(|&id| registry.as_ref().is_none_or(|it| !it.contains(id)));
            visit(&Vec::from_iter(added), false, MODEL_PART);
        }
        drop(registry);
        let present = self.storages().non_sends.iter().filter(|(_, data)| data.is_present());
        for id in present.map(|(id, _)| id).filter(|&id| !self.contains_resource_by_id(id)) {
            let held = self.components().get_info(id).and_then(ComponentInfo::type_id);
            visit(held.as_slice(), true, NON_SEND);
        }
    }

    fn registry(&self) -> crate::Result<Option<Registry>> {
        Ok(Reflection::types_of(self)?.map(|types| types.registry.clone()))
    }

    fn context(&self, context: Context) -> Context {
        plugin::context(self, handle::context(self, context))
    }

    fn flush(&mut self) {
        self.flush();
    }
}
