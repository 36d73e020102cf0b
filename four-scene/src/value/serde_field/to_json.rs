//! A serde serializer that builds [`Json`].

use std::any::type_name;
use std::cell::Cell;

use foldhash::HashSet;
use serde::Serialize;
use serde::ser::{self, Error as _, SerializeMap as _};
use smol_str::SmolStr;

use super::SerdeError;
use crate::error::{Place, quote};
use crate::json::number::{Float, Integer, is_exact_in_javascript};
use crate::json::{Json, reserved};
use crate::wire::Fault;

type Result<T = Json> = std::result::Result<T, SerdeError>;

/// How serde_json's `Number` serializes when its `arbitrary_precision` feature is on.
const SERDE_JSON_NUMBER: &str = "$serde_json::private::Number";

#[derive(Clone, Copy)]
pub(super) struct ToJson<'s> {
    max_nesting: usize,
    /// Options and newtypes count too, since a type can recurse through them alone.
    depth: usize,
    /// Set when something is written in a way that only its own type can read back.
    needs_its_type: &'s Cell<bool>,
}

impl<'s> ToJson<'s> {
    pub fn new(max_nesting: usize, needs_its_type: &'s Cell<bool>) -> Self {
        Self { max_nesting, depth: 0, needs_its_type }
    }

    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Result {
        if self.depth > 3 * self.max_nesting {
            return Err(SerdeError(Fault::too_deep(self.max_nesting)));
        }
        value.serialize(Self { depth: self.depth + 1, ..self })
    }

    fn integer(self, integer: Integer) -> Result {
        if is_exact_in_javascript(integer.magnitude) {
            return Ok(Json::Number(integer.to_text()));
        }
        self.needs_its_type.set(true);
        Ok(Json::wrap(reserved::NUMBER, Json::String(integer.to_text())))
    }

    fn compound(self, variant: Option<&'static str>) -> Result<Compound<'s>> {
        Ok(Compound { serializer: self, variant, keys: Vec::new(), values: Vec::new() })
    }
}

/// Sorts what was made of the collection `C` if that is hashed, since each copy of one has an order
/// of its own. Nothing in serde but the type's name says so.
fn in_order<C>(mut json: Json) -> Json {
    let path = type_name::<C>().split('<').next().unwrap_or_default();
    match &mut json {
        _ if !path.ends_with("::HashMap") && !path.ends_with("::HashSet") => {}
        Json::Array(items) => items.sort_by_cached_key(Json::to_compact),
        Json::Object(members) => members.sort_by(|(a, _), (b, _)| a.cmp(b)),
        _ => {}
    }
    json
}

fn float(value: impl Float) -> Result {
    Ok(match value.to_json() {
        name @ Json::String(_) => Json::wrap(reserved::NUMBER, name),
        number => number,
    })
}

fn in_variant(variant: Option<&str>, content: Json) -> Json {
    match variant {
        Some(name) => Json::wrap(&reserved::escape(name), content),
        None => content,
    }
}

macro_rules! integers {
    ($wide:ty: $($method:ident $ty:ty),*) => {$(
        fn $method(self, value: $ty) -> Result {
            self.integer(<$wide>::from(value).into())
        }
    )*};
}

impl<'s> ser::Serializer for ToJson<'s> {
    type Ok = Json;
    type Error = SerdeError;
    type SerializeSeq = Compound<'s>;
    type SerializeTuple = Compound<'s>;
    type SerializeTupleStruct = Compound<'s>;
    type SerializeTupleVariant = Compound<'s>;
    type SerializeMap = Compound<'s>;
    type SerializeStruct = Compound<'s>;
    type SerializeStructVariant = Compound<'s>;

