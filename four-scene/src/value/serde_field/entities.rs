//! Finding an `Entity` inside a `serde` field.
//!
//! hecs and Bevy both serialize one as its bits, a `u64`, which would mean another entity in the
//! next world. It cannot be mapped, since a load cannot tell it from a number. So it is refused.

use std::any::type_name;

use foldhash::HashMap;

use super::part::{Form, Part};
use crate::wire::{Context, Fault};

/// In the context of an encoder whose values are in a world: whether bits are an entity's there.
pub(crate) struct IsEntity(pub Box<dyn Fn(u64) -> bool + Send + Sync>);

/// The high half of a hecs entity cannot be zero, nor the low half of a Bevy one. So each of the two
/// refuses just one of these three, which no range check does with such precision.
const BOUNDARY: [u64; 3] = [(1 << 32) - 1, 1 << 32, (1 << 32) + 1];

/// Bevy counts its entities down from `u32::MAX`, and those of hecs lie above that.
const LEAST_BITS: u64 = 1 << 31;

/// `read_back` reads a value as its type, and describes the result.
pub(super) fn refuse(
    value: &mut Part,
    read_back: &dyn Fn(&Part) -> Option<Part>,
    context: &Context,
) -> Result<(), Fault> {
    let mut suspects = HashMap::default();
    value.visit(&mut |part| {
        let rust_type = part.rust_type.trim_start_matches('&');
        if let Form::U64(bits @ LEAST_BITS..) = part.form
            && ![type_name::<u64>(), type_name::<usize>()].contains(&rust_type)
        {
            suspects.entry(part.rust_type).or_insert(bits);
        }
    });
    let is_entity = |&(rust_type, bits): &(&str, u64)| {
        is_named_entity(rust_type) || acts_as_entity(value, (rust_type, bits), read_back, context)
    };
    match suspects.into_iter().filter(is_entity).min() {
        None => Ok(()),
        Some((rust_type, _)) => Err(Fault::invalid(format!(
            "`serde` would save `{}` as the number of an entity, which means another one after a load; \
             derive `SceneValue` on the types that hold it, or use `via`",
            rust_type.trim_start_matches('&')
        ))),
    }
}

fn is_named_entity(rust_type: &str) -> bool {
    let path = rust_type.trim_start_matches('&');
    (path.starts_with("hecs::") || path.starts_with("bevy_ecs::")) && path.ends_with("::Entity")
}

/// A box, a transparent struct or an untagged enum hides the type of its content. An entity still
/// shows in the bits that it refuses to be read from.
fn acts_as_entity(
    value: &Part,
    (rust_type, bits): (&str, u64),
    read_back: &dyn Fn(&Part) -> Option<Part>,
    context: &Context,
) -> bool {
    let comes_back = |probe: u64| {
        let mut probed = value.clone();
        // Exchanging the two keeps the keys of a map distinct.
        probed.visit(&mut |part| match &mut part.form {
            Form::U64(held) if part.rust_type == rust_type && [bits, probe].contains(held) => {
                *held ^= bits ^ probe;
            }
            _ => {}
        });
        let mut is_there = false;
        read_back(&probed)?.visit(&mut |part| {
            is_there |=
                part.rust_type == rust_type && matches!(part.form, Form::U64(it) if it == probe);
        });
        Some(is_there)
    };
    match BOUNDARY.map(comes_back) {
        [None, Some(true), Some(true)] | [Some(true), None | Some(false), Some(true)] => true,
        // An untagged enum took the small number for another variant, as one of `u32` and `u64` does.
        [Some(false), Some(true), Some(true)] => {
            context.get::<IsEntity>().is_some_and(|IsEntity(is_entity)| is_entity(bits))
        }
        _ => false,
    }
}
