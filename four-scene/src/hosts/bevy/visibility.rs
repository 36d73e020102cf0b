//! A node's `visible` as Bevy's `Visibility::Hidden`. The other two values are saved as a component.

use std::any::TypeId;

use bevy_camera::visibility::{InheritedVisibility, ViewVisibility, Visibility};
use bevy_ecs::prelude::*;

use super::reflect::Reflection;
use super::required::is_required;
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
        let stays = world.contains_resource::<Reflection>()
            || world
                .component_id::<Visibility>()
                .is_some_and(|id| is_required(world, world.entity(entity).archetype(), id));
        match stays {
            true => world.entity_mut(entity).insert(Visibility::Inherited),
            false => world
                .entity_mut(entity)
                .remove::<(Visibility, InheritedVisibility, ViewVisibility)>(),
        };
    }
}

/// Bevy only passes visibility down through entities that have it, and a group in a file need not say so.
pub(super) fn give_to_ancestors(world: &mut World, entities: impl Iterator<Item = Entity>) {
    let is_saved = world.contains_resource::<Reflection>() && !is_programs();
    let Some(id) = world.component_id::<Visibility>().filter(|_| is_saved) else { return };
    for mut entity in entities {
        while let Ok(holder) = world.get_entity(entity)
            && holder.contains_id(id)
            && let Some(&ChildOf(parent)) = holder.get()
            && world.get_entity(parent).is_ok_and(|group| !group.contains_id(id))
        {
            world.entity_mut(parent).insert(Visibility::Inherited);
            entity = parent;
        }
    }
}
