//! `{"$version@2": value}`: how a value inside a payload records its version. It is called a *mark*.

use smol_str::{SmolStr, format_smolstr};

use super::{Json, reserved};
use crate::base::error::Step;

const PREFIX: &str = "$version@";

pub(crate) fn key(version: u32) -> SmolStr {
    format_smolstr!("{PREFIX}{version}")
}

pub(crate) fn version_in(key: &str) -> Option<u32> {
    key.strip_prefix(PREFIX).filter(|digits| !digits.starts_with(['0', '+']))?.parse().ok()
}

impl Json {
    pub fn marked(version: u32, content: Self) -> Self {
        Self::Object(vec![(key(version), content)])
    }

    /// The version and the content, if this is a mark.
    pub fn as_mark(&self) -> Option<(u32, &Self)> {
        let (key, content) = self.sole_member()?;
        Some((version_in(key)?, content))
    }

    /// The version that this value records.
    pub fn version(&self) -> u32 {
        self.as_mark().map_or(1, |(version, _)| version)
    }

    /// The content of a mark, or else the value itself.
    pub fn unmarked(&self) -> &Self {
        self.as_mark().map_or(self, |(_, content)| content)
    }

    pub fn unmarked_mut(&mut self) -> &mut Self {
        match (self.as_mark().is_some(), self) {
            (true, Self::Object(members)) => &mut members[0].1,
            (_, other) => other,
        }
    }

    /// The key and the content of a mark or a `$some`. A field's path has no step for these.
    pub fn as_wrapper(&self) -> Option<(&str, &Self)> {
        self.sole_member().filter(|&(key, _)| key == reserved::SOME || version_in(key).is_some())
    }

    /// What lies within any wrappers.
    pub fn unwrapped(&self) -> &Self {
        self.as_wrapper().map_or(self, |(_, content)| content.unwrapped())
    }

    pub fn unwrapped_mut(&mut self) -> &mut Self {
        match (self.as_wrapper().is_some(), self) {
            (true, Self::Object(members)) => members[0].1.unwrapped_mut(),
            (_, other) => other,
        }
    }

    /// The part at a field's path.
    pub fn field(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |json, step| json.unwrapped().part(step))
    }

    /// Whether there is a mark at any depth.
    pub fn has_marks(&self) -> bool {
        match self {
            Self::Array(items) => items.iter().any(Self::has_marks),
            Self::Object(members) => {
                members.iter().any(|(key, value)| version_in(key).is_some() || value.has_marks())
            }
            _ => false,
        }
    }
}
