//! Codecs written by hand, as a conversion to a type that has one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use super::{Carry, SceneValue};
use crate::base::error::{BoxError, Place};
use crate::codec::wire::{Context, DecodeState, Decoder, Encoder, Fault, Shape};

/// Saves a `T` as this type: the way to write a codec by hand.
///
/// Name the implementing type in `#[scene(via = …)]`, on a field of type `T` or on `T` itself.
/// `Option`, `Box`, arrays and std's collections forward it, so the same attribute serves a field of
/// type `Vec<Option<T>>`. In a map it applies to the values.
///
/// ```
/// use four_scene::{BoxError, Context, Scene, SceneComponent, SceneValue, Via};
/// use std::net::Ipv4Addr;
///
/// #[derive(SceneValue)]
/// struct Dotted(String);
///
/// impl Via<Ipv4Addr> for Dotted {
///     fn save(address: &Ipv4Addr, _: &Context) -> Result<Self, BoxError> {
///         Ok(Self(address.to_string()))
///     }
///
///     fn load(self, _: &Context) -> Result<Ipv4Addr, BoxError> {
///         Ok(self.0.parse()?)
///     }
/// }
///
/// #[derive(SceneComponent)]
/// struct Lobby {
///     #[scene(via = Dotted)]
///     peers: Vec<Ipv4Addr>,
/// }
///
/// let mut scene = Scene::new();
/// scene.set_global(Lobby { peers: vec![Ipv4Addr::LOCALHOST] });
/// assert!(scene.to_json()?.contains(r#""peers": ["127.0.0.1"]"#));
/// # Ok::<(), four_scene::Error>(())
/// ```
pub trait Via<T>: Sized {
    /// Makes what is written to the file.
    ///
    /// # Errors
    ///
    /// An error fails the save, and is reported with the node and the field.
    fn save(value: &T, context: &Context) -> Result<Self, BoxError>;

    /// Makes the live value from what was read.
    ///
    /// # Errors
    ///
    /// An error counts as a payload that does not decode.
    fn load(self, context: &Context) -> Result<T, BoxError>;
}

/// Finds the type that a field of type `T` is saved as, given that its attribute names `Self`.
///
/// `Route` only keeps the implementations apart; the compiler infers it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand in for `{T}`",
    label = "named here",
    note = "`#[scene(via = V)]` needs `#[derive(SceneValue)]` on `V`, and `impl Via<T> for V`",
    note = "`T` is `{T}`, or what that holds if it is an `Option` or a collection"
)]
#[doc(hidden)]
pub trait Bridge<T, Route> {
    type Saved: SceneValue + Via<T>;

    fn __shape() -> &'static Shape {
        <Self::Saved as SceneValue>::__shape()
    }

    fn __encode_at(value: &T, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault> {
        let saved = Self::Saved::save(value, &encoder.context);
        saved.map_err(|reason| Fault::refused(reason).within(place))?.__encode_at(encoder, place)
    }

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<T, Fault> {
        let saved = <Self::Saved as SceneValue>::__decode_at(decoder, place)?;
        if decoder.state.is_faithful == Some(true) {
            return load_watched(saved, decoder.state).map_err(|fault| fault.within(place));
        }
        saved.load(&decoder.state.context).map_err(|reason| Fault::refused(reason).within(place))
    }

    fn __carry(new: &mut T, old: &mut T, carry: &mut Carry) {
        carry.if_unchanged(new, old, |value, encoder| {
            <Self as Bridge<T, Route>>::__encode_at(value, encoder, &[])
        });
    }
}

/// Loads a value, and notes if it would be saved as something else, such as a list in another order.
#[cold]
fn load_watched<T, V: SceneValue + Via<T>>(saved: V, state: &mut DecodeState) -> Result<T, Fault> {
    let pack = |saved: &V| {
        let mut encoder = Encoder::new(state.context.clone(), state.max_nesting);
        saved.__encode_at(&mut encoder, &[]).ok().map(|()| encoder.bytes)
    };
    let as_read = pack(&saved);
    let value = saved.load(&state.context).map_err(Fault::refused)?;
    let as_saved = V::save(&value, &state.context).ok().as_ref().and_then(pack);
    state.is_faithful = Some(as_read.is_some() && as_read == as_saved);
    Ok(value)
}

pub struct Directly;
pub struct Inside<Route>(PhantomData<Route>);

#[diagnostic::do_not_recommend]
impl<T, V: SceneValue + Via<T>> Bridge<T, Directly> for V {
    type Saved = V;
}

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
    (items of $($container:tt)*) => {
        forward!($($container)*,
            |items, save| items.iter().map(save).collect(),
            |items, load| items.into_iter().map(load).collect());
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

fn try_map<A, B, const N: usize>(
    array: [A; N],
    convert: impl FnMut(A) -> Result<B, BoxError>,
) -> Result<[B; N], BoxError> {
    let converted: Vec<B> = array.into_iter().map(convert).collect::<Result<_, _>>()?;
    Ok(converted.try_into().unwrap_or_else(|_| unreachable!("N items were converted")))
}
