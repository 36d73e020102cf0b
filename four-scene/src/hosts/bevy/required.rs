//! Required components, which a file need not spell out.
//!
//! One that a load has brought by requirement is not saved until it changes. Or an untouched member of a
//! level would have overrides, which hide the level's later edits. One that the game has removed is
//! saved as that, since Bevy would bring it back.

use std::any::TypeId;
use std::sync::Arc;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_transform::components::GlobalTransform;

use super::access::{Access, linked};
use super::reflect::{Reflected, Reflection, Types};
use super::{computed, fill};
use crate::SceneComponent;
use crate::world::{ComponentType, Host};

/// The reflected components that a load has brought by requirement. It is in no table, so that it
/// changes the order of no query.
#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
pub(super) struct Implied(Arc<[Brought]>);

#[derive(Clone)]
struct Brought {
    of: &'static Reflected,
    by: ComponentId,
    value: Arc<dyn Reflect>,
}

/// The components that others of this node require, and that it does not have.
#[derive(Component, SceneComponent)]
#[scene(name = "four:without")]
pub(super) struct Removed(Vec<String>);

fn requirements(world: &World, id: ComponentId) -> impl Iterator<Item = ComponentId> {
    world.components().get_info(id).into_iter().flat_map(|it| it.required_components().iter_ids())
}

pub(super) fn is_required(world: &World, holder: &Archetype, id: ComponentId) -> bool {
    holder.iter_components().any(|by| requirements(world, by).any(|it| it == id))
}

fn type_of(world: &World, id: ComponentId) -> Option<TypeId> {
    world.components().get_info(id)?.type_id()
}

/// The reflected types that one requires. Bevy computes a `GlobalTransform` anyway.
pub(super) fn brought_by(
    world: &World,
    types: &Types,
    by: ComponentId,
) -> impl Iterator<Item = (ComponentId, &'static Reflected)> {
    let reflected = |id| Some((id, types.reflected(type_of(world, id)?)?));
    requirements(world, by)
        .filter_map(reflected)
        .filter(|(_, it)| it.id() != TypeId::of::<GlobalTransform>())
}

impl Implied {
    /// For an entity that has just been `given` these components, and has none of those that they
    /// require from anywhere else.
    pub fn of(world: &World, types: &Types, entity: Entity, given: &[ComponentId]) -> Option<Self> {
        let brought = Self::find(world, types, entity, given, |id| !given.contains(&id));
        (!brought.is_empty()).then(|| Self(brought.into()))
    }

    fn find(
        world: &World,
        types: &Types,
        entity: Entity,
        given: &[ComponentId],
        is_new: impl Fn(ComponentId) -> bool,
    ) -> Vec<Brought> {
        let all = given.iter().flat_map(|&by| brought_by(world, types, by).map(move |it| (by, it)));
        let brought = all.filter(|&(_, (id, _))| is_new(id)).filter_map(|(by, (_, of))| {
            let value = of.component.reflect(world.get_entity(entity).ok()?)?;
            // A game's constructor may give another value in each run, such as a random seed.
            let is_steady =
                computed::name_in_bevy(value.reflect_type_path()).is_some() || of.is_default(value);
            Some(Brought {
                of,
                by,
                value: value.reflect_clone().ok().filter(|_| is_steady)?.into(),
            })
        });
        brought.collect()
    }
}

/// Whether a component is still as it was brought, beside the one that requires it.
pub(super) fn is_implied(world: &World, entity: Entity, info: &ComponentInfo) -> bool {
    let holder = world.entity(entity);
    let all = holder.get::<Implied>().into_iter().flat_map(|it| it.0.iter());
    all.filter(|it| Some(it.of.id()) == info.type_id() && holder.contains_id(it.by)).any(|it| {
        it.of.component.reflect(holder).and_then(|now| now.reflect_partial_eq(&*it.value))
            == Some(true)
    })
}

/// A component's type, if it has a codec.
fn saved_type(
    world: &World,
    types: Option<&Types>,
    id: ComponentId,
) -> Option<&'static ComponentType> {
    let held = type_of(world, id)?;
    linked(held).or_else(|| types?.held(held))
}

/// The required components of an archetype that can be saved, each with its name.
fn named_requirements(world: &World, holder: &Archetype) -> Vec<(&'static str, ComponentId)> {
    let types = Reflection::types_of(world).ok().flatten();
    let required = holder.iter_components().flat_map(|by| requirements(world, by));
    required
        .filter_map(|id| Some((saved_type(world, types.as_deref(), id)?.saved_name(), id)))
        .collect()
}

