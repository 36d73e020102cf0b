//! The primitives of the packed form: varints, little-endian floats and counted strings.

use super::{Fault, Int};
use crate::base::ascii::short_ascii;
use crate::base::id::NodeId;
use crate::codec::json::number::Integer;

/// Appends primitives to a buffer.
pub(crate) trait Put {
    fn put_varint(&mut self, value: u64);
    fn put_wide_varint(&mut self, value: u128);
    /// `value` must be in the range of `int`.
    fn put_integer(&mut self, int: Int, value: Integer);
    fn put_floats<const N: usize>(&mut self, values: &[f32; N]);
    fn put_count(&mut self, count: usize);
    fn put_str(&mut self, text: &str);
    /// The string is the first `length` bytes of `block`.
    fn put_short_str(&mut self, block: &[u8; 16], length: usize);
    fn put_id(&mut self, id: NodeId);
}

impl Put for Vec<u8> {
    #[inline]
    fn put_varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn put_wide_varint(&mut self, mut value: u128) {
        while value > u64::MAX.into() {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.put_varint(value as u64);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_integer(&mut self, int: Int, value: Integer) {
        let Integer { is_negative, magnitude } = value;
        // Zigzag order keeps small negative numbers short.
        let ordinal = match int.is_signed {
            true => (magnitude << 1).wrapping_sub(is_negative.into()),
            false => magnitude,
        };
        match int.bits {
            8 => self.push(ordinal as u8),
            128 => self.put_wide_varint(ordinal),
            // Whether it takes one byte or two is what a processor cannot guess.
            _ if ordinal < 1 << 14 => {
                let (value, goes_on) = (ordinal as u16, u16::from(ordinal >= 0x80));
                let end = self.len() + 1 + usize::from(goes_on);
                self.extend_from_slice(&(value + (value & 0x3F80) + (goes_on << 7)).to_le_bytes());
                self.truncate(end);
            }
            _ => self.put_varint(ordinal as u64),
        }
    }

    #[inline]
    fn put_floats<const N: usize>(&mut self, values: &[f32; N]) {
        self.extend_from_slice(values.map(f32::to_le_bytes).as_flattened());
    }

    #[inline]
    fn put_count(&mut self, count: usize) {
        self.put_varint(count as u64);
    }

    #[inline]
    fn put_str(&mut self, text: &str) {
        self.put_count(text.len());
        self.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn put_short_str(&mut self, block: &[u8; 16], length: usize) {
        let end = self.len() + 1 + length;
        self.push(length as u8);
        self.extend_from_slice(block);
        self.truncate(end);
    }

    #[inline]
    fn put_id(&mut self, id: NodeId) {
        self.extend_from_slice(&id.to_bits().to_le_bytes());
    }
}

/// Fills `room` with a count that fits there: a varint may be padded.
#[inline]
pub(super) fn put_padded(room: &mut [u8], count: usize) {
    let width = room.len();
    for (place, byte) in room.iter_mut().enumerate() {
        let continues = if place + 1 < width { 0x80 } else { 0 };
        *byte = (count >> (7 * place)) as u8 & 0x7F | continues;
    }
}

/// Takes primitives from the front of a slice. A copy is a bookmark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'b> {
    pub rest: &'b [u8],
}

#[cold]
fn ends_early() -> Fault {
    Fault::damaged("it ends in the middle of a value")
}

#[cold]
fn out_of_range() -> Fault {
    Fault::damaged("an integer is out of range")
}

impl<'b> Reader<'b> {
    #[inline]
    pub fn new(bytes: &'b [u8]) -> Self {
        Self { rest: bytes }
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(ends_early)?;
        self.rest = rest;
        Ok(*taken)
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'b [u8], Fault> {
        self.rest.split_off(..length).ok_or_else(ends_early)
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, Fault> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub fn bool(&mut self) -> Result<bool, Fault> {
        match self.byte()? {
            byte @ 0..=1 => Ok(byte == 1),
            _ => Err(Fault::damaged("a flag is neither 0 nor 1")),
        }
    }

    /// The byte that stands for a value with no content.
    #[inline]
    pub fn filler(&mut self) -> Result<(), Fault> {
        match self.byte()? {
            0 => Ok(()),
            _ => Err(Fault::damaged("an empty value is not 0")),
        }
    }

    #[inline]
    pub(super) fn varint(&mut self) -> Result<u64, Fault> {
        match *self.rest {
            [only @ ..0x80, ref rest @ ..] => {
                self.rest = rest;
                Ok(only.into())
            }
            [low, high @ ..0x80, ref rest @ ..] => {
                self.rest = rest;
                Ok(u64::from(low & 0x7F) | u64::from(high) << 7)
            }
            _ => self.wide_varint()?.try_into().map_err(|_| out_of_range()),
        }
    }

    /// As [`Self::varint`], with no branch on whether it has one byte or two.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unpredictable_varint(&mut self) -> Result<u64, Fault> {
        let Some(&[low, high]) = self.rest.first_chunk().filter(|[low, high]| low & high < 0x80)
        else {
            return self.varint();
        };
        let goes_on = low >> 7;
        self.rest = &self.rest[1 + usize::from(goes_on)..];
        Ok(u64::from(low & 0x7F) | u64::from(high * goes_on) << 7)
    }

    fn wide_varint(&mut self) -> Result<u128, Fault> {
        let mut value = 0;
        for shift in (0..128).step_by(7) {
            let byte = self.byte()?;
            let bits = u128::from(byte & 0x7F);
            if bits.leading_zeros() < shift {
                break;
            }
            value |= bits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(out_of_range())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self, int: Int) -> Result<Integer, Fault> {
        let ordinal: u128 = match int.bits {
            8 => self.byte()?.into(),
            128 => self.wide_varint()?,
            bits => match self.unpredictable_varint()? {
                ordinal if ordinal.leading_zeros() >= 64 - u32::from(bits) => ordinal.into(),
                _ => return Err(out_of_range()),
            },
        };
        Ok(match int.is_signed {
            true => {
                Integer { is_negative: ordinal & 1 == 1, magnitude: (ordinal >> 1) + (ordinal & 1) }
            }
            false => ordinal.into(),
        })
    }

    /// A number of things that follow. Each takes a byte at least, which bounds what a damaged
    /// count can ask for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count(&mut self) -> Result<usize, Fault> {
        match usize::try_from(self.varint()?) {
            Ok(count) if count <= self.rest.len() => Ok(count),
            _ => Err(Fault::damaged("a length runs past the end")),
        }
    }

    /// One of `choices` alternatives.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(&mut self, choices: usize) -> Result<usize, Fault> {
        match usize::try_from(self.varint()?) {
            Ok(index) if index < choices => Ok(index),
            _ => Err(Fault::damaged("an index is out of range")),
        }
    }

    #[inline]
    pub fn f32(&mut self) -> Result<f32, Fault> {
        self.array().map(f32::from_le_bytes)
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], Fault> {
        let (floats, _) = self.take(4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| f32::from_le_bytes(floats[index])))
    }

    #[inline]
    pub fn f64(&mut self) -> Result<f64, Fault> {
        self.array().map(f64::from_le_bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn str(&mut self) -> Result<&'b str, Fault> {
        let length = self.count()?;
        if let Some(text) = short_ascii(self.rest, length) {
            self.rest = &self.rest[length..];
            return Ok(text);
        }
        str::from_utf8(self.take(length)?).map_err(|_| Fault::damaged("a string is not UTF-8"))
    }

    #[inline]
    pub fn id(&mut self) -> Result<NodeId, Fault> {
        self.array().map(|bytes| NodeId::from_bits(u64::from_le_bytes(bytes)))
    }
}
