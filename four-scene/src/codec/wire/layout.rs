//! The part of a shape that says how packed bytes map to text: no aliases, defaults or docs.
//!
//! A binary file stores it, which is how a program without the types can still read the values.

use std::any::TypeId;

use super::{Body, Int, Shape, ShapeLink};
use crate::codec::json::{Key, marks};

#[derive(Debug)]
pub(crate) struct Layout {
    pub(super) root: Form,
    /// The structs and enums, which [`Form::Defined`] points into so that they may recurse.
    pub(super) definitions: Vec<Form>,
    /// Those of them that are trait objects, and so lie behind a pointer. Files do not store this.
    objects: Vec<usize>,
    has_marks: bool,
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        (&self.root, &self.definitions) == (&other.root, &other.definitions)
    }
}

// A plain tag makes the hot `match`es a single jump.
#[derive(Debug, PartialEq)]
#[repr(u8)]
pub(super) enum Form {
    Unit,
    Bool,
    Int(Int),
    F32,
    F64,
    Str,
    Node,
    Asset,
    Any,
    Option(Box<Form>),
    List(Box<Form>),
    Array(Box<Form>, usize),
    /// Never empty.
    Tuple(Vec<Form>),
    /// A map whose keys are strings, integers or unit variants.
    Object(Box<[Form; 2]>),
    Fields(Vec<(Key, Form)>),
    /// Each variant with its content, if it has any.
    Enum(Vec<(Key, Option<Form>)>),
    /// An enum whose variant's name sits among its fields, under this key.
    Tagged(Key, Vec<(Key, Vec<(Key, Form)>)>),
    Defined(usize),
    /// A value above version 1, with its version and the key that says so.
    Marked(u32, Box<(Key, Form)>),
}

impl Layout {
    pub fn of(shape: &'static Shape) -> Self {
        let mut builder = Builder::default();
        let root = builder.form(shape);
        Self { objects: builder.objects, ..Self::new(root, builder.definitions) }
    }

    pub(super) fn new(root: Form, definitions: Vec<Form>) -> Self {
        let mut layout = Self { root, definitions, objects: Vec::new(), has_marks: false };
        layout.has_marks = layout.has(|form| matches!(form, Form::Marked(..)));
        layout
    }

    /// What `form` stands for, if it names a definition. That may name another.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn resolve<'l>(&'l self, form: &'l Form) -> &'l Form {
        if let Form::Defined(index) = form { &self.definitions[*index] } else { form }
    }

    /// The layout of values that describe themselves.
    pub fn any() -> Self {
        Self::new(Form::Any, Vec::new())
    }

    /// Through how many boxes and collections a value can be packed and be certain to nest no deeper
    /// than `max_nesting` as text. Within that, the binary format need not print it to find out.
    pub fn indirections_within(&self, max_nesting: usize) -> Option<usize> {
        if let Some(levels) = self.root.nesting(&self.nesting_of_definitions(&[])) {
            // Only values that describe themselves add to that, and their levels count as indirections.
            return max_nesting.checked_sub(levels);
        }
        let between_indirections =
            |definitions: &[_]| Vec::from_iter(self.forms().map(|form| form.nesting(definitions)));
        let up_to_objects = between_indirections(&self.nesting_of_definitions(&self.objects));
        let levels = match up_to_objects.contains(&None) {
            false => up_to_objects.into_iter().flatten().max().unwrap_or(0),
            // Between two indirections no definition can occur twice, or the type would be infinite.
            true => between_indirections(&vec![Some(0); self.definitions.len()])
                .into_iter()
                .flatten()
                .sum(),
        };
        (max_nesting / levels.max(1)).checked_sub(1)
    }

    /// Whether a value can name a node or an asset.
    #[cfg(feature = "host")]
    pub fn has_references(&self) -> bool {
        self.has(|form| matches!(form, Form::Node | Form::Asset))
    }

    /// Whether a value can name an asset.
    pub fn has_assets(&self) -> bool {
        self.has(|form| matches!(form, Form::Asset))
    }

    /// Whether a value can hold one that is above version 1.
    pub fn has_marks(&self) -> bool {
        self.has_marks
    }

    fn forms(&self) -> impl Iterator<Item = &Form> {
        self.definitions.iter().chain([&self.root])
    }

    fn has(&self, is_wanted: fn(&Form) -> bool) -> bool {
        fn within(form: &Form, is_wanted: fn(&Form) -> bool) -> bool {
            is_wanted(form) || form.parts().into_iter().any(|part| within(part, is_wanted))
        }
        self.forms().any(|form| within(form, is_wanted))
    }

    /// The most levels of text that each definition can have, unless it recurses. `ends` count as none.
    fn nesting_of_definitions(&self, ends: &[usize]) -> Vec<Option<usize>> {
        let mut known = vec![None; self.definitions.len()];
        loop {
            let mut next = Vec::from_iter(self.definitions.iter().map(|it| it.nesting(&known)));
            ends.iter().for_each(|&index| next[index] = Some(0));
            if next == known {
                return known;
            }
            known = next;
        }
    }
}

