//! The const description of a saved type, which the derive emits beside its codec.

use std::any::TypeId;
use std::fmt;
use std::sync::OnceLock;

use crate::codec::json::number::Integer;

pub(crate) const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Gives the shape of a type that is known when the program is compiled.
pub type ShapeFn = fn() -> &'static Shape;

/// Leads from one shape to another. It is followed only when needed, so that types may recurse.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum ShapeLink {
    Const(ShapeFn),
    /// To a shape that is built at run time.
    Built(&'static OnceLock<Shape>),
}

impl ShapeLink {
    #[inline]
    pub(crate) fn get(self) -> &'static Shape {
        match self {
            Self::Const(shape) => shape(),
            Self::Built(shape) => shape.get().expect("a shape is complete before it is used"),
        }
    }
}

impl fmt::Debug for ShapeLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ShapeLink")
    }
}

/// What a type's saved values look like.
#[derive(Debug)]
#[doc(hidden)]
pub enum Shape {
    Unit,
    Bool,
    Int(Int),
    F32,
    F64,
    Char,
    Str,
    Node,
    Asset,
    Any(Untyped),
    Option(ShapeLink),
    List(ShapeLink),
    Set(ShapeLink),
    Array(ShapeLink, usize),
    Tuple(&'static [ShapeLink]),
    Map(ShapeLink, ShapeLink),
    Struct(Named, Body),
    Enum(Named, Enum),
}

/// Where a self-describing value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Untyped {
    /// `serde_json::Value`, which holds anything.
    Value,
    /// A `#[scene(serde)]` field, whose type has rules that we cannot see.
    Serde,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Int {
    pub is_signed: bool,
    pub bits: u8,
}

/// What structs and enums have in common.
#[derive(Debug)]
#[doc(hidden)]
pub struct Named {
    pub type_id: TypeId,
    /// For messages only. It never reaches a scene file.
    pub rust_name: &'static str,
    pub docs: &'static str,
    pub discard: Discard,
}

/// Which unknown fields are dropped instead of kept.
#[derive(Debug)]
#[doc(hidden)]
pub enum Discard {
    Named(&'static [&'static str]),
    All,
}

/// The saved fields of a struct or a variant. Transient ones do not appear.
#[derive(Debug)]
#[doc(hidden)]
pub enum Body {
    /// An object. Unit structs and variants are this, with no fields.
    Fields(&'static [Field]),
    /// A list of two or more.
    Tuple(&'static [Field]),
    /// Saved as its one field.
    Newtype(Field),
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Field {
    /// As a file spells it. Empty in a tuple.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub docs: &'static str,
    pub shape: ShapeLink,
    /// Whether the decoder asks [`Decoder::is_present`](super::Decoder::is_present) first.
    pub has_default: bool,
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Enum {
    pub variants: &'static [Variant],
    /// The key that holds the variant's name, if that sits among its fields.
    pub tag: Option<&'static str>,
    /// As [`Field::has_default`], for the whole value.
    pub has_default: bool,
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Variant {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub docs: &'static str,
    pub body: Body,
}

impl Shape {
    /// Whether a map with these keys is saved as an object, and not as a list of pairs.
    pub(crate) fn is_spelled_as_key(&self) -> bool {
        match self {
            Self::Str | Self::Char | Self::Int(_) => true,
            Self::Struct(_, Body::Newtype(field)) => field.shape.get().is_spelled_as_key(),
            Self::Enum(_, choice) => {
                choice.tag.is_none()
                    && choice.variants.iter().all(|variant| variant.body.is_empty())
            }
            _ => false,
        }
    }

    /// The keys by which an array of `length` such items can also be given, if it is a vector.
    pub(crate) fn axes(&self, length: usize) -> Option<&'static [&'static str]> {
        let is_number = matches!(self, Self::F32 | Self::F64 | Self::Int(_));
        AXES.get(..length).filter(|_| is_number && length >= 2)
    }
}

/// As Rust names the type.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl Int {
    pub(crate) fn min(self) -> Integer {
        let magnitude = if self.is_signed { 1 << (self.bits - 1) } else { 0 };
        Integer { is_negative: self.is_signed, magnitude }
    }

    pub(crate) fn max(self) -> Integer {
        Integer::from(u128::MAX >> (128 - self.bits + u8::from(self.is_signed)))
    }

    #[inline]
    pub(crate) fn holds(self, value: Integer) -> bool {
        value.magnitude <= if value.is_negative { self.min() } else { self.max() }.magnitude
    }
}

impl Discard {
    pub(crate) fn drops(&self, field: &str) -> bool {
        match self {
            Self::Named(names) => names.contains(&field),
            Self::All => true,
        }
    }
}

impl Body {
    pub(crate) fn fields(&self) -> &[Field] {
        match self {
            Self::Fields(fields) | Self::Tuple(fields) => fields,
            Self::Newtype(field) => std::slice::from_ref(field),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.fields().is_empty()
    }
}

impl Field {
    /// The name, then the aliases. Of several that a file has, the first counts.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// Whether a file may leave this field out.
    pub(crate) fn is_optional(&self) -> bool {
        self.has_default || matches!(self.shape.get(), Shape::Option(_))
    }
}

impl Variant {
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}
