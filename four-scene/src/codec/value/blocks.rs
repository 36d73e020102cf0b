//! Long runs of plain values, such as numbers, vectors and enums without fields.

use super::SceneValue;
use crate::base::budget::block_of;
use crate::codec::wire::{BLOCK, Decoder, Encoder, Fault, LongList, Plain};

/// Fewer values than this are quicker one by one.
pub(super) const SHORTEST_RUN: usize = 64;

/// Room is reserved for a list on the strength of its commas, so this bounds what a comma can ask for.
const WIDEST_IN_TEXT: usize = 64;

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

/// Decodes a count and the items.
#[inline]
pub(super) fn decode_list<T: SceneValue>(decoder: &mut Decoder<'_>) -> Result<Vec<T>, Fault> {
    // Items that own memory are no numbers, and need not have this compiled for them.
    if const { !std::mem::needs_drop::<T>() && size_of::<T>() <= WIDEST_IN_TEXT }
        && let Some(list) = decoder.long_list()
    {
        return decode_from_text(decoder, list);
    }
    let count = decoder.input.count()?;
    decode(decoder, count)
}

#[cold]
fn decode_from_text<T: SceneValue>(
    decoder: &mut Decoder<'_>,
    list: &LongList<'_>,
) -> Result<Vec<T>, Fault> {
    // Each block pays for itself.
    decoder.state.budget.require_content(block_of::<T>(list.count))?;
    let mut items = Vec::with_capacity(list.count);
    decoder.in_blocks(list, &mut |decoder, count| {
        items.append(&mut decode(decoder, count)?);
        Ok(())
    })?;
    Ok(items)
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
