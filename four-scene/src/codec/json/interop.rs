//! Between [`Json`] and `serde_json::Value`, which is what users edit. Keys cross as the file
//! spells them, so references and escapes stay visible.
//!
//! Nothing here depends on serde_json's features, which any other crate in a build can turn on.

use serde_json::{Number, Value};

use super::Json;
use super::number::Float;

impl Json {
    /// A number that no `Value` can hold, such as `1e999` or a `u128`, becomes a string.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number(text) => {
                parse_number(text).map_or_else(|| text.as_str().into(), Value::Number)
            }
            Self::String(text) => text.as_str().into(),
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
            Self::Object(members) => {
                members.iter().map(|(key, value)| (key.as_str(), value.to_value())).collect()
            }
        }
    }

    pub(super) fn scalar(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::String(text) => Self::String(text.into()),
            Value::Number(number) => Self::of_number(number),
            _ => Self::Null,
        }
    }

    /// With `arbitrary_precision` a number may have digits that no `f64` holds, and those are kept.
    pub fn of_number(number: &Number) -> Self {
        match number.as_f64().filter(|&float| Number::from_f64(float).as_ref() == Some(number)) {
            Some(float) => float.to_json(),
            None => Self::Number(number.to_string().into()),
        }
    }
}

/// The number that is spelled just so, if a `Number` can hold it.
pub(crate) fn parse_exactly(text: &str) -> Option<Number> {
    text.parse().ok().filter(|number: &Number| number.to_string() == text)
}

/// The number as a `u64`, an `i64` or an `f64`, unless it is an integer that none of them holds.
pub(crate) fn parse_number(text: &str) -> Option<Number> {
    if let Ok(unsigned) = text.parse::<u64>() {
        return Some(unsigned.into());
    }
    match text.parse::<i64>() {
        // As an integer, `-0` would lose its sign.
        Ok(signed) if signed != 0 => Some(signed.into()),
        _ => {
            let (float, is_integer) = (f64::from_number(text)?, !text.contains(['.', 'e', 'E']));
            // JavaScript writes floats such as 1e20 in full, and those lose no digit.
            Number::from_f64(float).filter(|_| !is_integer || float.to_string() == text)
        }
    }
}
