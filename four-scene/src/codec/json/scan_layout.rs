//! Shortcuts for text that is laid out as we print it. Knowing the level, they need not count spaces.
//!
//! `level` is only a guess. Where it is wrong they read the text as any other.

use super::print::{BLOCK, line_start};
use super::{Key, Scan, Scanner};
use crate::base::ascii::Ascii;
use crate::base::prefetch::prefetch;

/// The processor's own prefetching stops at the end of each page.
const READ_AHEAD: usize = 2048;

/// Whether the first `length` bytes are the same. The compiler makes vector instructions of it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn starts_alike(one: &[u8; BLOCK], other: &Ascii<BLOCK>, length: usize) -> bool {
    static MASKS: [[u8; BLOCK]; 2] = [[0xFF; BLOCK], [0; BLOCK]];
    let mask = &MASKS.as_flattened()[BLOCK - length.min(BLOCK)..][..BLOCK];
    let mut differences = 0;
    for index in 0..BLOCK {
        differences |= (one[index] ^ other.bytes()[index]) & mask[index];
    }
    differences == 0
}

impl<'t> Scanner<'t> {
    /// If an entry's line starts here: the length of its start, and the block after that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn line(&self, is_first: bool, level: usize) -> Option<(usize, &'t [u8; BLOCK])> {
        let (rest, (start, length)) = (self.rest(), line_start(is_first, level));
        rest.get(READ_AHEAD).inspect(|later| prefetch(*later));
        let window = rest.first_chunk::<{ 2 * BLOCK }>().filter(|_| length <= BLOCK)?;
        let after = window[length..].first_chunk()?;
        starts_alike(window.first_chunk()?, start, length).then_some((length, after))
    }

    /// Takes a comma unless the member `is_first`, then `key` and its colon. On failure it may have moved.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_known_key(&mut self, is_first: bool, key: &Key, level: usize) -> bool {
        if let (Some((length, after)), Some(block)) = (self.line(is_first, level), &key.block)
            && starts_alike(after, block, key.length())
        {
            self.offset += length + key.length();
            return true;
        }
        self.eat_known_key_anyhow(is_first, key)
    }

    #[inline(never)]
    fn eat_known_key_anyhow(&mut self, is_first: bool, key: &Key) -> bool {
        (is_first || self.eat(b',')) && self.eat_known_string(key) && self.eat(b':')
    }

    /// Takes the brace that closes an object whose members are at `level`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_end_of_object(&mut self, level: usize) -> bool {
        if let Some((length, [b'}', ..])) = self.line(true, level - 1) {
            self.offset += length + 1;
            return true;
        }
        self.eat(b'}')
    }

    /// As [`Self::next_member`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_member_at(&mut self, first: &mut bool, level: usize) -> Scan<bool> {
        if let Some((length, [b'"', ..])) = self.line(*first, level) {
            self.offset += length;
            (self.key_offset, *first) = (self.offset, false);
            return Ok(true);
        }
        if self.eat_end_of_object(level) { Ok(false) } else { self.next_member(first) }
    }
}
