//! The ids of skins and clips.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::id::NodeId;

/// Names a [`Skin`](crate::Skin) or a [`Clip`](crate::Clip) for good.
///
/// It is spelled as a [`NodeId`] is, so [`str::parse`] also takes a label, and `INSTANCE/ID` for one
/// that came with a prefab.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigId(pub(crate) NodeId);

impl RigId {
    /// The id that this one of a prefab has in `instance`.
    pub(super) fn within(self, instance: NodeId) -> Self {
        Self(NodeId::spelled(&format!("{instance}/{self}")))
    }
}

impl fmt::Display for RigId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for RigId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RigId({self})")
    }
}

impl FromStr for RigId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse().map(Self)
    }
}
