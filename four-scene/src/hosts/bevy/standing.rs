//! Which entities are Bevy's own.

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::SystemIdMarker;
use bevy_world_serialization::{WorldInstance, WorldInstanceSpawner};

use super::computed::is_listed;
use crate::world::Transient;

/// The components of the entities that Bevy spawns for the hardware that it finds. A gamepad that is
/// unplugged keeps its entity and its settings.
pub(super) const DEVICES: &str = "GamepadSettings Monitor PointerId Window";

/// What the entities of an archetype are to a scene.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Node,
    Transient,
    /// It is in no selection, so that a quickload does not close the window.
    Device,
    /// That of a resource, an observer or a system. Nothing saved can refer to it.
    Machinery,
}

/// By the archetype's index.
pub(super) fn standings(world: &World) -> Vec<Standing> {
    let machinery = [
        world.component_id::<IsResource>(),
        world.component_id::<Observer>(),
        world.component_id::<SystemIdMarker>(),
    ];
    let devices =
        world.components().iter_registered().filter(|(_, it)| is_listed(DEVICES, &it.name()));
    let devices = Vec::from_iter(devices.map(|(id, _)| Some(id)));
    let marks: [(&[Option<ComponentId>], _); 3] = [
        (&machinery, Standing::Machinery),
        (&[world.component_id::<Transient>()], Standing::Transient),
        (&devices, Standing::Device),
    ];
    let standing = |archetype: &Archetype| {
        let mark =
            marks.iter().find(|(ids, _)| ids.iter().flatten().any(|&id| archetype.contains(id)));
        mark.map_or(Standing::Node, |&(_, standing)| standing)
    };
    world.archetypes().iter().map(standing).collect()
}

pub(super) fn devices(world: &World) -> impl Iterator<Item = Entity> {
    let archetypes = world.archetypes().iter().zip(standings(world));
    archetypes
        .filter(|(_, it)| *it == Standing::Device)
        .flat_map(|(it, _)| it.entities())
        .map(|it| it.id())
}

/// The entities that Bevy has spawned for a `WorldAssetRoot` or a `DynamicWorldRoot`, and would again.
pub(super) fn model_parts(world: &World) -> impl Iterator<Item = Entity> {
    let spawner = world.get_resource::<WorldInstanceSpawner>();
    let parts = holders::<WorldInstance>(world)
        .filter_map(move |(_, it)| Some(spawner?.iter_instance_entities(**it)));
    parts.flatten()
}

/// Unlike a query, this needs no `&mut World`, and finds disabled entities too.
pub(super) fn holders<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T)> {
    let id = world.component_id::<T>();
    let archetypes =
        world.archetypes().iter().filter(move |it| id.is_some_and(|id| it.contains(id)));
    archetypes.flat_map(Archetype::entities).filter_map(|it| Some((it.id(), world.get(it.id())?)))
}
