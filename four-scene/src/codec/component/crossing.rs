//! Components on their way between a column and an ECS, which holds each where it sees fit.

use std::any::Any;

use foldhash::HashMap;

use super::column::typed_mut;
use super::{Codec, Column, ComponentInfo, KeptFields};
use crate::base::id::Slot;
use crate::codec::wire::{Decoder, Encoder, Fault, Layout};

/// How a copy that did not fail came out.
pub(crate) enum Copied {
    Whole,
    /// Its `snapshot` fields are as a load leaves them.
    WithoutState(Fault),
}

impl ComponentInfo {
    /// Whether a value, or its state, can name a node or an asset.
    pub(crate) fn has_references(&self) -> bool {
        self.layout().has_references()
            || self.state.is_some_and(|state| Layout::of((state.shape)()).has_references())
    }

    /// Adds the nodes that a value and its state name to the encoder's references. A value that
    /// cannot be encoded is reported by whoever copies it.
    pub(crate) fn note_references(&self, value: &dyn Any, encoder: &mut Encoder) {
        _ = (self.encode)(value, encoder);
        _ = self.state.map(|state| (state.encode)(value, encoder));
        encoder.bytes.clear();
    }
}

impl Column {
    pub fn empty_like(&self) -> Self {
        Self::new(self.info)
    }

    /// Gives `slot`, which must not have one, a copy of a value of this type, with its state.
    pub fn copy_in(
        &mut self,
        slot: Slot,
        value: &dyn Any,
        codec: &mut Codec,
    ) -> Result<Copied, Fault> {
        let Codec { encoder, decoding } = codec;
        encoder.clear();
        (self.info.encode)(value, encoder)?;
        self.decode(slot, &mut Decoder::new(&encoder.bytes, decoding))?;
        let Some(state) = self.info.state else { return Ok(Copied::Whole) };
        encoder.clear();
        let row = self.holders().len() - 1;
        let restored = (state.encode)(value, encoder)
            .and_then(|()| (state.restore)(self, row, &mut Decoder::new(&encoder.bytes, decoding)));
        Ok(restored.map_or_else(Copied::WithoutState, |()| Copied::Whole))
    }

    pub fn into_holders_and_values<T: 'static>(mut self) -> (Vec<Slot>, Vec<T>) {
        (self.holders().to_vec(), std::mem::take(typed_mut(&mut *self.values)))
    }

    pub fn take_kept_fields(&mut self) -> HashMap<Slot, KeptFields> {
        std::mem::take(&mut self.kept)
    }

    /// Does nothing if the slot no longer has the component.
    pub fn restore_kept_fields(&mut self, slot: Slot, kept_fields: &KeptFields) {
        if self.row(slot).is_some() {
            self.kept.insert(slot, kept_fields.clone());
        }
    }
}
