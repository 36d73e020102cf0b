//! An `EntityId` as the handle of a host.

use shipyard_0_11::EntityId;

use crate::world::HostEntity;

/// shipyard has 48 bits of index, counted from 1, below 16 bits of generation. A made-up handle needs
/// all 64 bits, so the top of the index is moved above the generation and not dropped.
impl HostEntity for EntityId {
    #[inline]
    fn to_bits(self) -> u64 {
        swap_top_quarters(self.inner())
    }

    #[inline]
    fn from_bits(bits: u64) -> Option<Self> {
        Self::from_inner(swap_top_quarters(bits)).filter(|_| bits as u32 != 0)
    }

    fn placeholder() -> Option<Self> {
        Some(Self::dead())
    }
}

crate::entity_field!(EntityId);

#[inline]
fn swap_top_quarters(bits: u64) -> u64 {
    let (high, low) = ((bits >> 32) as u32, bits as u32);
    u64::from(high.rotate_left(16)) << 32 | u64::from(low)
}
