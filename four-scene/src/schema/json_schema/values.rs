//! The schema of a value: scalars, options and collections.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};

use smol_str::{SmolStr, format_smolstr};

use super::keywords::{
    any_of, anything, closed_object, deprecated, described, object, positions, reference,
    unsuggested, with, wrapper,
};
use crate::codec::json::{Json, Members, marks, reserved};
use crate::codec::wire::{Body, Int, Named, Shape, Versioned};
use crate::schema::free_name;

/// What the schema refers to by name, so that types may recurse and are spelled out once.
#[derive(Default)]
pub(super) struct Definitions {
    names: HashMap<TypeId, SmolStr>,
    schemas: BTreeMap<SmolStr, Json>,
}

impl Definitions {
    pub fn into_sorted(self) -> Members {
        self.schemas.into_iter().collect()
    }

    pub fn schema(&mut self, shape: &Shape) -> Json {
        match shape {
            Shape::Unit => null(),
            Shape::Bool => object! { "type" => "boolean" },
            Shape::Int(int) => self.built_in(&int.to_string(), integer(*int)),
            Shape::F32 | Shape::F64 => self.built_in("float", float()),
            Shape::Char => object! { "type" => "string", "minLength" => 1, "maxLength" => 1 },
            Shape::Str => object! { "type" => "string" },
            Shape::Node => self.built_in("reference", wrapper(reserved::NODE, id())),
            Shape::Asset => {
                self.built_in("asset", wrapper(reserved::ASSET, object! { "type" => "string" }))
            }
            Shape::Any(_) => anything(),
            Shape::Option(content) => self.option(content.get()),
            // Not `uniqueItems` for a set: a heap has this shape too, and may repeat an item.
            Shape::List(item) | Shape::Set(item) => list(self.schema(item.get())),
            Shape::Array(item, length) => self.array(item.get(), *length),
            Shape::Tuple(items) => {
                positions(items.iter().map(|item| self.schema(item.get())).collect(), items.len())
            }
            Shape::Map(key, value) => self.map(key.get(), value.get()),
            Shape::Struct(named, body) => self.define(named, |this| this.body(named, body)),
            Shape::Enum(named, choice) => self.define(named, |this| this.choice(named, choice)),
            Shape::Versioned(versioned) => self.versioned(versioned),
        }
    }

    /// Anything without the current mark is at another version, whose shape is not known.
    fn versioned(&mut self, versioned: &Versioned) -> Json {
        let key = marks::key(versioned.version);
        let has_mark = object! { "type" => "object", "required" => vec![key.as_str()] };
        let reason = format!("Not at version {}, which this build writes.", versioned.version);
        let current = wrapper(&key, self.schema(versioned.content.get()));
        any_of(vec![current, deprecated(object! { "not" => has_mark }, &reason)])
    }

    fn built_in(&mut self, name: &str, schema: Json) -> Json {
        let name = format_smolstr!("scene.{name}");
        self.schemas.insert(name.clone(), schema);
        reference(&name)
    }

    fn define(&mut self, named: &Named, build: impl FnOnce(&mut Self) -> Json) -> Json {
        if let Some(name) = self.names.get(&named.type_id) {
            return reference(name);
        }
        let name = self.free_name(named.rust_name);
        self.names.insert(named.type_id, name.clone());
        self.schemas.insert(name.clone(), anything());
        let schema = described(build(self), named.docs);
        self.schemas.insert(name.clone(), schema);
        reference(&name)
    }

    /// Instantiations of a generic type share a name, as may types of different modules.
    fn free_name(&self, rust_name: &str) -> SmolStr {
        // A reference is a URI.
        let stem = rust_name.replace(|c: char| !c.is_ascii(), "_");
        free_name(&stem, |name| self.schemas.contains_key(name)).into()
    }

