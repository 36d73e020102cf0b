//! Components on their way between a column and a host, which holds each where it sees fit.

use std::any::Any;
use std::sync::OnceLock;

use super::column::{SAME_TYPE, typed_mut};
use super::info::Origin;
use super::{Binding, Codec, Column, ComponentInfo, KeptFields, SceneComponent};
use crate::base::id::Slot;
use crate::codec::wire::{Decoder, Encoder, Fault, Layout};

/// How a copy that did not fail came out.
pub(crate) enum Copied {
    Whole,
    /// Its `snapshot` fields are as a load leaves them.
    WithoutState(Fault),
}

pub(super) type EncodeAny = fn(&dyn Any, &mut Encoder) -> Result<(), Fault>;

pub(super) fn encode_any<T: SceneComponent>(
    value: &dyn Any,
    encoder: &mut Encoder,
) -> Result<(), Fault> {
    value.downcast_ref::<T>().expect(SAME_TYPE).__encode(encoder)
}

/// The part of a type's description that only a host needs.
#[derive(Default)]
pub(super) struct ForHosts {
    bind: Option<Binding>,
    bound: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl ForHosts {
    pub const fn of<T: SceneComponent>() -> Self {
        Self { bind: T::__BINDING, bound: OnceLock::new() }
    }
}

impl ComponentInfo {
    /// What its [`Binding`] makes.
    pub(crate) fn binding(&self) -> Option<&(dyn Any + Send + Sync)> {
        let ForHosts { bind, bound } = &self.for_hosts;
        bind.map(|bind| bound.get_or_init(bind)).or(bound.get()).map(|bound| &**bound)
    }

    /// Gives a type that is described at run time what a [`Binding`] would make.
    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn bind(&self, binding: Box<dyn Any + Send + Sync>) {
        _ = self.for_hosts.bound.set(binding);
    }

    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.origin, Origin::Derived { .. })
    }

    #[cfg(feature = "bevy-0_20")]
    pub(crate) fn built_codec(&self) -> Option<&'static dyn super::BuiltCodec> {
        match self.origin {
            Origin::Derived { .. } => None,
            Origin::Built(codec) => Some(codec),
        }
    }

    #[inline]
    pub(crate) fn encode_value(&self, value: &dyn Any, encoder: &mut Encoder) -> Result<(), Fault> {
        match self.origin {
            Origin::Derived { encode, .. } => encode(value, encoder),
            #[cfg(feature = "bevy-0_20")]
            Origin::Built(codec) => codec.encode(value, encoder),
        }
    }

    /// Whether a value, or its state, can name a node or an asset.
    pub(crate) fn has_references(&self) -> bool {
        self.layout().has_references()
            || self.state.is_some_and(|state| Layout::of((state.shape)()).has_references())
    }

    /// Adds the nodes that a value and its state name to the encoder's references. A value that
    /// cannot be encoded is reported by whoever copies it.
    pub(crate) fn note_references(&self, value: &dyn Any, encoder: &mut Encoder) {
        _ = self.encode_value(value, encoder);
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
        encoder.mutables.holder = slot.index();
        self.info.encode_value(value, encoder)?;
        self.decode(slot, &mut Decoder::new(&encoder.bytes, decoding))?;
        let Some(state) = self.info.state else { return Ok(Copied::Whole) };
        encoder.clear();
        let row = self.holders().len() - 1;
        let restored = (state.encode)(value, encoder)
            .and_then(|()| (state.restore)(self, row, &mut Decoder::new(&encoder.bytes, decoding)));
        Ok(restored.map_or_else(Copied::WithoutState, |()| Copied::Whole))
    }

    /// The encoded `snapshot` fields of each component that has any, and can save them.
    pub fn states(&self, encoder: &mut Encoder) -> impl Iterator<Item = (Slot, Vec<u8>)> {
        let rows = self.holders().iter().enumerate();
        rows.map_while(move |(row, &slot)| {
            encoder.clear();
            let encoded = (self.info.state?.encode)(self.value(row), encoder);
            Some(encoded.ok().map(|()| (slot, encoder.bytes.clone())))
        })
        .flatten()
    }

    pub fn into_holders_and_values<T: 'static>(mut self) -> (Vec<Slot>, Vec<T>) {
        (self.holders().to_vec(), std::mem::take(typed_mut(&mut *self.values)))
    }

    /// The values of a type that is described at run time.
    #[cfg(feature = "bevy-0_20")]
    pub fn into_boxes(mut self) -> Vec<super::Boxed> {
        std::mem::take(&mut super::built::BoxedValues::of(&mut *self.values).values)
    }

    pub fn kept_fields(&self) -> impl Iterator<Item = (Slot, &KeptFields)> {
        self.kept.iter().map(|(&slot, fields)| (slot, fields))
    }

    /// Does nothing if the slot no longer has the component.
    pub fn restore_kept_fields(&mut self, slot: Slot, kept_fields: &KeptFields) {
        if self.row(slot).is_some() {
            self.kept.insert(slot, kept_fields.clone());
        }
    }
}
