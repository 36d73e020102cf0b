//! Long runs of plain values, such as numbers, vectors and enums without fields.

use super::SceneValue;
use crate::codec::wire::{BLOCK, Decoder, Encoder, Fault, Plain};

/// Fewer values than this are quicker one by one.
pub(super) const SHORTEST_RUN: usize = 64;

pub(super) fn encode<T: SceneValue>(items: &[T], encoder: &mut Encoder) {
    let Some(Plain { width, lanes }) = T::__PLAIN else { return };
    let mut room = [0; BLOCK];
    encoder.bytes.reserve(items.len() * width);
    for items in items.chunks(BLOCK / width) {
        let block = &mut room[..items.len() * width];
        block.chunks_exact_mut(width).zip(items).for_each(|(bytes, item)| item.__to_block(bytes));
        lanes.pack(block, &mut encoder.bytes);
    }
}

/// As [`Decoder::items`].
#[inline]
pub(super) fn decode<T: SceneValue>(
    decoder: &mut Decoder<'_>,
    count: usize,
) -> Result<Vec<T>, Fault> {
    match const { T::__PLAIN.is_some() } && count >= SHORTEST_RUN {
        true => decoder.items_after(count, T::__decode, |input, items| {
            let Some(Plain { width, lanes }) = T::__PLAIN else { return };
            let mut room = [0; BLOCK];
            while items.len() < count {
                let (length, mut rest) = ((count - items.len()).min(BLOCK / width) * width, *input);
                let Some(block) = lanes.unpack(&mut rest, &mut room[..length]) else { return };
                items.extend(block.chunks_exact(width).map(T::__from_block));
                *input = rest;
            }
        }),
        false => decoder.items(count, T::__decode),
    }
}
