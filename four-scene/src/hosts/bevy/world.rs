//! How the shared code reaches into a Bevy world.
//!
//! It goes by archetypes and not by queries, which would pass over disabled entities.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::SystemIdMarker;
use bevy_transform::components::Transform;

use super::access::{Access, Kind};
use super::handle::Server;
use super::own::Remembered;
use super::write::{self, Scratch};
use super::{Transient, computed, turn};
use crate::base::id::NodeId;
use crate::base::prefetch::prefetch;
use crate::codec::wire::Context;
use crate::hosts::world::binding::Binding;
use crate::hosts::world::ecs::{Bits, Ecs, Frame, HeldType, Resident};
use crate::hosts::world::identity::Identity;
use crate::hosts::world::memory::Memory;
use crate::hosts::world::stage::Staged;
use crate::model::node::Node;

use bevy_ecs::prelude::*;

impl From<Entity> for Bits {
    fn from(entity: Entity) -> Self {
        Self(entity.to_bits())
    }
}

fn entity(bits: Bits) -> Entity {
    Entity::from_bits(bits.0)
}

fn has(archetype: &Archetype, component: Option<ComponentId>) -> bool {
    component.is_some_and(|id| archetype.contains(id))
}

/// The components of the entities that are no nodes, and that nothing saved can refer to.
fn machinery(world: &World) -> [Option<ComponentId>; 3] {
    [
        world.component_id::<IsResource>(),
        world.component_id::<Observer>(),
        world.component_id::<SystemIdMarker>(),
    ]
}

fn devices(world: &World) -> Vec<Option<ComponentId>> {
    let all = world.components().iter_registered();
    all.filter(|(_, info)| computed::is_device(info)).map(|(id, _)| Some(id)).collect()
}

fn held(info: &ComponentInfo, is_computed: bool) -> HeldType {
    HeldType { id: info.type_id(), name: Some(info.name().to_string()), is_computed }
}

impl Ecs for World {
    type Entity = Entity;
    type View<'w> = EntityRef<'w>;
    type Access = Access;
    type Scratch = Scratch;

    const PLACEHOLDER: Bits = Bits(Entity::PLACEHOLDER.to_bits());

    fn entity(bits: Bits) -> Entity {
        entity(bits)
    }

    fn is_valid(bits: Bits) -> bool {
        Entity::try_from_bits(bits.0).is_some()
    }

    fn index(bits: Bits) -> u32 {
        entity(bits).index_u32()
    }

