//! The ids of `.fscene`, which a file may spell in many ways, and those that composing derives.

use std::fmt;

use smol_str::{SmolStr, format_smolstr};

use crate::base::error::{DiagnosticKind, quote};
use crate::import::cost;
use crate::import::holder::Holder;
use crate::import::source::Value;

const EXPECTED: &str = "an id of 13 base-32 digits, such as \"n:00000T0000004\"";
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// `N` bytes, spelled in base 32 with the high bit first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Token<const N: usize>([u8; N]);

/// Names a node, a resource, a skin, an animation or a payload: a salt and a counter, big-endian.
pub(super) type LocalId = Token<8>;
pub(super) type DocumentId = Token<16>;

impl<const N: usize> Token<N> {
    /// A prefix means nothing, and nor do the bits that make no whole byte.
    pub fn parse(spelled: &str) -> Option<Self> {
        let digits = spelled.rsplit(':').next().filter(|digits| digits.len() * 5 / 8 == N)?;
        let mut bytes = [0; N];
        for (index, character) in digits.bytes().enumerate() {
            let digit = digit(character)?;
            for (bit, shift) in (index * 5..N * 8).zip((0..5).rev()) {
                bytes[bit / 8] |= (digit >> shift & 1) << (7 - bit % 8);
            }
        }
        Some(Self(bytes))
    }

    pub fn of(value: Value<'_>) -> Option<Self> {
        Self::parse(&value.string()?)
    }
}

impl<const N: usize> fmt::Display for Token<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bit = |at: usize| self.0.get(at / 8).map_or(0, |byte| byte >> (7 - at % 8) & 1);
        (0..N * 8).step_by(5).try_for_each(|start| {
            let digit = (start..start + 5).fold(0, |digit, at| digit << 1 | bit(at));
            fmt::Write::write_char(f, ALPHABET[usize::from(digit)].into())
        })
    }
}

fn digit(character: u8) -> Option<u8> {
    let character = match character.to_ascii_uppercase() {
        b'I' | b'L' => b'1',
        b'O' => b'0',
        other => other,
    };
    ALPHABET.iter().zip(0..).find_map(|(&digit, value)| (digit == character).then_some(value))
}

impl LocalId {
    /// A node's id as flutter_scene writes it, so that a search finds the node in both files.
    pub fn label(self) -> SmolStr {
        format_smolstr!("n:{self}")
    }

    /// The id that this node of a prefab has in an instance.
    pub fn in_instance(self, instance: Self) -> Self {
        Self::hash([instance.little_endian(), self.little_endian()].as_flattened(), &[0; 4])
    }

    /// The id that this resource or payload of a prefab has wherever that is used.
    pub fn shared_by(self, prefab: DocumentId) -> Self {
        Self::hash(&prefab.0, &self.little_endian())
    }

    fn little_endian(self) -> [u8; 8] {
        [3, 2, 1, 0, 7, 6, 5, 4].map(|index| self.0[index])
    }

    /// Jenkins's one-at-a-time, from one seed for the salt and another for the counter.
    fn hash(first: &[u8], second: &[u8]) -> Self {
        let [salt, counter] = [0x811C_9DC5_u32, 0x9E37_79B9].map(|mut hash| {
            for &byte in first.iter().chain(second) {
                hash = hash.wrapping_add(byte.into());
                hash = hash.wrapping_add(hash << 10);
                hash ^= hash >> 6;
            }
            hash = hash.wrapping_add(hash << 3);
            hash ^= hash >> 11;
            u64::from(hash.wrapping_add(hash << 15))
        });
        Self((salt << 32 | counter).to_be_bytes())
    }
}

/// Where one of these gives `None`, it has reported an error.
impl<'s> Holder<'_, 's> {
    pub(super) fn id(&mut self, value: Value<'s>) -> Option<LocalId> {
        self.expect(value, EXPECTED, LocalId::of)
    }

    pub(super) fn required_id(&mut self, object: Value<'s>, key: &str) -> Option<LocalId> {
        self.required(object, key).and_then(|value| self.id(value))
    }

    /// The entries of one of the document's pools, in the order of the file.
    pub(super) fn pool(&mut self, name: &str) -> Vec<(LocalId, Value<'s>)> {
        let pool = super::present(self.source, name).and_then(|pool| self.object(pool));
        let cost = |pool: Value<'_>| cost::ENTRY * pool.members().count() as u64;
        let pool = pool.filter(|&pool| self.charge(pool, cost(pool)).is_some());
        let (mut entries, mut places) = (Vec::new(), foldhash::HashMap::default());
        for (key, source) in pool.into_iter().flat_map(Value::members) {
            let Some(id) = LocalId::parse(key) else {
                let message = format!("expected {EXPECTED}, found the key {}", quote(key));
                self.error(source, DiagnosticKind::Structure, message);
                continue;
            };
            let place = *places.entry(id).or_insert(entries.len());
            if place == entries.len() {
                entries.push((id, source));
            } else {
                self.keep(std::mem::replace(&mut entries[place].1, source));
                let message = format!("the id {id} is repeated; its last entry is used");
                self.warning(source, DiagnosticKind::Structure, message);
            }
        }
        entries
    }
}
