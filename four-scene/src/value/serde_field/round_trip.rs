//! Making the JSON of a `serde` field, and showing that the value comes back from it.
//!
//! Nothing makes a type's `Serialize` and `Deserialize` agree, so each value is read back before it
//! is written, and the copy is described again.

use std::marker::PhantomData;
use std::mem::discriminant;
use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::describe::describe;
use super::from_json::read;
use super::part::{IntegerKeys, Part};
use super::{entities, order};
use crate::json::Json;
use crate::wire::{Encoder, Fault};

/// A type's `==`, if it has one.
pub type Equality<T> = Option<fn(&T, &T) -> bool>;

/// Finds the [`Equality`] of a concrete type. Without `PartialEq`, the call goes on to the target
/// of `Deref`.
#[doc(hidden)]
pub struct Comparable<T>(pub PhantomData<T>);

#[doc(hidden)]
pub struct Incomparable;

impl<T: PartialEq> Comparable<T> {
    pub fn __equality(&self) -> Equality<T> {
        Some(T::eq)
    }
}

impl Incomparable {
    pub fn __equality<T>(&self) -> Equality<T> {
        None
    }
}

impl<T> Deref for Comparable<T> {
    type Target = Incomparable;

    fn deref(&self) -> &Incomparable {
        &Incomparable
    }
}

pub(super) fn to_json<T: Serialize + DeserializeOwned>(
    value: &T,
    equality: Equality<T>,
    encoder: &mut Encoder,
) -> Result<Json, Fault> {
    checked_json(&Typed { value, equality, max_nesting: encoder.max_nesting }, encoder)
}

/// A value with its type erased, so that little code is compiled for each type.
trait Erased {
    fn describe(&self) -> Result<Part, Fault>;

    /// What `json` is read as, and whether an untagged enum has chosen a variant on the way.
    fn read_back(&self, json: &Json) -> Result<(Part, bool), Fault>;

    /// Whether Rust can tell the value from what `json` is read as. Fields that serde is told to
    /// skip count too, so this is asked only where the descriptions leave a doubt.
    fn differs_from(&self, json: &Json) -> bool;
}

struct Typed<'v, T> {
    value: &'v T,
    equality: Equality<T>,
    max_nesting: usize,
}

impl<T: Serialize + DeserializeOwned> Erased for Typed<'_, T> {
    fn describe(&self) -> Result<Part, Fault> {
        Ok(describe(self.value, self.max_nesting)?)
    }

    fn read_back(&self, json: &Json) -> Result<(Part, bool), Fault> {
        let (copy, seen) = read::<T>(json)?;
        Ok((describe(&copy, self.max_nesting)?, seen.has_untagged_enum))
    }

    fn differs_from(&self, json: &Json) -> bool {
        let Ok((copy, _)) = read::<T>(json) else { return true };
        // If two copies differ too, as they do with a NaN, `==` is no judge.
        let is_unequal = |equal: fn(&T, &T) -> bool| {
            !equal(self.value, &copy) && read::<T>(json).is_ok_and(|(twin, _)| equal(&copy, &twin))
        };
        discriminant(self.value) != discriminant(&copy) || self.equality.is_some_and(is_unequal)
    }
}

fn checked_json(original: &dyn Erased, encoder: &mut Encoder) -> Result<Json, Fault> {
    let mut value = original.describe()?;
    order::sort_arbitrary(&mut value);
    let check = |integer_keys| {
        let json = value.to_json(integer_keys)?;
        if json.nesting() > encoder.max_nesting {
            return Err(Fault::too_deep(encoder.max_nesting));
        }
        Ok((faithful_copy(original, &value, &json)?, integer_keys))
    };
    let (mut copy, integer_keys) = check(IntegerKeys::InObject)
        .or_else(|fault| check(IntegerKeys::InPairs).map_err(|_| fault))?;

    let read_back =
        |part: &Part| Some(original.read_back(&part.to_json(integer_keys).ok()?).ok()?.0);
    entities::refuse(&mut value, &read_back, &encoder.context)?;
    let fingerprint = value.fingerprint;
    let reordered = |part: &Part| read_back(part).filter(|copy| copy.fingerprint == fingerprint);
    let reorders_a_list =
        order::settle(&mut value, &mut copy, &reordered, &mut encoder.steady_orders);
    let json = value.to_json(integer_keys)?;
    if reorders_a_list && original.differs_from(&json) {
        return Err(Fault::invalid("serde would read a list in this value back in another order"));
    }
    Ok(json)
}

/// What `json` is read as, if that is what was described as `value`.
fn faithful_copy(original: &dyn Erased, value: &Part, json: &Json) -> Result<Part, Fault> {
    let (copy, has_untagged_enum) = original.read_back(json).map_err(|fault| {
        Fault::invalid(format!("serde could not read this value back: {}", fault.message()))
    })?;
    // Two variants of an untagged enum can be described alike.
    let differs =
        copy.fingerprint != value.fingerprint || (has_untagged_enum && original.differs_from(json));
    // A value that is described differently each time, such as the time left, cannot be compared.
    if differs && original.describe().is_ok_and(|again| again.fingerprint == value.fingerprint) {
        let message = "serde would read this back as another value, \
                       such as an earlier variant of an untagged enum, or a default";
        return Err(Fault::invalid(message).within(&value.path_to_difference(&copy)));
    }
    Ok(copy)
}
