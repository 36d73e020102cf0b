//! What stands in for the system's randomness where there is none.
//!
//! There, every run starts from the same state. So all that may differ between two runs is stirred
//! into one pool, on which each new id depends. Elsewhere these functions compile to nothing.

use std::sync::Mutex;

use super::{NodeId, hash};
use crate::base::error::HAS_SYSTEM;

/// Not an atomic, since not every target has one of 64 bits.
static POOL: Mutex<u64> = Mutex::new(0);

/// Takes in something that another run may not have seen.
#[inline]
pub(crate) fn stir(bytes: &[u8]) {
    if !HAS_SYSTEM && let Ok(mut pool) = POOL.lock() {
        let (words, rest) = bytes.as_chunks();
        let words = words.iter().copied().map(u64::from_le_bytes);
        let all = words.chain(rest.iter().copied().map(u64::from)).chain([!(bytes.len() as u64)]);
        *pool = all.fold(*pool, |pool, word| hash::scramble(pool ^ word));
    }
}

#[inline]
pub(super) fn bits() -> u64 {
    if HAS_SYSTEM { 0 } else { POOL.lock().map_or(0, |pool| *pool) }
}

impl NodeId {
    /// Makes every id that is minted from now on depend on `bits`, unless its scene is seeded.
    ///
    /// Only `wasm32-unknown-unknown` needs this, since it has no randomness of its own; elsewhere it
    /// does nothing. Call it once at the start, with bits from `crypto.getRandomValues`. Without it,
    /// two runs that load the same files and spawn the same names mint the same ids.
    ///
    /// ```
    /// use four_scene::{NodeId, Scene};
    ///
    /// # let bits_from_the_page = 7;
    /// let replayed = Scene::with_seed(1).spawn("ball");
    /// NodeId::add_randomness(bits_from_the_page);
    /// assert_ne!(Scene::new().spawn("ball"), Scene::new().spawn("ball"));
    /// assert_eq!(Scene::with_seed(1).spawn("ball"), replayed);
    /// ```
    pub fn add_randomness(bits: u64) {
        stir(&bits.to_le_bytes());
    }
}
