//! Telling which of a struct's fields serde saves, and which it is told to skip.
//!
//! `Debug` prints them all, so a field that serde never mentions is skipped, renamed or flattened.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::order::path_of;
use super::part::{Collection, Entry, Form, Part};
use crate::codec::json::Json;

/// What serde does with a field.
#[derive(Clone, Copy)]
pub(super) enum Fate<'r> {
    Saved,
    Skipped,
    /// It is skipped, or else saved as it is: under another name, or flattened into this record.
    SkippedOrIntact(Option<&'r Record>),
    /// The type is serialized by hand, or as another.
    Unknown,
}

/// What serde has said of a struct or a variant. Names and keys are [`plain`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Record {
    serde_name: &'static str,
    names: Vec<String>,
    /// Each with whether the type's own code decides what is written for it.
    keys: Vec<(String, bool)>,
    /// Such a struct is a map to serde, which then does not mention a key that it omits.
    flattens: bool,
}

pub(super) struct Records<'v> {
    structs: BTreeSet<Record>,
    /// How many items serde has for a tuple struct or a variant of this name.
    tuples: HashMap<String, usize>,
    bare_variants: HashSet<String>,
    value: &'v Part,
    read_back: &'v dyn Fn(&Part) -> Option<Part>,
    readings: RefCell<HashMap<(&'static str, String), Reading>>,
}

/// How a value is read once a key has been added to it.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Fails,
    Same,
    Other,
}

/// A name without what `rename_all` changes.
fn plain(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// All that `rename_all` can make of a field's name.
fn spellings(field: &str) -> BTreeSet<String> {
    let capitalized = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(
            letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters),
        )
    };
    let (first, rest) = field.split_once('_').unwrap_or((field, ""));
    let (rest, kebab) =
        (String::from_iter(rest.split('_').map(capitalized)), field.replace('_', "-"));
    let (camel, pascal) = (format!("{first}{rest}"), capitalized(first) + &rest);
    [field.to_owned(), field.to_uppercase(), kebab.to_uppercase(), kebab, camel, pascal].into()
}

impl Record {
    fn of(collection: &Collection, rust_type: &str, variant: Option<&str>) -> Self {
        let type_name = path_of(rust_type).rsplit("::").next().unwrap_or_default();
        let mut names = Vec::from([variant.unwrap_or(collection.name), type_name].map(plain));
        let mut keys = Vec::from_iter(collection.omitted.iter().map(|key| (plain(key), true)));
        for Entry { key, value } in collection.entries.iter().filter(|entry| entry.is_field()) {
            match value.as_str() {
                // No field can be a `str`, so this is the tag of an enum.
                Some(tag) if value.rust_type == "str" => names.push(plain(tag)),
                _ => {
                    let key = key.as_ref().and_then(Part::as_str).unwrap_or_default();
                    keys.push((plain(key), value.rust_type.contains("__SerializeWith")));
                }
            }
        }
        Self { serde_name: collection.name, names, keys, flattens: collection.name == rust_type }
    }
}

impl<'v> Records<'v> {
    /// `read_back` reads a value as its type, and describes the result.
    pub fn of(value: &'v Part, read_back: &'v dyn Fn(&Part) -> Option<Part>) -> Self {
        let (structs, tuples, bare_variants, readings) = Default::default();
        let mut records = Self { structs, tuples, bare_variants, value, read_back, readings };
        records.gather(value, None);
        records
    }

    fn gather(&mut self, part: &Part, variant: Option<&str>) {
        match &part.form {
            Form::Scalar(_) | Form::U64(_) => {
                let name = part.as_str().filter(|_| !part.rust_type.ends_with("::String"));
                self.bare_variants.extend(name.map(plain));
            }
            Form::Some(content) => self.gather(content, None),
            Form::Variant(name, content) => {
                self.gather(content, Some(*name).filter(|_| content.rust_type == part.rust_type));
            }
            Form::Collection(collection) => {
                if collection.has_keys {
                    self.structs.insert(Record::of(collection, part.rust_type, variant));
                } else {
                    let name = plain(variant.unwrap_or(collection.name));
                    self.tuples.insert(name, collection.entries.len());
                }
                for Entry { key, value } in &collection.entries {
                    key.iter().chain([value]).for_each(|part| self.gather(part, None));
                }
            }
        }
    }

