//! Types that reflection cannot see into, and that it has serde's traits for.

use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize, Type, TypeRegistry};
use serde_json::Value;

use crate::codec::value::SceneValue;
use crate::codec::wire::{Decoder, Encoder, Fault};

pub(super) struct BySerde {
    name: &'static str,
    serialize: ReflectSerialize,
    deserialize: ReflectDeserialize,
}

impl BySerde {
    pub fn of(types: &TypeRegistry, ty: Type) -> Option<Self> {
        Some(Self {
            name: ty.short_path(),
            serialize: types.get_type_data(ty.id()).cloned()?,
            deserialize: types.get_type_data(ty.id()).cloned()?,
        })
    }

    /// Nothing makes the two traits agree, so the value is read back first.
    pub fn encode(&self, value: &dyn Reflect, encoder: &mut Encoder) -> Result<(), Fault> {
        let json = self.json(value)?;
        let copy = self.deserialize.deserialize(&json).ok();
        let is_faithful = copy.is_some_and(|copy| {
            copy.reflect_partial_eq(value)
                .unwrap_or_else(|| self.json(&*copy).is_ok_and(|it| it == json))
        });
        let name = self.name;
        if !is_faithful {
            return Err(Fault::invalid(format!(
                "serde would not read this `{name}` back as it is"
            )));
        } else if self.holds_an_entity(&json) {
            return Err(Fault::invalid(format!(
                "serde would save an `Entity` in `{name}` as a number, which means another one after \
                 a load; remove `#[reflect(opaque)]` from that type"
            )));
        }
        json.__encode(encoder)
    }

    pub fn decode(&self, decoder: &mut Decoder<'_>) -> Result<Box<dyn Reflect>, Fault> {
        self.deserialize.deserialize(Value::__decode(decoder)?).map_err(Fault::refused)
    }

    fn json(&self, value: &dyn Reflect) -> Result<Value, Fault> {
        self.serialize.serialize(value, serde_json::value::Serializer).map_err(Fault::refused)
    }

    /// An entity shows in the bits that it refuses to be read from.
    fn holds_an_entity(&self, json: &Value) -> bool {
        let mut spoiled = json.clone();
        spoil_large_numbers(&mut spoiled);
        let refusal = (spoiled != *json).then(|| self.deserialize.deserialize(spoiled).err());
        refusal.flatten().is_some_and(|error| error.to_string().contains("invalid entity"))
    }
}

/// Bevy counts its entities down from `u32::MAX`, and none has a low half of zero.
fn spoil_large_numbers(json: &mut Value) {
    let spoiled = |bits: u64| (bits >= 1 << 31).then_some(bits << 32);
    match json {
        Value::Number(number) => _ = number.as_u64().and_then(spoiled).map(|it| *json = it.into()),
        Value::Array(items) => items.iter_mut().for_each(spoil_large_numbers),
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                spoil_large_numbers(&mut member);
                members.insert(
                    key.parse().ok().and_then(spoiled).map_or(key, |it| it.to_string()),
                    member,
                );
            }
        }
        _ => {}
    }
}
