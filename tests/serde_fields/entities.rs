//! How an entity is told from a number.

use std::fmt::Debug;

use four_scene::SceneComponent;
use serde::{Deserialize, Serialize};

use crate::{assert_comes_back, assert_refused};

#[test]
fn an_entity_is_known_by_the_bits_that_it_refuses() {
    /// Reads and writes as Bevy's `Entity` does.
    #[derive(Serialize, Deserialize, Debug, Clone)]
    #[serde(into = "u64", try_from = "u64")]
    struct LikeBevy(u64);
    impl From<LikeBevy> for u64 {
        fn from(entity: LikeBevy) -> Self {
            entity.0
        }
    }
    impl TryFrom<u64> for LikeBevy {
        type Error = &'static str;
        fn try_from(bits: u64) -> Result<Self, Self::Error> {
            if bits as u32 == 0 { Err("an invalid entity") } else { Ok(Self(bits)) }
        }
    }
    #[derive(Serialize, Deserialize, Debug)]
    #[serde(transparent)]
    struct Seed(std::num::NonZeroU64);
    holder!(Leader, LikeBevy);
    holder!(Dice, Seed);
    assert_refused(Leader { it: LikeBevy(u32::MAX.into()) }, "it", "the number of an entity");
    assert_comes_back(Dice { it: Seed((1 << 32).try_into().unwrap()) });
}
