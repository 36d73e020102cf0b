//! Paths from a value to one of its parts.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use super::{bounded, clip};

/// One step into a value, borrowed so that keeping track costs nothing until something fails.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    /// A member of an object.
    Key(&'a str),
    /// An item of a list.
    Index(usize),
}

/// An owned [`Place`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Step {
    Key(SmolStr),
    Index(usize),
}

impl Step {
    pub fn key(key: &str) -> Self {
        Self::Key(key.into())
    }

    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }

    pub fn place(&self) -> Place<'_> {
        match self {
            Self::Key(key) => Place::Key(key),
            Self::Index(index) => Place::Index(*index),
        }
    }
}

/// This is for messages, and cuts a key that is very long.
impl From<Place<'_>> for Step {
    fn from(place: Place<'_>) -> Self {
        match place {
            Place::Key(key) => Self::Key(bounded(key).into()),
            Place::Index(index) => Self::Index(index),
        }
    }
}

/// The steps from a value to one of its parts, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ValuePath(pub Vec<Step>);

impl ValuePath {
    /// For a message.
    pub fn of(places: &[Place<'_>]) -> Self {
        Self(places.iter().map(|&place| place.into()).collect())
    }

    pub fn of_keys(keys: &[&str]) -> Self {
        Self(keys.iter().copied().map(Step::key).collect())
    }

    /// Puts `outer` in front.
    pub fn prefix(&mut self, outer: &[Place<'_>]) {
        self.0.splice(..0, outer.iter().map(|&place| place.into()));
    }

    pub fn joined(&self, step: Step) -> Self {
        Self(self.iter().cloned().chain([step]).collect())
    }

    /// The step at `depth`, if that is a key.
    pub fn key_at(&self, depth: usize) -> Option<&str> {
        self.get(depth)?.as_key()
    }

    /// As it is displayed, with no key cut short.
    pub fn spelled(&self) -> String {
        self.spelled_with(|key| key.into())
    }

    fn spelled_with(&self, shown: fn(&str) -> Cow<'_, str>) -> String {
        let step = |(position, step): (usize, &Step)| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) if key.is_empty() || key.contains(['.', '[', ']', '"']) => {
                format!("[{:?}]", shown(key))
            }
            Step::Key(key) if position == 0 => shown(key).into_owned(),
            Step::Key(key) => format!(".{}", shown(key)),
        };
        self.iter().enumerate().map(step).collect()
    }
}

impl Deref for ValuePath {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl fmt::Display for ValuePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled_with(clip))
    }
}
