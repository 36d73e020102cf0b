//! The public view of a type's shape.

use std::any::TypeId;
use std::fmt;

use crate::codec::component::ComponentInfo;
use crate::codec::wire::{Body, Field, Named, Shape, ShapeLink, Variant};

/// What the saved values of a type look like: enough to build an inspector for it.
///
/// Transient fields do not appear. The shapes of its parts are only worked out when they are asked
/// for, so a type may contain itself. It prints as a short type name, such as `list of f32`.
///
/// ```standalone_crate
/// use four_scene::{ComponentInfo, SceneComponent, ValueKind};
///
/// #[derive(SceneComponent)]
/// struct Health {
///     /// Points left.
///     current: u8,
/// }
///
/// let shape = ComponentInfo::of::<Health>().value_shape();
/// let ValueKind::Struct(fields) = shape.kind() else { unreachable!() };
/// assert_eq!((fields[0].name(), fields[0].docs()), ("current", "Points left."));
/// assert!(matches!(fields[0].shape().kind(), ValueKind::Integer { min: 0, max: 255 }));
/// ```
#[derive(Clone, Copy)]
pub struct ValueShape(View);

#[derive(Clone, Copy)]
enum View {
    Whole(&'static Shape),
    /// The content of a variant.
    Body(&'static Body),
}

/// What sort of value a [`ValueShape`] describes, with the shapes of its parts.
///
/// `docs/text-format.md` in the repository says how each is spelled in JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ValueKind {
    /// `()`, which is `null`.
    Unit,
    /// `true` or `false`.
    Bool,
    /// A whole number. One beyond 2^53 is given as a string, and taken as either.
    Integer {
        /// The least that the type holds.
        min: i128,
        /// The most that the type holds.
        max: u128,
    },
    /// An `f32`. NaN and the infinities are strings.
    F32,
    /// An `f64`. NaN and the infinities are strings.
    F64,
    /// A string of one character.
    Char,
    /// A string.
    String,
    /// `{"$node": id}`.
    Node,
    /// `{"$asset": key}`.
    Asset,
    /// A `serde` field or a `serde_json::Value`, whose structure is not known.
    Any,
    /// `null`, or the content.
    // Not `Option`: rustc would then spell out `std::option::Option` in every user's errors.
    Optional(ValueShape),
    /// A list of any length.
    List(ValueShape),
    /// A list whose order is not the caller's to choose.
    Set(ValueShape),
    /// A list of this length.
    Array(ValueShape, usize),
    /// A list whose items each have their own shape, and no name.
    Tuple(Vec<FieldShape>),
    /// Keys and values: an object if the keys can be strings, or else a list of pairs.
    Map(ValueShape, ValueShape),
    /// An object with these fields.
    Struct(Vec<FieldShape>),
    /// One of these variants.
    Enum {
        /// In the order of their declaration.
        variants: Vec<VariantShape>,
        /// The key that holds the variant's name among its fields. Without one, a value is `"Name"`
        /// or `{"Name": content}`.
        tag: Option<&'static str>,
    },
}

/// A saved field of a struct or a variant, or an item of a tuple.
#[derive(Clone, Copy, Debug)]
pub struct FieldShape {
    name: &'static str,
    aliases: &'static [&'static str],
    docs: &'static str,
    shape: ValueShape,
    is_optional: bool,
}

/// A variant of an enum.
#[derive(Clone, Copy)]
pub struct VariantShape(pub(crate) &'static Variant);

impl ComponentInfo {
    /// What the component's saved values look like.
    pub fn value_shape(&self) -> ValueShape {
        ValueShape(View::Whole(self.shape()))
    }
}

impl ValueShape {
    fn of(link: &ShapeLink) -> Self {
        Self(View::Whole(link.get()))
    }

    /// What sort of value this is. A newtype is of its content's kind, and a trait object is an enum
    /// of its implementations.
    pub fn kind(&self) -> ValueKind {
        match self.0 {
            View::Whole(shape) => kind_of(shape.innermost()),
            View::Body(body) => kind_of_body(body),
        }
    }

    /// The version of a value that has its own, or else 1. Above 1, a file has the value inside a
    /// mark such as `{"$version@2": …}`. Paths lead through marks.
    pub fn version(&self) -> u32 {
        match self.0 {
            View::Whole(shape) => shape.version(),
            View::Body(_) => 1,
        }
    }

    /// The Rust name of a struct or an enum, without its path and parameters.
    pub fn type_name(&self) -> Option<&'static str> {
        self.named().map(|named| named.rust_name)
    }

    /// The id of a struct or an enum: for a widget of its own, or to notice that a type recurses.
    pub fn rust_type(&self) -> Option<TypeId> {
        self.named().map(|named| named.type_id)
    }

    /// The doc comment of a struct or an enum, or else nothing.
    pub fn docs(&self) -> &'static str {
        self.named().map_or("", |named| named.docs)
    }

    fn named(&self) -> Option<&'static Named> {
        match self.0 {
            View::Whole(Shape::Struct(named, _) | Shape::Enum(named, _)) => Some(named),
            View::Whole(Shape::Versioned(versioned)) => Self::of(&versioned.content).named(),
            _ => None,
        }
    }

    /// Whether a map with these keys is an object.
    pub(crate) fn is_spelled_as_key(&self) -> bool {
        matches!(self.0, View::Whole(shape) if shape.is_spelled_as_key())
    }
}