    integers!(i128: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    integers!(u128: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);

    fn serialize_bool(self, value: bool) -> Result {
        Ok(Json::Bool(value))
    }

    fn serialize_f32(self, value: f32) -> Result {
        // An untagged type reads every float as an `f64` first, and a rare short spelling does not
        // survive that.
        let survives = f64::from_json(&value.to_json()).is_ok_and(|wide| wide as f32 == value);
        if survives { float(value) } else { float(f64::from(value)) }
    }

    fn serialize_f64(self, value: f64) -> Result {
        float(value)
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result {
        Ok(Json::String(value.into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Json::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let content = self.inner(value)?;
        Ok(if content.resembles_none() { Json::wrap(reserved::SOME, content) } else { content })
    }

    fn serialize_unit(self) -> Result {
        Ok(Json::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Json::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        self.inner(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        Ok(in_variant(Some(variant), self.inner(value)?))
    }

    fn collect_seq<C: IntoIterator<Item: Serialize>>(self, items: C) -> Result {
        let mut list = self.compound(None)?;
        items.into_iter().try_for_each(|item| list.push(&item))?;
        list.into_list().map(in_order::<C>)
    }

    fn collect_map<K: Serialize, V: Serialize, C: IntoIterator<Item = (K, V)>>(
        self,
        entries: C,
    ) -> Result {
        let mut map = self.compound(None)?;
        entries.into_iter().try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.into_object().map(in_order::<C>)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'s>> {
        self.compound(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'s>> {
        self.compound(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'s>> {
        self.compound(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'s>> {
        self.compound(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'s>> {
        self.compound(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'s>> {
        self.compound(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'s>> {
        self.compound(Some(variant))
    }
}

/// Any of serde's compound values. Those with keys have one for each value.
pub(super) struct Compound<'s> {
    serializer: ToJson<'s>,
    variant: Option<&'static str>,
    keys: Vec<Json>,
    values: Vec<Json>,
}

impl Compound<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let key = self.keys.last().and_then(Json::as_str);
        let place = key.map_or(Place::Index(self.values.len()), Place::Key);
        self.values.push(self.serializer.inner(value).map_err(|error| error.within(place))?);
        Ok(())
    }

    fn into_list(self) -> Result {
        Ok(in_variant(self.variant, Json::Array(self.values)))
    }

    fn into_object(self) -> Result {
        if let ([Json::String(key)], [Json::String(number)]) = (&*self.keys, &*self.values)
            && key == SERDE_JSON_NUMBER
        {
            return match (number.parse::<i128>(), number.parse::<f64>()) {
                (Ok(integer), _) => self.serializer.integer(integer.into()),
                (_, wide) => float(wide.map_err(SerdeError::custom)?),
            };
        }
        let has_string_keys = self.keys.iter().all(|key| key.as_str().is_some());
        if !has_string_keys {
            self.serializer.needs_its_type.set(true);
        }
        let Some(names) = self.keys.iter().map(key_name).collect::<Option<Vec<_>>>() else {
            let pairs = self.keys.into_iter().zip(self.values);
            return Ok(Json::Array(
                pairs.map(|pair| Json::Array(<[_; 2]>::from(pair).into())).collect(),
            ));
        };
        let mut seen = HashSet::default();
        if let Some(repeated) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(SerdeError::custom(format!("the key {} is repeated", quote(repeated))));
        }
        Ok(in_variant(self.variant, Json::Object(names.into_iter().zip(self.values).collect())))
    }
}

/// How a string or an integer is spelled as the key of an object.
fn key_name(key: &Json) -> Option<SmolStr> {
    match (key, key.wrapped(reserved::NUMBER)) {
        (Json::String(name), _) => Some(reserved::escape(name).into()),
        (Json::Number(digits), _) | (_, Some(Json::String(digits))) => {
            Integer::from_digits(digits).map(Integer::to_text)
        }
        _ => None,
    }
}

macro_rules! lists {
    ($($name:ident $method:ident),*) => {$(
        impl ser::$name for Compound<'_> {
            type Ok = Json;
            type Error = SerdeError;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.push(value)
            }

            fn end(self) -> Result {
                self.into_list()
            }
        }
    )*};
}

lists! {
    SerializeSeq serialize_element, SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field
}

macro_rules! structs {
    ($($name:ident),*) => {$(
        impl ser::$name for Compound<'_> {
            type Ok = Json;
            type Error = SerdeError;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                self.keys.push(Json::String(key.into()));
                self.push(value)
            }

            fn end(self) -> Result {
                self.into_object()
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Compound<'_> {
    type Ok = Json;
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.keys.push(self.serializer.inner(key)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(value)
    }

    fn end(self) -> Result {
        self.into_object()
    }
}