impl Form {
    pub(super) fn marked(version: u32, content: Self) -> Self {
        Self::Marked(version, Box::new((Key::new(&marks::key(version)), content)))
    }

    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Option(part) | Self::List(part) | Self::Array(part, _) => vec![part],
            Self::Tuple(parts) => parts.iter().collect(),
            Self::Object(parts) => parts.iter().collect(),
            Self::Fields(fields) => fields.iter().map(|(_, part)| part).collect(),
            Self::Enum(variants) => variants.iter().filter_map(|(_, part)| part.as_ref()).collect(),
            Self::Tagged(_, variants) => {
                variants.iter().flat_map(|(_, fields)| fields).map(|(_, part)| part).collect()
            }
            Self::Marked(_, member) => vec![&member.1],
            _ => Vec::new(),
        }
    }

    /// At most this many levels of text, given those of the definitions, where they are known.
    fn nesting(&self, definitions: &[Option<usize>]) -> Option<usize> {
        match self {
            Self::Defined(index) => definitions[*index],
            Self::Unit
            | Self::Bool
            | Self::Int(_)
            | Self::F32
            | Self::F64
            | Self::Str
            | Self::Any => Some(0),
            _ => {
                let mut parts = self.parts().into_iter();
                parts.try_fold(1, |most, part| Some(most.max(1 + part.nesting(definitions)?)))
            }
        }
    }
}

#[derive(Default)]
struct Builder {
    definitions: Vec<Form>,
    types: Vec<TypeId>,
    objects: Vec<usize>,
}

impl Builder {
    fn boxed(&mut self, link: &ShapeLink) -> Box<Form> {
        Box::new(self.form(link.get()))
    }

    fn form(&mut self, shape: &'static Shape) -> Form {
        match shape {
            Shape::Unit => Form::Unit,
            Shape::Bool => Form::Bool,
            Shape::Int(int) => Form::Int(*int),
            Shape::F32 => Form::F32,
            Shape::F64 => Form::F64,
            Shape::Char | Shape::Str => Form::Str,
            Shape::Node => Form::Node,
            Shape::Asset => Form::Asset,
            Shape::Any(_) => Form::Any,
            Shape::Option(content) => Form::Option(self.boxed(content)),
            Shape::List(item) | Shape::Set(item) => Form::List(self.boxed(item)),
            Shape::Array(item, length) => Form::Array(self.boxed(item), *length),
            Shape::Tuple(items) => {
                Form::Tuple(items.iter().map(|item| self.form(item.get())).collect())
            }
            Shape::Map(key, value) => {
                let entry = [self.form(key.get()), self.form(value.get())];
                match key.get().is_spelled_as_key() {
                    true => Form::Object(entry.into()),
                    false => Form::List(Form::Tuple(entry.into()).into()),
                }
            }
            Shape::Struct(named, body) => self.define(named.type_id, |builder| builder.body(body)),
            Shape::Enum(named, choice) => self.define(named.type_id, |builder| {
                builder.objects.extend(choice.is_open.then_some(builder.types.len() - 1));
                builder.choice(choice)
            }),
            Shape::Versioned(versioned) => {
                Form::marked(versioned.version, self.form(versioned.content.get()))
            }
        }
    }

    fn define(&mut self, type_id: TypeId, form: impl FnOnce(&mut Self) -> Form) -> Form {
        if let Some(index) = self.types.iter().position(|&known| known == type_id) {
            return Form::Defined(index);
        }
        let index = self.types.len();
        self.types.push(type_id);
        self.definitions.push(Form::Unit);
        self.definitions[index] = form(self);
        Form::Defined(index)
    }

    fn choice(&mut self, choice: &super::Enum) -> Form {
        let variants =
            choice.variants.iter().map(|variant| (Key::new(variant.name), &variant.body));
        match choice.tag {
            Some(tag) => {
                let variants = variants.map(|(name, body)| (name, self.fields(body)));
                Form::Tagged(Key::new(tag), variants.collect())
            }
            None => Form::Enum(
                variants
                    .map(|(name, body)| (name, (!body.is_empty()).then(|| self.body(body))))
                    .collect(),
            ),
        }
    }

    fn body(&mut self, body: &Body) -> Form {
        match body {
            Body::Fields(_) => Form::Fields(self.fields(body)),
            Body::Tuple(_) => {
                Form::Tuple(self.fields(body).into_iter().map(|(_, form)| form).collect())
            }
            Body::Newtype(field) => self.form(field.shape.get()),
        }
    }

    fn fields(&mut self, body: &Body) -> Vec<(Key, Form)> {
        body.fields()
            .iter()
            .map(|field| (Key::new(field.name), self.form(field.shape.get())))
            .collect()
    }
}
