//! How the shared code reaches into a hecs world.

use std::any::{Any, TypeId};
use std::sync::Arc;

use hecs_0_11::{Component, Entity, EntityBuilder, EntityRef, World};

use super::{Name, Parent, Transient};
use crate::base::id::NodeId;
use crate::base::prefetch::prefetch;
use crate::hosts::world::binding::{Binding, take};
use crate::hosts::world::ecs::{Bits, Ecs, Frame, HeldType, Resident};
use crate::hosts::world::identity::Identity;
use crate::hosts::world::memory::Memory;
use crate::hosts::world::stage::Staged;
use crate::model::node::{Node, Transform};

/// Marks the entity that holds the globals.
pub(in crate::hosts) struct Globals(pub Option<Arc<Memory>>);

pub(in crate::hosts) fn find_globals(world: &World) -> Option<Entity> {
    world.query::<(Entity, &Globals)>().iter().next().map(|(entity, _)| entity)
}

type Read = fn(EntityRef<'_>, &mut dyn FnMut(&dyn Any));

#[derive(Clone, Copy)]
pub(in crate::hosts) struct Access {
    read: Read,
    add: fn(&mut EntityBuilder, &mut dyn Any, usize),
    remove: fn(&mut World, Entity),
}

impl Access {
    pub fn of<H: Component>() -> Self {
        Self {
            read: |entity, visit| entity.get::<&H>().into_iter().for_each(|held| visit(&*held)),
            add: |builder, values, row| _ = builder.add(take::<H>(values, row)),
            remove: |world, entity| _ = world.remove_one::<H>(entity),
        }
    }
}

impl From<Entity> for Bits {
    fn from(entity: Entity) -> Self {
        Self(entity.to_bits().get())
    }
}

fn entity(bits: Bits) -> Entity {
    Entity::from_bits(bits.0).expect("no disguise has a zero half")
}

impl Ecs for World {
    type Entity = Entity;
    type View<'w> = EntityRef<'w>;
    type Access = Access;
    type Scratch = EntityBuilder;

    const PLACEHOLDER: Bits = Bits(Entity::DANGLING.to_bits().get());

    fn entity(bits: Bits) -> Entity {
        entity(bits)
    }

    fn is_valid(bits: Bits) -> bool {
        Entity::from_bits(bits.0).is_some()
    }

    fn index(bits: Bits) -> u32 {
        entity(bits).id()
    }

    fn access(binding: &Binding, _: bool) -> Result<Access, &'static str> {
        Ok(binding.hecs)
    }

    fn is_structural(held: TypeId) -> bool {
        [
            TypeId::of::<NodeId>(),
            TypeId::of::<Name>(),
            TypeId::of::<Parent>(),
            TypeId::of::<Transform>(),
            TypeId::of::<Transient>(),
            TypeId::of::<Identity>(),
            TypeId::of::<Globals>(),
        ]
        .contains(&held)
    }

    fn residents(&self) -> Vec<Resident> {
        type Parts<'p> = (Entity, Option<&'p NodeId>, Option<&'p Parent>, Option<&'p Identity>);
        // A query visits the archetypes in turn, but does not say which it is in.
        let archetypes = self.archetypes().enumerate().filter(|(_, it)| !it.has::<Globals>());
        let archetypes = archetypes.flat_map(|(number, archetype)| {
            std::iter::repeat_n((number, archetype.has::<Transient>()), archetype.len() as usize)
        });
        let mut query = self.query::<Parts<'_>>().without::<&Globals>();
        let resident =
            |((entity, id, parent, identity), (archetype, is_transient)): (Parts<'_>, _)| {
                Resident {
                    entity: entity.into(),
                    index: entity.id(),
                    archetype,
                    id: id.copied(),
                    parent: parent.map(|parent| parent.0.into()),
                    identity: identity.cloned(),
                    is_transient,
                }
            };
        query.iter().zip(archetypes).map(resident).collect()
    }

    fn types(&self, holder: Bits) -> Vec<HeldType> {
        let held = |id| HeldType { id: Some(id), name: None, is_computed: false };
        self.entity(entity(holder))
            .map(|it| it.component_types().map(held).collect())
            .unwrap_or_default()
    }

    fn globals(&self) -> Vec<(Bits, HeldType)> {
        let held = |holder: Bits| self.types(holder).into_iter().map(move |held| (holder, held));
        find_globals(self).map(Bits::from).into_iter().flat_map(held).collect()
    }

    fn describe(&mut self, held: &HeldType) -> String {
        held.id
            .and_then(|id| super::type_names::describe(self, id))
            .unwrap_or_else(|| "a type".to_owned())
    }

    fn view(&self, holder: Bits) -> Option<EntityRef<'_>> {
        self.entity(entity(holder)).ok()
    }

    fn views(&self) -> impl Iterator<Item = (Bits, EntityRef<'_>)> {
        self.iter().map(|holder| (holder.entity().into(), holder))
    }

    fn prefetch_name(holder: EntityRef<'_>) {
        holder.get::<&Name>().and_then(|name| name.0.as_bytes().first().map(prefetch));
    }

    fn node(holder: EntityRef<'_>, id: NodeId) -> Node {
        let transform = holder.get::<&Transform>().map_or(Transform::IDENTITY, |it| *it);
        Node {
            transform,
            ..Node::new(id, holder.get::<&Name>().as_ref().map_or("", |name| &name.0))
        }
    }

    fn read<R>(
        access: Access,
        holder: EntityRef<'_>,
        visit: impl FnOnce(&dyn Any) -> R,
    ) -> Option<R> {
        let (mut visit, mut result) = (Some(visit), None);
        (access.read)(holder, &mut |held| {
            result = visit.take().map(|visit| visit(held));
        });
        result
    }

    fn memory(&self) -> Option<Arc<Memory>> {
        self.get::<&Globals>(find_globals(self)?).ok()?.0.clone()
    }

    fn set_memory(&mut self, memory: Memory) {
        let holder = super::globals(self);
        _ = self.insert_one(holder, Globals(Some(Arc::new(memory))));
    }

    fn spawn_empty(&mut self) -> Bits {
        self.spawn(()).into()
    }

    fn despawn(&mut self, holder: Bits) {
        _ = self.despawn(entity(holder));
    }

    fn vacate(&mut self, holder: Bits) {
        self.spawn_at(entity(holder), ());
    }

    fn identify(&mut self, holder: Bits, identity: Identity) {
        _ = match identity.is_vacant {
            true => self.insert_one(entity(holder), identity),
            false => self.insert(entity(holder), (identity.id, identity)),
        };
    }

    fn set_parent(&mut self, child: Bits, parent: Option<Bits>) {
        match parent {
            Some(parent) => _ = self.insert_one(entity(child), Parent(entity(parent))),
            None => _ = self.remove_one::<Parent>(entity(child)),
        }
    }

    fn remove(&mut self, access: Access, holder: Bits) {
        (access.remove)(self, entity(holder));
    }

    fn write(
        &mut self,
        builder: &mut EntityBuilder,
        holder: Bits,
        Frame { identity, name, transform, parent, is_new }: Frame<'_>,
        staged: &mut [Staged<Access>],
        rows: impl Iterator<Item = (usize, usize)>,
    ) {
        builder.add(identity.id).add(identity);
        if !is_new {
            _ = self.remove_one::<Transient>(entity(holder));
        }
        if is_new
            || transform != Transform::IDENTITY
            || self.satisfies::<&Transform>(entity(holder))
        {
            builder.add(transform);
        }
        match name {
            "" if is_new => {}
            "" => _ = self.remove_one::<Name>(entity(holder)),
            name => _ = builder.add(Name::new(name)),
        }
        match parent {
            None if is_new => {}
            None => self.set_parent(holder, None),
            Some(parent) => _ = builder.add(Parent(entity(parent))),
        }
        for (column, row) in rows {
            let Staged { access, values, .. } = &mut staged[column];
            (access.add)(builder, &mut **values, row);
        }
        _ = self.insert(entity(holder), builder.build());
    }

    fn set_global(&mut self, staged: &mut Staged<Access>, row: usize) {
        let (holder, mut builder) = (super::globals(self), EntityBuilder::new());
        (staged.access.add)(&mut builder, &mut *staged.values, row);
        _ = self.insert(holder, builder.build());
    }
}
