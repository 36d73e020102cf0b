//! Live components: one dense array for each type.

use std::any::{Any, TypeId};

use foldhash::HashMap;

use super::{ComponentInfo, Payload, SceneComponent};
use crate::error::FieldPath;
use crate::id::{Labels, Slot};
use crate::prefetch::prefetch;
use crate::wire::{Decoder, Encoder, Fault, Leftover, Reader, Unpacker};

/// A `Vec<T>` with its type erased. This is all the code that is compiled for each component.
pub(super) trait Values: Any + Send + Sync {
    fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault>;
    fn prefetch(&self, row: usize);
    fn push_decoded(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault>;
    fn reserve(&mut self, additional: usize);
    fn swap_remove(&mut self, row: usize);
    fn append(&mut self, other: &mut dyn Values);
}

impl<T: SceneComponent> Values for Vec<T> {
    fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault> {
        self[row].__encode(encoder)
    }

    fn prefetch(&self, row: usize) {
        prefetch(&self[row]);
    }

    fn push_decoded(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault> {
        self.push(T::__decode(decoder)?);
        Ok(())
    }

    fn reserve(&mut self, additional: usize) {
        self.reserve(additional);
    }

    fn swap_remove(&mut self, row: usize) {
        self.swap_remove(row);
    }

    fn append(&mut self, other: &mut dyn Values) {
        self.append(typed_mut(other));
    }
}

const SAME_TYPE: &str = "a column is only ever reached through its own type";

fn typed_mut<T: 'static>(values: &mut dyn Values) -> &mut Vec<T> {
    (values as &mut dyn Any).downcast_mut().expect(SAME_TYPE)
}

/// What a component's payload held beyond the component, to be written back with it.
#[derive(Clone, Debug)]
pub(super) struct Residue {
    pub leftover: Leftover,
    /// The version to write while all of the leftover fits. A lenient type may have read a newer one.
    pub version: u32,
}

const NO_ROW: u32 = u32::MAX;

/// The components of one type, as a sparse set.
pub(crate) struct Column {
    pub info: &'static ComponentInfo,
    values: Box<dyn Values>,
    /// The holder of each row.
    holders: Vec<Slot>,
    /// The row of each slot, up to the last slot that has one.
    rows: Vec<u32>,
    pub(super) residues: HashMap<Slot, Residue>,
}

impl Column {
    fn new(info: &'static ComponentInfo) -> Self {
        let values = (info.new_values)();
        Self { info, values, holders: Vec::new(), rows: Vec::new(), residues: HashMap::default() }
    }

    pub fn holders(&self) -> &[Slot] {
        &self.holders
    }

    #[inline]
    pub fn row(&self, slot: Slot) -> Option<usize> {
        self.rows.get(slot.index()).filter(|&&row| row != NO_ROW).map(|&row| row as usize)
    }

    pub fn values<T: 'static>(&self) -> &[T] {
        (&*self.values as &dyn Any).downcast_ref::<Vec<T>>().expect(SAME_TYPE)
    }

