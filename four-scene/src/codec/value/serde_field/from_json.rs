//! A serde deserializer that reads [`Json`].

use std::any::type_name;
use std::cell::RefCell;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};
use smol_str::SmolStr;

use super::from_key::FromKey;
use super::memory::{Meter, Storage, is_field_name};
use super::{HOLDS_A_REFERENCE, SERDE_JSON_NUMBER, SerdeError, overheard};
use crate::base::budget::Budget;
use crate::base::error::Place;
use crate::codec::json::number::{Float, Integer};
use crate::codec::json::{Json, parse_exactly, parse_number, reserved};

type Result<T> = std::result::Result<T, SerdeError>;

/// More options and newtypes in a row than any real type has. They take no level of JSON, so a
/// type that recurses through them alone would never stop.
pub(super) const MAX_WRAPPERS: u8 = 64;

/// The newtype that serde_json's `RawValue` asks for. It then expects the map that it serialized as.
const SERDE_JSON_RAW_VALUE: &str = "$serde_json::private::RawValue";

/// What reading shows of a type.
#[derive(Default)]
pub(super) struct Seen {
    /// The key of a member that the type skipped.
    pub skipped_key: Option<SmolStr>,
    /// Whether it asked for a value of any kind. Tagged, untagged and flattened types do, and then
    /// skip keys out of our sight.
    pub may_skip_unseen: bool,
    /// The last field that a struct was given twice, and the innermost value known to hold that.
    pub repeated_field: Option<(&'static str, *const Json)>,
    /// How many bytes the value holds on the heap.
    pub memory: u64,
    was_given_bytes: bool,
}

pub(super) fn read<T: DeserializeOwned>(json: &Json, budget: &Budget) -> Result<T> {
    read_watched(json, budget).0
}

pub(super) fn read_watched<T: DeserializeOwned>(json: &Json, budget: &Budget) -> (Result<T>, Seen) {
    let attempt = |gives_bytes| {
        // Another reading may have been cut short.
        overheard::take_repeated_field();
        let (seen, meter) = (&RefCell::<Seen>::default(), &Meter::new(budget));
        let (role, wrappers, room) = (Role::Item, 0, 0);
        let reader = FromJson { value: json, role, wrappers, room, gives_bytes, seen, meter };
        let value = reader.read(PhantomData::<T>);
        (value, Seen { memory: meter.held(), ..seen.take() })
    };
    match attempt(true) {
        // A visitor that was written for serde_json may ask for bytes, and only take a list.
        (Err(error), seen) if seen.was_given_bytes => {
            let (value, seen) = attempt(false);
            (value.map_err(|_| error), seen)
        }
        reading => reading,
    }
}

#[derive(Clone, Copy)]
struct FromJson<'j> {
    value: &'j Json,
    role: Role<'j>,
    wrappers: u8,
    /// The size of the place that the value is read for.
    room: usize,
    gives_bytes: bool,
    seen: &'j RefCell<Seen>,
    meter: &'j Meter<'j>,
}

#[derive(Clone, Copy)]
enum Role<'j> {
    Item,
    Member(&'j str),
}

impl<'j> FromJson<'j> {
    fn part(self, value: &'j Json, role: Role<'j>) -> Self {
        Self { value, role, wrappers: 0, ..self }
    }

    fn read<S: DeserializeSeed<'j>>(self, seed: S) -> Result<S::Value> {
        let value = seed.deserialize(Self { room: size_of::<S::Value>(), ..self });
        if let Some(field) = overheard::take_repeated_field() {
            self.seen.borrow_mut().repeated_field = Some((field, self.value));
        }
        value
    }

    fn placed<T>(self) -> Result<Self> {
        self.meter.placed::<T>(self.room).map(|()| Self { room: size_of::<T>(), ..self })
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

    fn integer<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value> {
        let integer = match self.value.wrapped(reserved::NUMBER).unwrap_or(self.value) {
            Json::Number(text) => Integer::from_number(text),
            // Strings are integers only where a file has to spell them so.
            Json::String(text) => Integer::from_digits(text).filter(|_| text.len() > 15),
            _ => None,
        };
        match integer {
            Some(integer) => visit_integer(integer, visitor),
            None => self.as_it_is(visitor),
        }
    }

    fn as_it_is<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value> {
        self.stored_in(Storage::of::<V::Value>(), visitor)
    }

    fn stored_in<V: Visitor<'j>>(mut self, storage: Storage, visitor: V) -> Result<V::Value> {
        self = self.placed::<V::Value>()?;
        match (self.value, self.value.sole_member()) {
            (Json::Null, _) => visitor.visit_unit(),
            (Json::Bool(flag), _) => visitor.visit_bool(*flag),
            (Json::String(text), _) => {
                self.meter.text::<V::Value>(text.len())?;
                visitor.visit_borrowed_str(text)
            }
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
            (Json::Object(_), _) => visitor.visit_map(self.entries(storage)),
            (Json::Array(items), _) => {
                let mut entries = self.entries(storage);
                let value = visitor.visit_seq(&mut entries)?;
                match entries.next {
                    read if read < items.len() => Err(self.mismatch(&format!("a list of {read}"))),
                    _ => Ok(value),
                }
            }
        }
    }

    fn as_bytes(self) -> Option<Vec<u8>> {
        let Json::Array(items) = self.value else { return None };
        items.iter().map(|item| item.as_u32()?.try_into().ok()).collect()
    }

    fn float<F: Float>(self) -> Result<F> {
        F::from_json(self.value).map_err(SerdeError::custom)
    }

    fn entries(self, storage: Storage) -> Entries<'j> {
        Entries { whole: self, storage, next: 0 }
    }
}

