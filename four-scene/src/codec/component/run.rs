//! Many values of one column side by side, as a binary file has them: each after a gap, which
//! says how many slots were skipped. A run costs one dynamic call, however long it is.

use std::any::Any;
use std::ops::Range;

use super::rows::Rows;
use crate::base::id::Slot;
use crate::base::prefetch::{DISTANCE, prefetch, prefetch_pointees};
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
pub(super) fn encode<T: 'static>(
    values: &[T],
    run: &[Spaced],
    encoder: &mut Encoder,
    enough: usize,
    encode: impl Fn(&T, &mut Encoder) -> Result<(), Fault>,
) -> usize {
    let mut cursor = Cursor { run, enough, done: 0, start: 0 };
    while let Some([row, soon, later]) = cursor.start_value(encoder) {
        prefetch::<dyn Any>(&values[later]);
        if const { std::mem::needs_drop::<T>() } {
            prefetch_pointees(&values[soon]);
        }
        if encode(&values[row], encoder).is_err() {
            return cursor.take_back(encoder);
        }
    }
    cursor.done
}

/// The part of [`encode`] that need not be compiled for each type.
struct Cursor<'r> {
    run: &'r [Spaced],
    enough: usize,
    /// With the value at hand.
    done: usize,
    /// Where the bytes of that begin.
    start: usize,
}

impl Cursor<'_> {
    /// Writes the next gap. Returns its row, and two that will be needed soon and later.
    #[inline]
    fn start_value(&mut self, encoder: &mut Encoder) -> Option<[usize; 3]> {
        self.start = encoder.bytes.len();
        let next = self.run.get(self.done).filter(|_| self.start < self.enough)?;
        let soon = self.run.get(self.done + DISTANCE / 2).unwrap_or(next);
        let later = self.run.get(self.done + DISTANCE).unwrap_or(next);
        encoder.bytes.put_varint(next.gap.into());
        self.done += 1;
        Some([next.row as usize, soon.row as usize, later.row as usize])
    }

    #[inline]
    fn take_back(&self, encoder: &mut Encoder) -> usize {
        encoder.bytes.truncate(self.start);
        self.done - 1
    }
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
