//! From Bevy's description of a type to its plan and its shape.
//!
//! Both are leaked, since a shape has to outlive every scene. That happens once for each type and app.

use std::any::TypeId;
use std::sync::OnceLock;

use bevy_asset::ReflectHandle;
use bevy_reflect::enums::{EnumInfo, VariantInfo};
use bevy_reflect::serde::SerializationData;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{NamedField, Type, TypeInfo, TypeRegistry, UnnamedField};
use foldhash::HashMap;

use super::leaves;
use super::opaque::BySerde;
use super::plan::{Kind, Member, Plan, Record, Style};
use crate::base::error::Place;
use crate::codec::wire::{
    Body, Discard, Enum, Fallback, Field, Named, Order, Shape, ShapeLink, Untyped, Variant,
};
use crate::hosts::bevy::computed::name_in_bevy;

/// Bevy's types whose reflection shows less than they hold, or what means nothing in the next run.
const UNSAVABLE: &[(&str, &str)] = &[
    ("AssetIndex", "an `AssetId` leads to another asset in the next run; hold a `Handle`"),
    ("CustomProjection", "Bevy does not reflect what a custom projection holds"),
];

/// The fields that Bevy reflects, and works out again in every run.
const RUN_TIME_FIELDS: &[(&str, &str)] = &[("Camera", "computed")];

#[derive(Default)]
pub(super) struct Planner {
    plans: HashMap<TypeId, &'static Plan>,
}

/// A field's name, type and info.
type Declared = (&'static str, Type, Option<&'static TypeInfo>);

impl Planner {
    pub fn plan(
        &mut self,
        types: &TypeRegistry,
        ty: Type,
        info: Option<&'static TypeInfo>,
    ) -> &'static Plan {
        if let Some(plan) = self.plans.get(&ty.id()) {
            return plan;
        }
        let (leaf, cell): (_, &OnceLock<_>) = (leaves::of(ty.id()), Box::leak(Box::default()));
        let plan = Box::leak(Box::new(Plan {
            ty,
            shape: leaf.map_or(ShapeLink::Built(cell), |leaf| ShapeLink::Const(leaf.shape)),
            from_reflect: types.get_type_data(ty.id()).cloned(),
            kind: OnceLock::new(),
        }));
        self.plans.insert(ty.id(), plan);
        let info = info.or_else(|| types.get_type_info(ty.id()));
        let kind =
            plan.kind.get_or_init(|| leaf.map_or_else(|| self.kind(types, ty, info), Kind::Leaf));
        if leaf.is_none() {
            cell.get_or_init(|| shape(ty, kind));
        }
        plan
    }

    fn kind(&mut self, types: &TypeRegistry, ty: Type, info: Option<&'static TypeInfo>) -> Kind {
        let (name, in_bevy) = (ty.short_path(), name_in_bevy(ty.path()));
        if let Some((_, reason)) = UNSAVABLE.iter().find(|(it, _)| Some(*it) == in_bevy) {
            return Kind::Refused((*reason).to_owned());
        } else if in_bevy == Some("Handle") {
            let asset = info.and_then(|info| Some(info.generics().first()?.ty().path()));
            return match types.get_type_data::<ReflectHandle>(ty.id()).zip(asset) {
                Some((handle, asset)) => Kind::Handle(handle.clone(), asset),
                None => unregistered(ty),
            };
        }
        // A collection that keeps an order is saved in it.
        let is_ordered = ["BTree", "Index"].iter().any(|start| name.starts_with(start));
        let order = if is_ordered { Order::Own } else { Order::Sorted };
        let default = || types.get_type_data::<ReflectDefault>(ty.id()).cloned();
        match info {
            Some(TypeInfo::Struct(it)) => {
                let record = self.record(types, Some(ty), Style::Named, it.iter().map(named), None);
                Kind::Record(Record { has_defaults: default().is_some(), ..record }, default())
            }
            Some(TypeInfo::TupleStruct(it)) => {
                let fields = it.iter().map(unnamed);
                Kind::Record(
                    self.record(types, Some(ty), Style::TupleStruct, fields, None),
                    default(),
                )
            }
            Some(TypeInfo::Tuple(it)) => Kind::Record(
                self.record(types, None, Style::Tuple, it.iter().map(unnamed), None),
                None,
            ),
            Some(TypeInfo::Enum(it)) => self.choice(types, it),
            Some(TypeInfo::List(it)) => Kind::List(self.plan(types, it.item_ty(), it.item_info())),
            Some(TypeInfo::Array(it)) => {
                Kind::Array(self.plan(types, it.item_ty(), it.item_info()), it.capacity())
            }
            Some(TypeInfo::Set(it)) => Kind::Set(self.plan(types, it.value_ty(), None), order),
            Some(TypeInfo::Map(it)) => {
                let key = self.plan(types, it.key_ty(), it.key_info());
                Kind::Map(key, self.plan(types, it.value_ty(), it.value_info()), order)
            }
            Some(TypeInfo::Opaque(_)) | None => BySerde::of(types, ty).map_or_else(
                || {
                    Kind::Refused(format!(
                        "reflection cannot see into `{name}`; leave the field out with \
                         `#[reflect(skip_serializing)]`, or if that type is yours, give it \
                         `#[reflect(Serialize, Deserialize)]`"
                    ))
                },
                Kind::Serde,
            ),
        }
    }

    fn choice(&mut self, types: &TypeRegistry, info: &'static EnumInfo) -> Kind {
        let is_option = info.type_path().starts_with("core::option::Option<");
        let variants = info.iter().map(|variant| {
            let outer = Some(variant.name());
            let record = match variant {
                VariantInfo::Struct(it) => {
                    self.record(types, None, Style::Named, it.iter().map(named), outer)
                }
                VariantInfo::Tuple(it) => {
                    self.record(types, None, Style::TupleStruct, it.iter().map(unnamed), outer)
                }
                VariantInfo::Unit(_) => {
                    self.record(types, None, Style::Unit, [].into_iter(), outer)
                }
            };
            (variant.name(), record)
        });
        let variants = Vec::from_iter(variants);
        match variants.iter().find_map(|(_, record)| record.saved.first()).filter(|_| is_option) {
            Some(content) => Kind::Option(content.plan),
            None => Kind::Enum(variants),
        }
    }

    /// Only a struct, which is the `owner`, can skip fields.
    fn record(
        &mut self,
        types: &TypeRegistry,
        owner: Option<Type>,
        style: Style,
        fields: impl Iterator<Item = Declared>,
        variant: Option<&'static str>,
    ) -> Record {
        let mut record = Record {
            style,
            saved: Vec::new(),
            skipped: Vec::new(),
            has_defaults: false,
            blank: OnceLock::new(),
        };
        let skips = owner.and_then(|owner| types.get_type_data::<SerializationData>(owner.id()));
        let in_bevy = owner.and_then(|owner| name_in_bevy(owner.path())).unwrap_or_default();
        for (index, (name, ty, info)) in fields.enumerate() {
            let skipped = skips.and_then(|it| it.iter_skipped().find(|(at, _)| **at == index));
            if let Some((_, skipped)) = skipped {
                record.skipped.push((index, name, skipped.clone()));
            } else if !RUN_TIME_FIELDS.contains(&(in_bevy, name)) {
                let place = Vec::from_iter(variant.map(Place::Key));
                record.saved.push(Member { index, name, place, plan: self.plan(types, ty, info) });
            }
        }
        let is_newtype = style == Style::TupleStruct && record.saved.len() == 1;
        for (at, member) in record.saved.iter_mut().enumerate().filter(|_| !is_newtype) {
            let key = Place::Key(saved_name(member));
            member.place.push(if style == Style::Named { key } else { Place::Index(at) });
        }
        record
    }
}