    fn option(&mut self, content: &Shape) -> Json {
        let schema = self.schema(content);
        let wrapped = wrapper(reserved::SOME, schema.clone());
        any_of(match nullability(content) {
            Nullability::Never => vec![schema, null()],
            Nullability::Sometimes => vec![schema, null(), wrapped],
            Nullability::Endless => vec![null(), wrapped],
        })
    }

    fn array(&mut self, item: &Shape, length: usize) -> Json {
        let schema = self.schema(item);
        let as_list = with(with(list(schema.clone()), "minItems", length), "maxItems", length);
        let Some(axes) = item.axes(length) else { return as_list };
        let by_axis =
            closed_object(axes.iter().map(|&axis| (axis.into(), schema.clone())).collect());
        any_of(vec![as_list, unsuggested(with(by_axis, "required", axes.to_vec()))])
    }

    fn map(&mut self, key: &Shape, value: &Shape) -> Json {
        let value = self.schema(value);
        let as_pairs = list(positions(vec![self.schema(key), value.clone()], 2));
        let Some(names) = key_names(key) else { return as_pairs };
        let as_object = object! { "type" => "object", "propertyNames" => names, "additionalProperties" => value };
        any_of(match key.is_spelled_as_key() {
            true => vec![as_object, unsuggested(as_pairs)],
            false => vec![as_pairs, unsuggested(as_object)],
        })
    }
}

/// Whether a value can be `null`, so that `Some` of it needs a wrapper.
enum Nullability {
    Never,
    Sometimes,
    /// An option of itself. A validator would follow that reference for ever.
    Endless,
}

fn nullability(mut shape: &Shape) -> Nullability {
    let (mut found, mut seen) = (Nullability::Never, Vec::new());
    loop {
        match shape {
            Shape::Unit => return Nullability::Sometimes,
            Shape::Option(content) => (found, shape) = (Nullability::Sometimes, content.get()),
            Shape::Struct(named, Body::Newtype(field)) => {
                if seen.contains(&named.type_id) {
                    return Nullability::Endless;
                }
                seen.push(named.type_id);
                shape = field.shape.get();
            }
            _ => return found,
        }
    }
}

/// The schema of an object's keys, if a map with such keys can be read from an object.
fn key_names(key: &Shape) -> Option<Json> {
    match key {
        Shape::Str => {
            Some(object! { "not" => object! { "enum" => vec![reserved::NODE, reserved::ASSET] } })
        }
        Shape::Char => Some(any_of(vec![
            object! { "minLength" => 1, "maxLength" => 1 },
            object! { "const" => &*reserved::escape("$") },
        ])),
        Shape::Int(int) => Some(object! { "pattern" => digits(*int) }),
        Shape::Struct(_, Body::Newtype(field)) => key_names(field.shape.get()),
        Shape::Versioned(_) => Some(anything()),
        Shape::Enum(_, choice) => Some(any_of(super::named::bare_variants(choice))),
        _ => None,
    }
}

pub(super) fn null() -> Json {
    object! { "type" => "null" }
}

pub(super) fn id() -> Json {
    object! { "type" => "string", "minLength" => 1 }
}

pub(super) fn list(item: Json) -> Json {
    object! { "type" => "array", "items" => item }
}

fn digits(int: Int) -> &'static str {
    if int.is_signed { "^-?[0-9]+$" } else { "^[0-9]+$" }
}

fn integer(int: Int) -> Json {
    let (min, max) = (Json::Number(int.min().to_text()), Json::Number(int.max().to_text()));
    let number = object! { "type" => "integer", "minimum" => min, "maximum" => max };
    if int.bits < 64 {
        return number;
    }
    // Values beyond 2^53 are written as strings.
    any_of(vec![number, object! { "type" => "string", "pattern" => digits(int) }])
}

fn float() -> Json {
    let special = object! { "enum" => vec!["NaN", "Infinity", "-Infinity"] };
    any_of(vec![object! { "type" => "number" }, unsuggested(special)])
}