    /// The fate of the items of a tuple struct or a variant. `None` if it is that of the whole.
    pub fn fate_of_items(&self, name: &str, count: usize) -> Option<Fate<'_>> {
        let name = plain(name);
        match self.tuples.get(&name) {
            _ if name.is_empty() => None,
            Some(&saved) if saved < count => Some(Fate::SkippedOrIntact(None)),
            Some(_) => None,
            None if self.bare_variants.contains(&name) => Some(Fate::SkippedOrIntact(None)),
            None => (count > 1).then_some(Fate::Unknown),
        }
    }

    /// The fate of `field`, which is one of the `fields` of the struct or variant `name`, whose own
    /// fate is `outer`.
    pub fn fate_of<'r>(
        &'r self,
        field: &str,
        (name, fields): (&str, &[&str]),
        outer: Fate<'r>,
    ) -> Fate<'r> {
        let fields = Vec::from_iter(fields.iter().map(|field| plain(field)));
        let record = match (self.best_match(&plain(name), &fields), outer) {
            (Some(record), _) | (None, Fate::SkippedOrIntact(Some(record))) => record,
            (None, Fate::Saved) => return Fate::Unknown,
            (None, outer) => return outer,
        };
        let is_key = |field: &String| record.keys.iter().any(|(key, _)| key == field);
        let renamed = Vec::from_iter(record.keys.iter().filter(|(key, _)| !fields.contains(key)));
        match () {
            () if is_key(&plain(field)) => Fate::Saved,
            () if record.flattens => self.fate_beside_flattened(field, record),
            () if renamed.is_empty() => Fate::Skipped,
            () if renamed.len() >= fields.iter().filter(|it| !is_key(it)).count() => Fate::Saved,
            () if renamed.iter().any(|(_, is_custom)| *is_custom) => Fate::Unknown,
            () => Fate::SkippedOrIntact(None),
        }
    }

    fn best_match(&self, name: &String, fields: &[String]) -> Option<&Record> {
        let scored = self.structs.iter().filter_map(|record| {
            let shared = record.keys.iter().filter(|(key, _)| fields.contains(key)).count();
            let is_named = record.names.contains(name);
            let fits = shared > 0 && (record.flattens || shared == record.keys.len());
            (is_named || fits).then_some(((is_named, shared, !record.flattens), record))
        });
        scored.max_by_key(|&(score, _)| score).map(|(_, record)| record)
    }

    /// A field that `skip_serializing_if` has left out is still one that the type reads.
    fn fate_beside_flattened<'r>(&self, field: &str, record: &'r Record) -> Fate<'r> {
        match [field, "no such field"].map(|key| self.reading_with(key, record)) {
            [own, stranger] if own != stranger => Fate::Saved,
            [Reading::Fails, _] => Fate::Unknown,
            _ => Fate::SkippedOrIntact(Some(record)),
        }
    }

    fn reading_with(&self, field: &str, record: &Record) -> Reading {
        let read = || {
            let scalar = |json| Part::new("str", (), Form::Scalar(json));
            // Hardly any type can be read from this.
            let misfit = Json::Array(vec![Json::Bool(true), Json::String("".into()), Json::Null]);
            let entry = |key: String| Entry {
                key: Some(scalar(Json::String(key.into()))),
                value: scalar(misfit.clone()),
            };
            let mut probe = self.value.clone();
            probe.visit(&mut |part| match &mut part.form {
                Form::Collection(collection) if collection.name == record.serde_name => {
                    collection.entries.extend(spellings(field).into_iter().map(entry));
                }
                _ => {}
            });
            match (self.read_back)(&probe) {
                None => Reading::Fails,
                Some(copy) if copy.fingerprint == self.value.fingerprint => Reading::Same,
                Some(_) => Reading::Other,
            }
        };
        *self
            .readings
            .borrow_mut()
            .entry((record.serde_name, field.to_owned()))
            .or_insert_with(read)
    }
}
