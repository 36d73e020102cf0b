//! Long runs of numbers, moved to and from their packed form a block at a time.
//!
//! The bytes are those that one value after another would give. A reader that meets anything unusual
//! declines, and the values are read one by one, which explains what is wrong.

use super::Reader;

/// How many bytes are put together at once. They stay in the nearest cache.
pub(crate) const BLOCK: usize = 4096;

const HIGH_BITS: u64 = u64::from_le_bytes([0x80; 8]);

/// How the bytes of a block are packed.
#[derive(Clone, Copy)]
pub enum Lanes {
    /// As they are. None is greater than this.
    Bytes(u8),
    /// Each two as a varint.
    Varints16,
    /// Each four as a varint.
    Varints32,
}

/// Says that every value of a type takes `width` bytes of a block, and that packing one cannot fail.
#[derive(Clone, Copy)]
pub struct Plain {
    pub(crate) width: usize,
    pub(crate) lanes: Lanes,
}

impl Plain {
    pub(crate) const fn of(width: usize, lanes: Lanes) -> Option<Self> {
        if width > 0 && width <= BLOCK { Some(Self { width, lanes }) } else { None }
    }

    /// That of an enum with so many variants, none of which has fields.
    pub const fn of_variants(count: usize) -> Option<Self> {
        if count > 0 && count <= 0x80 { Self::of(1, Lanes::Bytes(count as u8 - 1)) } else { None }
    }
}

impl Lanes {
    pub(crate) fn pack(self, block: &[u8], bytes: &mut Vec<u8>) {
        match self {
            Self::Bytes(_) => bytes.extend_from_slice(block),
            Self::Varints16 => put_varints::<2>(block, bytes),
            Self::Varints32 => put_varints::<4>(block, bytes),
        }
    }

    /// The next block, which is as long as `room` and may lie there.
    pub(crate) fn unpack<'r, 'b: 'r>(
        self,
        input: &mut Reader<'b>,
        room: &'r mut [u8],
    ) -> Option<&'r [u8]> {
        match self {
            Self::Bytes(most) => input.take(room.len()).ok().filter(|block| {
                most == u8::MAX || block.iter().fold(0, |greatest, &it| it.max(greatest)) <= most
            }),
            Self::Varints16 => take_varints::<2>(input, room).map(|()| &*room),
            Self::Varints32 => take_varints::<4>(input, room).map(|()| &*room),
        }
    }
}

#[inline]
fn widened<const W: usize>(bytes: &[u8; W]) -> u64 {
    let mut word = [0; 8];
    word[..W].copy_from_slice(bytes);
    u64::from_le_bytes(word)
}

/// A lane of `W` bytes takes `W + 1` at most. No branch depends on how many, which a processor cannot guess.
fn put_varints<const W: usize>(block: &[u8], bytes: &mut Vec<u8>) {
    let lanes = block.as_chunks::<W>().0;
    let used_bits = lanes.iter().fold(0, |all, lane| all | widened(lane) as u32);
    if used_bits < 1 << 7 {
        return bytes.extend(lanes.iter().map(|lane| widened(lane) as u8));
    }
    // The mask on its index shows the compiler that no write lies outside.
    let (mut room, mut end) = ([0; 2 * BLOCK + 8], 0);
    let mut put = |word: u64, length: usize| {
        room[end % (2 * BLOCK)..][..8].copy_from_slice(&word.to_le_bytes());
        end += length;
    };
    if used_bits < 1 << 14 {
        for value in lanes.iter().map(widened) {
            let goes_on = (value + 0x3F80) >> 14;
            put(value + (value & 0x3F80) + (goes_on << 7), 1 + goes_on as usize);
        }
    } else {
        for value in lanes.iter().map(widened) {
            let groups = (0..=W).fold(0, |word, at| word | ((value << at) & (0x7F << (8 * at))));
            let more = (1..=W).map(|at| usize::from(value >> (7 * at) != 0)).sum::<usize>();
            put(groups | (HIGH_BITS & !(u64::MAX << (8 * more))), 1 + more);
        }
    }
    bytes.extend_from_slice(&room[..end]);
}

/// It reads a window at a time, so that no varint has to wait for the length of the one before it.
fn take_varints<const W: usize>(input: &mut Reader<'_>, block: &mut [u8]) -> Option<()> {
    const WINDOW: usize = 128;
    let mut lanes = block.as_chunks_mut::<W>().0;
    while let Some(window) = input.rest.first_chunk::<WINDOW>()
        && let Some(room) = lanes.first_chunk_mut::<WINDOW>()
    {
        let (count, length) = short_varints(window, room).or_else(|| any_varints(window, room))?;
        lanes = &mut lanes[count..];
        input.rest = &input.rest[length..];
    }
    for lane in lanes {
        let value = input.varint().ok().filter(|value| value >> (8 * W) == 0)?;
        lane.copy_from_slice(&value.to_le_bytes()[..W]);
    }
    Some(())
}

/// Reads the varints that end in `window`, if none has more than two bytes. Says how many, and their length.
#[inline]
fn short_varints<const W: usize, const N: usize>(
    window: &[u8; N],
    lanes: &mut [[u8; W]; N],
) -> Option<(usize, usize)> {
    if window.iter().fold(0, |all, byte| all | byte) < 0x80 {
        for (lane, &byte) in lanes.iter_mut().zip(window) {
            lane.copy_from_slice(&u32::from(byte).to_le_bytes()[..W]);
        }
        return Some((N, N));
    }
    let pairs = || window.iter().zip(&window[1..]);
    if pairs().fold(0, |all, (before, byte)| all | (before & byte)) >= 0x80 {
        return None;
    }
    // What would end at each byte suits vector instructions. Then only those that do end are kept.
    let mut values = [u16::from(window[0]); N];
    for (value, (&before, &byte)) in values[1..].iter_mut().zip(pairs()) {
        let (before, byte) = (u16::from(before), u16::from(byte));
        *value = if before >= 0x80 { (before & 0x7F) | (byte << 7) } else { byte };
    }
    let mut count = 0;
    for (&value, &byte) in values.iter().zip(window) {
        lanes[count % N].copy_from_slice(&u32::from(value).to_le_bytes()[..W]);
        count += usize::from(byte < 0x80);
    }
    Some((count, N - usize::from(window[N - 1] >= 0x80)))
}

/// As [`short_varints`], for those of any length that is not padded beyond the longest.
fn any_varints<const W: usize, const N: usize>(
    window: &[u8; N],
    lanes: &mut [[u8; W]; N],
) -> Option<(usize, usize)> {
    let word_at = |at: usize| widened::<8>(window[at % 64..].first_chunk().unwrap_or(&[0; 8]));
    // The product gathers the high bits of a word in its top byte.
    let ends_at = |at| ((!word_at(at) & HIGH_BITS).wrapping_mul(0x0002_0408_1020_4081) >> 56) << at;
    let mut ends = (0..8).fold(0, |ends, word| ends | ends_at(8 * word));
    let (mut count, mut start, mut excess) = (0, 0, 0);
    while ends != 0 {
        let word = word_at(start);
        let stops = !word & HIGH_BITS;
        let word = word & (stops ^ stops.wrapping_sub(1));
        let value = (0..=W).fold(0, |value, at| value | ((word >> at) & (0x7F << (7 * at))));
        excess |= (value >> (8 * W)) | (word >> (8 * W + 7));
        lanes[count % N].copy_from_slice(&value.to_le_bytes()[..W]);
        (count, start, ends) = (count + 1, ends.trailing_zeros() as usize + 1, ends & (ends - 1));
    }
    (count > 0 && excess == 0).then_some((count, start))
}
