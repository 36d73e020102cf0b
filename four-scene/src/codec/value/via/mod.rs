//! Codecs written by hand, as a conversion to a type that has one.

mod containers;
#[doc(hidden)]
pub mod plan;

use super::{Carry, SceneValue};
use crate::base::error::{BoxError, Place};
use crate::codec::wire::{Context, DecodeState, Decoder, Encoder, Fault, Outline, Shape};

/// Saves a `T` as this type: the way to write a codec by hand.
///
/// Name the implementing type in `#[scene(via = …)]`, on a field of type `T` or on `T` itself.
/// `Option`, `Box`, arrays, tuples and std's collections forward it, so the same attribute serves a
/// field of type `Vec<Option<T>>` or `HashMap<T, u32>`.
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
    note = "`T` is `{T}`, or what that holds if it is an `Option`, a tuple or a collection"
)]
#[doc(hidden)]
pub trait Bridge<T, Route> {
    type Saved: SceneValue + Via<T>;

    const __OUTLINE: Outline = <Self::Saved as SceneValue>::__OUTLINE;

    fn __shape() -> &'static Shape {
        <Self::Saved as SceneValue>::__shape()
    }

    fn __encode_at(value: &T, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault> {
        let saved = Self::Saved::save(value, &encoder.context);
        let saved = saved.map_err(|reason| Fault::refused(reason).within(place))?;
        encoder.standing_in_for(value, |encoder| saved.__encode_at(encoder, place))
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

#[diagnostic::do_not_recommend]
impl<T, V: SceneValue + Via<T>> Bridge<T, Directly> for V {
    type Saved = V;
}
