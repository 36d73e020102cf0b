//! A serde deserializer that reads [`Json`].

use std::cell::Cell;

use serde::de::{self, DeserializeSeed, Error as _, Visitor};
use smol_str::SmolStr;

use super::SerdeError;
use crate::error::Place;
use crate::json::number::{Float, Integer};
use crate::json::{Json, reserved};

type Result<T> = std::result::Result<T, SerdeError>;

/// More options and newtypes in a row than any real type has. They take no level of JSON, so a
/// type that recurses through them alone would never stop.
const MAX_WRAPPERS: u8 = 64;

/// What reading shows of the keys that a type has no use for.
#[derive(Default)]
pub(super) struct Skips {
    /// The key of a member that the type skipped.
    pub key: Cell<Option<SmolStr>>,
    /// Whether it asked for a value of any kind. Tagged, untagged and flattened types do, and then
    /// skip keys out of our sight.
    pub may_be_unseen: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct FromJson<'j> {
    value: &'j Json,
    role: Role<'j>,
    wrappers: u8,
    skips: &'j Skips,
}

#[derive(Clone, Copy)]
enum Role<'j> {
    Item,
    /// The key of an object, where an integer is spelled as a string.
    Key,
    Member(&'j str),
}

impl<'j> FromJson<'j> {
    pub fn new(value: &'j Json, skips: &'j Skips) -> Self {
        Self { value, role: Role::Item, wrappers: 0, skips }
    }

    fn part(self, value: &'j Json, role: Role<'j>) -> Self {
        Self { value, role, wrappers: 0, ..self }
    }

    fn unwrapped(self) -> Result<Self> {
        match self.wrappers {
            MAX_WRAPPERS => Err(self.mismatch("null")),
            wrappers => Ok(Self { wrappers: wrappers + 1, ..self }),
        }
    }

    fn mismatch(self, expected: &str) -> SerdeError {
        SerdeError::custom(self.value.mismatch(expected))
    }

    fn key<'de, S: DeserializeSeed<'de>>(self, spelled: &str, seed: S) -> Result<S::Value> {
        let name = reserved::unescape(spelled)
            .ok_or_else(|| SerdeError::custom("a serde or JSON field cannot hold a reference"))?;
        let key = Json::String(name.into());
        seed.deserialize(FromJson { role: Role::Key, ..FromJson::new(&key, self.skips) })
    }

    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let integer = match (self.value.wrapped(reserved::NUMBER).unwrap_or(self.value), self.role)
        {
            (Json::Number(text), _) => Integer::from_number(text),
            (Json::String(text), Role::Key) => Integer::from_digits(text),
            // Other strings are integers only where a file has to spell them so.
            (Json::String(text), _) => Integer::from_digits(text).filter(|_| text.len() > 15),
            _ => None,
        };
        match integer {
            Some(integer) => visit_integer(integer, visitor),
            None => self.as_it_is(visitor),
        }
    }

    fn as_it_is<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.value, self.value.sole_member()) {
            (Json::Null, _) => visitor.visit_unit(),
            (Json::Bool(flag), _) => visitor.visit_bool(*flag),
            (Json::String(text), _) => visitor.visit_str(text),
            (Json::Number(text), _) => match (text.parse::<u64>(), text.parse::<i64>()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed @ ..0)) => visitor.visit_i64(signed),
                _ => visitor.visit_f64(self.float()?),
            },
            (_, Some((reserved::NUMBER, Json::String(text)))) => match Integer::from_digits(text) {
                Some(integer) => visit_integer(integer, visitor),
                None => visitor.visit_f64(self.float()?),
            },
            (_, Some((reserved::SOME, content))) => {
                visitor.visit_some(self.part(content, self.role))
            }
            (Json::Object(_), _) => visitor.visit_map(self.entries()),
            (Json::Array(items), _) => {
                let mut entries = self.entries();
                let value = visitor.visit_seq(&mut entries)?;
                match entries.next {
                    read if read < items.len() => Err(self.mismatch(&format!("a list of {read}"))),
                    _ => Ok(value),
                }
            }
        }
    }

    fn float<F: Float>(self) -> Result<F> {
        F::from_json(self.value).map_err(SerdeError::custom)
    }

    fn entries(self) -> Entries<'j> {
        Entries { whole: self, next: 0 }
    }
}

