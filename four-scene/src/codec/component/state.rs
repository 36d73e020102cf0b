//! The `snapshot` fields of a component: a second codec, which only a snapshot uses.

use std::any::Any;

use super::column::SAME_TYPE;
use super::{Codec, Column, SceneComponent};
use crate::base::error::{DiagnosticKind, quote};
use crate::base::id::{Labels, Slot};
use crate::codec::json::Json;
use crate::codec::value::{Carry, SceneValue};
use crate::codec::wire::{
    ConformRules, Decoder, Encoder, Fault, Layout, Problem, Reader, Shape, ShapeFn, Unpacker,
    conform,
};

/// The codec of a component's saved fields.
///
/// A component with `snapshot` fields has this without being a [`SceneValue`]. So it cannot be put in
/// a field, where no snapshot would find its state.
#[doc(hidden)]
pub trait Storable: Sized + 'static {
    const __SHAPE: ShapeFn;

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault>;

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault>;

    /// Such a component has transient fields, so only a stand-in for one leaves this out.
    fn __carry(&mut self, _old: &mut Self, _carry: &mut Carry) {}
}

impl<T: SceneValue> Storable for T {
    const __SHAPE: ShapeFn = T::__shape;

    #[inline(always)]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        SceneValue::__encode(self, encoder)
    }

    #[inline(always)]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        SceneValue::__decode(decoder)
    }

    #[inline(always)]
    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        SceneValue::__carry(self, old, carry);
    }
}

/// The codec of a component's `snapshot` fields.
#[doc(hidden)]
pub trait Stateful {
    fn __state_shape() -> &'static Shape;

    fn __encode_state(&self, encoder: &mut Encoder) -> Result<(), Fault>;

    /// Sets the fields that are present. On failure nothing has changed.
    fn __restore_state(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault>;
}

/// Swaps a field with the value that was read for it, if one was.
pub fn exchange<T>(field: &mut T, read: &mut Option<T>) {
    if let Some(value) = read {
        std::mem::swap(field, value);
    }
}

/// [`Stateful`] with the type erased.
#[doc(hidden)]
pub struct StateCodec {
    pub(crate) shape: ShapeFn,
    pub(super) encode: fn(&dyn Any, &mut Encoder) -> Result<(), Fault>,
    pub(super) restore: fn(&mut Column, usize, &mut Decoder<'_>) -> Result<(), Fault>,
    #[cfg(feature = "host")]
    pub(crate) restore_value: fn(&mut dyn Any, &mut Decoder<'_>) -> Result<(), Fault>,
}

impl StateCodec {
    pub const fn of<T: SceneComponent + Stateful>() -> Self {
        Self {
            shape: T::__state_shape,
            encode: |value, encoder| {
                value.downcast_ref::<T>().expect(SAME_TYPE).__encode_state(encoder)
            },
            restore: |column, row, decoder| column.value_mut::<T>(row).__restore_state(decoder),
            #[cfg(feature = "host")]
            restore_value: |value, decoder| {
                value.downcast_mut::<T>().expect(SAME_TYPE).__restore_state(decoder)
            },
        }
    }

    /// The state in a row. `layout` is that of [`Self::shape`].
    pub(crate) fn save(
        &self,
        column: &Column,
        row: usize,
        layout: &Layout,
        encoder: &mut Encoder,
        labels: &Labels,
    ) -> Result<Json, Fault> {
        encoder.clear();
        (self.encode)(column.value(row), encoder)?;
        Unpacker::new(layout, labels, encoder.max_nesting).json(&mut Reader::new(&encoder.bytes))
    }

    /// Sets the state in a row, and returns the warnings. If there are errors instead, nothing has
    /// changed.
    pub(crate) fn load(
        &self,
        column: &mut Column,
        row: usize,
        json: &Json,
        codec: &mut Codec,
        labels: &mut Labels,
    ) -> Result<Vec<Problem>, Vec<Problem>> {
        let rules = ConformRules::new(codec.decoding.max_nesting);
        let mut conformed = conform((self.shape)(), json, rules, labels);
        if !conformed.errors.is_empty() {
            return Err(conformed.errors);
        }
        let decoder = &mut Decoder::of_conformed(&conformed.bytes, &mut codec.decoding);
        let result = (self.restore)(column, row, decoder);
        let mut skipped: Vec<_> = codec.decoding.skipped_keys.drain().map(|(_, key)| key).collect();
        result.map_err(|fault| vec![conformed.first_left_out.unwrap_or(fault.into())])?;

        // State goes stale as soon as the component runs, so no part of it is held for later.
        for warning in &mut conformed.warnings {
            if warning.kind == DiagnosticKind::UnknownData {
                warning.kind = DiagnosticKind::NotKept;
                let cause = warning.message.rsplit_once("; ").map_or("", |(cause, _)| cause);
                warning.message = format!("{cause}; it is dropped");
            }
        }
        skipped.sort_unstable();
        conformed.warnings.extend(skipped.iter().map(|key| {
            let message = format!("unknown field {} in a `serde` field; it is dropped", quote(key));
            Problem::new(DiagnosticKind::NotKept, message)
        }));
        Ok(conformed.warnings)
    }
}

impl Column {
    /// A copy with its rows in the order of `holders`, and its transient fields reset.
    ///
    /// Moving the rows would be quicker, but would take one more function for every component type.
    pub fn reordered(&self, holders: &[Slot], codec: &mut Codec) -> Result<Self, Fault> {
        let mut copy = Self::new(self.info);
        for (slot, row) in holders.iter().filter_map(|&slot| Some((slot, self.row(slot)?))) {
            codec.encoder.clear();
            self.encode(row, &mut codec.encoder)?;
            copy.decode(slot, &mut Decoder::new(&codec.encoder.bytes, &mut codec.decoding))?;
        }
        copy.kept.clone_from(&self.kept);
        Ok(copy)
    }
}
