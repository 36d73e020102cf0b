//! Making the JSON of a `serde` field, and showing that the value comes back from it.
//!
//! Nothing makes a type's `Serialize` and `Deserialize` agree, so each value is read back before it
//! is written. The copy is described again, and compared in every other way that the type offers.

use std::fmt;
use std::mem::discriminant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::comparable::Comparisons;
use super::describe::describe;
use super::difference::{self, Difference};
use super::entities::Search;
use super::from_json::{read, read_watched};
use super::part::{IntegerKeys, Part};
use super::records::Records;
use super::{order, printed};
use crate::base::budget::Budget;
use crate::base::error::clip;
use crate::codec::json::Json;
use crate::codec::wire::{Encoder, Fault};

const ANOTHER_VALUE: &str = "serde would read this back as another value";
const USUAL_CAUSES: &str = "such as an earlier variant of an untagged enum, or a default";

pub(super) fn to_json<T: Serialize + DeserializeOwned>(
    value: &T,
    comparisons: Comparisons<T>,
    encoder: &mut Encoder,
) -> Result<Json, Fault> {
    let (max_nesting, budget) = (encoder.max_nesting, &encoder.budget.clone());
    checked_json(&Typed { value, comparisons, max_nesting, budget }, encoder)
}

/// A value with its type erased, so that little code is compiled for each type.
trait Erased {
    fn describe(&self) -> Result<Part, Fault>;

    fn print(&self) -> Option<String>;

    /// Describes what `json` is read as.
    fn read_back(&self, json: &Json) -> Result<Part, Fault>;

    /// Also takes a first look at whether that is the value.
    fn check(&self, json: &Json) -> Result<Checked, Fault>;

    /// `None` if the type's `==` takes what `json` is read as for the value.
    fn contrast(&self, json: &Json) -> Result<Option<Contrast>, Fault>;
}

struct Checked {
    copy: Part,
    /// Whether a closer comparison could find a difference.
    is_in_doubt: bool,
    is_buffered: bool,
}

/// A second copy, the twin, shows whether a comparison is any judge. With a NaN `==` is none, and
/// with an address `Debug` is none.
struct Contrast {
    is_other_variant: bool,
    is_unequal: bool,
    /// The value, the copy and the twin.
    printed: Option<[String; 3]>,
}

struct Typed<'v, T> {
    value: &'v T,
    comparisons: Comparisons<T>,
    max_nesting: usize,
    budget: &'v Budget,
}

impl<T> Typed<'_, T> {
    fn printed(&self, value: &T) -> Option<String> {
        let printer = self.comparisons.1?;
        printed::print(&fmt::from_fn(|f| printer(value, f)))
    }
}

impl<T: Serialize + DeserializeOwned> Erased for Typed<'_, T> {
    fn describe(&self) -> Result<Part, Fault> {
        Ok(describe(self.value, self.max_nesting, self.budget)?)
    }

    fn print(&self) -> Option<String> {
        self.printed(self.value)
    }

    fn read_back(&self, json: &Json) -> Result<Part, Fault> {
        Ok(describe(&read::<T>(json, self.budget)?, self.max_nesting, self.budget)?)
    }

    fn check(&self, json: &Json) -> Result<Checked, Fault> {
        let (copy, seen) = read_watched::<T>(json, self.budget);
        let copy = copy?;
        let is_in_doubt = discriminant(self.value) != discriminant(&copy)
            || match self.comparisons.0 {
                Some(equal) => !equal(self.value, &copy),
                None => self.print() != self.printed(&copy),
            };
        let copy = describe(&copy, self.max_nesting, self.budget)?;
        Ok(Checked { copy, is_in_doubt, is_buffered: seen.may_skip_unseen })
    }

    fn contrast(&self, json: &Json) -> Result<Option<Contrast>, Fault> {
        let (equality, copy) = (self.comparisons.0, read::<T>(json, self.budget)?);
        let is_other_variant = discriminant(self.value) != discriminant(&copy);
        if !is_other_variant && equality.is_some_and(|equal| equal(self.value, &copy)) {
            return Ok(None);
        }
        let twin = read::<T>(json, self.budget)?;
        let print = || Some([self.print()?, self.printed(&copy)?, self.printed(&twin)?]);
        let is_unequal = equality.is_some_and(|equal| equal(&copy, &twin));
        Ok(Some(Contrast { is_other_variant, is_unequal, printed: print() }))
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
    let (Checked { mut copy, is_in_doubt, is_buffered }, integer_keys) =
        check(IntegerKeys::InObject)
            .or_else(|fault| check(IntegerKeys::InPairs).map_err(|_| fault))?;

    let read_back = |part: &Part| original.read_back(&part.to_json(integer_keys).ok()?).ok();
    let (print, context) = (&|| original.print(), &encoder.context);
    Search { read_back: &read_back, print, is_buffered, context }.refuse_entities(&mut value)?;
    let fingerprint = value.fingerprint;
    let is_steady = copy.fingerprint == fingerprint;
    let reordered = |part: &Part| read_back(part).filter(|copy| copy.fingerprint == fingerprint);
    let reorders_a_list =
        order::settle(&mut value, &mut copy, &reordered, &mut encoder.steady_orders);
    let json = value.to_json(integer_keys)?;
    if is_steady
        && (is_in_doubt || reorders_a_list)
        && let Some(contrast) = original.contrast(&json)?
        && let Some(objection) = contrast.objection(&Records::of(&value, &read_back))
    {
        return Err(Fault::invalid(match reorders_a_list {
            true => "serde would read a list in this value back in another order".to_owned(),
            false => objection,
        }));
    }
    Ok(json)
}

/// What `json` is read as, if that is what was described as `value`.
fn faithful_copy(original: &dyn Erased, value: &Part, json: &Json) -> Result<Checked, Fault> {
    let checked = original.check(json).map_err(|fault| {
        Fault::invalid(format!("serde could not read this value back: {}", fault.message()))
    })?;
    // A value that is described differently each time, such as the time left, cannot be compared.
    if checked.copy.fingerprint != value.fingerprint
        && original.describe().is_ok_and(|again| again.fingerprint == value.fingerprint)
    {
        let fault = Fault::invalid(format!("{ANOTHER_VALUE}, {USUAL_CAUSES}"));
        return Err(fault.within(&value.path_to_difference(&checked.copy)));
    }
    Ok(checked)
}

impl Contrast {
    /// Why the copy cannot stand for the value. What a type tells serde to skip is no reason.
    fn objection(&self, records: &Records<'_>) -> Option<String> {
        let is_loss = |difference| matches!(difference, Difference::Loss(..));
        let difference = self.printed.as_ref().and_then(|[value, copy, twin]| {
            Some(difference::between(value, copy, records))
                .filter(|&it| !is_loss(it) || !is_loss(difference::between(copy, twin, records)))
        });
        let cure = match difference {
            Some(Difference::Loss(value, copy)) => {
                return Some(format!("{ANOTHER_VALUE}: `{}` as `{}`", clip(value), clip(copy)));
            }
            _ if self.is_other_variant => return Some(format!("{ANOTHER_VALUE}, {USUAL_CAUSES}")),
            Some(Difference::InSkippedField) => return None,
            _ if self.printed.is_none() => "derive `Debug`, which shows that, or leave it",
            _ => "leave it",
        };
        self.is_unequal.then(|| {
            format!(
                "{ANOTHER_VALUE}, {USUAL_CAUSES}. If all that differs is a field that is left out on \
                 purpose, as with `#[serde(skip)]`, {cure} out of the type's `PartialEq`"
            )
        })
    }
}
