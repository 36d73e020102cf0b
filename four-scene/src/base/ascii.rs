//! Moving short runs of ASCII into and out of `str` without a check for UTF-8.
//!
//! `String::truncate` reads back a byte that has only just been written, and `str::from_utf8` goes
//! through a short string a byte at a time. Avoiding both is the reason for the `unsafe`.
//! `docs/performance.md` has the gain over the latter.

use std::mem::MaybeUninit;

const HIGH_BITS: u128 = u128::from_le_bytes([0x80; 16]);

/// Bytes that are known to be ASCII.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ascii<const N: usize>([u8; N]);

impl<const N: usize> Ascii<N> {
    /// `bytes`, less their high bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new(mut bytes: [u8; N]) -> Self {
        const { assert!(N.is_multiple_of(8)) };
        let (words, mut index) = (bytes.as_chunks_mut().0, 0);
        while index < N / 8 {
            words[index] = (u64::from_le_bytes(words[index]) & !(HIGH_BITS as u64)).to_le_bytes();
            index += 1;
        }
        Self(bytes)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8; N] {
        &self.0
    }
}

/// Writes past the end of a text. The first `length` bytes of its room are ASCII.
pub(crate) struct Pen<'t> {
    room: &'t mut [MaybeUninit<u8>],
    length: usize,
}

impl Pen<'_> {
    /// Adds the first `length` bytes of `block`. All of it needs room: copying a fixed length is several
    /// times faster than copying the exact one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put<const N: usize>(&mut self, block: &Ascii<N>, length: usize) {
        self.room[self.length..self.length + N].write_copy_of_slice(&block.0);
        self.length += length.min(N);
    }

    /// As [`Self::put`], with the first byte in the lowest of `word`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put_word(&mut self, word: u64, length: usize) {
        self.put(&Ascii::new(word.to_le_bytes()), length);
    }
}

/// Appends what `write` puts, in blocks that reach no further than `room`.
#[allow(unsafe_code)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append(text: &mut String, room: usize, write: impl FnOnce(&mut Pen<'_>)) {
    text.reserve(room);
    // SAFETY: the text only grows, below.
    let bytes = unsafe { text.as_mut_vec() };
    let mut pen = Pen { room: &mut bytes.spare_capacity_mut()[..room], length: 0 };
    write(&mut pen);
    let added = pen.length;
    // SAFETY: the pen has written that much ASCII. It is the same pen, since no two have one lifetime.
    unsafe { bytes.set_len(bytes.len() + added) };
}

/// Appends one block, as [`Pen::put`] does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn push_ascii<const N: usize>(text: &mut String, block: &Ascii<N>, length: usize) {
    append(
        text,
        N,
        #[inline(always)]
        |pen| pen.put(block, length),
    );
}

/// The first `length` bytes, if they are ASCII and no more than 16, and 16 can be read.
#[allow(unsafe_code)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn short_ascii(bytes: &[u8], length: usize) -> Option<&str> {
    let window = bytes.first_chunk::<16>()?;
    let ascii_length = (u128::from_le_bytes(*window) & HIGH_BITS).trailing_zeros() as usize / 8;
    // SAFETY: none of the first `ascii_length` bytes has its high bit set.
    (length <= ascii_length).then(|| unsafe { str::from_utf8_unchecked(&window[..length]) })
}

/// From 4 to 16 bytes, padded with zeros. No branch depends on how many, which a processor cannot guess.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn short_block(bytes: &[u8]) -> Option<[u8; 16]> {
    let last = bytes.len().checked_sub(4).filter(|&last| last <= 12)?;
    let middle = bytes.len() / 8 * 4;
    let placed = |at: usize| {
        let word = bytes[at..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word));
        u128::from(word) << (8 * at)
    };
    Some((placed(0) | placed(middle) | placed(last - middle) | placed(last)).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_of_any_bytes_leaves_valid_text() {
        let mut text = String::from("é");
        push_ascii(&mut text, &Ascii::new(*b"a\xC3\xA9     "), 2);
        push_ascii(&mut text, &Ascii::new([b'z'; 8]), 9);
        assert_eq!(text.as_bytes(), "éaCzzzzzzzz".as_bytes());
    }

    #[test]
    fn only_ascii_passes_for_a_string() {
        for odd in 0..20 {
            let mut bytes = [b'a'; 20];
            bytes[odd] = 0xC3;
            for length in 0..20 {
                let expected = (length <= odd.min(16)).then(|| "a".repeat(length));
                assert_eq!(short_ascii(&bytes, length), expected.as_deref());
            }
        }
    }

    #[test]
    fn a_block_has_each_byte_in_its_place() {
        for length in 0..20 {
            let padded = std::array::from_fn(|at| if at < length { at as u8 + 1 } else { 0 });
            let expected = (4..=16).contains(&length).then_some(padded);
            assert_eq!(short_block(&Vec::from_iter(1..=length as u8)), expected);
        }
    }
}
