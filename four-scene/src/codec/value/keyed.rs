//! Sets and maps. They are saved sorted, unless their order is the point of the type.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::mem::swap;

use super::{Carry, SceneValue};
use crate::codec::wire::{Decoder, Encoder, Fault, Order, Shape, ShapeLink};

macro_rules! set {
    ([$($generics:tt)*] $set:ty, $order:expr) => {
        impl<$($generics)*> SceneValue for $set {
            fn __shape() -> &'static Shape {
                const { &Shape::Set(ShapeLink::Const(T::__shape)) }
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encoder.keyed(ShapeLink::Const(T::__shape), $order, self.iter(), T::__encode)
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let mut set = Self::default();
                decoder.keyed::<T>(ShapeLink::Const(T::__shape), |decoder| Ok(set.insert(T::__decode(decoder)?)))?;
                Ok(set)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                carry.entries(self, old, T::__encode, |new, old, _| swap(new, old));
            }
        }
    };
}

macro_rules! map {
    ([$($generics:tt)*] $map:ty, $order:expr) => {
        impl<V: SceneValue, $($generics)*> SceneValue for $map {
            fn __shape() -> &'static Shape {
                const { &Shape::Map(ShapeLink::Const(K::__shape), ShapeLink::Const(V::__shape)) }
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encoder.keyed(ShapeLink::Const(K::__shape), $order, self.iter(), |(key, value), encoder| {
                    key.__encode(encoder)?;
                    value.__encode(encoder)
                })
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let mut map = Self::default();
                decoder.keyed::<(K, V)>(ShapeLink::Const(K::__shape), |decoder| {
                    Ok(map.insert(K::__decode(decoder)?, V::__decode(decoder)?).is_none())
                })?;
                Ok(map)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                let encode_key = |(key, _): &(K, V), encoder: &mut Encoder| key.__encode(encoder);
                carry.entries(self, old, encode_key, |new, old, carry| {
                    swap(&mut new.0, &mut old.0);
                    new.1.__carry(&mut old.1, carry);
                });
            }
        }
    };
}

set!([T: SceneValue + Ord] BTreeSet<T>, Order::Own);
map!([K: SceneValue + Ord] BTreeMap<K, V>, Order::Own);
set!([T: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>, Order::Sorted);
map!([K: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] HashMap<K, V, S>, Order::Sorted);
#[cfg(feature = "indexmap")]
set!([T: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] indexmap::IndexSet<T, S>, Order::Own);
#[cfg(feature = "indexmap")]
map!([K: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] indexmap::IndexMap<K, V, S>, Order::Own);

#[cfg(feature = "bevy-0_20")]
mod bevy {
    use bevy_ecs::entity::{
        EntityEquivalent, EntityEquivalentHashMap, EntityEquivalentHashSet,
        EntityEquivalentIndexMap, EntityEquivalentIndexSet,
    };
    use bevy_platform::collections::{HashMap, HashSet};

    use super::*;

    set!([T: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>, Order::Sorted);
    map!([K: SceneValue + Eq + Hash, S: BuildHasher + Default + 'static] HashMap<K, V, S>, Order::Sorted);
    set!([T: SceneValue + EntityEquivalent + Hash] EntityEquivalentHashSet<T>, Order::Sorted);
    map!([K: SceneValue + EntityEquivalent + Hash] EntityEquivalentHashMap<K, V>, Order::Sorted);
    set!([T: SceneValue + EntityEquivalent + Hash] EntityEquivalentIndexSet<T>, Order::Own);
    map!([K: SceneValue + EntityEquivalent + Hash] EntityEquivalentIndexMap<K, V>, Order::Own);
}
