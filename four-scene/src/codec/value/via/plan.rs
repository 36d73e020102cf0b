//! `via` through tuples and the keys of maps, where it reaches some parts and not others.
//!
//! Inference cannot prefer one implementation to another, but method calls can. So derived code takes
//! the field's type apart as it is spelled, asks a [`Probe`] about each part, and gets a [`Plan`].

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::containers::all_of;
use super::{Bridge, Via};
use crate::base::error::{BoxError, Place};
use crate::codec::value::{Carry, SceneValue};
use crate::codec::wire::{Context, Decoder, Encoder, Fault, Order, Shape, ShapeLink};

/// Stands for `P`, which is a [`Bridge`] to the field's type.
pub struct Plan<P>(PhantomData<P>);

/// Asks whether `V` is a bridge to `T`. It is called through a reference, and `or` then answers with
/// a plan of `V`, or else with its argument.
pub struct Probe<V, T>(pub PhantomData<(V, T)>);

pub trait Reached<V, Route> {
    fn __or<P>(&self, _: Plan<P>) -> Plan<V> {
        Plan(PhantomData)
    }
}

impl<V: Bridge<T, Route>, T, Route> Reached<V, Route> for Probe<V, T> {}

pub trait Missed {
    fn __or<P>(&self, otherwise: Plan<P>) -> Plan<P> {
        otherwise
    }
}

impl<V, T> Missed for &Probe<V, T> {}

/// Holds if some probe has answered with `V`.
#[diagnostic::on_unimplemented(
    message = "`{V}` cannot stand in for any part of `{T}`",
    label = "named here",
    note = "`#[scene(via = V)]` needs `#[derive(SceneValue)]` on `V`, and `impl Via<T> for V`",
    note = "`T` is the field's type, or an item, a key or a value in it"
)]
pub trait ReachesAPart<V, T> {}

#[diagnostic::do_not_recommend]
impl<V, T> ReachesAPart<V, T> for Plan<V> {}

pub fn check<V, T, P: ReachesAPart<V, T>>(_: P) {}

impl<P> Plan<P> {
    pub fn __shape<T, Route>(self) -> &'static Shape
    where
        P: Bridge<T, Route>,
    {
        <P as Bridge<T, Route>>::__shape()
    }

