//! The ids of a prefab's members within one instance.

use smol_str::SmolStr;

use super::{NodeId, hash};

/// Deeper than prefabs may nest. It keeps a long label from taking quadratic time.
const MOST_LEVELS: usize = 256;
/// Up to this many bytes, a label is put together on the stack.
const SHORT_LABEL: usize = 64;

/// Turns an id in a prefab into the one that it has in an instance: `INSTANCE/MEMBER`.
pub(crate) struct Scope {
    spelled: SmolStr,
    /// The instance may itself be a member. Innermost first.
    levels: Vec<NodeId>,
}

impl Scope {
    pub fn new(instance: SmolStr) -> Self {
        Self { levels: instance.rsplit('/').map(NodeId::spelled).collect(), spelled: instance }
    }

    #[inline]
    pub fn id(&self, member: NodeId) -> NodeId {
        self.levels.iter().fold(member, |member, &instance| hash::member(instance, member))
    }

    /// Whether [`splits`](Self::splits) would stop short of this instance.
    pub fn is_too_deep(&self) -> bool {
        self.levels.len() > MOST_LEVELS
    }

    /// The instance's own id, as it is spelled.
    pub fn spelled(&self) -> &str {
        &self.spelled
    }

    /// Whether a member whose spelling has `length` bytes gets a label that a file may have.
    pub fn has_room_for(&self, length: usize) -> bool {
        self.spelled.len() + 1 + length <= super::labels::LONGEST
    }

    pub fn spell(&self, member: &str) -> SmolStr {
        // Every member of every instance comes here, and formatting takes several times as long.
        let (mut buffer, slash) = ([b'/'; SHORT_LABEL], self.spelled.len());
        let Some(label) = buffer.get_mut(..slash + 1 + member.len()) else {
            return [&self.spelled, member].join("/").into();
        };
        label[..slash].copy_from_slice(self.spelled.as_bytes());
        label[slash + 1..].copy_from_slice(member.as_bytes());
        str::from_utf8(label).expect("its parts are text").into()
    }

    /// What `spelled` is called in the prefab, if it lies in this instance.
    pub fn member<'s>(&self, spelled: &'s str) -> Option<&'s str> {
        spelled.strip_prefix(self.spelled.as_str())?.strip_prefix('/')
    }

    /// Each way to read `spelled` as an instance and a member of it, outermost first.
    pub fn splits(spelled: &str) -> impl Iterator<Item = (NodeId, &str)> {
        let slashes = spelled.match_indices('/').take(MOST_LEVELS);
        slashes.map(|(at, _)| (NodeId::spelled(&spelled[..at]), &spelled[at + 1..]))
    }
}
