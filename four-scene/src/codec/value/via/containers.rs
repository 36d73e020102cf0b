//! `via` through options, boxes, lists, sets and the values of maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::{Bridge, Via};
use crate::base::error::BoxError;
use crate::codec::value::SceneValue;
use crate::codec::wire::Context;

pub struct Inside<Route>(PhantomData<Route>);

/// Forwards through a container, given as its name and the parameters around its item's.
macro_rules! forward {
    (
        [$($generics:tt)*] $name:ident<$($key:ident,)? _ $(, $last:ident)?> where _: [$($bound:tt)*],
        |$value:ident, $save:ident| $saved:expr,
        |$this:ident, $load:ident| $loaded:expr
    ) => {
        impl<T: $($bound)*, V: Via<T> + $($bound)*, $($generics)*> Via<$name<$($key,)? T $(, $last)?>>
            for $name<$($key,)? V $(, $last)?>
        {
            fn save($value: &$name<$($key,)? T $(, $last)?>, context: &Context) -> Result<Self, BoxError> {
                let $save = |item: &T| V::save(item, context);
                $saved
            }

            fn load(self, context: &Context) -> Result<$name<$($key,)? T $(, $last)?>, BoxError> {
                let ($this, $load) = (self, |item: V| item.load(context));
                $loaded
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: $($bound)*, V: Bridge<T, Route, Saved: $($bound)*>, Route, $($generics)*>
            Bridge<$name<$($key,)? T $(, $last)?>, Inside<Route>> for V
        {
            type Saved = $name<$($key,)? V::Saved $(, $last)?>;
        }
    };
    (items of [$($generics:tt)*] $name:ident<_ $(, $last:ident)?> where _: $bounds:tt) => {
        forward!([$($generics)*] $name<_ $(, $last)?> where _: $bounds,
            |items, save| all_of(items.iter().map(save), Self::len, "saved"),
            |items, load| all_of(items.into_iter().map(load), |it: &$name<_, $($last)?>| it.len(), "loaded"));
    };
    (values of $($container:tt)*) => {
        forward!($($container)* where _: [Sized],
            |map, save| map.iter().map(|(key, value)| Ok((key.clone(), save(value)?))).collect(),
            |map, load| map.into_iter().map(|(key, value)| Ok((key, load(value)?))).collect());
    };
}

type Array<T, const N: usize> = [T; N];

forward!([] Option<_> where _: [Sized],
    |option, save| option.as_ref().map(save).transpose(),
    |option, load| option.map(load).transpose());
forward!([] Box<_> where _: [Sized],
    |boxed, save| save(boxed).map(Box::new),
    |boxed, load| load(*boxed).map(Box::new));
forward!([const N: usize] Array<_, N> where _: [Sized],
    |array, save| try_map(array.each_ref(), save),
    |array, load| try_map(array, load));
forward!(items of [] Vec<_> where _: [Sized]);
forward!(items of [] VecDeque<_> where _: [Sized]);
forward!(items of [] LinkedList<_> where _: [Sized]);
forward!(items of [] BTreeSet<_> where _: [Ord]);
forward!(items of [S: BuildHasher + Default + 'static] HashSet<_, S> where _: [Eq + Hash]);
forward!(values of [K: SceneValue + Clone + Ord] BTreeMap<K, _>);
forward!(values of [K: SceneValue + Clone + Eq + Hash, S: BuildHasher + Default + 'static] HashMap<K, _, S>);

/// Collects `items`. A set or a map would swallow those that the conversion has made equal.
pub(super) fn all_of<T, C: FromIterator<T>>(
    items: impl ExactSizeIterator<Item = Result<T, BoxError>>,
    length: fn(&C) -> usize,
    once: &str,
) -> Result<C, BoxError> {
    let count = items.len();
    let collected = items.collect::<Result<C, _>>()?;
    let is_whole = length(&collected) == count;
    is_whole
        .then_some(collected)
        .ok_or_else(|| format!("two keys or items are the same once {once}").into())
}

fn try_map<A, B, const N: usize>(
    array: [A; N],
    convert: impl FnMut(A) -> Result<B, BoxError>,
) -> Result<[B; N], BoxError> {
    let converted: Vec<B> = array.into_iter().map(convert).collect::<Result<_, _>>()?;
    Ok(converted.try_into().unwrap_or_else(|_| unreachable!("N items were converted")))
}
