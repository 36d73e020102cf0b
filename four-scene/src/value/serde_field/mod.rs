//! `#[scene(serde)]` fields and `serde_json::Value`: values that describe themselves.
//!
//! serde_json would write NaN as `null`, merge `Some(None)` with `None` and refuse a tuple as a
//! key, so these go through a serializer that follows the text format's rules instead.

mod dropped;
mod from_json;
mod to_json;

use std::cell::Cell;
use std::fmt::{self, Display};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::dropped::dropped_key;
use self::from_json::{FromJson, Skips};
use self::to_json::ToJson;
use super::{Carry, SceneValue};
use crate::error::Place;
use crate::json::number::Float;
use crate::json::{Json, reserved};
use crate::wire::{Decoder, Encoder, Fault, Shape, Untyped, parse_stored};

#[diagnostic::on_unimplemented(
    message = "`#[scene(serde)]` needs `{Self}` to implement `Serialize` and `DeserializeOwned`",
    label = "this type lacks serde's traits",
    note = "derive them, or remove `serde` and use `#[derive(SceneValue)]` where the type needs it",
    note = "`NodeId` lacks them on purpose: a reference inside a `serde` field could not be followed"
)]
#[doc(hidden)]
pub trait SerdeField: Sized {
    fn __shape() -> &'static Shape {
        &Shape::Any(Untyped::Serde)
    }

    fn __encode_at(&self, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault>;

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault>;

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry);
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> SerdeField for T {
    fn __encode_at(&self, encoder: &mut Encoder, place: &[Place<'_>]) -> Result<(), Fault> {
        let json = to_json(self, encoder.max_nesting);
        json.and_then(|json| encoder.any(&json)).map_err(|fault| fault.within(place))
    }

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault> {
        decode(decoder).map_err(|fault| fault.within(place))
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        let is_unchanged = carry.decide(&mut |carry| {
            let saved = |value| to_json::<T>(value, carry.encoder.max_nesting).ok();
            let both = saved(self).zip(saved(old));
            both.is_some_and(|both| both.0 == both.1 || carry.respelled.contains(&both))
        });
        if is_unchanged {
            std::mem::swap(self, old);
        }
    }
}

impl SceneValue for Value {
    fn __shape() -> &'static Shape {
        &Shape::Any(Untyped::Value)
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let mut json = to_json(self, encoder.max_nesting)?;
        // Whether a `Value` is sorted already depends on serde_json's features.
        sort_keys(&mut json);
        encoder.any(&json)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let json = stored(decoder)?;
        if holds_non_finite(&json) {
            return Err(Fault::invalid("a JSON value cannot hold NaN or an infinity"));
        }
        // It skips nothing.
        Ok(Self::deserialize(FromJson::new(&json, &Skips::default()))?)
    }
}

/// serde_json would turn such a number into `null`.
fn holds_non_finite(json: &Json) -> bool {
    match (json, json.wrapped(reserved::NUMBER).and_then(Json::as_str)) {
        (_, Some(name)) => f64::from_special_name(name).is_some(),
        (Json::Array(items), _) => items.iter().any(holds_non_finite),
        (Json::Object(members), _) => members.iter().any(|(_, member)| holds_non_finite(member)),
        _ => false,
    }
}

fn sort_keys(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(sort_keys),
        Json::Object(members) => {
            members.sort_by(|(a, _), (b, _)| a.cmp(b));
            members.iter_mut().for_each(|(_, member)| sort_keys(member));
        }
        _ => {}
    }
}

fn to_json<T: Serialize + DeserializeOwned>(value: &T, max_nesting: usize) -> Result<Json, Fault> {
    let needs_its_type = Cell::new(false);
    let json = value.serialize(ToJson::new(max_nesting, &needs_its_type))?;
    // Untagged and flattened types are read without their types at hand. Never write a file that
    // would then not load.
    if needs_its_type.get()
        && let Err(reason) = T::deserialize(FromJson::new(&json, &Skips::default()))
    {
        return Err(Fault::invalid(format!("serde could not read this value back: {reason}")));
    }
    Ok(json)
}

fn stored(decoder: &mut Decoder<'_>) -> Result<Json, Fault> {
    let max_nesting = decoder.state.max_nesting;
    parse_stored(decoder.input.str()?, max_nesting.min(decoder.indirections_left), max_nesting)
}

fn decode<T: Serialize + DeserializeOwned>(decoder: &mut Decoder<'_>) -> Result<T, Fault> {
    let (json, skips, max_nesting) =
        (stored(decoder)?, Skips::default(), decoder.state.max_nesting);
    let value = T::deserialize(FromJson::new(&json, &skips))?;
    if let Some(respelled) = &mut decoder.state.respelled {
        respelled.extend(to_json(&value, max_nesting).ok().map(|saved| (saved, json.clone())));
    }
    let unseen = || skips.may_be_unseen.get().then(|| dropped_key(&json, &value, max_nesting))?;
    match skips.key.take().or_else(unseen) {
        Some(key) => decoder.note_skipped_key(key).map(|()| value),
        None => Ok(value),
    }
}

#[derive(Debug)]
struct SerdeError(Fault);

impl SerdeError {
    fn within(self, place: Place<'_>) -> Self {
        Self(self.0.within(&[place]))
    }
}

impl From<SerdeError> for Fault {
    fn from(error: SerdeError) -> Self {
        error.0
    }
}

impl Display for SerdeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.message())
    }
}

impl std::error::Error for SerdeError {}

impl serde::ser::Error for SerdeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(Fault::invalid(message.to_string()))
    }
}

impl serde::de::Error for SerdeError {
    fn custom<T: Display>(message: T) -> Self {
        Self(Fault::invalid(message.to_string()))
    }
}
