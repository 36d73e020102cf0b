//! `BinaryHeap`.

use std::collections::BinaryHeap;
use std::mem::swap;

use super::{Carry, SceneValue};
use crate::wire::{Decoder, Encoder, Fault, Order, Shape};

/// Sorted like a set, since a heap's own order depends on its history.
impl<T: SceneValue + Ord> SceneValue for BinaryHeap<T> {
    fn __shape() -> &'static Shape {
        const { &Shape::Set(T::__shape) }
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        encoder.keyed(T::__shape, Order::SortedWithRepeats, self.iter(), T::__encode)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        Vec::__decode(decoder).map(Self::from)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        carry.entries(self, old, T::__encode, |new, old, _| swap(new, old));
    }
}
