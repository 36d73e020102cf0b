//! Node ids: how they are spelled, derived and minted.

mod hash;
mod labels;
mod mint;
mod namesakes;
pub(crate) mod pool;
mod scope;
mod slot;

use std::fmt;
use std::str::FromStr;

pub(crate) use labels::{Labels, check_label};
pub(crate) use mint::Mint;
pub(crate) use namesakes::Namesakes;
pub(crate) use scope::Scope;
pub(crate) use slot::Slot;

use crate::base::error::{DiagnosticKind, Error};

/// Ids come from files, so their tables need a seeded hasher.
pub(crate) type IdMap<V> = foldhash::HashMap<NodeId, V>;

/// Names a node for good: across renames, moves, saves and branches.
///
/// An id is 64 random bits, written as 13 characters. In a file any other string is a *label*, which
/// hashes to an id; [`str::parse`] accepts both.
///
/// As a field, an id is a reference: it follows [`Scene::duplicate`](crate::Scene::duplicate) and is
/// checked on save. It lacks serde's traits on purpose, so that no reference can hide in a
/// `#[scene(serde)]` field.
///
/// ```
/// use four_scene::{NodeId, Scene};
///
/// let text = r#"{"format": "four-scene", "version": 1, "nodes": [{"id": "door"}]}"#;
/// let door: NodeId = "door".parse()?;
/// assert!(Scene::from_json(text)?.contains(door));
/// assert_eq!(NodeId::from_bits(33).to_string(), "0000000000011");
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u64);

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const NOT_A_DIGIT: u8 = 0xFF;
const DIGIT_VALUES: [u8; 256] = {
    let mut values = [NOT_A_DIGIT; 256];
    let mut value = 0;
    while value < ALPHABET.len() {
        values[ALPHABET[value] as usize] = value as u8;
        value += 1;
    }
    values
};

impl NodeId {
    pub(crate) const DIGITS: usize = 13;

    /// The id with these bits. Every value is an id.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The bits of this id, for a network message or a database.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) fn digits(self) -> [u8; Self::DIGITS] {
        std::array::from_fn(|place| ALPHABET[(self.0 >> (60 - 5 * place)) as usize & 31])
    }

    /// Reads the 13-character spelling, and nothing else.
    #[inline]
    pub(crate) fn from_digits(text: &[u8]) -> Option<Self> {
        let digits: &[u8; Self::DIGITS] = text.try_into().ok()?;
        let (mut bits, mut seen) = (0, 0);
        for &digit in digits {
            let value = DIGIT_VALUES[usize::from(digit)];
            seen |= value;
            bits = bits << 5 | u64::from(value);
        }
        (seen < 32 && digits[0] <= b'F').then_some(Self(bits))
    }

    /// The id that `text` stands for, be it digits, a label or `INSTANCE/MEMBER`.
    pub(crate) fn spelled(text: &str) -> Self {
        text.rsplit('/')
            .map(|part| Self::from_digits(part.as_bytes()).unwrap_or_else(|| hash::label(part)))
            .reduce(|member, instance| hash::member(instance, member))
            .unwrap_or_else(|| hash::label(text))
    }

    /// The id of a node that was written without one. `namesakes` counts the earlier siblings that
    /// also have this name and no id.
    pub(crate) fn derived(parent: Option<Self>, name: &str, namesakes: u64) -> Self {
        hash::derived(parent, name, namesakes)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(str::from_utf8(&self.digits()).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NodeId({self})")
    }
}

impl FromStr for NodeId {
    type Err = Error;

    /// Reads an id as a file would spell it. It has to have from 1 to 1,024 bytes.
    fn from_str(text: &str) -> Result<Self, Error> {
        check_label(text)
            .map_err(|message| Error::new(DiagnosticKind::InvalidArgument, message))?;
        Ok(Self::spelled(text))
    }
}