    fn access(binding: &Binding, is_global: bool) -> Result<Access, &'static str> {
        let is_resource = |access: &Access| matches!(access.kind, Kind::Resource { .. });
        match binding.bevy {
            Some(access) if is_resource(&access) == is_global => Ok(access),
            _ if is_global => Err("is not a Bevy `Resource`"),
            Some(_) => Err("is a Bevy `Resource`, which a node cannot have"),
            None => Err("is not a Bevy `Component`"),
        }
    }

    fn is_structural(held: TypeId) -> bool {
        [
            TypeId::of::<NodeId>(),
            TypeId::of::<Name>(),
            TypeId::of::<ChildOf>(),
            TypeId::of::<Children>(),
            TypeId::of::<Transform>(),
            TypeId::of::<Transient>(),
            TypeId::of::<Identity>(),
            TypeId::of::<Remembered>(),
        ]
        .contains(&held)
    }

    fn residents(&self) -> Vec<Resident> {
        let (machinery, mut transients) = (machinery(self), devices(self));
        transients.push(self.component_id::<Transient>());
        // `None` for the machinery, and otherwise whether its entities are transient.
        let standing = |archetype: &Archetype| {
            let has_any = |ids: &[_]| ids.iter().any(|&id| has(archetype, id));
            (!has_any(&machinery)).then(|| has_any(&transients))
        };
        let standings: Vec<_> = self.archetypes().iter().map(standing).collect();
        let mut residents = Vec::with_capacity(self.entities().len() as usize);
        self.iter_entities().for_each(|it| {
            let archetype = it.location().archetype_id.index();
            residents.extend(standings[archetype].map(|is_transient| Resident {
                entity: it.id().into(),
                index: it.id().index_u32(),
                archetype,
                id: it.get().copied(),
                parent: it.get::<ChildOf>().map(|of| of.parent().into()),
                identity: it.get().cloned(),
                is_transient,
            }));
        });
        residents
    }

    fn own_entities(&self) -> Vec<Bits> {
        let (own, transient) =
            ([&machinery(self)[..], &devices(self)].concat(), self.component_id::<Transient>());
        let is_own = |it: &&Archetype| own.iter().any(|&id| has(it, id)) && !has(it, transient);
        let archetypes = self.archetypes().iter().filter(is_own);
        archetypes.filter_map(|it| Some(it.entities().first()?.id().into())).collect()
    }

    fn sibling_places(&self, mut visit: impl FnMut(Bits, usize)) {
        let archetypes =
            self.archetypes().iter().filter(|it| has(it, self.component_id::<Children>()));
        // Apart from the visits, so that the reads of the lists overlap.
        let lists: Vec<&[Entity]> = (archetypes.flat_map(Archetype::entities))
            .filter_map(|it| Some(&**self.get::<Children>(it.id())?))
            .collect();
        for children in lists {
            children.iter().enumerate().for_each(|(place, &child)| visit(child.into(), place));
        }
    }

    fn types(&self, holder: Bits) -> Vec<HeldType> {
        let Ok(holder) = self.get_entity(entity(holder)) else { return Vec::new() };
        let infos =
            holder.archetype().iter_components().filter_map(|id| self.components().get_info(id));
        infos.map(|info| held(info, computed::is_computed(info))).collect()
    }

    fn globals(&self) -> Vec<(Bits, HeldType)> {
        let global = |(id, info, _)| {
            Some((
                self.resource_entities().get(id)?.into(),
                held(info, computed::is_bevys_resource(info)),
            ))
        };
        self.iter_resources().filter_map(global).collect()
    }

    fn non_send_data(&self) -> Vec<HeldType> {
        let present = self.storages().non_sends.iter().filter(|(_, data)| data.is_present());
        let ids = present.map(|(id, _)| id).filter(|&id| !self.contains_resource_by_id(id));
        ids.filter_map(|id| Some(held(self.components().get_info(id)?, false))).collect()
    }

    fn view(&self, holder: Bits) -> Option<EntityRef<'_>> {
        self.get_entity(entity(holder)).ok()
    }

    fn views(&self) -> impl Iterator<Item = (Bits, EntityRef<'_>)> {
        self.iter_entities().map(|holder| (holder.id().into(), holder))
    }

    fn prefetch_name(holder: EntityRef<'_>) {
        holder.get::<Name>().and_then(|name| name.as_bytes().first()).map(prefetch);
    }

    fn node(holder: EntityRef<'_>, id: NodeId) -> Node {
        let Transform { translation, rotation, scale } =
            holder.get().unwrap_or(&Transform::IDENTITY);
        let transform = crate::Transform {
            position: translation.to_array(),
            rotation: rotation.to_array(),
            scale: scale.to_array(),
        };
        Node { transform, ..Node::new(id, holder.get::<Name>().map_or("", Name::as_str)) }
    }

    fn read<R>(
        access: Access,
        holder: EntityRef<'_>,
        visit: impl FnOnce(&dyn Any) -> R,
    ) -> Option<R> {
        (access.read)(holder).map(visit)
    }

    fn in_turn<R>(&mut self, call: impl FnOnce(&mut Self) -> crate::Result<R>) -> crate::Result<R> {
        turn::take(self, call)
    }

    fn entering(&self, context: Context) -> Context {
        context.with(Server::of(self))
    }

    fn memory(&self) -> Option<Arc<Memory>> {
        self.get_resource::<Remembered>().map(|remembered| remembered.0.clone())
    }

    fn set_memory(&mut self, memory: Memory) {
        self.insert_resource(Remembered(Arc::new(memory)));
    }

    fn spawn_empty(&mut self) -> Bits {
        self.spawn_empty().id().into()
    }

    fn despawn(&mut self, holder: Bits) {
        _ = self.try_despawn(entity(holder));
    }

    fn vacate(&mut self, holder: Bits) {
        _ = self.get_entity_mut(entity(holder)).map(|mut holder| _ = holder.despawn_children());
        let Ok(mut holder) = self.get_entity_mut(entity(holder)) else { return };
        // Taking those off would take the relationships off the entities that refer to this one.
        let is_target = |&id: &ComponentId| {
            let accessor = holder
                .world()
                .components()
                .get_info(id)
                .and_then(ComponentInfo::relationship_accessor);
            matches!(accessor, Some(RelationshipAccessor::RelationshipTarget { .. }))
        };
        let others: Vec<_> =
            holder.archetype().iter_components().filter(|id| !is_target(id)).collect();
        holder.remove_by_ids(&others);
    }

    fn identify(&mut self, holder: Bits, identity: Identity) {
        match self.get_entity_mut(entity(holder)) {
            Ok(mut holder) if identity.is_vacant => _ = holder.insert(identity),
            Ok(mut holder) => _ = holder.insert((identity.id, identity)),
            Err(_) => {}
        }
    }

    fn set_parent(&mut self, child: Bits, parent: Option<Bits>) {
        let Ok(mut child) = self.get_entity_mut(entity(child)) else { return };
        match parent.map(entity) {
            parent if parent == child.get::<ChildOf>().map(ChildOf::parent) => {}
            Some(parent) => _ = child.insert(ChildOf(parent)),
            None => _ = child.remove::<ChildOf>(),
        }
    }

    fn order_children(&mut self, parent: Bits, ordered: &[Bits]) {
        let Some(mut children) = self.get_mut::<Children>(entity(parent)) else { return };
        if ordered.is_empty() || children.iter().map(Bits::from).eq(ordered.iter().copied()) {
            return;
        }
        let mut present: EntityHashSet = children.iter().collect();
        let ordered: Vec<_> =
            ordered.iter().map(|&it| entity(it)).filter(|it| present.contains(it)).collect();
        present = ordered.iter().copied().collect();
        let places =
            children.collection_mut_risky().iter_mut().filter(|child| present.contains(*child));
        places.zip(ordered).for_each(|(place, child)| *place = child);
    }

    fn remove(&mut self, access: Access, holder: Bits) {
        match access.kind {
            Kind::Component { register, .. } => {
                let id = register(self);
                _ = self
                    .get_entity_mut(entity(holder))
                    .map(|mut holder| _ = holder.remove_by_id(id));
            }
            Kind::Target { remove, .. } => remove(self, entity(holder)),
            Kind::Resource { .. } => {}
        }
    }

    fn write(
        &mut self,
        scratch: &mut Scratch,
        holder: Bits,
        frame: Frame<'_>,
        staged: &mut [Staged<Access>],
        rows: impl Iterator<Item = (usize, usize)>,
    ) {
        write::write(self, scratch, entity(holder), frame, staged, rows);
    }

    fn finish_writing(
        &mut self,
        scratch: Scratch,
        staged: &mut [Staged<Access>],
    ) -> Vec<(Bits, usize)> {
        write::finish(self, scratch, staged)
    }

    fn set_global(&mut self, staged: &mut Staged<Access>, row: usize) {
        if let Kind::Resource { insert } = staged.access.kind {
            insert(self, &mut *staged.values, row);
        }
    }
}