/// The kind of a type that is its own content.
const NO_VALUES: ValueKind = ValueKind::Enum { variants: Vec::new(), tag: None };

fn kind_of(shape: &'static Shape) -> ValueKind {
    match shape {
        Shape::Unit => ValueKind::Unit,
        Shape::Bool => ValueKind::Bool,
        Shape::Int(int) => ValueKind::Integer {
            min: int.min().to_signed().unwrap_or(i128::MIN),
            max: int.max().magnitude,
        },
        Shape::F32 => ValueKind::F32,
        Shape::F64 => ValueKind::F64,
        Shape::Char => ValueKind::Char,
        Shape::Str => ValueKind::String,
        Shape::Node => ValueKind::Node,
        Shape::Asset => ValueKind::Asset,
        Shape::Any(_) => ValueKind::Any,
        Shape::Option(content) => ValueKind::Optional(ValueShape::of(content)),
        Shape::List(item) => ValueKind::List(ValueShape::of(item)),
        Shape::Set(item) => ValueKind::Set(ValueShape::of(item)),
        Shape::Array(item, length) => ValueKind::Array(ValueShape::of(item), *length),
        Shape::Tuple(items) => ValueKind::Tuple(
            items.iter().map(|item| FieldShape::item(ValueShape::of(item))).collect(),
        ),
        Shape::Map(key, value) => ValueKind::Map(ValueShape::of(key), ValueShape::of(value)),
        Shape::Struct(_, body) => kind_of_body(body),
        Shape::Versioned(_) => NO_VALUES,
        Shape::Enum(_, choice) => ValueKind::Enum {
            variants: choice.variants.iter().map(VariantShape).collect(),
            tag: choice.tag,
        },
    }
}

fn kind_of_body(body: &'static Body) -> ValueKind {
    match body {
        Body::Fields(fields) => ValueKind::Struct(fields.iter().map(FieldShape::of).collect()),
        Body::Tuple(fields) => ValueKind::Tuple(fields.iter().map(FieldShape::of).collect()),
        Body::Newtype(_) => NO_VALUES,
    }
}

impl FieldShape {
    fn of(field: &'static Field) -> Self {
        let (name, aliases, docs) = (field.name, field.aliases, field.docs);
        let (shape, is_optional) = (ValueShape::of(&field.shape), field.is_optional());
        Self { name, aliases, docs, shape, is_optional }
    }

    pub(crate) fn item(shape: ValueShape) -> Self {
        Self { name: "", aliases: &[], docs: "", shape, is_optional: false }
    }

    /// The name that files and paths use. It is empty in a tuple.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The field's doc comment.
    pub fn docs(&self) -> &'static str {
        self.docs
    }

    /// The shape of the field's value.
    pub fn shape(&self) -> ValueShape {
        self.shape
    }

    /// Whether a value may leave the field out, which gives it its default or `None`.
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}

impl VariantShape {
    /// The name that files and paths use.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The variant's doc comment.
    pub fn docs(&self) -> &'static str {
        self.0.docs
    }

    /// The shape of what it holds, unless it has no saved field.
    pub fn content(&self) -> Option<ValueShape> {
        match &self.0.body {
            Body::Newtype(field) => Some(ValueShape::of(&field.shape)),
            body => (!body.is_empty()).then_some(ValueShape(View::Body(body))),
        }
    }
}

impl fmt::Display for ValueShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.type_name() {
            return f.write_str(name);
        }
        if let View::Whole(Shape::Int(int)) = self.0 {
            return write!(f, "{int}");
        }
        match self.kind() {
            ValueKind::Optional(content) => write!(f, "optional {content}"),
            ValueKind::List(item) => write!(f, "list of {item}"),
            ValueKind::Set(item) => write!(f, "set of {item}"),
            ValueKind::Array(item, length) => write!(f, "[{item}; {length}]"),
            ValueKind::Map(key, value) => write!(f, "map of {key} to {value}"),
            ValueKind::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|item| item.shape.to_string()).collect();
                write!(f, "({})", items.join(", "))
            }
            ValueKind::Struct(_) => f.write_str("struct"),
            scalar => f.write_str(&format!("{scalar:?}").to_lowercase()),
        }
    }
}

impl fmt::Debug for ValueShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ValueShape({self})")
    }
}

impl fmt::Debug for VariantShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VariantShape({})", self.name())
    }
}
