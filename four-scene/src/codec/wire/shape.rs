//! The const description of a saved type, which the derive emits beside its codec.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{OnceLock, PoisonError, RwLock};

use super::{HolderDefault, Migrate};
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
    Versioned(Versioned),
}

/// A value above version 1, which is saved inside a mark.
#[derive(Debug)]
#[doc(hidden)]
pub struct Versioned {
    pub version: u32,
    pub migrate: Migrate,
    pub content: ShapeLink,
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
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Named {
    pub type_id: TypeId,
    /// For messages only. It never reaches a scene file.
    pub rust_name: &'static str,
    pub docs: &'static str,
    pub discard: Discard,
    /// Whether the user could give it a `version` that counts where it is a field.
    pub takes_version: bool,
}

/// Which unknown fields are dropped instead of kept.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Discard {
    Named(&'static [&'static str]),
    All,
}

/// The saved fields of a struct or a variant. Transient ones do not appear.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Body {
    /// An object. Unit structs and variants are this, with no fields.
    Fields(&'static [Field]),
    /// A list of two or more.
    Tuple(&'static [Field]),
    /// Saved as its one field.
    Newtype(Field),
}

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Field {
    /// As a file spells it. Empty in a tuple.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub docs: &'static str,
    pub shape: ShapeLink,
    pub fallback: Fallback,
}

/// Where a field gets its value when a file lacks it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Fallback {
    None,
    /// From its own decoder, which asks [`Decoder::is_present`](super::Decoder::is_present) first.
    Own,
    /// From the default of the type that it is flattened into.
    Holder(&'static HolderDefault),
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Enum {
    pub variants: &'static [Variant],
    /// The key that holds the variant's name, if that sits among its fields.
    pub tag: Option<&'static str>,
    /// As [`Fallback::Own`], for the whole value.
    pub has_default: bool,
    /// Whether the variants are the implementations of a trait, of which other builds may have more.
    pub is_open: bool,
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
                    && !choice.is_open
                    && choice.variants.iter().all(|variant| variant.body.is_empty())
            }
            _ => false,
        }
    }

    /// What lies inside any newtypes and marks.
    pub(crate) fn innermost(&'static self) -> &'static Self {
        self.layers().last().unwrap_or(self)
    }

    /// The version that the outermost mark of such a value has.
    pub(crate) fn version(&'static self) -> u32 {
        let marked = |shape: &Self| match shape {
            Self::Versioned(versioned) => Some(versioned.version),
            _ => None,
        };
        self.layers().find_map(marked).unwrap_or(1)
    }

    fn layers(&'static self) -> impl Iterator<Item = &'static Self> {
        // No value has as many. Only a type that is its own content does.
        const MOST_LAYERS: usize = 256;
        let content = |shape: &&'static Self| match shape {
            Self::Struct(_, Body::Newtype(field)) => Some(field.shape.get()),
            Self::Versioned(versioned) => Some(versioned.content.get()),
            _ => None,
        };
        std::iter::successors(Some(self), content).take(MOST_LAYERS)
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
        !matches!(self.fallback, Fallback::None) || matches!(self.shape.get(), Shape::Option(_))
    }

    /// Whether conformed bytes have a flag before this field.
    pub(crate) fn is_flagged(&self) -> bool {
        matches!(self.fallback, Fallback::Own)
    }
}

impl Variant {
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}

/// The shape of `T`, for a type whose shape takes more than a constant to work out. It is built once.
pub(crate) fn built_shape<T: 'static>(build: impl FnOnce() -> Shape) -> &'static Shape {
    // A `static` in a generic function is shared by all of its instantiations.
    static BUILT: RwLock<BTreeMap<TypeId, &Shape>> = RwLock::new(BTreeMap::new());
    let id = TypeId::of::<T>();
    let known = BUILT.read().unwrap_or_else(PoisonError::into_inner).get(&id).copied();
    known.unwrap_or_else(|| {
        // Building may ask for the shapes of other types, so no lock is held meanwhile.
        let shape = build();
        let mut built = BUILT.write().unwrap_or_else(PoisonError::into_inner);
        *built.entry(id).or_insert_with(|| Box::leak(Box::new(shape)))
    })
}
