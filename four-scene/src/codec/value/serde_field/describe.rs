//! A serde serializer that builds a [`Part`].

use std::any::type_name;

use serde::Serialize;
use serde::ser::{self, Error as _, SerializeMap as _};
use serde_json::Number;

use super::memory::Meter;
use super::part::{Collection, Entry, Form, Order, Part, hash, integer};
use super::{SERDE_JSON_NUMBER, SerdeError, json_value, order};
use crate::base::budget::{Budget, block_of};
use crate::base::error::Place;
use crate::codec::json::number::Float;
use crate::codec::json::{Json, reserved};
use crate::codec::wire::Fault;

type Result<T = Part> = std::result::Result<T, SerdeError>;

/// An entry, that of the copy which it is compared with, and their JSON.
const ENTRY_COST: u64 = 3 * size_of::<Entry>() as u64;

pub(super) fn describe<T: Serialize>(value: &T, max_nesting: usize, budget: &Budget) -> Result {
    let meter = &Meter::new(budget);
    value.serialize(Describer { max_nesting, meter, depth: 0, rust_type: type_name::<T>() })
}

#[derive(Clone, Copy)]
struct Describer<'m> {
    max_nesting: usize,
    meter: &'m Meter<'m>,
    /// Options and newtypes count too, since a type can recurse through them alone.
    depth: usize,
    rust_type: &'static str,
}

impl<'m> Describer<'m> {
    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Result {
        if self.depth > 3 * self.max_nesting {
            return Err(SerdeError(Fault::too_deep(self.max_nesting)));
        }
        value.serialize(Self { depth: self.depth + 1, rust_type: type_name::<T>(), ..self })
    }

    fn scalar(self, kind: &str, json: Json) -> Result {
        Ok(Part::new(self.rust_type, kind, Form::Scalar(json)))
    }

    fn in_variant(self, variant: &'static str, content: Part) -> Part {
        Part::new(self.rust_type, "variant", Form::Variant(variant, Box::new(content)))
    }

    fn collected<C>(self, has_keys: bool) -> Compound<'m> {
        self.compound(type_name::<C>(), order::by_name(type_name::<C>(), self.rust_type), has_keys)
    }

    fn compound(self, name: &'static str, order: Order, has_keys: bool) -> Compound<'m> {
        let collection =
            Collection { name, order, has_keys, entries: Vec::new(), omitted: Vec::new() };
        Compound { describer: self, variant: None, key: None, collection }
    }
}

fn float(value: impl Float) -> Json {
    match value.to_json() {
        name @ Json::String(_) => Json::wrap(reserved::NUMBER, name),
        number => number,
    }
}

macro_rules! integers {
    ($wide:ty: $($method:ident $ty:ty),*) => {$(
        fn $method(self, value: $ty) -> Result {
            self.scalar(stringify!($ty), integer(<$wide>::from(value).into()))
        }
    )*};
}

impl<'m> ser::Serializer for Describer<'m> {
    type Ok = Part;
    type Error = SerdeError;
    type SerializeSeq = Compound<'m>;
    type SerializeTuple = Compound<'m>;
    type SerializeTupleStruct = Compound<'m>;
    type SerializeTupleVariant = Compound<'m>;
    type SerializeMap = Compound<'m>;
    type SerializeStruct = Compound<'m>;
    type SerializeStructVariant = Compound<'m>;

