//! Printing numbers. The short ones that scenes are full of go straight into the text, with no branch on
//! their digits, which a processor cannot guess.

use std::hint::select_unpredictable;

use super::Printer;
use super::number::{Float, is_exact_in_javascript};
use crate::base::ascii::{Ascii, Pen, append, push_ascii};

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// With the comma before it, and the rest of its last block.
const ROOM_FOR_F32: usize = 32;

/// The floats from 2^-13 up to 2^19 have this many bits after the point. Their whole part fits a word with
/// its sign and the point, and zmij too writes them without an exponent.
const FRACTION_BITS: std::ops::RangeInclusive<u32> = 5..=36;

/// 5 to each power.
const FIVES: [u64; 12] = {
    let (mut powers, mut exponent) = ([1; 12], 1);
    while exponent < powers.len() {
        powers[exponent] = 5 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

impl Printer {
    #[inline(never)]
    pub fn float<F: Float>(&mut self, value: F) {
        match value.special_name() {
            None => self.text.push_str(zmij::Buffer::new().format_finite(value)),
            Some(name) => self.string(name),
        }
    }

    /// Prints what [`Self::float`] does.
    #[inline]
    pub fn f32(&mut self, value: f32) {
        append(&mut self.text, ROOM_FOR_F32, |pen| put_f32(pen, value));
    }

    /// Prints up to a line of floats, with commas between them.
    #[inline]
    pub fn line_of_floats(&mut self, values: impl ExactSizeIterator<Item = f32>) {
        append(&mut self.text, values.len() * ROOM_FOR_F32, |pen| {
            for (index, value) in values.enumerate() {
                pen.put_word(u64::from_le_bytes(*b",       "), 2 * usize::from(index > 0));
                put_f32(pen, value);
            }
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self, is_negative: bool, magnitude: u128) {
        if magnitude >= 10_000_000 {
            return self.large_integer(is_negative, magnitude);
        }
        let (digits, length) = signed(is_negative, eight_digits(magnitude as u32));
        push_ascii(&mut self.text, &Ascii::new(digits.to_le_bytes()), length);
    }

    fn large_integer(&mut self, is_negative: bool, magnitude: u128) {
        let mut buffer = itoa::Buffer::new();
        let digits = match u64::try_from(magnitude) {
            Ok(narrow) => buffer.format(narrow),
            Err(_) => buffer.format(magnitude),
        };
        let needs_quotes = !is_exact_in_javascript(magnitude);
        self.text.extend(needs_quotes.then_some('"'));
        self.text.extend(is_negative.then_some('-'));
        self.text.push_str(digits);
        self.text.extend(needs_quotes.then_some('"'));
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_f32(pen: &mut Pen<'_>, value: f32) {
    let Some(Decimal { digits, last, decimals }) = shortest_decimal(value) else {
        let (text, length) = any_f32(value);
        return pen.put(&Ascii::new(text), length);
    };
    let (digits, before_last) = (eight_digits(digits), decimals - 1);
    let (whole, length) = signed(value.is_sign_negative(), digits.unbounded_shl(8 * before_last));
    let start = whole | u64::from_le_bytes(*b".0000000") << (8 * length);
    pen.put_word(start, length + 1 + before_last.saturating_sub(8) as usize);
    let fraction = digits >> (64 - 8 * before_last.min(8));
    let without_zeros = 8 - (fraction | 1).leading_zeros() / 8;
    let length = select_unpredictable(last == 0, without_zeros, before_last.min(8));
    pen.put_word(fraction | ZEROS, length as usize);
    pen.put_word(last | ZEROS, usize::from(last != 0));
}

#[inline(never)]
fn any_f32(value: f32) -> ([u8; 24], usize) {
    let (mut block, mut buffer) = ([b'"'; 24], zmij::Buffer::new());
    let (quotes, text) = match value.special_name() {
        Some(name) => (1, name),
        None => (0, buffer.format_finite(value)),
    };
    block[quotes..][..text.len()].copy_from_slice(text.as_bytes());
    (block, text.len() + 2 * quotes)
}

/// Up to eight `digits` and then the `last`, of which so many `decimals` follow the point.
struct Decimal {
    digits: u32,
    last: u64,
    decimals: u32,
}

/// The shortest number that reads as `value`, perhaps with zeros at its end.
///
/// It takes just enough decimals to tell `value` from its neighbours. Then at most one multiple of ten reads
/// as `value`. That is the shortest, and without one the nearest is. In this range all of it is exact.
#[cfg_attr(not(debug_assertions), inline(always))]
fn shortest_decimal(value: f32) -> Option<Decimal> {
    let bits = value.to_bits();
    let fraction_bits = 150_u32.wrapping_sub(bits >> 23 & 0xFF);
    if !FRACTION_BITS.contains(&fraction_bits) {
        return None;
    }
    // 1233 / 4096 is log10(2).
    let decimals = ((fraction_bits * 1233) >> 12) + 1;
    // The step to a neighbour and the value, times 10^decimals, with `point` bits after the point.
    let (step, point) = (FIVES[decimals as usize], fraction_bits - decimals);
    let scaled = u64::from(bits & 0x7F_FFFF | 0x80_0000) * step;
    let digits = ((scaled + step / 2) >> point) as u32 / 10;
    let ten = u64::from(digits) * 10;
    let nearest = (scaled + (1 << (point - 1)) - 1 + (scaled >> point & 1)) >> point;
    let last = select_unpredictable((ten << point) + step / 2 >= scaled, ten, nearest) - ten;
    Some(Decimal { digits, last, decimals })
}

/// The text of [`eight_digits`] whose first is 0, with its sign, and its length.
#[cfg_attr(not(debug_assertions), inline(always))]
fn signed(is_negative: bool, digits: u64) -> (u64, usize) {
    let unused = (digits | 1 << 56).trailing_zeros() as usize / 8 - usize::from(is_negative);
    let zero_to_minus = u64::from(b'0' - b'-') * u64::from(is_negative);
    (((digits | ZEROS) >> (8 * unused)) - zero_to_minus, 8 - unused)
}

/// A digit in each byte, with the most significant in the lowest. It halves the number three times.
#[cfg_attr(not(debug_assertions), inline(always))]
fn eight_digits(value: u32) -> u64 {
    // Keeps each quotient where it is, and puts its remainder `shift` bits above it.
    let split = |values: u64, quotients: u64, divisor: u64, shift: u32| {
        (values << shift).wrapping_sub(quotients.wrapping_mul((divisor << shift) - 1))
    };
    let fours = split(value.into(), (value / 10_000).into(), 10_000, 32);
    let pairs = split(fours, ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F, 100, 16);
    split(pairs, ((pairs * 103) >> 10) & 0x000F_000F_000F_000F, 10, 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_printed_as_by_zmij(all_bits: impl Iterator<Item = u32>) {
        let (mut quick, mut general) = (Printer::default(), Printer::default());
        for value in all_bits.map(f32::from_bits) {
            quick.text.clear();
            general.text.clear();
            quick.f32(value);
            general.float(value);
            assert_eq!(quick.text, general.text);
        }
    }

    #[test]
    fn floats_print_as_zmij_prints_them() {
        let edges =
            (0..512_u32).flat_map(|top| (0..9).map(move |n| (top << 23 | n).wrapping_sub(4)));
        let round = (0..20_000_u16).flat_map(|n| [64.0, 1000.0].map(|unit| f32::from(n) / unit));
        assert_printed_as_by_zmij(edges.chain(round.map(f32::to_bits)));
        assert_printed_as_by_zmij((0..=u32::MAX).step_by(10_007));
    }

    #[test]
    #[ignore = "takes a release build"]
    fn every_float_of_the_shortcut_prints_as_zmij_prints_it() {
        let exponent = |fraction_bits: &u32| (150 - fraction_bits) << 23;
        let above = exponent(FRACTION_BITS.start()) + (1 << 23);
        assert_printed_as_by_zmij(exponent(FRACTION_BITS.end())..above);
    }

    #[test]
    fn integers_print_as_std_prints_them() {
        let edges = (0..10).flat_map(|power| [-1, 0, 1].map(|near| 10_i64.pow(power) + near));
        for value in edges.chain((0..20_000_000).step_by(997)).flat_map(|it| [it, -it]) {
            let mut printer = Printer::default();
            printer.integer(value < 0, value.unsigned_abs().into());
            assert_eq!(printer.text, value.to_string());
        }
    }
}
