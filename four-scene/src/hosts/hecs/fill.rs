//! Writing whole entities, so that each moves to its archetype once.

use hecs_0_11::{Component, Entity, EntityBuilder, World};

use super::{Name, Parent, archetypes};
use crate::world::{Batch, Frame, Kept, Transient};

/// Fewer entities than this are quicker to write one by one. And hecs searches its free handles for each
/// entity of a column batch, so there must be no more of those.
const MANY: usize = 64;

/// Keeps an entity out of its archetype for a moment. It comes back as the last there.
pub(super) struct Unseated;

pub(super) fn fill(world: &mut World, batch: &mut Batch<'_, World>) {
    if batch.len() >= MANY && world.freelist().len() <= MANY && batch.are_all_new() {
        return archetypes::fill(world, batch);
    }
    let needs_seats = batch.resumes_order() && !batch.are_all_new();
    let mut builder = EntityBuilder::new();
    for index in 0..batch.len() {
        let frame = batch.frame(index);
        add_frame(world, &mut builder, frame);
        batch.take_all(index, |_, access, value| (access.add)(&mut builder, value));
        if needs_seats {
            builder.add(Unseated);
        }
        _ = world.insert(frame.entity, builder.build());
    }
    for index in (0..batch.len()).filter(|_| needs_seats) {
        _ = world.remove_one::<Unseated>(batch.frame(index).entity);
    }
}

fn add_frame(world: &mut World, builder: &mut EntityBuilder, frame: Frame<'_, Entity>) {
    fn add<T: Component>(builder: &mut EntityBuilder, part: Option<T>) -> bool {
        part.map(|part| builder.add(part)).is_some()
    }
    let Frame { entity, is_new, id, name, transform, parent, kept, .. } = frame;
    add(builder, id);
    add(builder, transform);
    if !add(builder, (!name.is_empty()).then(|| Name::new(name))) && !is_new {
        _ = world.remove_one::<Name>(entity);
    }
    if !add(builder, parent.map(Parent)) && !is_new {
        _ = world.remove_one::<Parent>(entity);
    }
    if !add(builder, kept.cloned()) && !is_new {
        _ = world.remove_one::<Kept>(entity);
    }
    if !is_new {
        _ = world.remove_one::<Transient>(entity);
    }
}