    integers!(i128: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    integers!(u128: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u128 u128);

    fn serialize_u64(self, value: u64) -> Result {
        Ok(Part::new(self.rust_type, "u64", Form::U64(value)))
    }

    fn serialize_bool(self, value: bool) -> Result {
        self.scalar("bool", Json::Bool(value))
    }

    fn serialize_f32(self, value: f32) -> Result {
        // An untagged type reads every float as an `f64` first, and a rare short spelling does not
        // survive that.
        let survives = f64::from_json(&value.to_json()).is_ok_and(|wide| wide as f32 == value);
        self.scalar("f32", if survives { float(value) } else { float(f64::from(value)) })
    }

    fn serialize_f64(self, value: f64) -> Result {
        self.scalar("f64", float(value))
    }

    fn serialize_char(self, value: char) -> Result {
        self.scalar("char", Json::String((&*value.encode_utf8(&mut [0; 4])).into()))
    }

    fn serialize_str(self, value: &str) -> Result {
        self.scalar("str", Json::String(value.into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.meter.hold(3 * block_of::<Json>(bytes.len()))?;
        let items = bytes.iter().map(|&byte| integer(u128::from(byte).into()));
        self.scalar("bytes", Json::Array(items.collect()))
    }

    fn serialize_none(self) -> Result {
        self.scalar("none", Json::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Part::new(self.rust_type, "some", Form::Some(Box::new(self.inner(value)?))))
    }

    fn serialize_unit(self) -> Result {
        self.scalar("unit", Json::Null)
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result {
        self.scalar(name, Json::Null)
    }

    fn serialize_unit_variant(
        self,
        name: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result {
        Ok(Part::new(self.rust_type, (name, index), Form::Scalar(Json::String(variant.into()))))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result {
        let content = self.inner(value)?;
        Ok(Part { fingerprint: hash((name, content.fingerprint)), ..content })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let content = self.inner(value).map_err(|error| error.within(Place::Key(variant)))?;
        Ok(self.in_variant(variant, content))
    }

    fn collect_seq<C: IntoIterator<Item: Serialize>>(self, items: C) -> Result {
        let mut list = self.collected::<C>(false);
        items.into_iter().try_for_each(|item| list.push(&item))?;
        list.finish()
    }

    fn collect_map<K: Serialize, V: Serialize, C: IntoIterator<Item = (K, V)>>(
        self,
        entries: C,
    ) -> Result {
        let mut map = self.collected::<C>(true);
        entries.into_iter().try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'m>> {
        Ok(self.compound(self.rust_type, Order::Unknown, false))
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'m>> {
        Ok(self.compound("", Order::Kept, false))
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Compound<'m>> {
        Ok(self.compound(name, Order::Kept, false))
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'m>> {
        Ok(Compound { variant: Some(variant), ..self.compound(name, Order::Kept, false) })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'m>> {
        Ok(self.compound(self.rust_type, Order::Unknown, true))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'m>> {
        Ok(self.compound(name, Order::Kept, true))
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'m>> {
        Ok(Compound { variant: Some(variant), ..self.compound(name, Order::Kept, true) })
    }
}

/// Any of serde's compound values.
struct Compound<'m> {
    describer: Describer<'m>,
    variant: Option<&'static str>,
    /// The key whose value comes next.
    key: Option<Part>,
    collection: Collection,
}

impl Compound<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.describer.meter.hold(ENTRY_COST)?;
        let (key, entries) = (self.key.take(), &mut self.collection.entries);
        let place =
            key.as_ref().and_then(Part::as_str).map_or(Place::Index(entries.len()), Place::Key);
        let value = self.describer.inner(value).map_err(|error| error.within(place))?;
        entries.push(Entry { key, value });
        Ok(())
    }

    fn finish(self) -> Result {
        let Self { describer, variant, mut collection, .. } = self;
        if let (SERDE_JSON_NUMBER, [Entry { value, .. }]) = (collection.name, &*collection.entries)
        {
            let number = value.as_str().unwrap_or_default().parse::<Number>();
            return describer
                .scalar("number", json_value::number(&number.map_err(SerdeError::custom)?));
        }
        if order::is_json_object(&collection) {
            collection.order = Order::Arbitrary;
        }
        let part =
            Part::new(describer.rust_type, "collection", Form::Collection(Box::new(collection)));
        Ok(match variant {
            Some(variant) => describer.in_variant(variant, part),
            None => part,
        })
    }
}

macro_rules! lists {
    ($($name:ident $method:ident),*) => {$(
        impl ser::$name for Compound<'_> {
            type Ok = Part;
            type Error = SerdeError;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.push(value)
            }

            fn end(self) -> Result {
                self.finish()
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
            type Ok = Part;
            type Error = SerdeError;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<()> {
                self.serialize_entry(key, value)
            }

            fn skip_field(&mut self, key: &'static str) -> Result<()> {
                self.collection.omitted.push(key);
                Ok(())
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Compound<'_> {
    type Ok = Part;
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.key = Some(self.describer.inner(key)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.push(value)
    }

    fn end(self) -> Result {
        self.finish()
    }
}
