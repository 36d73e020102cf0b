//! [`SceneValue`], and its implementations for std and the optional crates.

mod carry;
mod defaults;
#[cfg(any(feature = "glam-0_33", feature = "glam-0_34"))]
mod glam;
mod heap;
mod keyed;
mod lists;
mod reflect_field;
mod scalars;
mod section;
mod serde_field;
mod strings;
mod structs;
mod via;
mod wrappers;

pub use carry::Carry;
pub(crate) use carry::mentions;
pub use defaults::{FieldDefault, TransientDefault, TypeDefault};
pub use reflect_field::ReflectField;
pub(crate) use section::{decode_json, decode_section, encode_json, in_section};
#[cfg(feature = "host")]
pub(crate) use serde_field::IsEntity;
pub use serde_field::{Comparable, EntityType, SerdeField};
pub use via::{Bridge, Via};

use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape};

/// A type that can be a field of a component. Derive it; its methods are not public.
///
/// It is implemented for:
///
/// - numbers, `bool`, `char`, `()` and `NonZero`
/// - `String`, `Box<str>`, `Arc<str>`, `Cow<'static, str>` and `PathBuf`
/// - `Option`, `Box`, `Arc`, tuples of up to 12, and arrays of any length
/// - `Vec`, `VecDeque`, `LinkedList`, `BinaryHeap`, boxed and shared slices, and std's sets and maps
///   with any hasher
/// - `Duration` and the ranges
/// - [`NodeId`](crate::NodeId), [`AssetRef`](crate::AssetRef), [`AssetKey`](crate::AssetKey) and
///   `serde_json::Value`
/// - the types of `glam`, `uuid`, `smallvec` and `indexmap`, behind features
///
/// For any other type, use `#[scene(serde)]` or [`Via`].
///
/// ```
/// use four_scene::{Scene, SceneComponent, SceneValue};
///
/// #[derive(SceneValue)]
/// enum Slot { Empty, Stack { item: String, count: u8 } }
///
/// #[derive(SceneComponent)]
/// struct Inventory { slots: Vec<Slot> }
///
/// let mut scene = Scene::new();
/// scene.set_global(Inventory { slots: vec![Slot::Empty] });
/// assert!(scene.to_json()?.contains(r#""slots": ["Empty"]"#));
/// # Ok::<(), four_scene::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved in a scene",
    label = "this type has no codec",
    note = "if the type is yours, add `#[derive(SceneValue)]` to it",
    note = "if it is an engine's entity, turn on that engine's feature, or use the type that was given to `entity_field!`",
    note = "if the field is run-time state, leave it out with `#[scene(transient)]`",
    note = "if the type has serde's traits, use `#[scene(serde)]`; otherwise `#[scene(via = …)]`",
    note = "if it is a component with `snapshot` fields, put it on the node instead of in a field"
)]
pub trait SceneValue: Sized + 'static {
    #[doc(hidden)]
    fn __shape() -> &'static Shape;

    #[doc(hidden)]
    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault>;

    #[doc(hidden)]
    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault>;

    /// Takes over what no file holds from `old`, which this replaces.
    #[doc(hidden)]
    #[inline]
    fn __carry(&mut self, _old: &mut Self, _carry: &mut Carry) {}

    /// Encodes a field that sits at `place`. Being compiled once for each type, and not once for
    /// each field, this keeps derived code small.
    #[doc(hidden)]
    #[inline]
    fn __encode_at(&self, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault> {
        match self.__encode(encoder) {
            Ok(()) => Ok(()),
            Err(fault) => Err(fault.within(place)),
        }
    }

    #[doc(hidden)]
    #[inline]
    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault> {
        match Self::__decode(decoder) {
            Ok(value) => Ok(value),
            Err(fault) => Err(fault.within(place)),
        }
    }

    /// Lets `f32`, which most arrays in a scene are of, move as a block.
    #[doc(hidden)]
    #[inline]
    fn __encode_array<const N: usize>(
        items: &[Self; N],
        encoder: &mut Encoder,
    ) -> Result<(), Fault> {
        lists::encode_each(items, encoder)
    }

    #[doc(hidden)]
    #[inline]
    fn __decode_array<const N: usize>(decoder: &mut Decoder<'_>) -> Result<[Self; N], Fault> {
        lists::decode_each(decoder)
    }
}
