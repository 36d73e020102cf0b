//! How large a value is, in memory and as text.

use smol_str::SmolStr;

use super::Json;
use crate::base::budget::{block_of, small_string};

impl Json {
    /// The memory that a clone takes beyond itself. Clones share a long string, but it counts, since
    /// saving spells out each.
    pub fn footprint(&self) -> u64 {
        match self {
            Self::Array(items) => {
                block_of::<Self>(items.len()) + items.iter().map(Self::footprint).sum::<u64>()
            }
            Self::Object(members) => members_footprint(members),
            Self::String(text) | Self::Number(text) => small_string(text.len()),
            Self::Null | Self::Bool(_) => 0,
        }
    }

    /// The memory that this value holds, with the room that its lists have to grow.
    pub fn heap_size(&self) -> u64 {
        match self {
            Self::Array(items) => {
                block_of::<Self>(items.capacity()) + items.iter().map(Self::heap_size).sum::<u64>()
            }
            Self::Object(members) => {
                let each = members.iter().map(|(key, it)| small_string(key.len()) + it.heap_size());
                block_of::<(SmolStr, Self)>(members.capacity()) + each.sum::<u64>()
            }
            scalar => scalar.footprint(),
        }
    }

    /// About the most bytes that it takes as text, on lines that are indented by `indent` and
    /// by `step` more at each level.
    #[cfg(feature = "cli")]
    pub fn text_size(&self, indent: u64, step: u64) -> u64 {
        let line = indent + 4;
        match self {
            Self::Array(items) if items.iter().all(Self::is_scalar) => {
                items.iter().map(|item| item.text_size(0, 0) + 2 + line / 16).sum::<u64>() + line
            }
            Self::Array(items) => {
                items.iter().map(|item| line + item.text_size(indent + step, step)).sum::<u64>()
                    + line
            }
            Self::Object(members) => {
                let member = |(key, it): &(SmolStr, Self)| {
                    quoted_size(key) + it.text_size(indent + step, step)
                };
                members.iter().map(|it| line + member(it)).sum::<u64>() + line
            }
            Self::String(text) => quoted_size(text),
            Self::Number(digits) => digits.len() as u64,
            Self::Null | Self::Bool(_) => 5,
        }
    }

    /// About the fewest bytes that a file needs for it.
    pub fn least_text(&self) -> usize {
        (self.footprint() / size_of::<Self>() as u64).try_into().unwrap_or(usize::MAX)
    }

    /// How many objects it is or holds.
    pub fn objects(&self) -> u64 {
        match self {
            Self::Array(items) => items.iter().map(Self::objects).sum(),
            Self::Object(members) => 1 + members.iter().map(|(_, it)| it.objects()).sum::<u64>(),
            _ => 0,
        }
    }
}

/// As [`Json::footprint`].
pub(crate) fn members_footprint(members: &[(SmolStr, Json)]) -> u64 {
    let values = members.iter().map(|(key, value)| small_string(key.len()) + value.footprint());
    block_of::<(SmolStr, Json)>(members.len()) + values.sum::<u64>()
}

/// The bytes that a string takes as text.
#[cfg(feature = "import")]
pub(crate) fn quoted_size(text: &str) -> u64 {
    let spelled = |byte| match byte {
        ..b' ' => "\\u0000".len(),
        b'"' | b'\\' => 2,
        _ => 1,
    };
    text.bytes().map(spelled).sum::<usize>() as u64 + 2
}
