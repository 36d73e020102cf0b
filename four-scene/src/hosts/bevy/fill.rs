//! Giving an entity all of its components at once.
//!
//! One at a time, hooks and observers would see half an entity, and a required component would be made
//! with its default only to be replaced. Bevy has no safe way to insert a bundle whose types are only
//! known at run time.

use std::alloc::Layout;

use bevy_ecs::bundle::{BundleScratch, BundleWriter};
use bevy_ecs::prelude::*;
use bevy_ecs::ptr::OwningPtr;

use super::access::{Access, Kind};
use super::own::to_bevy;
use crate::world::{Batch, Frame, Kept, Transient, Value};

const LOST_RELATIONSHIP: &str = "the world has removed this relationship, since its target is \
                                 missing, is the node itself, or takes only one source";

/// Keeps an entity out of its table for a moment. It comes back as the last there.
#[derive(Component)]
pub(super) struct Unseated;

/// The components for one entity. It borrows the world throughout, so that each id is that world's.
struct Insertion<'i> {
    world: &'i mut World,
    bundle: BundleWriter<'i>,
}

#[allow(unsafe_code)]
impl Insertion<'_> {
    fn add<C: Component>(&mut self, component: Option<C>) {
        let Some(component) = component else { return };
        let id = self.world.register_component::<C>();
        // SAFETY: The id and the layout are those of `C`, and the value is moved to the bundle.
        OwningPtr::make(component, |value| unsafe {
            self.bundle.push_component_by_id(id, value, Layout::new::<C>());
        });
    }

    /// Leaves the value where it is if no bundle can have it.
    fn add_value(&mut self, access: Access, value: Value<'_>) {
        let Kind::Component { register, give } = access.kind else { return };
        let id = register(self.world);
        // SAFETY: `register` and `give` are made for one type, whose value is given with its layout and
        // is moved to the bundle.
        give(value, &mut |value, layout| unsafe {
            self.bundle.push_component_by_id(id, value, layout)
        });
    }

    fn write(self, entity: Entity) {
        // SAFETY: Every id is from the entity's world.
        unsafe { self.bundle.write(&mut self.world.entity_mut(entity)) };
    }
}

pub(super) fn insert(world: &mut World, access: Access, entity: Entity, value: Value<'_>) {
    if world.get_entity(entity).is_ok() {
        let mut scratch = BundleScratch::default();
        let mut insertion = Insertion { world, bundle: scratch.writer() };
        insertion.add_value(access, value);
        insertion.write(entity);
    }
}

pub(super) fn fill(world: &mut World, batch: &mut Batch<'_, World>) {
    let (mut scratch, mut targets, mut relationships) =
        (BundleScratch::default(), Vec::new(), Vec::new());
    for index in 0..batch.len() {
        let frame = batch.frame(index);
        let Frame { entity, id, name, transform, kept, .. } = frame;
        let parent = make_way(world, frame);
        if world.get_entity(entity).is_err() {
            continue;
        }
        let mut insertion = Insertion { world, bundle: scratch.writer() };
        insertion.add(id);
        insertion.add(kept.cloned());
        insertion.add(transform.map(to_bevy));
        insertion.add((!name.is_empty()).then(|| Name::new(name.to_owned())));
        insertion.add(parent.map(ChildOf));
        insertion.add(batch.resumes_order().then_some(Unseated));
        batch.take_all(index, |column, access, value| {
            relationships.extend(access.is_relationship.then_some((index, column)));
            targets.extend(matches!(access.kind, Kind::Target { .. }).then_some((index, column)));
            insertion.add_value(access, value);
        });
        insertion.write(entity);
    }

    // The targets of relationships have waited for their sources.
    for (index, column) in targets {
        if let Kind::Target { restore, .. } = batch.access(column).kind {
            restore(world, batch.frame(index).entity, batch.value(index, column));
        }
    }
    for (index, column) in relationships {
        let holder = world.get_entity(batch.frame(index).entity);
        if holder.is_ok_and(|holder| (batch.access(column).read)(holder).is_none()) {
            batch.report(index, column, LOST_RELATIONSHIP);
        }
    }
    for index in (0..batch.len()).filter(|_| batch.resumes_order()) {
        _ = world
            .get_entity_mut(batch.frame(index).entity)
            .map(|mut it| _ = it.remove::<Unseated>());
    }
}

/// Takes off an entity the parts that it must lose, and returns the parent that it has to be given.
fn make_way(world: &mut World, frame: Frame<'_, Entity>) -> Option<Entity> {
    let Frame { entity, is_new, name, parent, kept, .. } = frame;
    // An observer has despawned the parent, which would have taken this child along.
    if parent.is_some_and(|parent| world.get_entity(parent).is_err()) {
        _ = world.try_despawn(entity);
    }
    if is_new {
        return parent;
    }
    let mut former = world.get_entity_mut(entity).ok()?;
    let former_parent = former.get::<ChildOf>().map(ChildOf::parent);
    if kept.is_none() && former.contains::<Kept>() {
        former.remove::<Kept>();
    }
    // An observer of that may have despawned it.
    let mut former = world.get_entity_mut(entity).ok()?;
    match (name, parent) {
        ("", None) => _ = former.remove::<(Transient, Name, ChildOf)>(),
        ("", _) => _ = former.remove::<(Transient, Name)>(),
        (_, None) => _ = former.remove::<(Transient, ChildOf)>(),
        _ => _ = former.remove::<Transient>(),
    }
    // Inserting it again would search the siblings, and move the entity to their end.
    parent.filter(|&parent| Some(parent) != former_parent)
}
