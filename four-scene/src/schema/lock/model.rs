//! What a lock records: every form in which a saved scene may hold each component.
//!
//! Types have no names here, so moving or renaming one in Rust changes nothing. Each component has
//! its own copy of the types that it holds, since its version and its history apply to it alone.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::codec::component::ComponentInfo;
use crate::codec::wire::{Int, Named, Untyped};

pub(super) struct Lock {
    pub save_version: u32,
    pub components: BTreeMap<String, Component>,
    pub retired: BTreeSet<String>,
}

pub(super) struct Component {
    pub names: Names,
    pub version: u32,
    pub is_lenient: bool,
    pub types: Types,
    pub root: Id,
    /// The fields that only a snapshot holds.
    pub snapshot_fields: Vec<Member>,
    /// Unless this was read from a file.
    pub info: Option<&'static ComponentInfo>,
    /// Which of `types` each derived Rust type became. Empty if this was read from a file.
    pub rust_types: HashMap<TypeId, Id>,
}

#[derive(Clone, Default)]
pub(super) struct Names {
    pub current: String,
    pub aliases: BTreeSet<String>,
}

/// An index into [`Types`].
pub(super) type Id = usize;

/// The types of one component. They refer to each other by index, and may form cycles.
pub(super) type Types = Vec<Type>;

/// A [`Shape`](crate::codec::wire::Shape) without what files do not show: newtypes, and the order of fields.
pub(super) enum Type {
    Scalar(Scalar),
    Option(Id),
    List(Id),
    Set(Id),
    Array(Array),
    Tuple(Vec<Member>),
    Map(Id, Id),
    Struct(Struct),
    Enum(Enum),
    /// A value with a version of its own, above 1.
    Versioned(u32, Id),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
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
}

pub(super) struct Array {
    pub item: Id,
    pub length: usize,
    /// Whether files may hold it as `{"x": …, "y": …}`.
    pub was_struct: bool,
}

#[derive(Default)]
pub(super) struct Struct {
    pub fields: Vec<Member>,
    /// Fields that files may still hold, and that loading drops.
    pub discarded: BTreeSet<String>,
    /// The Rust type, unless this was read from a file. For a variant's fields, that is the enum.
    pub named: Option<&'static Named>,
}

pub(super) struct Enum {
    pub tag: Option<String>,
    pub variants: Vec<Member>,
    /// Whether it is a trait. A lock does not record that, since no file shows it.
    pub is_open: bool,
    pub named: Option<&'static Named>,
}

/// A field, a variant, or an item of a tuple.
#[derive(Clone)]
pub(super) struct Member {
    pub names: Names,
    /// Whether a file may leave out the field or the item, or the content of the variant.
    pub is_optional: bool,
    pub ty: Id,
}

impl Names {
    pub fn new(current: &str, aliases: &[&str]) -> Self {
        Self { current: current.into(), aliases: aliases.iter().map(|&name| name.into()).collect() }
    }

    /// The current name, then the aliases.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        [&self.current].into_iter().chain(&self.aliases).map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.current == name || self.aliases.contains(name)
    }
}

impl Member {
    pub fn item(index: usize, is_optional: bool, ty: Id) -> Self {
        Self { names: Names::new(&index.to_string(), &[]), is_optional, ty }
    }

    /// Whether this variant has only ever been saved as its name.
    pub fn is_bare(&self, types: &Types) -> bool {
        self.is_optional && matches!(&types[self.ty], Type::Struct(content) if content.is_empty())
    }
}

impl Struct {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.discarded.is_empty()
    }
}

impl Scalar {
    pub fn all() -> impl Iterator<Item = Self> {
        let ints = [8, 16, 32, 64, 128]
            .into_iter()
            .flat_map(|bits| [false, true].map(|is_signed| Self::Int(Int { is_signed, bits })));
        let others = [
            Self::Unit,
            Self::Bool,
            Self::F32,
            Self::F64,
            Self::Char,
            Self::Str,
            Self::Node,
            Self::Asset,
        ];
        ints.chain(others).chain([Untyped::Value, Untyped::Serde].map(Self::Any))
    }

    /// What a lock calls this type.
    pub fn word(self) -> String {
        match self {
            Self::Int(int) => return int.to_string(),
            Self::Unit => "unit",
            Self::Bool => "bool",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Char => "char",
            Self::Str => "string",
            Self::Node => "node",
            Self::Asset => "asset",
            Self::Any(Untyped::Value) => "json",
            Self::Any(Untyped::Serde) => "unchecked-serde",
        }
        .to_owned()
    }
}
