//! Finding an entity's row in the census.

use std::num::NonZeroU32;

use super::census::Resident;
use super::entity::Bits;

/// A row or none in four bytes, so that a list of them stays in the cache.
#[derive(Clone, Copy, Default)]
pub(super) struct MaybeRow(Option<NonZeroU32>);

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

/// A list and not a map, since engines number their entities densely.
pub(super) struct Rows {
    index_of: fn(Bits) -> Option<u32>,
    /// By the entity's index: its generation, and its row.
    entries: Vec<(u32, MaybeRow)>,
}

impl Rows {
    pub fn of(residents: &[Resident], index_of: fn(Bits) -> Option<u32>) -> Self {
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

    /// The bits need not be an entity's.
    #[inline]
    pub fn find(&self, entity: Bits) -> MaybeRow {
        (self.index_of)(entity).map(|index| self.find_at(entity, index)).unwrap_or_default()
    }

    #[inline]
    pub fn find_at(&self, entity: Bits, index: u32) -> MaybeRow {
        match self.entries.get(index as usize) {
            Some(&(generation, row)) if generation == entity.generation() => row,
            _ => MaybeRow::default(),
        }
    }
}
