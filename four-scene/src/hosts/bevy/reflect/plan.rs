//! How the values of one reflected type are saved.

use std::sync::OnceLock;

use bevy_asset::ReflectHandle;
use bevy_reflect::serde::SkippedField;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{Reflect, ReflectFromReflect, Type};

use super::leaves::Leaf;
use super::opaque::BySerde;
use crate::base::error::Place;
use crate::codec::wire::{Order, ShapeLink};

pub(super) const AS_PLANNED: &str = "a reflected value is what its type's info says";

pub(super) struct Plan {
    pub ty: Type,
    pub shape: ShapeLink,
    pub from_reflect: Option<ReflectFromReflect>,
    /// It is set last, so that types may recurse.
    pub kind: OnceLock<Kind>,
}

pub(super) enum Kind {
    /// A type that has a codec of its own.
    Leaf(Leaf),
    /// With the name of its asset's type.
    Handle(ReflectHandle, &'static str),
    Serde(BySerde),
    /// No value can be saved, for this reason. Its holders can, while they hold none.
    Refused(String),
    /// A struct, with its default if it has one, or a tuple.
    Record(Record, Option<ReflectDefault>),
    Option(&'static Plan),
    Enum(Vec<(&'static str, Record)>),
    List(&'static Plan),
    Array(&'static Plan, usize),
    Set(&'static Plan, Order),
    Map(&'static Plan, &'static Plan, Order),
}

/// The fields of a struct, a tuple or a variant.
pub(super) struct Record {
    pub style: Style,
    pub saved: Vec<Member>,
    /// Those with `#[reflect(skip_serializing)]`, each with its index and its name.
    pub skipped: Vec<(usize, &'static str, SkippedField)>,
    /// Whether a file may leave out any field.
    pub has_defaults: bool,
    /// Copied, and then filled in place.
    pub blank: OnceLock<Option<Box<dyn Reflect>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Unit,
    Named,
    TupleStruct,
    Tuple,
}

pub(super) struct Member {
    /// Among the reflected fields.
    pub index: usize,
    /// As reflection has it. Empty in a tuple.
    pub name: &'static str,
    /// Its path within the value, for errors.
    pub place: Vec<Place<'static>>,
    pub plan: &'static Plan,
}

impl Plan {
    #[inline]
    pub fn kind(&self) -> &Kind {
        self.kind.get().expect("a plan is complete before it is used")
    }

    /// Whether a whole value can be made from a file.
    pub fn can_be_made(&self) -> bool {
        self.from_reflect.is_some() || matches!(self.kind(), Kind::Record(_, Some(_)))
    }
}