fn visit_integer<'de, V: Visitor<'de>>(integer: Integer, visitor: V) -> Result<V::Value> {
    match (integer.to_unsigned(), integer.to_signed()) {
        (Some(wide), _) => match u64::try_from(wide) {
            Ok(narrow) => visitor.visit_u64(narrow),
            Err(_) => visitor.visit_u128(wide),
        },
        (None, Some(wide)) => match i64::try_from(wide) {
            Ok(narrow) => visitor.visit_i64(narrow),
            Err(_) => visitor.visit_i128(wide),
        },
        (None, None) => Err(SerdeError::custom("this integer is out of range")),
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.integer(visitor)
        }
    )*};
}

macro_rules! as_it_is {
    ($($method:ident($($hint:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $hint,)* visitor: V) -> Result<V::Value> {
            self.as_it_is(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for FromJson<'_> {
    type Error = SerdeError;

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    as_it_is! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_identifier() deserialize_seq()
        deserialize_unit() deserialize_unit_struct(&'static str) deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
        deserialize_struct(&'static str, &'static [&'static str])
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.skips.may_be_unseen.set(true);
        self.as_it_is(visitor)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.float()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.float()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match (self.value, self.value.wrapped(reserved::SOME)) {
            (Json::Null, _) => visitor.visit_none(),
            (_, Some(content)) => visitor.visit_some(self.part(content, self.role)),
            _ => visitor.visit_some(self.unwrapped()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.unwrapped()?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Json::Array(_) => visitor.visit_map(self.entries()),
            _ => self.as_it_is(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match (self.value, self.value.sole_member()) {
            (Json::String(name), _) => visitor.visit_enum(de::value::StrDeserializer::new(name)),
            (_, Some(_)) => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(self.entries()))
            }
            _ => Err(self.mismatch("a variant")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Role::Member(key) = self.role {
            self.skips.key.set(Some(key.into()));
        }
        visitor.visit_unit()
    }
}

/// The items of a list, the members of an object, or a list of `[key, value]` pairs.
struct Entries<'j> {
    whole: FromJson<'j>,
    next: usize,
}

impl<'j> Entries<'j> {
    fn item(&self) -> Option<&'j Json> {
        if let Json::Array(items) = self.whole.value { items.get(self.next) } else { None }
    }

    fn member(&self) -> Option<&'j (SmolStr, Json)> {
        self.whole.value.as_object()?.get(self.next)
    }

    fn half_of_pair<'de, S: DeserializeSeed<'de>>(&self, half: usize, seed: S) -> Result<S::Value> {
        let result = match self.item() {
            Some(Json::Array(pair)) if pair.len() == 2 => {
                seed.deserialize(self.whole.part(&pair[half], Role::Item))
            }
            _ => Err(SerdeError::custom("expected a [key, value] pair")),
        };
        result.map_err(|error| error.within(Place::Index(self.next)))
    }
}

impl<'de> de::SeqAccess<'de> for Entries<'_> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.item() else { return Ok(None) };
        let value = seed.deserialize(self.whole.part(item, Role::Item));
        let value = value.map_err(|error| error.within(Place::Index(self.next)))?;
        self.next += 1;
        Ok(Some(value))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match (self.member(), self.item()) {
            (Some((key, _)), _) => self.whole.key(key, seed).map(Some),
            (_, Some(_)) => self.half_of_pair(0, seed).map(Some),
            _ => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = match self.member() {
            Some((key, member)) => seed
                .deserialize(self.whole.part(member, Role::Member(key)))
                .map_err(|error| error.within(Place::Key(key))),
            None => self.half_of_pair(1, seed),
        };
        self.next += 1;
        value
    }
}
