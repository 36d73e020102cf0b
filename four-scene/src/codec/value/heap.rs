//! `BinaryHeap`, whose layout decides which of two equal items comes out first.
//!
//! That holds for items that are pushed later too, so the layout matters even while nothing ties.
//! Making a heap of items that already form one moves none of them, so a load restores it.

use std::any::type_name;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::mem::swap;

use super::{Carry, SceneValue};
use crate::base::id::NodeId;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape, ShapeLink};

impl<T: SceneValue + Ord> SceneValue for BinaryHeap<T> {
    fn __shape() -> &'static Shape {
        const { &Shape::Set(ShapeLink::Const(T::__shape)) }
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let items = self.as_slice();
        encoder.heap(ShapeLink::Const(T::__shape), items.iter(), T::__encode, |sorted| {
            let placed = sorted.iter().map(|&place| Placed { item: &items[place], place });
            let loaded = || BinaryHeap::from(Vec::from_iter(placed)).into_vec();
            may_tie(type_name::<T>()).then(|| loaded().into_iter().map(|it| it.place).collect())
        })
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        Vec::__decode(decoder).map(Self::from)
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        carry.entries(self, old, T::__encode, |new, old, _| swap(new, old));
    }
}

/// Whether two items may differ and still compare as equal. Those made of std's types and ids cannot.
/// A shape would not tell, since a type with a `via` codec has that of another.
fn may_tie(item_type: &str) -> bool {
    let is_ours_or_std = |path: &str| {
        path == type_name::<NodeId>() || path.starts_with("core::") || path.starts_with("alloc::")
    };
    let mut words = item_type.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    words.any(|word| word.contains("::") && !is_ours_or_std(word))
}

/// An item and its place in the heap, ordered as the item is.
struct Placed<'h, T> {
    item: &'h T,
    place: usize,
}

impl<T: Ord> Ord for Placed<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.item.cmp(other.item)
    }
}

impl<T: Ord> PartialOrd for Placed<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> PartialEq for Placed<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T: Ord> Eq for Placed<'_, T> {}
