//! `Option`, tuples, and std's newtypes.

use std::cmp::Reverse;
use std::num::{Saturating, Wrapping};

use super::{Carry, SceneValue};
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Outline, Shape, ShapeLink};

impl<T: SceneValue> SceneValue for Option<T> {
    const __OUTLINE: Outline = T::__OUTLINE.wrapped();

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

macro_rules! as_content {
    ($($wrapper:ident)*) => {$(
        impl<T: SceneValue> SceneValue for $wrapper<T> {
            const __OUTLINE: Outline = T::__OUTLINE;

            fn __shape() -> &'static Shape {
                T::__shape()
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                self.0.__encode(encoder)
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                T::__decode(decoder).map(Self)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                self.0.__carry(&mut old.0, carry);
            }
        }
    )*};
}

as_content!(Reverse Saturating Wrapping);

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
