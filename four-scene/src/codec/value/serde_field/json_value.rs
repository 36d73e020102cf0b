//! `serde_json::Value` as a field.
//!
//! It does not go through serde, where a `Value` acts on serde_json's features. Any other crate in a
//! build can turn those on.

use serde_json::{Number, Value};

use super::HOLDS_A_REFERENCE;
use super::load::stored;
use super::part::integer;
use crate::base::error::Place;
use crate::codec::json::number::{Float, Integer};
use crate::codec::json::{Json, parse_exactly, reserved};
use crate::codec::value::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape, Untyped};

impl SceneValue for Value {
    fn __shape() -> &'static Shape {
        &Shape::Any(Untyped::Value)
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let json = to_json(self, encoder.max_nesting);
        encoder.any(&json.ok_or_else(|| Fault::too_deep(encoder.max_nesting))?)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        // The JSON stays charged, and stands for the value that is made of it.
        let json = stored(decoder)?;
        if holds_non_finite(&json) {
            return Err(Fault::invalid("a JSON value cannot hold NaN or an infinity"));
        }
        from_json(&json)
    }
}

pub(super) fn number(number: &Number) -> Json {
    let json = Json::of_number(number);
    let Json::Number(text) = &json else { return json };
    // As an integer, `-0` would lose its sign.
    Integer::from_digits(text).filter(|whole| whole.to_text() == *text).map_or(json, integer)
}

/// `None` if it nests more than so many levels.
fn to_json(value: &Value, levels: usize) -> Option<Json> {
    let inner = |value| to_json(value, levels.checked_sub(1)?);
    Some(match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(value) => number(value),
        Value::String(text) => Json::String(text.into()),
        Value::Array(items) => Json::Array(items.iter().map(inner).collect::<Option<_>>()?),
        Value::Object(members) => {
            let mut members = Vec::from_iter(members);
            members.sort_unstable_by_key(|&(key, _)| key);
            let members = members.into_iter();
            let members = members.map(|(key, it)| Some((reserved::escape(key).into(), inner(it)?)));
            Json::Object(members.collect::<Option<_>>()?)
        }
    })
}

fn from_json(json: &Json) -> Result<Value, Fault> {
    let inner = |place, json| from_json(json).map_err(|fault| fault.within(&[place]));
    match (json, json.sole_member()) {
        (Json::Null, _) => Ok(Value::Null),
        (Json::Bool(flag), _) => Ok(Value::Bool(*flag)),
        (Json::String(text), _) => Ok(text.as_str().into()),
        (Json::Number(text), _) => match parse_exactly(text) {
            Some(exact) => Ok(Value::Number(exact)),
            None => f64::from_json(json).map(Value::from).map_err(Fault::invalid),
        },
        (_, Some((reserved::NUMBER, Json::String(text)))) => wrapped_integer(json, text),
        (_, Some((reserved::SOME, content))) => from_json(content),
        (Json::Array(items), _) => {
            items.iter().enumerate().map(|(at, item)| inner(Place::Index(at), item)).collect()
        }
        (Json::Object(members), _) => (members.iter())
            .map(|(key, member)| {
                let name =
                    reserved::unescape(key).ok_or_else(|| Fault::invalid(HOLDS_A_REFERENCE))?;
                Ok((name, inner(Place::Key(key), member)?))
            })
            .collect(),
    }
}

fn wrapped_integer(json: &Json, text: &str) -> Result<Value, Fault> {
    let whole =
        Integer::from_digits(text).ok_or_else(|| Fault::invalid(json.mismatch("a number")))?;
    (parse_exactly(&whole.to_text()).map(Value::Number))
        .ok_or_else(|| Fault::invalid("a JSON value cannot hold an integer beyond 64 bits"))
}

fn holds_non_finite(json: &Json) -> bool {
    match (json, json.wrapped(reserved::NUMBER).and_then(Json::as_str)) {
        (_, Some(name)) => f64::from_special_name(name).is_some(),
        (Json::Array(items), _) => items.iter().any(holds_non_finite),
        (Json::Object(members), _) => members.iter().any(|(_, member)| holds_non_finite(member)),
        _ => false,
    }
}
