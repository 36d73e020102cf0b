//! JSON as scene files use it: key order and number text are kept, and errors have positions.

pub(crate) mod decimal;
mod interop;
mod key;
mod locate;
pub(crate) mod marks;
mod members;
pub(crate) mod number;
mod parse;
mod print;
mod print_number;
pub(crate) mod reserved;
mod respell;
mod scan;
mod scan_layout;
mod scan_number;
mod size;
mod syntax_error;

use smol_str::SmolStr;

pub(crate) use interop::{parse_exactly, parse_number};
pub(crate) use key::Key;
pub(crate) use locate::{Target, locate, positions};
pub(crate) use members::{ByKey, set_member, set_members};
pub(crate) use print::{ITEMS_PER_LINE, Printer};
pub(crate) use respell::Spellings;
pub(crate) use scan::{RepeatedKey, Scan, Scanner};
pub(crate) use size::members_footprint;
#[cfg(feature = "import")]
pub(crate) use size::quoted_size;
pub(crate) use syntax_error::{SyntaxError, is_conflict_marker};

use crate::base::error::{Step, clip, mismatch, quote};

/// An object's members, in file order, with no key repeated.
pub(crate) type Members = Vec<(SmolStr, Json)>;

/// A value exactly as a file gives it.
///
/// Numbers stay text, because only the field that receives one knows the width to parse it at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(SmolStr),
    String(SmolStr),
    Array(Vec<Json>),
    Object(Members),
}

impl Json {
    /// An object with one member.
    pub fn wrap(key: &str, value: Self) -> Self {
        Self::Object(vec![(key.into(), value)])
    }

    /// The member of an object that has only that one.
    pub fn sole_member(&self) -> Option<(&str, &Self)> {
        match self.as_object()? {
            [(key, value)] => Some((key, value)),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&[(SmolStr, Self)]> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        match self {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Self::Object(members) = self else { return None };
        members.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn part(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.as_array()?.get(*index),
        }
    }

    pub fn part_mut(&mut self, step: &Step) -> Option<&mut Self> {
        match (self, step) {
            (Self::Array(items), Step::Index(index)) => items.get_mut(*index),
            (json, step) => json.get_mut(step.as_key()?),
        }
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Object(_))
    }

    /// How many lists and objects enclose the innermost value.
    pub fn nesting(&self) -> usize {
        match self {
            Self::Array(items) => 1 + items.iter().map(Self::nesting).max().unwrap_or(0),
            Self::Object(members) => {
                1 + members.iter().map(|(_, value)| value.nesting()).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// The message that this value is not what is `expected`.
    pub fn mismatch(&self, expected: &str) -> String {
        mismatch(expected, self.describe())
    }

    /// What a message calls this value, after "found".
    pub fn describe(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Number(text) => clip(text).into_owned(),
            Self::String(text) => format!("the string {}", quote(text)),
            Self::Array(items) if items.len() == 1 => "a list of 1 item".to_owned(),
            Self::Array(items) => format!("a list of {} items", items.len()),
            Self::Object(_) if self.as_node_reference().is_some() => "a node reference".to_owned(),
            Self::Object(_) => "an object".to_owned(),
        }
    }
}
