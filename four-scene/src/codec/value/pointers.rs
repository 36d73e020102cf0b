//! `Box` and `Arc`, of a value or of a trait object.

use std::sync::Arc;

use super::{Carry, SceneValue};
use crate::codec::wire::{Decoder, Encoder, Fault, Outline, Shape};

/// What a saved pointer can lead to. `#[scene_trait]` implements it for the trait's objects.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved in a scene",
    label = "this points to a type that has no codec",
    note = "if it is a trait, add `#[scene_trait]` to it, and `#[scene_impl]` to each `impl` of it",
    note = "if it is a type of yours, add `#[derive(SceneValue)]` to it",
    note = "if the field is run-time state, leave it out with `#[scene(transient)]`",
    note = "if it is an asset, hold an `AssetRef`; otherwise use `#[scene(serde)]` or `#[scene(via = …)]`"
)]
#[doc(hidden)]
pub trait Pointee: 'static {
    const __POINTEE_OUTLINE: Outline = Outline::Other;

    fn __pointee_shape() -> &'static Shape;

    fn __encode_pointee(&self, encoder: &mut Encoder) -> Result<(), Fault>;

    fn __decode_box(decoder: &mut Decoder<'_>) -> Result<Box<Self>, Fault>;

    fn __decode_arc(decoder: &mut Decoder<'_>) -> Result<Arc<Self>, Fault>;

    fn __carry_pointee(&mut self, old: &mut Self, carry: &mut Carry);
}

#[diagnostic::do_not_recommend]
impl<T: SceneValue> Pointee for T {
    const __POINTEE_OUTLINE: Outline = T::__OUTLINE;

    fn __pointee_shape() -> &'static Shape {
        T::__shape()
    }

    #[inline]
    fn __encode_pointee(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        self.__encode(encoder)
    }

    #[inline]
    fn __decode_box(decoder: &mut Decoder<'_>) -> Result<Box<Self>, Fault> {
        boxed(decoder)
    }

    #[inline]
    fn __decode_arc(decoder: &mut Decoder<'_>) -> Result<Arc<Self>, Fault> {
        shared(decoder)
    }

    fn __carry_pointee(&mut self, old: &mut Self, carry: &mut Carry) {
        self.__carry(old, carry);
    }
}

#[doc(hidden)]
#[inline]
pub fn boxed<T: SceneValue>(decoder: &mut Decoder<'_>) -> Result<Box<T>, Fault> {
    decoder.state.budget.charge_items::<T>(1)?;
    T::__decode(decoder).map(Box::new)
}

#[doc(hidden)]
#[inline]
pub fn shared<T: SceneValue>(decoder: &mut Decoder<'_>) -> Result<Arc<T>, Fault> {
    // Its two counts come first.
    decoder.state.budget.charge_items::<([usize; 2], T)>(1)?;
    T::__decode(decoder).map(Arc::new)
}

impl<T: Pointee + ?Sized> SceneValue for Box<T> {
    const __OUTLINE: Outline = T::__POINTEE_OUTLINE;

    fn __shape() -> &'static Shape {
        T::__pointee_shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.indirect(|encoder| T::__encode_pointee(self, encoder))
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.indirect(T::__decode_box)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        T::__carry_pointee(self, old, carry);
    }
}

impl<T: Pointee + ?Sized> SceneValue for Arc<T> {
    const __OUTLINE: Outline = T::__POINTEE_OUTLINE;

    fn __shape() -> &'static Shape {
        T::__pointee_shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.shared(self, |it| it.indirect(|encoder| T::__encode_pointee(self, encoder)))
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        decoder.indirect(T::__decode_arc)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        carry.shared(self, old, Self::__encode, T::__carry_pointee);
    }
}
