//! Encoding a host's components into a column.

use std::any::Any;
use std::mem::take;

use super::packed::Packed;
use super::{Column, ComponentInfo};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::{Encoder, Fault};

/// Makes a packed column, which can be saved and compared but not changed.
pub(crate) struct Packer<'p> {
    column: Column,
    encoder: &'p mut Encoder,
    starts: Vec<[usize; 2]>,
    deep: Vec<u32>,
    safe_indirections: Option<usize>,
}

impl<'p> Packer<'p> {
    /// Has room for `rows`, on slots below `slots`.
    pub fn new(
        info: &'static ComponentInfo,
        encoder: &'p mut Encoder,
        rows: usize,
        slots: usize,
    ) -> Self {
        let (mut column, mut starts) = (Column::new(info), Vec::with_capacity(rows + 1));
        column.rows.reserve(rows, slots);
        starts.push([0, 0]);
        encoder.clear();
        let safe_indirections = info.layout().indirections_within(encoder.max_nesting);
        Self { column, encoder, starts, deep: Vec::new(), safe_indirections }
    }

    /// Gives `slot`, which must not have one, a value of the column's type.
    #[inline]
    pub fn pack(&mut self, slot: Slot, value: &dyn Any) -> Result<(), Fault> {
        let info = self.column.info;
        self.encoder.mutables.holder = slot.index();
        let encode = |value, encoder: &mut Encoder| info.encode_value(value, encoder);
        let shallow = |most| self.encoder.within_indirections(most, |it| encode(value, it)).is_ok();
        if !self.safe_indirections.is_some_and(shallow) {
            self.rewind();
            encode(value, self.encoder).inspect_err(|_| self.rewind())?;
            self.deep.push(self.column.holders().len() as u32);
        }
        self.starts.push([self.encoder.bytes.len(), self.encoder.references.len()]);
        self.column.rows.push(slot);
        Ok(())
    }

    fn rewind(&mut self) {
        let [bytes, references] = self.starts[self.starts.len() - 1];
        self.encoder.bytes.truncate(bytes);
        self.encoder.references.truncate(references);
    }

    /// The nodes that the values refer to.
    pub fn references(&self) -> &[NodeId] {
        &self.encoder.references
    }

    pub fn finish(self) -> Column {
        let Self { column, encoder, starts, deep, .. } = self;
        let (bytes, references) = (take(&mut encoder.bytes), take(&mut encoder.references));
        Column { packed: Some(Box::new(Packed { bytes, references, starts, deep })), ..column }
    }
}

impl Column {
    /// A component's bytes, and the nodes that it refers to.
    pub fn packed_row(&self, row: usize) -> (&[u8], &[NodeId]) {
        self.packed.as_ref().expect("the column is packed").row(row)
    }
}
