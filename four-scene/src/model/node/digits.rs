//! The digits that a file gives a node's pose beyond what an `f32` holds.
//!
//! Nothing watches edits. Digits count for as long as they round to the floats that their key has.

use std::sync::Arc;

use super::PoseKey;
use crate::codec::json::Json;
use crate::codec::json::decimal::says_more;
use crate::codec::json::number::Float;
use crate::codec::wire::AXES;

/// For each key that has any, the whole list of numbers as it is to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Digits(Option<Arc<[Option<Json>; PoseKey::ALL.len()]>>);

impl Digits {
    pub const NONE: Self = Self(None);

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The list for a key, unless it was given for other `floats` than these.
    pub fn get(&self, key: PoseKey, floats: &[f32]) -> Option<&Json> {
        let list = self.0.as_ref()?[key as usize].as_ref()?;
        numbers(list, floats).map(|_| list)
    }

    /// Keeps what `source`, a list or an object of axes, says beyond the `floats` that were read
    /// from it. It replaces any digits that the key had.
    pub fn set(&mut self, key: PoseKey, floats: &[f32], source: &Json) {
        let list = exact_list(floats, source);
        if list.is_some() || !self.is_empty() {
            Arc::make_mut(self.0.get_or_insert_default())[key as usize] = list;
            self.0.take_if(|lists| lists.iter().all(Option::is_none));
        }
    }
}

/// `None` if the floats say it all. Only the numbers that say more keep their spelling.
fn exact_list(floats: &[f32], source: &Json) -> Option<Json> {
    let numbers = numbers(source, floats)?;
    let exact = |(number, &float): (&Json, &f32)| {
        number.number_text().filter(|text| says_more(text, float)).map(|it| Json::Number(it.into()))
    };
    let pairs = || numbers.iter().copied().zip(floats);
    let spelled = pairs().map(|pair| exact(pair).unwrap_or_else(|| pair.1.to_json()));
    pairs().any(|pair| exact(pair).is_some()).then(|| Json::Array(spelled.collect()))
}

/// The numbers in `source`, if they read as `floats`.
fn numbers<'j>(source: &'j Json, floats: &[f32]) -> Option<Vec<&'j Json>> {
    let number = |(index, float): (usize, &f32)| {
        let number = match source {
            Json::Array(items) => items.get(index)?,
            _ => source.get(AXES.get(index)?)?,
        };
        let read = f32::from_json(number).ok()?;
        (read.to_bits() == float.to_bits() || read.is_nan() && float.is_nan()).then_some(number)
    };
    floats.iter().enumerate().map(number).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}
