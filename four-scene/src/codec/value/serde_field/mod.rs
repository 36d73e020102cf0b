//! `#[scene(serde)]` fields and `serde_json::Value`: values that describe themselves.
//!
//! serde_json would write NaN as `null`, merge `Some(None)` with `None` and refuse a tuple as a
//! key, so these go through a serializer that follows the text format's rules instead.

mod comparable;
mod describe;
mod difference;
mod dropped;
mod entities;
mod former_names;
mod from_json;
mod from_key;
mod json_value;
mod load;
mod memory;
mod order;
mod overheard;
mod part;
mod printed;
mod records;
mod round_trip;

use std::fmt::{self, Display};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::comparable::Comparable;
use self::comparable::Comparisons;
pub use self::entities::EntityType;
#[cfg(feature = "host")]
pub(crate) use self::entities::IsEntity;
use self::round_trip::to_json;
use super::Carry;
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape, Untyped};

/// The struct as which serde_json's `Number` serializes when `arbitrary_precision` is on.
const SERDE_JSON_NUMBER: &str = "$serde_json::private::Number";

const HOLDS_A_REFERENCE: &str = "a serde or JSON field cannot hold a reference";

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

    fn __encode_at(
        &self,
        encoder: &mut Encoder,
        place: &[Place<'_>],
        comparisons: Comparisons<Self>,
    ) -> Result<(), Fault>;

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault>;

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry);
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> SerdeField for T {
    fn __encode_at(
        &self,
        encoder: &mut Encoder,
        place: &[Place<'_>],
        comparisons: Comparisons<Self>,
    ) -> Result<(), Fault> {
        let json = to_json(self, comparisons, encoder);
        json.and_then(|json| encoder.any(&json)).map_err(|fault| fault.within(place))
    }

    fn __decode_at(decoder: &mut Decoder<'_>, place: &[Place<'_>]) -> Result<Self, Fault> {
        load::decode(decoder).map_err(|fault| fault.within(place))
    }

    fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
        let is_unchanged = carry.decide(&mut |carry| {
            let mut saved = |value| to_json::<T>(value, (None, None), &mut carry.encoder).ok();
            let both = saved(self).zip(saved(old));
            both.is_some_and(|both| both.0 == both.1 || carry.respelled.contains(&both))
        });
        if is_unchanged {
            std::mem::swap(self, old);
        }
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
        let message = message.to_string();
        overheard::note_message(&message);
        Self(Fault::invalid(message))
    }

    fn duplicate_field(field: &'static str) -> Self {
        overheard::note_repeated_field(field);
        Self(Fault::invalid(format!("duplicate field `{field}`")))
    }
}
