//! A node's `visible` as Bevy's `Visibility::Hidden`. The other two values are saved as a component.

use std::any::TypeId;

use bevy_camera::visibility::{InheritedVisibility, ViewVisibility, Visibility};
use bevy_ecs::prelude::*;

use super::reflect::Reflection;
use super::standing::holders;
use crate::world::ComponentType;

/// Whether the program has a stand-in for it, or has marked it as run-time only.
pub(super) fn is_programs() -> bool {
    ComponentType::is_declared(TypeId::of::<Visibility>())
}

pub(super) fn is_hidden(world: &World, entity: Entity) -> bool {
    world.get(entity) == Some(&Visibility::Hidden)
}

pub(super) fn hidden(world: &World) -> Option<Vec<Entity>> {
    let hidden = holders::<Visibility>(world).filter(|(_, it)| **it == Visibility::Hidden);
    (!is_programs()).then(|| hidden.map(|(entity, _)| entity).collect())
}

pub(super) fn set(world: &mut World, entity: Entity, is_visible: bool) {
    if !is_visible {
        _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(Visibility::Hidden));
    } else if is_hidden(world, entity) && !is_programs() {
        // Without reflection nothing could save `Inherited`.
        let stays =
            world.contains_resource::<Reflection>() || is_required(world.entity(entity), world);
        match stays {
            true => world.entity_mut(entity).insert(Visibility::Inherited),
            false => world
                .entity_mut(entity)
                .remove::<(Visibility, InheritedVisibility, ViewVisibility)>(),
        };
    }
}

fn is_required(holder: EntityRef<'_>, world: &World) -> bool {
    let infos =
        holder.archetype().iter_components().filter_map(|id| world.components().get_info(id));
    let mut required = infos.flat_map(|info| info.required_components().iter_ids());
    required.any(|id| Some(id) == world.component_id::<Visibility>())
}

/// Bevy only passes visibility down through entities that have it, and a group in a file need not say so.
pub(super) fn give_to_ancestors(world: &mut World, mut entity: Entity) {
    while let Some(&ChildOf(parent)) = world.get(entity)
        && let Ok(mut group) = world.get_entity_mut(parent)
        && !group.contains::<Visibility>()
    {
        group.insert(Visibility::Inherited);
        entity = parent;
    }
}
