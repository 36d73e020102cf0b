//! `Option`, `Box`, `Arc` and tuples.

use std::sync::Arc;

use super::{Carry, SceneValue};
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape, ShapeLink};

impl<T: SceneValue> SceneValue for Option<T> {
    fn __shape() -> &'static Shape {
        const { &Shape::Option(ShapeLink::Const(T::__shape)) }
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        self.is_some().__encode(encoder)?;
        match self {
            Some(content) => content.__encode(encoder),
            None => Ok(()),
        }
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        Ok(if decoder.input.bool()? { Some(T::__decode(decoder)?) } else { None })
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        if let (Some(new), Some(old)) = (self, old) {
            new.__carry(old, carry);
        }
    }
}

macro_rules! pointer {
    ($pointer:ident, $carry:expr) => {
        impl<T: SceneValue> SceneValue for $pointer<T> {
            fn __shape() -> &'static Shape {
                T::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encoder.indirect(|encoder| T::__encode(self, encoder))
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                decoder.state.budget.charge_items::<T>(1)?;
                decoder.indirect(|decoder| T::__decode(decoder).map(Self::new))
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                $carry(self, old, carry);
            }
        }
    };
}

pointer!(Box, T::__carry);
pointer!(Arc, |new, old, carry: &mut Carry| carry.shared(new, old, Self::__encode, T::__carry));

/// Implements the trait for every prefix of the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($index:tt $item:ident)*] $next_index:tt $next:ident $($rest:tt)*) => {
        tuples!(@impl $($index $item)* $next_index $next);
        tuples!([$($index $item)* $next_index $next] $($rest)*);
    };
    (@impl $($index:tt $item:ident)*) => {
        impl<$($item: SceneValue),*> SceneValue for ($($item,)*) {
            fn __shape() -> &'static Shape {
                const { &Shape::Tuple(&[$(ShapeLink::Const($item::__shape)),*]) }
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                $(self.$index.__encode_at(encoder, &[Place::Index($index)])?;)*
                Ok(())
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                Ok(($($item::__decode_at(decoder, &[Place::Index($index)])?,)*))
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                $(self.$index.__carry(&mut old.$index, carry);)*
            }
        }
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