pub(super) fn visit_integer<'de, V: Visitor<'de>>(
    integer: Integer,
    visitor: V,
) -> Result<V::Value> {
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

macro_rules! inline {
    ($($method:ident($($hint:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $hint,)* visitor: V) -> Result<V::Value> {
            self.stored_in(Storage::Inline, visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for FromJson<'de> {
    type Error = SerdeError;

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    inline! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_identifier()
        deserialize_unit() deserialize_unit_struct(&'static str) deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
        deserialize_struct(&'static str, &'static [&'static str])
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.as_it_is(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.seen.borrow_mut().may_skip_unseen = true;
        // With `arbitrary_precision`, serde_json's own types hold more digits than an `f64`.
        if let Json::Number(text) = self.value
            && type_name::<V::Value>().starts_with("serde_json::")
            && parse_exactly(text).is_some_and(|exact| Some(exact) != parse_number(text))
        {
            let number = std::iter::once((SERDE_JSON_NUMBER, text.as_str()));
            return visitor.visit_map(de::value::MapDeserializer::new(number));
        }
        self.as_it_is(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(bytes) = self.as_bytes().filter(|_| self.gives_bytes) else {
            return self.as_it_is(visitor);
        };
        self.seen.borrow_mut().was_given_bytes = true;
        self.meter.text::<V::Value>(bytes.capacity())?;
        visitor.visit_byte_buf(bytes)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f32(self.float()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.float()?)
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        self = self.placed::<V::Value>()?;
        match (self.value, self.value.wrapped(reserved::SOME)) {
            (Json::Null, _) => visitor.visit_none(),
            (_, Some(content)) => visitor.visit_some(self.part(content, self.role)),
            _ => visitor.visit_some(self.unwrapped()?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match name {
            SERDE_JSON_RAW_VALUE => self.as_it_is(visitor),
            _ => visitor.visit_newtype_struct(self.placed::<V::Value>()?.unwrapped()?),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value {
            Json::Array(_) => visitor.visit_map(self.placed::<V::Value>()?.entries(Storage::Table)),
            _ => self.as_it_is(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self = self.placed::<V::Value>()?;
        match (self.value, self.value.sole_member()) {
            (Json::String(name), _) => {
                visitor.visit_enum(de::value::BorrowedStrDeserializer::new(name))
            }
            (_, Some(_)) => visitor
                .visit_enum(de::value::MapAccessDeserializer::new(self.entries(Storage::Inline))),
            _ => Err(self.mismatch("a variant")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Role::Member(key) = self.role {
            self.seen.borrow_mut().skipped_key = Some(key.into());
        }
        visitor.visit_unit()
    }
}

/// The items of a list, the members of an object, or a list of `[key, value]` pairs.
struct Entries<'j> {
    whole: FromJson<'j>,
    storage: Storage,
    next: usize,
}

impl<'j> Entries<'j> {
    fn item(&self) -> Option<&'j Json> {
        if let Json::Array(items) = self.whole.value { items.get(self.next) } else { None }
    }

    fn member(&self) -> Option<&'j (SmolStr, Json)> {
        self.whole.value.as_object()?.get(self.next)
    }

    fn count<T>(&self, source: Option<&Json>) -> Result<()> {
        self.whole.meter.entry::<T>(self.storage, self.next, source)
    }

    fn half_of_pair<S: DeserializeSeed<'j>>(&self, half: usize, seed: S) -> Result<S::Value> {
        let result = match self.item() {
            Some(Json::Array(pair)) if pair.len() == 2 => {
                self.count::<S::Value>(Some(&pair[half]))?;
                self.whole.part(&pair[half], Role::Item).read(seed)
            }
            _ => Err(SerdeError::custom("expected a [key, value] pair")),
        };
        result.map_err(|error| error.within(Place::Index(self.next)))
    }
}

impl<'de> de::SeqAccess<'de> for Entries<'de> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.item() else { return Ok(None) };
        self.count::<S::Value>(Some(item))?;
        let value = self.whole.part(item, Role::Item).read(seed);
        let value = value.map_err(|error| error.within(Place::Index(self.next)))?;
        self.next += 1;
        Ok(Some(value))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match (self.member(), self.item()) {
            (Some((key, _)), _) => {
                let name =
                    reserved::unescape(key).ok_or_else(|| SerdeError::custom(HOLDS_A_REFERENCE))?;
                // To serde a struct is a map if it flattens another, or is a variant.
                if self.next == 0 && is_field_name::<S::Value>() {
                    self.storage = Storage::Inline;
                }
                self.count::<S::Value>(None)?;
                self.whole.meter.key::<S::Value>(self.storage, name.len())?;
                seed.deserialize(FromKey::new(name)).map(Some)
            }
            (_, Some(_)) => self.half_of_pair(0, seed).map(Some),
            _ => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = match self.member() {
            Some((key, member)) => {
                self.count::<S::Value>(Some(member))?;
                let value = self.whole.part(member, Role::Member(key)).read(seed);
                value.map_err(|error| error.within(Place::Key(key)))
            }
            None => self.half_of_pair(1, seed),
        };
        self.next += 1;
        value
    }
}
