//! Giving an entity all of its components at once.
//!
//! One at a time, hooks and observers would see half an entity, and a required component would be made
//! with its default only to be replaced. Bevy has no safe way to insert a bundle whose types are only
//! known at run time.

use std::alloc::Layout;

use bevy_ecs::bundle::{BundleScratch, BundleWriter};
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::world::WorldId;
use bevy_transform::components::Transform;

use super::Transient;
use super::access::{Access, Kind};
use crate::hosts::world::ecs::{Bits, Ecs, Frame};
use crate::hosts::world::stage::Staged;

#[derive(Default)]
pub(in crate::hosts) struct Scratch {
    bundle: BundleScratch,
    /// The world that the ids are from.
    world: Option<WorldId>,
    /// The components' ids in the world that is being written, by column, each found on first use.
    column_ids: Vec<Option<ComponentId>>,
    frame_ids: FrameIds,
    /// The relationship targets, which wait for their sources: each with its column and row.
    targets: Vec<(Entity, usize, usize)>,
    /// The relationships, which Bevy may take off again: each with its column.
    relationships: Vec<(Entity, usize)>,
}

#[derive(Default)]
struct FrameIds {
    id: Option<ComponentId>,
    identity: Option<ComponentId>,
    transform: Option<ComponentId>,
    name: Option<ComponentId>,
    parent: Option<ComponentId>,
}

/// # Safety
///
/// `id` is `None` or that of `C` in `world`, and the bundle is written to an entity of `world`.
#[allow(unsafe_code)]
unsafe fn push<C: Component>(
    bundle: &mut BundleWriter<'_>,
    world: &mut World,
    id: &mut Option<ComponentId>,
    component: C,
) {
    let id = *id.get_or_insert_with(|| world.register_component::<C>());
    // SAFETY: The id and the layout are those of `C`, and the value is moved to the bundle.
    OwningPtr::make(component, |value| unsafe {
        bundle.push_component_by_id(id, value, Layout::new::<C>())
    });
}

pub(super) fn write(
    world: &mut World,
    scratch: &mut Scratch,
    entity: Entity,
    Frame { identity, name, transform, parent, is_new }: Frame<'_>,
    staged: &mut [Staged<Access>],
    rows: impl Iterator<Item = (usize, usize)>,
) {
    let (mut parent, mut needs_transform) = (parent.map(<World as Ecs>::entity), true);
    // An observer has despawned the parent, which would have taken this child along.
    if parent.is_some_and(|parent| world.get_entity(parent).is_err()) {
        _ = world.try_despawn(entity);
    }
    if !is_new && let Ok(mut former) = world.get_entity_mut(entity) {
        needs_transform = former.contains::<Transform>() || transform != crate::Transform::IDENTITY;
        let former_parent = former.get::<ChildOf>().map(ChildOf::parent);
        match (name, parent) {
            ("", None) => _ = former.remove::<(Transient, Name, ChildOf)>(),
            ("", _) => _ = former.remove::<(Transient, Name)>(),
            (_, None) => _ = former.remove::<(Transient, ChildOf)>(),
            _ => _ = former.remove::<Transient>(),
        }
        // Inserting it again would search the siblings, and move the entity to their end.
        parent = parent.filter(|&parent| Some(parent) != former_parent);
    }
    if world.get_entity(entity).is_err() {
        return;
    }
    let transform = Transform {
        translation: transform.position.into(),
        rotation: glam_0_33::Quat::from_array(transform.rotation),
        scale: transform.scale.into(),
    };
    // An observer's command has the `&mut World`, and could put another in its place.
    assert_eq!(*scratch.world.get_or_insert(world.id()), world.id(), "the world was swapped");
    scratch.column_ids.resize(staged.len(), None);
    let (mut bundle, ids) = (scratch.bundle.writer(), &mut scratch.frame_ids);
    // SAFETY: A scratch serves one stage and, as just checked, one world. So each id is that of its
    // type in `world`, which the entity is from. `Access::component` makes `register` and `give` for
    // one type, whose value is given with its layout and is moved to the bundle.
    #[allow(unsafe_code)]
    unsafe {
        push(&mut bundle, world, &mut ids.id, identity.id);
        push(&mut bundle, world, &mut ids.identity, identity);
        if needs_transform {
            push(&mut bundle, world, &mut ids.transform, transform);
        }
        if !name.is_empty() {
            push(&mut bundle, world, &mut ids.name, Name::new(name.to_owned()));
        }
        if let Some(parent) = parent {
            push(&mut bundle, world, &mut ids.parent, ChildOf(parent));
        }
        for (column, row) in rows {
            let Staged { access, values, .. } = &mut staged[column];
            match access.kind {
                Kind::Component { register, give, is_relationship } => {
                    scratch.relationships.extend(is_relationship.then_some((entity, column)));
                    let id = *scratch.column_ids[column].get_or_insert_with(|| register(world));
                    give(&mut **values, row, &mut |value, layout| {
                        bundle.push_component_by_id(id, value, layout)
                    });
                }
                Kind::Target { .. } => scratch.targets.push((entity, column, row)),
                Kind::Resource { .. } => unreachable!("a resource is only staged as a global"),
            }
        }
        bundle.write(&mut world.entity_mut(entity));
    }
}

/// Restores the targets of relationships, and returns the relationships that Bevy has taken off.
pub(super) fn finish(
    world: &mut World,
    scratch: Scratch,
    staged: &mut [Staged<Access>],
) -> Vec<(Bits, usize)> {
    for (entity, column, row) in scratch.targets {
        let Staged { access, values, .. } = &mut staged[column];
        if let Kind::Target { restore, .. } = access.kind {
            restore(world, entity, &mut **values, row);
        }
    }
    let is_lost = |&(entity, column): &(Entity, usize)| {
        world.get_entity(entity).is_ok_and(|it| (staged[column].access.read)(it).is_none())
    };
    let lost = scratch.relationships.into_iter().filter(is_lost);
    lost.map(|(entity, column)| (entity.into(), column)).collect()
}
