//! Putting a freshly decoded component in the place of a live one.

use std::panic::resume_unwind;

use super::Column;
use crate::base::id::Slot;
use crate::codec::value::Carry;
use crate::codec::wire::Fault;

/// In these, `fresh` is a column of the same type with one row.
impl Column {
    /// Moves what no file holds from the component on `slot`, if there is one, to `fresh`.
    ///
    /// If a validator refuses the two together, or panics, nothing has changed. On success the result
    /// can [take it back](Self::carry_back).
    pub fn carry_to(
        &mut self,
        fresh: &mut Self,
        slot: Slot,
        mut carry: Carry,
    ) -> Result<Carry, Fault> {
        let Some(row) = self.row(slot) else { return Ok(carry) };
        // What could not be saved to begin with says nothing about what is carried.
        let could_be_saved = fresh.encode(0, &mut carry.encoder).is_ok();
        self.note(slot);
        self.values.exchange(row, &mut *fresh.values, 0, Some(&mut carry));
        let refusal = carry.encode(&|encoder| fresh.encode(0, encoder)).err();
        let refusal = carry.broken_sharing.take().or(refusal.filter(|_| could_be_saved));
        match (carry.panic.take(), refusal) {
            (None, None) => Ok(carry),
            (Some(panic), _) => {
                self.carry_back(fresh, slot, carry);
                resume_unwind(panic)
            }
            (None, Some(fault)) => {
                self.carry_back(fresh, slot, carry);
                Err(fault)
            }
        }
    }

    pub fn carry_back(&mut self, fresh: &mut Self, slot: Slot, mut carry: Carry) {
        if let Some(row) = self.row(slot) {
            carry.reverse();
            self.values.exchange(row, &mut *fresh.values, 0, Some(&mut carry));
        }
    }

    /// Takes in a batch of any size, whose holders `slot_of` maps to slots here. A component that was
    /// there gives its successor its row, so that queries keep their order.
    pub fn write(&mut self, mut batch: Self, slot_of: impl Fn(Slot) -> Slot) {
        let is_there = |holder: &Slot| self.row(slot_of(*holder)).is_some();
        for holder in batch.holders().iter().copied().filter(is_there).collect::<Vec<_>>() {
            let slot = slot_of(holder);
            self.note(slot);
            let [row, fresh] =
                [self.row(slot), batch.row(holder)].map(|it| it.expect("both have it"));
            self.values.exchange(row, &mut *batch.values, fresh, None);
            self.kept.remove(&slot);
            self.kept.extend(batch.kept.remove(&holder).map(|kept_fields| (slot, kept_fields)));
            batch.remove(holder);
        }
        self.absorb(batch, slot_of);
    }

    /// Gives `fresh` the unknown data of the component on `slot`, in place of its own.
    pub fn lend_kept_fields(&self, fresh: &mut Self, slot: Slot) {
        let holder = fresh.holders()[0];
        fresh.kept = self.kept.get(&slot).map(|it| (holder, it.clone())).into_iter().collect();
    }
}