impl Removed {
    pub fn of(world: &World, holder: &Archetype) -> Option<Self> {
        let mut required = holder.iter_components().flat_map(|by| requirements(world, by));
        required.find(|&id| !holder.contains(id))?;
        let lacking =
            named_requirements(world, holder).into_iter().filter(|(_, id)| !holder.contains(*id));
        let mut names = Vec::from_iter(lacking.map(|(name, _)| name.to_owned()));
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then_some(Self(names))
    }

    /// Acts on one that an entity has just been given, and takes it off.
    pub fn carry_out(world: &mut World, entity: Entity) {
        let Some(Self(names)) = world.get_entity_mut(entity).ok().and_then(|mut it| it.take())
        else {
            return;
        };
        let required = named_requirements(world, world.entity(entity).archetype());
        let named = required.into_iter().filter(|(name, _)| names.iter().any(|it| it == name));
        remove_all(world, entity, named.map(|(_, id)| id).collect());
    }
}

fn remove_all(world: &mut World, entity: Entity, mut ids: Vec<ComponentId>) {
    ids.sort_unstable();
    ids.dedup();
    if let (Ok(mut holder), false) = (world.get_entity_mut(entity), ids.is_empty()) {
        holder.remove_by_ids(&ids);
    }
}

/// Runs `insert`, which gives an entity the component `id` alone, and sees to what that brings along.
/// If the entity had the component before, it is only to get those in `due`.
pub(super) fn around_insertion(
    world: &mut World,
    entity: Entity,
    id: ComponentId,
    due: &[ComponentId],
    insert: impl FnOnce(&mut World),
) {
    let Ok(holder) = world.get_entity(entity) else { return };
    let (was_there, former) = (holder.contains_id(id), holder.get::<Implied>().cloned());
    let (new, unwanted): (Vec<_>, _) = requirements(world, id)
        .filter(|&it| !holder.contains_id(it))
        .partition(|it| !was_there || due.contains(it));
    insert(world);
    remove_all(world, entity, unwanted);
    Removed::carry_out(world, entity);

    let Ok(Some(types)) = Reflection::types_of(world) else { return };
    let spelled_out = type_of(world, id).filter(|_| due.is_empty());
    let former =
        former.iter().flat_map(|it| it.0.iter()).filter(|it| Some(it.of.id()) != spelled_out);
    let mut brought = Implied::find(world, &types, entity, &[id], |it| new.contains(&it));
    brought.extend(former.cloned());
    if let Ok(mut holder) = world.get_entity_mut(entity)
        && (!brought.is_empty() || holder.contains::<Implied>())
    {
        holder.insert(Implied(brought.into()));
    }
}

/// Removes a component, with what was only there for its sake.
pub(super) fn remove(world: &mut World, entity: Entity, id: ComponentId) {
    let Ok(holder) = world.get_entity(entity) else { return };
    let is_bevys = world
        .components()
        .get_info(id)
        .is_some_and(|it| computed::name_in_bevy(&it.name()).is_some());
    let before =
        (is_bevys || holder.contains::<Implied>()).then(|| computed::on_entity(world, entity));
    world.entity_mut(entity).remove_by_id(id);
    let Some((mut orphans, holder)) = before.zip(world.get_entity(entity).ok()) else { return };
    let after = computed::on_entity(world, entity);
    orphans.retain(|&it| !after.contains(&it) && !is_required(world, holder.archetype(), it));
    remove_all(world, entity, orphans);
}

/// Brings back the required ones among the components that an edit has removed, as a load would.
///
/// Bevy runs a requirement's constructor only when the component that has it is inserted.
pub(super) fn restore(world: &mut World, entity: Entity, removed: &[Access]) {
    let types = Reflection::types_of(world).ok().flatten();
    for access in removed {
        let lost = access.register(world);
        let Ok(holder) = world.get_entity(entity) else { return };
        let mut held = holder.archetype().iter_components().filter(|_| !holder.contains_id(lost));
        let requirer = held.find_map(|by| {
            requirements(world, by).find(|&it| it == lost)?;
            let of = saved_type(world, types.as_deref(), by)?;
            Some((by, World::access(of, false).ok()?))
        });
        drop(held);
        if let Some((by, requirer)) = requirer {
            around_insertion(world, entity, by, &[lost], |world| {
                fill::insert_again(world, requirer, entity)
            });
        }
    }
}