    pub fn __encode_at<T, Route>(
        self,
        value: &T,
        encoder: &mut Encoder,
        place: &[Place<'_>],
    ) -> Result<(), Fault>
    where
        P: Bridge<T, Route>,
    {
        <P as Bridge<T, Route>>::__encode_at(value, encoder, place)
    }

    pub fn __decode_at<T, Route>(
        self,
        decoder: &mut Decoder<'_>,
        place: &[Place<'_>],
    ) -> Result<T, Fault>
    where
        P: Bridge<T, Route>,
    {
        <P as Bridge<T, Route>>::__decode_at(decoder, place)
    }

    pub fn __carry<T, Route>(self, new: &mut T, old: &mut T, carry: &mut Carry)
    where
        P: Bridge<T, Route>,
    {
        <P as Bridge<T, Route>>::__carry(new, old, carry);
    }
}

/// A part that is saved as it is. A stand-in owns its parts, so this is a clone.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unchanged<T>(T);

pub const fn unchanged<T>() -> Plan<Unchanged<T>> {
    Plan(PhantomData)
}

impl<T: Clone> Via<T> for Unchanged<T> {
    fn save(value: &T, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(value.clone()))
    }

    fn load(self, _: &Context) -> Result<T, BoxError> {
        Ok(self.0)
    }
}

#[diagnostic::do_not_recommend]
impl<T: SceneValue> SceneValue for Unchanged<T> {
    fn __shape() -> &'static Shape {
        T::__shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        self.0.__encode(encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        T::__decode(decoder).map(Self)
    }
}

/// The plans of a tuple's items, or of a map's keys and values.
pub struct Parts<Plans>(PhantomData<Plans>);

pub const fn parts<Plans>(_: &Plans) -> Plan<Parts<Plans>> {
    Plan(PhantomData)
}

pub struct InTuple<Routes>(PhantomData<Routes>);

/// Implements the traits for every prefix of the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $next:tt $($rest:tt)*) => {
        tuples!(@impl $($done)* $next);
        tuples!([$($done)* $next] $($rest)*);
    };
    (@impl $(($index:tt $item:ident $via:ident $route:ident))*) => {
        impl<$($item, $via: Via<$item>),*> Via<($($item,)*)> for ($($via,)*) {
            fn save(value: &($($item,)*), context: &Context) -> Result<Self, BoxError> {
                Ok(($($via::save(&value.$index, context)?,)*))
            }

            fn load(self, context: &Context) -> Result<($($item,)*), BoxError> {
                Ok(($(self.$index.load(context)?,)*))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($item, $via: Bridge<$item, $route>, $route),*>
            Bridge<($($item,)*), InTuple<($($route,)*)>> for Parts<($(Plan<$via>,)*)>
        {
            type Saved = ($($via::Saved,)*);
        }
    };
}

tuples!([] (0 A VA RA) (1 B VB RB) (2 C VC RC) (3 D VD RD) (4 E VE RE) (5 F VF RF) (6 G VG RG)
    (7 H VH RH) (8 I VI RI) (9 J VJ RJ) (10 K VK RK) (11 L VL RL));

/// The stand-in for a map. It asks neither `Ord` nor `Hash` of the saved keys.
pub struct Entries<K, V, const IS_SORTED: bool>(Vec<(K, V)>);

#[diagnostic::do_not_recommend]
impl<K: SceneValue, V: SceneValue, const IS_SORTED: bool> SceneValue for Entries<K, V, IS_SORTED> {
    fn __shape() -> &'static Shape {
        const { &Shape::Map(ShapeLink::Const(K::__shape), ShapeLink::Const(V::__shape)) }
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let order = if IS_SORTED { Order::Sorted } else { Order::Own };
        encoder.keyed(
            ShapeLink::Const(K::__shape),
            order,
            self.0.iter(),
            |(key, value), encoder| {
                key.__encode(encoder)?;
                value.__encode(encoder)
            },
        )
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let mut entries = Vec::new();
        // Repeated keys are found once they are loaded.
        decoder.keyed::<(K, V)>(ShapeLink::Const(K::__shape), |decoder| {
            entries.push((K::__decode(decoder)?, V::__decode(decoder)?));
            Ok(true)
        })?;
        Ok(Self(entries))
    }
}

pub struct InMap<Routes>(PhantomData<Routes>);

macro_rules! map {
    ([$($generics:tt)*] $map:ty, $is_sorted:literal) => {
        impl<T, VK: Via<K>, VT: Via<T>, $($generics)*> Via<$map> for Entries<VK, VT, $is_sorted> {
            fn save(map: &$map, context: &Context) -> Result<Self, BoxError> {
                let save = |(key, value)| Ok((VK::save(key, context)?, VT::save(value, context)?));
                map.iter().map(save).collect::<Result<_, _>>().map(Self)
            }

            fn load(self, context: &Context) -> Result<$map, BoxError> {
                all_of(self.0.into_iter().map(|entry| entry.load(context)), <$map>::len, "loaded")
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, VK: Bridge<K, RK>, VT: Bridge<T, RT>, RK, RT, $($generics)*>
            Bridge<$map, InMap<(RK, RT)>> for Parts<(Plan<VK>, Plan<VT>)>
        {
            type Saved = Entries<VK::Saved, VT::Saved, $is_sorted>;
        }
    };
}

map!([K: Ord] BTreeMap<K, T>, false);
map!([K: Eq + Hash, S: BuildHasher + Default] HashMap<K, T, S>, true);
#[cfg(feature = "indexmap")]
map!([K: Eq + Hash, S: BuildHasher + Default] indexmap::IndexMap<K, T, S>, false);
