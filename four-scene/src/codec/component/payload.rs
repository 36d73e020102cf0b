//! A component as a file has it, with no type attached.

use smol_str::{SmolStr, format_smolstr};

use crate::codec::json::Json;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Payload {
    pub version: u32,
    pub json: Json,
}

impl Payload {
    /// The key that this payload is written under.
    pub fn key(&self, name: &str) -> SmolStr {
        join_key(name, self.version)
    }
}

/// The name and the version in `name@version`. Whatever else a key looks like, it is all name.
pub(crate) fn split_key(key: &str) -> (&str, u32) {
    let versioned =
        key.rsplit_once('@').filter(|(_, digits)| digits.starts_with(|c| matches!(c, '1'..='9')));
    versioned.and_then(|(name, digits)| Some((name, digits.parse().ok()?))).unwrap_or((key, 1))
}

pub(crate) fn join_key(name: &str, version: u32) -> SmolStr {
    if split_key(name) == (name, version) {
        name.into()
    } else {
        format_smolstr!("{name}@{version}")
    }
}
