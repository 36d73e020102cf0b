//! Making new ids.

use std::hash::{BuildHasher, RandomState};

use super::{NodeId, hash};

/// A SplitMix64 sequence, which visits every id once before it repeats.
#[derive(Clone, Debug)]
pub(crate) struct Mint {
    state: u64,
}

impl Mint {
    pub fn seeded(seed: u64) -> Self {
        Self { state: seed }
    }

    /// Borrows the randomness that std keeps for hash maps, which spares a dependency.
    pub fn random() -> Self {
        Self::seeded(RandomState::new().hash_one(0))
    }

    pub fn next_id(&mut self) -> NodeId {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        NodeId(hash::scramble(self.state))
    }
}
