//! Numbers that say more than an `f32` holds.

use super::source::Value;
use crate::codec::json::Json;
use crate::codec::json::decimal::{is_same_number, says_more};
use crate::codec::json::number::Float;
use crate::codec::wire::AXES;
use crate::model::node::{Node, PoseKey};

/// The numbers of one key of a pose, as far as they have digits of their own.
pub(super) struct PoseDigits(Option<Json>);

impl PoseDigits {
    /// `source` is a list, or an object of axes.
    pub fn of(source: Value<'_>) -> Self {
        match source.is_list() {
            true => Self::of_numbers(source.items().take(16)),
            false => Self::of_numbers(AXES.iter().map_while(|axis| source.get(axis))),
        }
    }

    pub fn of_numbers<'s>(numbers: impl Iterator<Item = Value<'s>>) -> Self {
        let spell = |number: &Value<'_>| {
            let json = number.scalar().unwrap_or_default();
            if exceeds_f32(*number) {
                json
            } else {
                f32::from_json(&json).map_or(json, f32::to_json)
            }
        };
        let numbers = Vec::from_iter(numbers);
        let has_digits = numbers.iter().copied().any(exceeds_f32);
        Self(has_digits.then(|| Json::Array(numbers.iter().map(spell).collect())))
    }

    /// The node must have the floats of that key already.
    pub fn give(&self, node: &mut Node, key: PoseKey) {
        if self.0.is_some() || node.pose().digits(key).is_some() {
            node.keep_digits(key, self.0.as_ref().unwrap_or(&Json::Null));
        }
    }
}

/// Whether a value is a number that an `f32` would change. Most exporters print an `f32` with more
/// digits than it needs, such as `0.10000000149011612`, and those say nothing more.
pub(super) fn exceeds_f32(value: Value<'_>) -> bool {
    let Some(text) = value.number() else { return false };
    let Some(float) = f32::from_number(&text) else { return true };
    let wide = f64::from(float);
    let is_its_long_form = || {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        let digits =
            mantissa.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit);
        // No `f32` has more digits than this.
        let decimals = digits.count().saturating_sub(1).min(120);
        !says_more(&text, wide) || is_same_number(&text, &format!("{wide:.decimals$e}"))
    };
    says_more(&text, float) && !is_its_long_form()
}
