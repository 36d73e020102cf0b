//! Making new ids.

use std::hash::{BuildHasher, RandomState};

use super::{Namesakes, NodeId, hash, pool};

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;
/// Times [`STEP`], this is 1.
const STEP_INVERSE: u64 = 0xF1DE_83E1_9937_733D;
/// More ids than any run mints.
const HORIZON: u64 = 1 << 40;

/// A SplitMix64 sequence, which visits every id once before it repeats.
#[derive(Debug)]
pub(crate) struct Mint {
    state: u64,
    /// Whether another mint may make the same ids.
    pub is_seeded: bool,
    /// While this is set, a node's id is derived from its origin and its name.
    pub deriving: Option<Namesakes>,
}

impl Mint {
    pub fn seeded(seed: u64) -> Self {
        Self { state: seed, is_seeded: true, deriving: None }
    }

    /// Borrows the randomness that std keeps for hash maps, which spares a dependency. Where std
    /// has none, the [`pool`] makes up for it.
    pub fn random() -> Self {
        Self { state: RandomState::new().hash_one(0), is_seeded: false, deriving: None }
    }

    /// The seed of a mint that goes on from here.
    pub fn seed(&self) -> u64 {
        self.state
    }

    /// Whether this id is among those to come, within any run's reach.
    pub fn will_reach(&self, id: NodeId) -> bool {
        let steps = hash::unscramble(id.0).wrapping_sub(self.state).wrapping_mul(STEP_INVERSE);
        (1..=HORIZON).contains(&steps)
    }

    /// `origin` is the new node's parent, or the node that it is a copy of.
    pub fn next_id(&mut self, origin: Option<NodeId>, name: &str) -> NodeId {
        if let Some(namesakes) = &mut self.deriving {
            return namesakes.next_id(origin, &name.into());
        }
        self.state = self.state.wrapping_add(STEP);
        NodeId(hash::scramble(self.state ^ if self.is_seeded { 0 } else { pool::bits() }))
    }

    /// A mint for an edit that may yet be refused. This one stays as it is until it catches up.
    pub fn tentative(&self) -> Self {
        Self { deriving: self.deriving.as_ref().map(|_| Namesakes::default()), ..*self }
    }

    /// As [`Self::next_id`], for a mint that was made [tentative](Self::tentative) from `trunk`.
    pub fn next_id_after(&mut self, trunk: &Self, origin: Option<NodeId>) -> NodeId {
        if let Some((own, earlier)) = self.deriving.as_mut().zip(trunk.deriving.as_ref()) {
            own.resume(earlier, origin, &"".into());
        }
        self.next_id(origin, "")
    }

    pub fn catch_up(&mut self, tentative: Self) {
        self.state = tentative.state;
        if let Some((own, later)) = self.deriving.as_mut().zip(tentative.deriving) {
            own.extend(later);
        }
    }
}

/// A copy is a branch, and the ids of branches must not collide.
impl Clone for Mint {
    fn clone(&self) -> Self {
        let branch = if self.is_seeded { Self::seeded(self.state) } else { Self::random() };
        Self { deriving: self.deriving.clone(), ..branch }
    }
}

impl Default for Mint {
    fn default() -> Self {
        Self::random()
    }
}
