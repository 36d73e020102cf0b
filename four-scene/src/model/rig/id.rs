//! The ids of skins and clips.

use std::fmt;
use std::str::FromStr;

use crate::base::error::Error;
use crate::base::id::NodeId;

/// Names a [`Skin`](crate::Skin) or a [`Clip`](crate::Clip) for good.
///
/// It is spelled as a [`NodeId`] is, so [`str::parse`] also takes a label, and `INSTANCE/ID` for one
/// that came with a prefab.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RigId(pub(crate) NodeId);

impl RigId {}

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
