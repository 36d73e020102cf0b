//! Paths from a value to one of its parts.

use std::fmt;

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

/// An owned [`Place`], for a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(SmolStr),
    Index(usize),
}

impl From<Place<'_>> for Step {
    fn from(place: Place<'_>) -> Self {
        match place {
            Place::Key(key) => Self::Key(bounded(key).into()),
            Place::Index(index) => Self::Index(index),
        }
    }
}

/// The steps from a value to one of its parts, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FieldPath(pub Vec<Step>);

impl FieldPath {
    pub fn of(places: &[Place<'_>]) -> Self {
        Self(places.iter().map(|&place| place.into()).collect())
    }

    /// Puts `outer` in front.
    pub fn prefix(&mut self, outer: &[Place<'_>]) {
        self.0.splice(..0, outer.iter().map(|&place| place.into()));
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if key.is_empty() || key.contains(['.', '[', ']', '"']) => {
                    write!(f, "[{:?}]", clip(key))?;
                }
                Step::Key(key) if position == 0 => f.write_str(&clip(key))?,
                Step::Key(key) => write!(f, ".{}", clip(key))?,
            }
        }
        Ok(())
    }
}
