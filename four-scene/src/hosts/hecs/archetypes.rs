//! Writing many new entities as whole archetypes.
//!
//! The batch is read once, in its own order, and dealt out to all of them. Going through it for each
//! archetype would miss the cache at every step.

use foldhash::HashMap;
use hecs_0_11::{BatchWriter, ColumnBatchBuilder, ColumnBatchType, Component, TypeInfo, World};

use super::{Name, Parent};
use crate::world::{Batch, Frame, Kept};
use crate::{NodeId, Transform};

/// The archetypes of a batch, in the order of their first entities.
pub(super) struct Archetypes {
    builders: Vec<ColumnBatchBuilder>,
    /// By the entity's index in the batch.
    numbers: Vec<u32>,
}

/// The column of a `T` in each archetype that has one.
pub(super) struct Writers<'w, T> {
    columns: Vec<Option<BatchWriter<'w, T>>>,
    numbers: &'w [u32],
}

impl Archetypes {
    pub fn writers<T: Component>(&self) -> Writers<'_, T> {
        Writers {
            columns: self.builders.iter().map(|it| it.writer()).collect(),
            numbers: &self.numbers,
        }
    }
}

impl<T> Writers<'_, T> {
    #[inline]
    pub fn push(&mut self, index: usize, value: Option<T>) {
        if let Some((value, column)) =
            value.zip(self.columns[self.numbers[index] as usize].as_mut())
        {
            _ = column.push(value);
        }
    }
}

pub(super) fn fill(world: &mut World, batch: &mut Batch<'_, World>) {
    let (mut groups, mut numbers) =
        (Vec::<(ColumnBatchType, Vec<_>)>::new(), Vec::with_capacity(batch.len()));
    let (mut known, mut key, mut holders) =
        (HashMap::default(), Vec::new(), Vec::<Vec<u32>>::new());
    for index in 0..batch.len() {
        let frame = batch.frame(index);
        key.clear();
        key.push(parts(frame).iter().fold(0, |bits, &has| bits << 1 | u32::from(has)));
        for column in batch.columns(index) {
            key.push(column as u32);
            if column >= holders.len() {
                holders.resize(column + 1, Vec::new());
            }
            holders[column].push(index as u32);
        }
        let number = known.get(&key).copied().unwrap_or_else(|| {
            groups.push((types(batch, index), Vec::new()));
            *known.entry(key.clone()).or_insert(groups.len() as u32 - 1)
        });
        groups[number as usize].1.push(frame.entity);
        numbers.push(number);
    }

    let builders = groups.iter().map(|(types, all)| types.clone().into_batch(all.len() as u32));
    let archetypes = Archetypes { builders: builders.collect(), numbers };
    write_parts(&archetypes, batch);
    for (column, indices) in holders.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        (batch.access(column).write_column)(&archetypes, batch, column, indices);
    }
    for (builder, (_, entities)) in archetypes.builders.into_iter().zip(groups) {
        world.spawn_column_batch_at(&entities, builder.build().expect("every column is full"));
    }
}

/// Which of our components an entity gets, in the order of [`types`].
#[inline]
fn parts<E>(frame: Frame<'_, E>) -> [bool; 5] {
    let Frame { id, name, transform, parent, kept, .. } = frame;
    [id.is_some(), !name.is_empty(), transform.is_some(), parent.is_some(), kept.is_some()]
}

fn types(batch: &Batch<'_, World>, index: usize) -> ColumnBatchType {
    let ours = [
        TypeInfo::of::<NodeId>(),
        TypeInfo::of::<Name>(),
        TypeInfo::of::<Transform>(),
        TypeInfo::of::<Parent>(),
        TypeInfo::of::<Kept>(),
    ];
    let ours =
        ours.into_iter().zip(parts(batch.frame(index))).filter_map(|(it, has)| has.then_some(it));
    let mut types = ColumnBatchType::new();
    for info in ours.chain(batch.columns(index).map(|column| (batch.access(column).type_info)())) {
        types.add_dynamic(info);
    }
    types
}

fn write_parts(archetypes: &Archetypes, batch: &Batch<'_, World>) {
    let (mut ids, mut names, mut transforms) =
        (archetypes.writers(), archetypes.writers(), archetypes.writers());
    let (mut parents, mut kepts) = (archetypes.writers(), archetypes.writers());
    for index in 0..batch.len() {
        let Frame { id, name, transform, parent, kept, .. } = batch.frame(index);
        ids.push(index, id);
        names.push(index, (!name.is_empty()).then(|| Name::new(name)));
        transforms.push(index, transform);
        parents.push(index, parent.map(Parent));
        kepts.push(index, kept.cloned());
    }
}
