//! Making new ids.

use std::hash::{BuildHasher, RandomState};

use super::{NodeId, hash, pool};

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
}

impl Mint {
    pub fn seeded(seed: u64) -> Self {
        Self { state: seed, is_seeded: true }
    }

    /// Borrows the randomness that std keeps for hash maps, which spares a dependency. Where std
    /// has none, the [`pool`] makes up for it.
    pub fn random() -> Self {
        Self { state: RandomState::new().hash_one(0), is_seeded: false }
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

    pub fn next_id(&mut self) -> NodeId {
        self.state = self.state.wrapping_add(STEP);
        NodeId(hash::scramble(self.state ^ if self.is_seeded { 0 } else { pool::bits() }))
    }
}

/// A copy is a branch, and the ids of branches must not collide.
impl Clone for Mint {
    fn clone(&self) -> Self {
        if self.is_seeded { Self::seeded(self.state) } else { Self::random() }
    }
}
