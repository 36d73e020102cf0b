//! Between [`Json`] and `serde_json::Value`, which is what users edit. Keys cross as the file
//! spells them, so references and escapes stay visible.
//!
//! Nothing here depends on serde_json's features, which any other crate in a build can turn on.

use foldhash::HashSet;
use serde_json::{Number, Value};

use super::Json;
use super::number::{Float, Integer};

impl Json {
    /// A number that no `Value` can hold, such as `1e999`, becomes a string.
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

    /// What `edited` says, spelled as in `self` wherever the two agree, so that an edit disturbs
    /// neither the order of keys nor the digits of other numbers. New keys come last, sorted.
    ///
    /// `None` if it nests more than `max_nesting` levels.
    pub fn updated(&self, edited: &Value, max_nesting: usize) -> Option<Self> {
        Some(match edited {
            Value::Array(items) => {
                let inner_nesting = max_nesting.checked_sub(1)?;
                let before = if let Self::Array(before) = self { before.as_slice() } else { &[] };
                let updated = items.iter().enumerate().map(|(index, item)| {
                    before.get(index).unwrap_or(&Self::Null).updated(item, inner_nesting)
                });
                Self::Array(updated.collect::<Option<_>>()?)
            }
            Value::Object(members) => {
                let inner_nesting = max_nesting.checked_sub(1)?;
                let before = self.as_object().unwrap_or_default();
                let old_keys: HashSet<_> = before.iter().map(|(key, _)| key.as_str()).collect();
                let mut new_keys: Vec<_> =
                    members.keys().filter(|key| !old_keys.contains(key.as_str())).collect();
                new_keys.sort_unstable();
                let old = before.iter().map(|(key, value)| (key.as_str(), value));
                let new = new_keys.into_iter().map(|key| (key.as_str(), &Self::Null));
                let updated = old.chain(new).filter_map(|(key, value)| {
                    Some(
                        value
                            .updated(members.get(key)?, inner_nesting)
                            .map(|new| (key.into(), new)),
                    )
                });
                Self::Object(updated.collect::<Option<_>>()?)
            }
            // Compared as text as well, since `Value` holds 0.0 and -0.0 equal.
            _ if self.is_scalar() && Self::scalar(&self.to_value()) == Self::scalar(edited) => {
                self.clone()
            }
            scalar => Self::scalar(scalar),
        })
    }

    fn scalar(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::String(text) => Self::String(text.into()),
            Value::Number(number) => match (integer_of(number), number.as_f64()) {
                (Some(integer), _) => Self::Number(integer.to_text()),
                (None, Some(float)) => float.to_json(),
                (None, None) => Self::Number(number.to_string().into()),
            },
            _ => Self::Null,
        }
    }
}

fn integer_of(number: &Number) -> Option<Integer> {
    let integer = number.as_i64().map(i128::from).or(number.as_u64().map(i128::from))?;
    Some(integer.into())
}

fn parse_number(text: &str) -> Option<Number> {
    if let Ok(unsigned) = text.parse::<u64>() {
        return Some(unsigned.into());
    }
    match text.parse::<i64>() {
        // As an integer, `-0` would lose its sign.
        Ok(signed) if signed != 0 => Some(signed.into()),
        _ => Number::from_f64(f64::from_number(text)?),
    }
}
