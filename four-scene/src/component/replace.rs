//! Putting a freshly decoded component in the place of a live one.

use super::Column;
use crate::id::Slot;
use crate::value::Carry;
use crate::wire::Fault;

/// In these, `fresh` is a column of the same type with one row.
impl Column {
    /// Moves what no file holds from the component on `slot`, if there is one, to `fresh`.
    ///
    /// If a validator refuses the two together, nothing has changed.
    pub fn carry_to(
        &mut self,
        fresh: &mut Self,
        slot: Slot,
        mut carry: Carry,
    ) -> Result<(), Fault> {
        // What could not be saved to begin with says nothing about what is carried.
        let could_be_saved = fresh.encode(0, &mut carry.encoder).is_ok();
        let Some(row) = self.row(slot) else { return Ok(()) };
        self.values.exchange(row, &mut *fresh.values, Some(&mut carry));
        match fresh.encode(0, &mut carry.encoder) {
            Err(fault) if could_be_saved => {
                carry.reverse();
                self.values.exchange(row, &mut *fresh.values, Some(&mut carry));
                Err(fault)
            }
            _ => Ok(()),
        }
    }

    /// Puts the component of `fresh` on `slot`. One that was there gives it its row, so that queries
    /// keep their order.
    pub fn replace(&mut self, slot: Slot, mut fresh: Self) {
        let Some(row) = self.row(slot) else { return self.absorb(fresh, |_| slot) };
        self.values.exchange(row, &mut *fresh.values, None);
        self.residues.remove(&slot);
        self.residues.extend(fresh.residues.into_values().map(|residue| (slot, residue)));
    }

    /// Gives `fresh` the unknown data of the component on `slot`, in place of its own.
    pub fn lend_residue(&self, fresh: &mut Self, slot: Slot) {
        let holder = fresh.holders()[0];
        fresh.residues =
            self.residues.get(&slot).map(|it| (holder, it.clone())).into_iter().collect();
    }
}
