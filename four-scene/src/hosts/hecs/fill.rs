//! Writing whole entities, so that each moves to its archetype once.

use foldhash::HashMap;
use hecs_0_11::{ColumnBatchType, EntityBuilder, TypeInfo, World};

use super::access::write;
use super::{Name, Parent};
use crate::world::{Batch, Frame, Kept, Transient};
use crate::{NodeId, Transform};

/// Fewer entities than this are quicker to write one by one. And hecs searches its free handles for each
/// entity of a column batch, so there must be no more of those.
const MANY: usize = 64;

/// Keeps an entity out of its archetype for a moment. It comes back as the last there.
pub(super) struct Unseated;

pub(super) fn fill(world: &mut World, batch: &mut Batch<'_, World>) {
    if batch.len() >= MANY && world.freelist().len() <= MANY && batch.are_all_new() {
        return groups(batch).iter().for_each(|group| write_archetype(world, batch, group));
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

fn add_frame(world: &mut World, builder: &mut EntityBuilder, frame: Frame<'_, hecs_0_11::Entity>) {
    fn add<T: hecs_0_11::Component>(builder: &mut EntityBuilder, part: Option<T>) -> bool {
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

/// Which of [`part_types`] an entity gets.
fn parts<E>(frame: Frame<'_, E>) -> [bool; 5] {
    let Frame { id, name, transform, parent, kept, .. } = frame;
    [id.is_some(), !name.is_empty(), transform.is_some(), parent.is_some(), kept.is_some()]
}

fn part_types() -> [TypeInfo; 5] {
    [
        TypeInfo::of::<NodeId>(),
        TypeInfo::of::<Name>(),
        TypeInfo::of::<Transform>(),
        TypeInfo::of::<Parent>(),
        TypeInfo::of::<Kept>(),
    ]
}

/// The indices of each archetype's entities. Archetypes come in the order of their first ones.
fn groups(batch: &Batch<'_, World>) -> Vec<Vec<u32>> {
    let (mut groups, mut numbers, mut types) = (Vec::new(), HashMap::default(), Vec::new());
    for index in 0..batch.len() {
        types.clear();
        types.push(parts(batch.frame(index)).iter().fold(0, |bits, &has| bits << 1 | u32::from(has)));
        types.extend(batch.columns(index).map(|column| column as u32));
        let number = numbers.get(&types).copied().unwrap_or_else(|| {
            groups.push(Vec::new());
            numbers.insert(types.clone(), groups.len() - 1);
            groups.len() - 1
        });
        groups[number].push(index as u32);
    }
    groups
}

fn write_archetype(world: &mut World, batch: &mut Batch<'_, World>, indices: &[u32]) {
    const ALIKE: &str = "the entities of a group have the same types";
    let (first, mut types) = (indices[0] as usize, ColumnBatchType::new());
    let columns = Vec::from_iter(batch.columns(first));
    let own = part_types().into_iter().zip(parts(batch.frame(first))).filter(|(_, has)| *has);
    let others = columns.iter().map(|&column| (batch.access(column).type_info)());
    own.map(|(info, _)| info).chain(others).for_each(|info| _ = types.add_dynamic(info));

    let builder = types.into_batch(indices.len() as u32);
    let (mut ids, mut names) = (builder.writer(), builder.writer());
    let (mut transforms, mut parents) = (builder.writer(), builder.writer());
    let entities = Vec::from_iter(indices.iter().map(|&index| {
        let Frame { entity, id, name, transform, parent, .. } = batch.frame(index as usize);
        _ = ids.as_mut().zip(id).map(|(ids, id)| ids.push(id));
        _ = names.as_mut().map(|names| names.push(Name::new(name)));
        _ = transforms.as_mut().zip(transform).map(|(all, transform)| all.push(transform));
        _ = parents.as_mut().zip(parent).map(|(all, parent)| all.push(Parent(parent)));
        entity
    }));
    drop((ids, names, transforms, parents));
    write(&builder, indices, |index| batch.frame(index).kept.expect(ALIKE).clone());
    for column in columns {
        (batch.access(column).write_column)(&builder, batch, indices, column);
    }
    world.spawn_column_batch_at(&entities, builder.build().expect(ALIKE));
}
