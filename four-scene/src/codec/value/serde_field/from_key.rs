//! A serde deserializer that reads the key of an object, where an integer is spelled as a string.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, Error as _, Visitor};

use super::SerdeError;
use super::from_json::{MAX_WRAPPERS, visit_integer};
use crate::base::error::quote;
use crate::codec::json::number::Integer;

type Result<T> = std::result::Result<T, SerdeError>;

pub(super) struct FromKey<'j> {
    name: &'j str,
    wrappers: u8,
}

impl<'j> FromKey<'j> {
    pub fn new(name: &'j str) -> Self {
        Self { name, wrappers: 0 }
    }

    fn unwrapped(self) -> Result<Self> {
        match self.wrappers {
            MAX_WRAPPERS => Err(SerdeError::custom(format!("unexpected key {}", quote(self.name)))),
            wrappers => Ok(Self { wrappers: wrappers + 1, ..self }),
        }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match Integer::from_digits(self.name) {
                Some(integer) => visit_integer(integer, visitor),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for FromKey<'de> {
    type Error = SerdeError;

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(self.name)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self.unwrapped()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.unwrapped()?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(BorrowedStrDeserializer::new(self.name))
    }
}
