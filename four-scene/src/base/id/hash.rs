//! The hashes behind ids that are not written as digits. They are part of the file format:
//! `docs/text-format.md` specifies them, with test vectors.

use super::NodeId;

// Neither byte occurs in UTF-8, so no label hashes the same input as these.
const DERIVED_PREFIX: u8 = 0xFE;
const MEMBER_PREFIX: u8 = 0xFF;

pub(super) fn label(text: &str) -> NodeId {
    hash(&[text.as_bytes()])
}

pub(super) fn member(instance: NodeId, member: NodeId) -> NodeId {
    hash(&[&[MEMBER_PREFIX], &instance.0.to_le_bytes(), &member.0.to_le_bytes()])
}

pub(super) fn derived(parent: Option<NodeId>, name: &str, namesakes: u64) -> NodeId {
    hash(&[
        &[DERIVED_PREFIX, u8::from(parent.is_some())],
        &parent.map_or(0, NodeId::to_bits).to_le_bytes(),
        &namesakes.to_le_bytes(),
        name.as_bytes(),
    ])
}

/// FNV-1a, then [`scramble`], since FNV alone leaves similar inputs with similar high bits.
fn hash(parts: &[&[u8]]) -> NodeId {
    let bytes = parts.iter().copied().flatten();
    NodeId(scramble(bytes.fold(0xCBF2_9CE4_8422_2325, |state, &byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })))
}

/// SplitMix64's output function. It maps no two inputs to one output.
pub(super) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// The inverse of [`scramble`].
pub(super) fn unscramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 31) ^ (bits >> 62)).wrapping_mul(0x3196_42B2_D24D_8EC3);
    bits = (bits ^ (bits >> 27) ^ (bits >> 54)).wrapping_mul(0x96DE_1B17_3F11_9089);
    bits ^ (bits >> 30) ^ (bits >> 60)
}
