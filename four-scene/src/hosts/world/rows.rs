//! Finding an entity's row in the census.

use std::num::NonZeroU32;

use super::ecs::{Bits, Resident};

/// A row or none in four bytes, so that a list of them stays in the cache.
#[derive(Clone, Copy, Default)]
pub(in crate::hosts) struct MaybeRow(Option<NonZeroU32>);

impl MaybeRow {
    #[inline]
    pub fn to(row: usize) -> Self {
        Self(NonZeroU32::new(u32::try_from(row + 1).expect("a world has fewer than 2^32 entities")))
    }

    #[inline]
    pub fn get(self) -> Option<usize> {
        self.0.map(|number| number.get() as usize - 1)
    }
}

/// A list and not a map, since both ECSs number their entities densely.
pub(in crate::hosts) struct Rows {
    index_of: fn(Bits) -> u32,
    /// By the entity's index: its generation, and its row.
    entries: Vec<(u32, MaybeRow)>,
}

impl Rows {
    pub fn of(residents: &[Resident], index_of: fn(Bits) -> u32) -> Self {
        let mut entries = Vec::with_capacity(residents.len());
        for (row, resident) in residents.iter().enumerate() {
            let index = resident.index as usize;
            if index >= entries.len() {
                entries.resize(index + 1, Default::default());
            }
            entries[index] = (resident.entity.generation(), MaybeRow::to(row));
        }
        Self { index_of, entries }
    }

    #[inline]
    pub fn find(&self, entity: Bits) -> MaybeRow {
        match self.entries.get((self.index_of)(entity) as usize) {
            Some(&(generation, row)) if generation == entity.generation() => row,
            _ => MaybeRow::default(),
        }
    }
}