fn named(field: &NamedField) -> Declared {
    (field.name(), *field.ty(), field.type_info())
}

fn unnamed(field: &UnnamedField) -> Declared {
    ("", *field.ty(), field.type_info())
}

fn saved_name(member: &Member) -> &'static str {
    member.name.trim_start_matches("r#")
}

fn unregistered(ty: Type) -> Kind {
    Kind::Refused(format!("add `app.register_type::<{}>();`", ty.path()))
}

fn shape(ty: Type, kind: &'static Kind) -> Shape {
    let rust_name = ty.ident().unwrap_or(ty.short_path());
    let named = Named {
        type_id: ty.id(),
        rust_name,
        docs: "",
        discard: Discard::Named(&[]),
        takes_version: false,
    };
    match kind {
        Kind::Leaf(_) => unreachable!("it has a shape of its own"),
        Kind::Handle(..) => Shape::Asset,
        Kind::Serde(_) | Kind::Refused(_) => Shape::Any(Untyped::Serde),
        Kind::Record(record @ Record { style: Style::Tuple, .. }, _) => {
            Shape::Tuple(Vec::from_iter(record.saved.iter().map(|it| it.plan.shape)).leak())
        }
        Kind::Record(record, _) => Shape::Struct(named, body(record)),
        Kind::Option(content) => Shape::Option(content.shape),
        Kind::Enum(variants) => {
            let variants = variants.iter();
            let variants =
                variants.map(|(name, it)| Variant { name, aliases: &[], docs: "", body: body(it) });
            Shape::Enum(
                named,
                Enum {
                    variants: Vec::from_iter(variants).leak(),
                    tag: None,
                    has_default: false,
                    is_open: false,
                },
            )
        }
        Kind::List(item) => Shape::List(item.shape),
        Kind::Array(item, length) => Shape::Array(item.shape, *length),
        Kind::Set(item, _) => Shape::Set(item.shape),
        Kind::Map(key, value, _) => Shape::Map(key.shape, value.shape),
    }
}

fn body(record: &Record) -> Body {
    let field = |member: &Member| Field {
        name: saved_name(member),
        aliases: &[],
        docs: "",
        shape: member.plan.shape,
        fallback: if record.has_defaults { Fallback::Own } else { Fallback::None },
    };
    let fields = || Vec::from_iter(record.saved.iter().map(field)).leak();
    match (record.style, &record.saved[..]) {
        (Style::Named, _) | (_, []) => Body::Fields(fields()),
        (_, [only]) => Body::Newtype(field(only)),
        _ => Body::Tuple(fields()),
    }
}