    pub fn holders_and_values_mut<T: 'static>(&mut self) -> (&[Slot], &mut [T]) {
        (&self.holders, typed_mut(&mut *self.values))
    }

    pub fn insert<T: 'static>(&mut self, slot: Slot, value: T) {
        match self.row(slot) {
            Some(row) => typed_mut(&mut *self.values)[row] = value,
            None => {
                typed_mut(&mut *self.values).push(value);
                self.link(slot);
            }
        }
    }

    pub fn take<T: 'static>(&mut self, slot: Slot) -> Option<T> {
        let row = self.unlink(slot)?;
        Some(typed_mut(&mut *self.values).swap_remove(row))
    }

    pub fn remove(&mut self, slot: Slot) -> bool {
        self.unlink(slot).map(|row| self.values.swap_remove(row)).is_some()
    }

    /// Gives the next row to `slot`.
    #[inline]
    fn link(&mut self, slot: Slot) {
        if slot.index() >= self.rows.len() {
            self.cover(slot.index() + 1);
        }
        self.rows[slot.index()] = self.holders.len() as u32;
        self.holders.push(slot);
    }

    /// In steps, so that filling slot after slot seldom comes here.
    fn cover(&mut self, slots: usize) {
        self.rows.resize(slots.next_multiple_of(64).max(self.rows.len()), NO_ROW);
    }

    /// Frees the row of `slot` for the last one to move into, and returns it.
    fn unlink(&mut self, slot: Slot) -> Option<usize> {
        let row = self.row(slot)?;
        self.holders.swap_remove(row);
        if let Some(moved) = self.holders.get(row) {
            self.rows[moved.index()] = row as u32;
        }
        self.rows[slot.index()] = NO_ROW;
        self.residues.remove(&slot);
        Some(row)
    }

    /// Makes room for `rows` more, on slots below `slots`.
    pub fn reserve(&mut self, rows: usize, slots: usize) {
        self.values.reserve(rows);
        self.holders.reserve(rows);
        self.cover(slots);
    }

    /// Decodes a component for `slot`, which must not have one. On failure nothing has changed.
    #[inline]
    pub fn decode(&mut self, slot: Slot, decoder: &mut Decoder<'_>) -> Result<(), Fault> {
        let (input, references) = (decoder.input, decoder.state.references.len());
        if let Err(fault) = self.values.push_decoded(decoder) {
            decoder.input = input;
            decoder.state.references.truncate(references);
            return Err(fault);
        }
        self.link(slot);
        Ok(())
    }

    #[inline]
    pub fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault> {
        self.values.encode(row, encoder)
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        self.values.prefetch(row);
    }

    /// Whether the component was loaded with more than it holds, which only [`Self::payload`] writes.
    #[inline]
    pub fn has_residue(&self, slot: Slot) -> bool {
        self.residues.contains_key(&slot)
    }

    pub fn has_residues(&self) -> bool {
        !self.residues.is_empty()
    }

    /// The component as a file would have it, and the paths of the unknown data that no longer fits.
    pub fn payload(
        &self,
        row: usize,
        encoder: &mut Encoder,
        labels: &Labels,
    ) -> Result<(Payload, Vec<FieldPath>), Fault> {
        let start = encoder.bytes.len();
        let json = self.encode(row, encoder).and_then(|()| {
            let unpacker = Unpacker::new(self.info.layout(), labels, encoder.max_nesting);
            unpacker.json(&mut Reader::new(&encoder.bytes[start..]))
        });
        encoder.bytes.truncate(start);
        let mut payload = Payload { version: self.info.version(), json: json? };
        let Some(residue) = self.residues.get(&self.holders[row]) else {
            return Ok((payload, Vec::new()));
        };
        let lost = residue.leftover.restore(&mut payload.json);
        if lost.is_empty() {
            payload.version = residue.version;
        }
        Ok((payload, lost))
    }

    /// Moves in the components of `other`, whose holders `relocate` maps to slots that have none.
    pub fn absorb(&mut self, mut other: Self, relocate: impl Fn(Slot) -> Slot) {
        self.values.append(&mut *other.values);
        other.holders.into_iter().for_each(|slot| self.link(relocate(slot)));
        self.residues
            .extend(other.residues.into_iter().map(|(slot, residue)| (relocate(slot), residue)));
    }
}

/// A host's columns, by Rust type.
#[derive(Default)]
pub(crate) struct Columns {
    pub all: Vec<Column>,
    index: HashMap<TypeId, usize>,
}

impl Columns {
    pub fn get(&self, rust_type: TypeId) -> Option<&Column> {
        self.index.get(&rust_type).map(|&index| &self.all[index])
    }

    pub fn get_mut(&mut self, rust_type: TypeId) -> Option<&mut Column> {
        self.index.get(&rust_type).map(|&index| &mut self.all[index])
    }

    /// The place in [`Self::all`] of the type's column, which is made if need be.
    pub fn index_of(&mut self, info: &'static ComponentInfo) -> usize {
        *self.index.entry(info.rust_type()).or_insert_with(|| {
            self.all.push(Column::new(info));
            self.all.len() - 1
        })
    }

    pub fn get_or_add(&mut self, info: &'static ComponentInfo) -> &mut Column {
        let index = self.index_of(info);
        &mut self.all[index]
    }
}
