//! From a registry to what a lock would record of it.

use std::any::TypeId;
use std::collections::HashMap;

use super::model::{Array, Component, Enum, Id, Lock, Member, Names, Scalar, Struct, Type, Types};
use crate::codec::component::ComponentInfo;
use crate::codec::wire::{Body, Discard, Field, Named, Shape, ShapeLink, Variant};
use crate::format::Registry;

/// Our own components are ours to keep compatible, and must not outdate a lock when we add one.
const OWN_NAMESPACE: &str = "four:";

pub(super) fn describe(registry: &Registry) -> Lock {
    let theirs = registry.components().filter(|info| !info.name().starts_with(OWN_NAMESPACE));
    Lock {
        save_version: registry.save_version(),
        components: theirs.map(|info| (info.name().to_owned(), component(info))).collect(),
        retired: registry.types.retired().map(str::to_owned).collect(),
    }
}

fn component(info: &'static ComponentInfo) -> Component {
    let mut describer = Describer::default();
    Component {
        names: Names::new(info.name(), info.aliases()),
        version: info.version(),
        is_lenient: info.is_lenient,
        root: describer.shape(info.shape()),
        snapshot_fields: describer.snapshot_fields(info),
        types: describer.types,
        info: Some(info),
        rust_types: describer.known,
    }
}

#[derive(Default)]
struct Describer {
    types: Types,
    known: HashMap<TypeId, Id>,
}

impl Describer {
    fn shape(&mut self, mut shape: &'static Shape) -> Id {
        // A newtype and its content are one type here.
        let mut rust_types = Vec::new();
        while let Shape::Struct(named, _) | Shape::Enum(named, _) = shape {
            let rust_type = named.type_id;
            if let Some(&id) = self.known.get(&rust_type) {
                return id;
            }
            if rust_types.contains(&rust_type) {
                // A newtype of itself has no values.
                return self.push(Type::Scalar(Scalar::Unit));
            }
            rust_types.push(rust_type);
            let Shape::Struct(_, Body::Newtype(field)) = shape else { break };
            shape = field.shape.get();
        }
        let id = self.push(Type::Scalar(Scalar::Unit));
        self.known.extend(rust_types.into_iter().map(|rust_type| (rust_type, id)));
        self.types[id] = self.content(shape);
        id
    }

    fn snapshot_fields(&mut self, info: &ComponentInfo) -> Vec<Member> {
        match info.state.map(|state| (state.shape)()) {
            Some(Shape::Struct(named, body)) => self.fields(named, body.fields(), false).fields,
            _ => Vec::new(),
        }
    }

    fn push(&mut self, ty: Type) -> Id {
        self.types.push(ty);
        self.types.len() - 1
    }

    fn content(&mut self, shape: &'static Shape) -> Type {
        match shape {
            Shape::Unit => Type::Scalar(Scalar::Unit),
            Shape::Bool => Type::Scalar(Scalar::Bool),
            Shape::Int(int) => Type::Scalar(Scalar::Int(*int)),
            Shape::F32 => Type::Scalar(Scalar::F32),
            Shape::F64 => Type::Scalar(Scalar::F64),
            Shape::Char => Type::Scalar(Scalar::Char),
            Shape::Str => Type::Scalar(Scalar::Str),
            Shape::Node => Type::Scalar(Scalar::Node),
            Shape::Asset => Type::Scalar(Scalar::Asset),
            Shape::Any(source) => Type::Scalar(Scalar::Any(*source)),
            Shape::Option(content) => Type::Option(self.shape(content.get())),
            Shape::List(item) => Type::List(self.shape(item.get())),
            Shape::Set(item) => Type::Set(self.shape(item.get())),
            Shape::Array(item, length) => Type::Array(Array {
                item: self.shape(item.get()),
                length: *length,
                was_struct: false,
            }),
            Shape::Tuple(items) => {
                let item = |(index, item): (_, &ShapeLink)| {
                    Member::item(index, false, self.shape(item.get()))
                };
                Type::Tuple(items.iter().enumerate().map(item).collect())
            }
            Shape::Map(key, value) => Type::Map(self.shape(key.get()), self.shape(value.get())),
            Shape::Struct(named, Body::Fields(fields)) => {
                Type::Struct(self.fields(named, fields, true))
            }
            Shape::Struct(_, body) => self.tuple(body.fields()),
            Shape::Enum(named, choice) => Type::Enum(Enum {
                tag: choice.tag.map(str::to_owned),
                variants: sorted(
                    choice.variants.iter().map(|variant| self.variant(named, variant)),
                ),
                is_open: choice.is_open,
                named: Some(named),
            }),
            Shape::Versioned(versioned) => {
                Type::Versioned(versioned.version, self.shape(versioned.content.get()))
            }
        }
    }

    fn tuple(&mut self, fields: &[Field]) -> Type {
        let items = fields.iter().enumerate().map(|(index, field)| {
            // Only the end of a list can be left out.
            let is_optional = fields[index..].iter().all(Field::is_optional);
            Member::item(index, is_optional, self.shape(field.shape.get()))
        });
        Type::Tuple(items.collect())
    }

    fn fields(&mut self, named: &'static Named, fields: &[Field], lists_discards: bool) -> Struct {
        let fields = sorted(fields.iter().map(|field| Member {
            names: Names::new(field.name, field.aliases),
            is_optional: field.is_optional(),
            ty: self.shape(field.shape.get()),
        }));
        let discarded = match named.discard {
            Discard::Named(names) if lists_discards => names,
            _ => &[],
        };
        let discarded = discarded.iter().map(|&name| name.to_owned()).collect();
        Struct { fields, discarded, named: Some(named) }
    }

    fn variant(&mut self, named: &'static Named, variant: &Variant) -> Member {
        let ty = match &variant.body {
            Body::Newtype(field) => self.shape(field.shape.get()),
            Body::Tuple(fields) => {
                let content = self.tuple(fields);
                self.push(content)
            }
            Body::Fields(fields) => {
                // An enum's `discard` covers every variant, but says nothing of those without fields.
                let content = self.fields(named, fields, !fields.is_empty());
                self.push(Type::Struct(content))
            }
        };
        let is_optional = variant.body.fields().iter().all(Field::is_optional);
        Member { names: Names::new(variant.name, variant.aliases), is_optional, ty }
    }
}

fn sorted(members: impl Iterator<Item = Member>) -> Vec<Member> {
    let mut members: Vec<_> = members.collect();
    members.sort_by(|one, other| one.names.current.cmp(&other.names.current));
    members
}
