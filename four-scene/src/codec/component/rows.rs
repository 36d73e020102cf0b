//! Which slot has which row of a column: the index of a sparse set.

use crate::base::id::Slot;

const NO_ROW: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Rows {
    /// The slot of each row.
    pub holders: Vec<Slot>,
    /// The row of each slot, at least up to the last slot that has one.
    by_slot: Vec<u32>,
}

impl Rows {
    #[inline]
    pub fn get(&self, slot: Slot) -> Option<usize> {
        self.by_slot.get(slot.index()).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    /// Gives the next row to `slot`.
    #[inline]
    pub fn push(&mut self, slot: Slot) {
        if slot.index() >= self.by_slot.len() {
            self.reserve(1, slot.index() + 1);
        }
        self.by_slot[slot.index()] = self.holders.len() as u32;
        self.holders.push(slot);
    }

    /// Frees the row of `slot` for the last one to move into, and returns it.
    pub fn swap_remove(&mut self, slot: Slot) -> Option<usize> {
        let row = self.get(slot)?;
        self.holders.swap_remove(row);
        if let Some(moved) = self.holders.get(row) {
            self.by_slot[moved.index()] = row as u32;
        }
        self.by_slot[slot.index()] = NO_ROW;
        Some(row)
    }

    /// Makes room for `rows` more, on slots below `slots`.
    pub fn reserve(&mut self, rows: usize, slots: usize) {
        self.holders.reserve(rows);
        // In steps, so that filling slot after slot seldom comes here.
        self.by_slot.resize(slots.next_multiple_of(64).max(self.by_slot.len()), NO_ROW);
    }
}
