//! Arrays, and the collections whose order is their own.

use std::borrow::Cow;
use std::collections::{LinkedList, VecDeque};
use std::sync::Arc;

use super::{Carry, SceneValue, blocks};
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Plain, Put, Shape, ShapeLink};

/// Up to this length an array is put together on the stack.
const SHORT_ARRAY: usize = 16;

impl<T: SceneValue, const N: usize> SceneValue for [T; N] {
    const __PLAIN: Option<Plain> = match T::__PLAIN {
        Some(Plain { width, lanes }) => Plain::of(N.saturating_mul(width), lanes),
        None => None,
    };

    #[inline]
    fn __to_block(&self, bytes: &mut [u8]) {
        let width = T::__PLAIN.map_or(1, |it| it.width);
        bytes.chunks_exact_mut(width).zip(self).for_each(|(bytes, item)| item.__to_block(bytes));
    }

    #[inline]
    fn __from_block(bytes: &[u8]) -> Self {
        let width = T::__PLAIN.map_or(1, |it| it.width);
        std::array::from_fn(|index| T::__from_block(&bytes[index * width..][..width]))
    }

    fn __shape() -> &'static Shape {
        const { &Shape::Array(ShapeLink::Const(T::__shape), N) }
    }

    #[inline]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        if N == 0 {
            encoder.filler();
        }
        T::__encode_array(self, encoder)
    }

    #[inline]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        if N == 0 {
            decoder.filler()?;
        }
        T::__decode_array(decoder)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        self.iter_mut().zip(old).for_each(|(new, old)| new.__carry(old, carry));
    }
}

#[inline]
pub(super) fn encode_each<T: SceneValue>(items: &[T], encoder: &mut Encoder) -> Result<(), Fault> {
    if const { T::__PLAIN.is_some() } && items.len() >= blocks::SHORTEST_RUN {
        blocks::encode(items, encoder);
        return Ok(());
    }
    for (index, item) in items.iter().enumerate() {
        item.__encode_at(encoder, &[Place::Index(index)])?;
    }
    Ok(())
}

#[inline]
pub(super) fn decode_each<T: SceneValue, const N: usize>(
    decoder: &mut Decoder<'_>,
) -> Result<[T; N], Fault> {
    if N <= SHORT_ARRAY {
        return decode_short(decoder);
    }
    let items = blocks::decode(decoder, N)?;
    Ok(items.try_into().unwrap_or_else(|_| unreachable!("N items were decoded")))
}

/// A function of its own, so that a debug build reserves no stack for it when the array is long.
#[inline]
fn decode_short<T: SceneValue, const N: usize>(decoder: &mut Decoder<'_>) -> Result<[T; N], Fault> {
    let mut items = [const { None }; N];
    for (index, item) in items.iter_mut().enumerate() {
        *item = Some(T::__decode_at(decoder, &[Place::Index(index)])?);
    }
    Ok(items.map(|item| item.expect("every item was decoded")))
}

#[inline]
fn encode_slice<T: SceneValue>(items: &[T], encoder: &mut Encoder) -> Result<(), Fault> {
    encoder.bytes.put_count(items.len());
    encoder.indirect(|encoder| encode_each(items, encoder))
}

fn encode_scattered<'l, T: SceneValue>(
    list: impl IntoIterator<Item = &'l T, IntoIter: ExactSizeIterator>,
    encoder: &mut Encoder,
) -> Result<(), Fault> {
    encoder.list(list.into_iter(), T::__encode)
}

macro_rules! list {
    ([$($generics:tt)*] $list:ty, $item:ty, $encode:ident) => {
        list!([$($generics)*] $list, $item, $encode, |new: &mut Self, old: &mut Self, carry: &mut Carry| {
            carry.items(new.iter_mut(), old.iter_mut());
        });
    };
    ([$($generics:tt)*] $list:ty, $item:ty, $encode:ident, $carry:expr) => {
        impl<$($generics)*> SceneValue for $list {
            fn __shape() -> &'static Shape {
                const { &Shape::List(ShapeLink::Const(<$item>::__shape)) }
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                $encode::<$item>(self, encoder)
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                // Collecting takes over the vector's buffer wherever it can.
                Ok(blocks::decode_list::<$item>(decoder)?.into_iter().collect())
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                $carry(self, old, carry);
            }
        }
    };
}

list!([T: SceneValue] Vec<T>, T, encode_slice);
list!([T: SceneValue] VecDeque<T>, T, encode_scattered);
list!([T: SceneValue] LinkedList<T>, T, encode_scattered);
list!([T: SceneValue] Box<[T]>, T, encode_slice);
list!([T: SceneValue + Clone] Cow<'static, [T]>, T, encode_slice, |new: &mut Self, old: &mut Self, carry: &mut Carry| {
    if !carry.if_unchanged(new, old, Self::__encode) && let (Cow::Owned(new), Cow::Owned(old)) = (new, old) {
        carry.items(new, old);
    }
});
#[cfg(feature = "smallvec")]
list!([A: smallvec::Array<Item: SceneValue> + 'static] smallvec::SmallVec<A>, A::Item, encode_slice);

impl<T: SceneValue> SceneValue for Arc<[T]> {
    fn __shape() -> &'static Shape {
        Vec::<T>::__shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.shared(self, |encoder| encode_slice(self, encoder))
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        Vec::__decode(decoder).map(Self::from)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        carry.shared(self, old, Self::__encode, |new, old, carry| carry.items(new, old));
    }
}
