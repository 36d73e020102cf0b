//! Many values of one column side by side, as a binary file has them: each after a gap, which
//! says how many slots were skipped. A run costs one dynamic call, however long it is.

use std::ops::Range;

use super::rows::Rows;
use crate::base::id::Slot;
use crate::base::prefetch::{DISTANCE, prefetch};
use crate::codec::wire::{Decoder, Encoder, Fault, Put, Reader};

/// A row to be written, and the gap before it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spaced {
    pub gap: u32,
    pub row: u32,
}

/// How far the reading of a run has come.
pub(crate) struct Run {
    pub remaining: usize,
    /// Those that the remaining values may belong to.
    pub slots: Range<usize>,
}

impl Run {
    #[inline]
    pub fn next_slot(&self, input: &mut Reader<'_>) -> Result<Slot, Fault> {
        input.index(self.slots.len()).map(|gap| Slot::new(self.slots.start + gap))
    }

    #[inline]
    pub fn pass(&mut self, slot: Slot) {
        self.remaining -= 1;
        self.slots.start = slot.index() + 1;
    }
}

/// Encodes until there are `enough` bytes or a value fails, and returns how many it has done.
pub(super) fn encode<T>(
    values: &[T],
    run: &[Spaced],
    encoder: &mut Encoder,
    enough: usize,
    encode: impl Fn(&T, &mut Encoder) -> Result<(), Fault>,
) -> usize {
    let mut done = 0;
    while done < run.len() && encoder.bytes.len() < enough {
        if done + DISTANCE < run.len() {
            prefetch(&values[run[done + DISTANCE].row as usize]);
        }
        let start = encoder.bytes.len();
        encoder.bytes.put_varint(run[done].gap.into());
        if encode(&values[run[done].row as usize], encoder).is_err() {
            encoder.bytes.truncate(start);
            break;
        }
        done += 1;
    }
    done
}

/// Decodes until no value is left, or up to one that fails or whose slot is taken.
pub(super) fn decode<T>(
    values: &mut Vec<T>,
    rows: &mut Rows,
    decoder: &mut Decoder<'_>,
    run: &mut Run,
    decode: impl Fn(&mut Decoder<'_>) -> Result<T, Fault>,
) {
    while run.remaining > 0 {
        let bookmark = decoder.bookmark();
        if let Ok(slot) = run.next_slot(&mut decoder.input)
            && rows.get(slot).is_none()
            && let Ok(value) = decode(decoder)
        {
            values.push(value);
            rows.push(slot);
            run.pass(slot);
        } else {
            return decoder.rewind(bookmark);
        }
    }
}
