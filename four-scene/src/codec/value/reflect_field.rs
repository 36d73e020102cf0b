//! `#[scene(reflect)]` fields. The Bevy feature implements this for every reflected type.

use super::Carry;
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape};

#[diagnostic::on_unimplemented(
    message = "`#[scene(reflect)]` needs `{Self}` to derive Bevy's `Reflect`",
    label = "this type is not reflected",
    note = "derive it, and turn on four-scene's feature `bevy-0_20`"
)]
#[doc(hidden)]
pub trait ReflectField: Sized {
    fn __shape() -> &'static Shape;

    fn __encode_at(&self, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault>;

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault>;

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry);
}
