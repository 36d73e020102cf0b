//! Types of `bitflags`, saved as the names of their flags. So a flag may move to another bit.

use std::fmt::LowerHex;

use bitflags::Flags;

use super::{SceneValue, Via};
use crate::base::error::BoxError;
use crate::codec::wire::{
    Body, Context, Decoder, Discard, Encoder, Enum, Fault, Named, Put, Shape, ShapeLink, Variant,
    built_shape,
};

/// Saves flags as a list of their names.
///
/// Inside `bitflags!`, `#[derive(SceneValue)]` does this by itself. Name it for the flags of another
/// crate. Bits that no flag names fail the save.
///
/// ```standalone_crate
/// use four_scene::{FlagNames, Scene, SceneComponent};
///
/// bitflags::bitflags! {
///     struct Layers: u8 {
///         const GROUND = 1;
///         const WATER = 2;
///     }
/// }
///
/// #[derive(SceneComponent)]
/// struct Swims(#[scene(via = FlagNames<Layers>)] Layers);
///
/// let mut scene = Scene::new();
/// scene.set_global(Swims(Layers::all()));
/// assert!(scene.to_json()?.contains(r#""swims": ["GROUND", "WATER"]"#));
/// # Ok::<(), four_scene::Error>(())
/// ```
pub struct FlagNames<F>(F);

impl<F: Flags> Via<F> for FlagNames<F> {
    fn save(flags: &F, _: &Context) -> Result<Self, BoxError> {
        Ok(Self(copy(flags)))
    }

    fn load(self, _: &Context) -> Result<F, BoxError> {
        Ok(self.0)
    }
}

fn copy<F: Flags>(flags: &F) -> F {
    F::from_bits_retain(flags.bits())
}

/// In the order of the variants.
fn named<F: Flags>() -> impl Iterator<Item = F> {
    F::FLAGS.iter().filter(|flag| flag.is_named()).map(|flag| copy(flag.value()))
}

/// Whether a flag is a set of others, such as `ALL`. Those may grow, so they are not written.
fn is_composite<F: Flags>(flag: &F) -> bool {
    named::<F>().any(|part| !part.is_empty() && part.bits() != flag.bits() && flag.contains(part))
}

fn shape_of_one<F: Flags>() -> &'static Shape {
    built_shape::<FlagNames<F>>(|| {
        let names = F::FLAGS.iter().filter(|flag| flag.is_named()).map(|flag| flag.name());
        let variants =
            names.map(|name| Variant { name, aliases: &[], docs: "", body: Body::Fields(&[]) });
        let variants = Vec::from_iter(variants).leak();
        let rust_name = std::any::type_name::<F>().rsplit("::").next().unwrap_or_default();
        let (type_id, discard) = (std::any::TypeId::of::<FlagNames<F>>(), Discard::Named(&[]));
        Shape::Enum(
            Named { type_id, rust_name, docs: "", discard, takes_version: false },
            Enum { variants, tag: None, has_default: false, is_open: false },
        )
    })
}

impl<F: Flags<Bits: LowerHex>> SceneValue for FlagNames<F> {
    fn __shape() -> &'static Shape {
        const { &Shape::Set(ShapeLink::Const(shape_of_one::<F>)) }
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let (mut unnamed, mut indices) = (copy(&self.0), Vec::new());
        for takes_composites in [false, true] {
            for (index, flag) in named::<F>().enumerate() {
                if unnamed.intersects(copy(&flag))
                    && self.0.contains(copy(&flag))
                    && (takes_composites || !is_composite(&flag))
                {
                    indices.push(index);
                    unnamed.remove(flag);
                }
            }
        }
        if !unnamed.is_empty() {
            let bits = unnamed.bits();
            return Err(Fault::invalid(format!(
                "no flag names the bits {bits:#x}; add one, or clear them"
            )));
        }
        encoder.bytes.put_count(indices.len());
        indices.into_iter().for_each(|index| encoder.variant(index));
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let (mut flags, choices) = (F::empty(), named::<F>().count());
        for _ in 0..decoder.input.count()? {
            flags.insert(named::<F>().nth(decoder.variant(choices)?).unwrap_or_else(F::empty));
        }
        Ok(Self(flags))
    }
}
