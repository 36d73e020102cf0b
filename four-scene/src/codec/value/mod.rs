//! [`SceneValue`], and its implementations for std and the optional crates.

mod blocks;
mod carry;
mod cells;
mod defaults;
#[cfg(feature = "bitflags")]
mod flags;
#[cfg(any(feature = "glam-0_33", feature = "glam-0_34"))]
mod glam;
mod heap;
mod keyed;
mod lists;
mod objects;
mod pointers;
mod reflect_field;
mod scalars;
mod section;
mod serde_field;
#[cfg(feature = "slotmap")]
mod slotmap;
mod strings;
mod structs;
mod via;
mod wrappers;

pub use carry::Carry;
pub(crate) use carry::mentions;
pub use defaults::{FieldDefault, TransientDefault, TypeDefault};
#[cfg(feature = "bitflags")]
pub use flags::FlagNames;
pub(crate) use objects::clashes_of_implementations;
pub use objects::{Implementation, Implementations, Linked, Makers};
pub use pointers::{Pointee, boxed, shared};
pub use reflect_field::ReflectField;
pub(crate) use section::{decode_json, decode_section, encode_json, in_section};
#[cfg(feature = "host")]
pub(crate) use serde_field::IsEntity;
pub use serde_field::{Comparable, EntityType, SerdeField};
pub use via::{Bridge, Via, plan};

use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Outline, Plain, Shape};

/// A type that can be a field of a component. Derive it; its methods are not public.
///
/// It is implemented for:
///
/// - numbers, `bool`, `char`, `()`, `NonZero`, `Wrapping`, `Saturating` and the atomics
/// - `String`, `Box<str>`, `Arc<str>`, `Cow<'static, str>`, `PathBuf` and network addresses
/// - `Option`, `Result`, `Box`, `Arc`, `Mutex`, `RwLock`, `Reverse`, tuples of up to 12, and arrays of
///   any length
/// - `Box` and `Arc` of a trait that has [`#[scene_trait]`](crate::scene_trait)
/// - `Vec`, `VecDeque`, `LinkedList`, `BinaryHeap`, boxed, shared and `Cow` slices, and std's sets and
///   maps with any hasher
/// - `Duration`, `SystemTime`, `Bound` and the ranges
/// - [`NodeId`](crate::NodeId), [`AssetRef`](crate::AssetRef), [`AssetKey`](crate::AssetKey) and
///   `serde_json::Value`
/// - the types of `bitflags`, `glam`, `indexmap`, `slotmap`, `smallvec` and `uuid`, behind features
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
    const __OUTLINE: Outline = Outline::Other;

    /// Set for the types whose long lists move as blocks, through the two functions after it.
    #[doc(hidden)]
    const __PLAIN: Option<Plain> = None;

    #[doc(hidden)]
    fn __to_block(&self, _bytes: &mut [u8]) {}

    #[doc(hidden)]
    fn __from_block(_bytes: &[u8]) -> Self {
        unreachable!("only a plain type is read from a block")
    }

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

    /// As [`Self::__encode_at`], for the field of a struct.
    #[doc(hidden)]
    #[inline]
    fn __encode_as(&self, encoder: &mut Encoder, key: &str) -> Result<(), Fault> {
        match self.__encode(encoder) {
            Ok(()) => Ok(()),
            Err(fault) => Err(fault.under(key)),
        }
    }

    #[doc(hidden)]
    #[inline]
    fn __decode_as(decoder: &mut Decoder<'_>, key: &str) -> Result<Self, Fault> {
        match Self::__decode(decoder) {
            Ok(value) => Ok(value),
            Err(fault) => Err(fault.under(key)),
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
