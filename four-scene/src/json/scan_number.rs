//! Shortcuts for reading the short numbers that scenes are full of. Each is exact, or declines.

use super::Scanner;
use super::number::{Float, Integer};

/// Up to this many digits, both they and their power of ten are exact in an `f64`.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [u64; EXACT_DIGITS + 1] = {
    let mut powers = [1; EXACT_DIGITS + 1];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// Room for a sign, a point and three words of digits. Nearer the end of the text, nothing is short.
type Window = [u8; 32];

impl Scanner<'_> {
    /// Reads a number if one is next and it fits.
    #[inline(never)]
    pub fn float<F: Float>(&mut self) -> Option<F> {
        self.peek();
        F::from_number(self.number().ok()?)
    }

    /// As [`Self::float`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn f32(&mut self) -> Option<f32> {
        self.peek();
        match self.rest().first_chunk().and_then(short_decimal) {
            Some((value, length)) => {
                self.offset += length;
                Some(value)
            }
            None => self.float(),
        }
    }

    /// Reads a list of `N` numbers if one is next.
    #[inline]
    pub fn floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut floats = [0.0; N];
        for (index, float) in floats.iter_mut().enumerate() {
            self.eat(if index == 0 { b'[' } else { b',' }).then_some(())?;
            *float = self.f32()?;
        }
        self.eat(b']').then_some(floats)
    }

    /// Reads a number if one is next and it is whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self) -> Option<Integer> {
        self.peek();
        if let Some(window) = self.rest().first_chunk()
            && let Some((is_negative, whole, end)) = whole_part(window)
            && !matches!(window[end], b'.' | b'e' | b'E')
        {
            self.offset += end;
            return Some(Integer {
                is_negative: is_negative && whole > 0,
                magnitude: whole.into(),
            });
        }
        Integer::from_number(self.number().ok()?)
    }
}

/// The value and the count of the digits that start at `at`, up to eight. It has no branch, since
/// the count is what a processor cannot guess.
#[cfg_attr(not(debug_assertions), inline(always))]
fn eight_digits(window: &Window, at: usize) -> (u64, usize) {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let word = window[at..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
    let values = word ^ (ONES * u64::from(b'0'));
    let above_nine = (values.wrapping_add(ONES * 0x76) | values) & (ONES * 0x80);
    let count = above_nine.trailing_zeros() / 8;
    // With zeros shifted in at the front, neighbours are combined in pairs, fours and eights.
    let digits = values.unbounded_shl(64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}

/// The sign, the value and the end of up to seven digits without a leading zero.
#[cfg_attr(not(debug_assertions), inline(always))]
fn whole_part(window: &Window) -> Option<(bool, u64, usize)> {
    let start = usize::from(window[0] == b'-');
    let (whole, count) = eight_digits(window, start);
    let is_plain = (1..8).contains(&count) & ((count == 1) | (window[start] != b'0'));
    is_plain.then_some((start == 1, whole, start + count))
}

/// The value and length of a leading `-12.345`, where one division gives it exactly.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_decimal(window: &Window) -> Option<(f32, usize)> {
    let (is_negative, whole, point) = whole_part(window)?;
    let (mut fraction, mut decimals) = eight_digits(window, point + 1);
    if window[point + 1 + decimals].is_ascii_digit() {
        let (more, count) = eight_digits(window, point + 9);
        (fraction, decimals) = (fraction * POWERS_OF_TEN[count] + more, decimals + count);
    }
    let end = point + 1 + decimals;
    let is_short = decimals > 0 && point - usize::from(is_negative) + decimals <= EXACT_DIGITS;
    if window[point] != b'.' || !is_short || matches!(window[end], b'e' | b'E') {
        return None;
    }
    let scale = POWERS_OF_TEN[decimals];
    let wide = (whole * scale + fraction) as i64 as f64 / scale as i64 as f64;
    // Rounding twice goes wrong only if the first rounding lands halfway between two `f32`s.
    let is_halfway = wide.to_bits() & ((1 << 29) - 1) == 1 << 28;
    let sign = u32::from(is_negative) << 31;
    (!is_halfway).then_some((f32::from_bits((wide as f32).to_bits() | sign), end))
}
