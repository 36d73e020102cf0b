//! A value as serde describes it, which says more than its JSON: the Rust type of every part.

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;
use serde::ser::Error as _;
use smol_str::SmolStr;

use super::SerdeError;
use crate::base::error::{Place, quote};
use crate::codec::json::number::{Integer, is_exact_in_javascript};
use crate::codec::json::{Json, reserved};

#[derive(Clone)]
pub(super) struct Part {
    /// The type that was asked to serialize itself. It may have passed that on to its content.
    pub rust_type: &'static str,
    /// A hash of the types and the content, but not of an order that the type may not keep.
    pub fingerprint: u64,
    pub form: Form,
}

#[derive(Clone, Hash)]
pub(super) enum Form {
    Scalar(Json),
    /// Apart from other numbers, because it may be the bits of an entity.
    U64(u64),
    Some(Box<Part>),
    Variant(&'static str, Box<Part>),
    Collection(Box<Collection>),
}

/// A list, a tuple, a struct or a map.
#[derive(Clone)]
pub(super) struct Collection {
    /// That of the struct or of the collection's type.
    pub name: &'static str,
    pub order: Order,
    pub has_keys: bool,
    pub entries: Vec<Entry>,
    /// The keys that `skip_serializing_if` has left out of a struct.
    pub omitted: Vec<&'static str>,
}

#[derive(Clone, Hash)]
pub(super) struct Entry {
    pub key: Option<Part>,
    pub value: Part,
}

/// What the order of a collection's entries means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// It is part of the value.
    Kept,
    /// Nothing, so they are saved sorted.
    Arbitrary,
    /// The type's name does not say.
    Unknown,
}

/// How a map with integers among its keys is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IntegerKeys {
    InObject,
    /// For a key type that would take the digits for a string, as an untagged enum does.
    InPairs,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Hash for Part {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl Hash for Collection {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        match self.order {
            Order::Kept => self.entries.hash(state),
            _ => self.entries.iter().map(hash).fold(0, u64::wrapping_add).hash(state),
        }
    }
}

impl Part {
    /// `kind` is what serde calls the part, such as `u8` or the name of a newtype.
    pub fn new(rust_type: &'static str, kind: impl Hash, form: Form) -> Self {
        Self { rust_type, fingerprint: hash((rust_type, kind, &form)), form }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Form::Scalar(json) = &self.form { json.as_str() } else { None }
    }

    /// Calls `visit` with every part, inner ones first.
    pub fn visit(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match &mut self.form {
            Form::Scalar(_) | Form::U64(_) => {}
            Form::Some(content) | Form::Variant(_, content) => content.visit(visit),
            Form::Collection(collection) => {
                for Entry { key, value } in &mut collection.entries {
                    key.iter_mut().chain([value]).for_each(|part| part.visit(visit));
                }
            }
        }
        visit(self);
    }

    /// The path to the innermost part that holds the first difference from `other`.
    pub fn path_to_difference(&self, other: &Self) -> Vec<Place<'_>> {
        let (mut path, mut both) = (Vec::new(), (self, other));
        loop {
            both = match (&both.0.form, &both.1.form) {
                (Form::Some(ours), Form::Some(theirs)) => (ours, theirs),
                (Form::Variant(name, ours), Form::Variant(other, theirs)) if name == other => {
                    path.push(Place::Key(name));
                    (ours, theirs)
                }
                (Form::Collection(ours), Form::Collection(theirs)) => {
                    let Some((place, values)) = ours.first_difference(theirs) else { return path };
                    path.push(place);
                    values
                }
                _ => return path,
            };
        }
    }

    pub fn to_json(&self, integer_keys: IntegerKeys) -> Result<Json, SerdeError> {
        Ok(match &self.form {
            Form::Scalar(json) => json.clone(),
            Form::U64(value) => integer(u128::from(*value).into()),
            Form::Some(content) => match content.to_json(integer_keys)? {
                content if content.resembles_none() => Json::wrap(reserved::SOME, content),
                content => content,
            },
            Form::Variant(name, content) => {
                Json::wrap(&reserved::escape(name), content.to_json(integer_keys)?)
            }
            Form::Collection(collection) => collection.to_json(integer_keys)?,
        })
    }
}

impl Entry {
    /// Whether it is a struct's field. A struct that flattens another is a map to serde.
    pub fn is_field(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.rust_type == "str")
    }

    pub fn place(&self, index: usize) -> Place<'_> {
        self.key.as_ref().and_then(Part::as_str).map_or(Place::Index(index), Place::Key)
    }
}

impl Collection {
    fn first_difference<'a, 'b>(
        &'a self,
        other: &'b Self,
    ) -> Option<(Place<'a>, (&'a Part, &'b Part))> {
        let is_aligned = self.name == other.name && (self.order == Order::Kept || self.has_keys);
        let mut pairs = self.entries.iter().zip(&other.entries).enumerate();
        let (index, (ours, theirs)) =
            pairs.find(|(_, (ours, theirs))| hash(ours) != hash(theirs))?;
        (is_aligned && hash(&ours.key) == hash(&theirs.key))
            .then(|| (ours.place(index), (&ours.value, &theirs.value)))
    }

    fn to_json(&self, integer_keys: IntegerKeys) -> Result<Json, SerdeError> {
        let (mut keys, mut values) = (Vec::new(), Vec::with_capacity(self.entries.len()));
        for (index, entry) in self.entries.iter().enumerate() {
            let convert = |part: &Part| {
                part.to_json(integer_keys).map_err(|error| error.within(entry.place(index)))
            };
            keys.extend(entry.key.as_ref().map(convert).transpose()?);
            values.push(convert(&entry.value)?);
        }
        if !self.has_keys {
            return Ok(Json::Array(values));
        }
        let name = |key: &Json| {
            key_name(key)
                .filter(|_| integer_keys == IntegerKeys::InObject || key.as_str().is_some())
        };
        let Some(names) = keys.iter().map(name).collect::<Option<Vec<_>>>() else {
            let pairs = keys.into_iter().zip(values);
            return Ok(Json::Array(
                pairs.map(|(key, value)| Json::Array(vec![key, value])).collect(),
            ));
        };
        let mut seen = HashSet::default();
        if let Some(repeated) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(SerdeError::custom(format!("the key {} is repeated", quote(repeated))));
        }
        Ok(Json::Object(names.into_iter().zip(values).collect()))
    }
}

/// An integer where no type says that a string of digits is one.
pub(super) fn integer(integer: Integer) -> Json {
    match is_exact_in_javascript(integer.magnitude) {
        true => Json::Number(integer.to_text()),
        false => Json::wrap(reserved::NUMBER, Json::String(integer.to_text())),
    }
}

/// How a string or an integer is spelled as the key of an object.
pub(super) fn key_name(key: &Json) -> Option<SmolStr> {
    match (key, key.wrapped(reserved::NUMBER)) {
        (Json::String(name), _) => Some(reserved::escape(name).into()),
        (Json::Number(digits), _) | (_, Some(Json::String(digits))) => {
            Integer::from_digits(digits).map(Integer::to_text)
        }
        _ => None,
    }
}
