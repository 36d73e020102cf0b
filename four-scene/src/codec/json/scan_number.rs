//! Shortcuts for reading the short numbers that scenes are full of. Each is exact, or declines.

use super::Scanner;
use super::decimal::{says_more, vanishes};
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
    /// As [`Self::peek`], where most often there is no space to pass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass_space(&mut self) {
        if self.rest().first().is_none_or(|&byte| byte <= b' ' || byte == b'/') {
            self.peek();
        }
    }

    /// Reads a number if one is next and it fits.
    #[inline(never)]
    pub fn float<F: Float>(&mut self) -> Option<F> {
        self.peek();
        let text = self.number().ok()?;
        F::from_number(text).filter(|&float| !vanishes(text, float))
    }

    /// As [`Self::float`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn f32(&mut self) -> Option<f32> {
        self.pass_space();
        match self.rest().first_chunk().and_then(short_decimal) {
            Some(decimal) => {
                self.offset += decimal.length;
                Some(decimal.value)
            }
            None => self.float(),
        }
    }

    /// As [`Self::f32`], but declines a number that says more than its `f32` does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lossless_f32(&mut self) -> Option<f32> {
        self.pass_space();
        match self.rest().first_chunk().and_then(short_decimal) {
            Some(decimal) if decimal.is_as_written() => {
                self.offset += decimal.length;
                Some(decimal.value)
            }
            _ => self.any_lossless_f32(),
        }
    }

    #[inline(never)]
    fn any_lossless_f32(&mut self) -> Option<f32> {
        let text = self.number().ok()?;
        f32::from_number(text).filter(|&value| !says_more(text, value))
    }

    /// Reads a list of `N` numbers if one is next, and none says more than its `f32` does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lossless_floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        self.floats::<N, true>()
    }

    /// Reads a list of `N` numbers if one is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn floats<const N: usize, const IS_LOSSLESS: bool>(&mut self) -> Option<[f32; N]> {
        let mut floats = [0.0; N];
        self.eat(b'[').then_some(())?;
        for (index, float) in floats.iter_mut().enumerate() {
            (index == 0 || self.eat_comma()).then_some(())?;
            *float = if IS_LOSSLESS { self.lossless_f32() } else { self.f32() }?;
        }
        self.eat(b']').then_some(floats)
    }

    /// Takes the comma between two scalars.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat_comma(&mut self) -> bool {
        if self.rest().starts_with(b", ") {
            self.offset += 2;
            return true;
        }
        self.eat(b',')
    }

    /// Reads a number if one is next and it is whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self) -> Option<Integer> {
        self.pass_space();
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

/// As [`ShortDecimal::is_as_written`], for the text of one number.
pub(super) fn is_surely_as_written(text: &str) -> bool {
    let mut window: Window = [b' '; _];
    let Some(start) = window.get_mut(..text.len()) else { return false };
    start.copy_from_slice(text.as_bytes());
    short_decimal(&window).is_some_and(|decimal| decimal.is_as_written())
}

/// A number such as `-12.345`.
struct ShortDecimal {
    value: f32,
    length: usize,
    /// Its digits without the point, and the power of ten that they are divided by.
    digits: u64,
    scale: f64,
    is_whole: bool,
}

impl ShortDecimal {
    /// True only if writing `value` gives this very number: it is the nearest of its length, and no
    /// shorter one reads as `value`. It costs far less than writing, and has no branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_as_written(&self) -> bool {
        // Far more than the rounding errors below, and rarely enough to decline.
        const MARGIN: f64 = 1e-4;
        const EXPONENT: u32 = 0xFF << 23;
        // All in units of the last digit. Any number within `reach` of `value` may read as it.
        let power_of_two = f64::from(f32::from_bits(self.value.to_bits() & EXPONENT));
        let reach = power_of_two * (f64::from(f32::EPSILON) / 2.0) * self.scale;
        let error = f64::from(self.value.abs()) * self.scale - self.digits as i64 as f64;
        let from_midway = (self.digits % 10) as i64 as f64 - 5.0 + error;
        let is_shortest = from_midway.abs() + reach < 5.0 - MARGIN;
        self.is_whole | (is_shortest & (error.abs() < 0.5 - MARGIN))
    }
}

/// A leading `-12.345`, where one division gives its value exactly.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_decimal(window: &Window) -> Option<ShortDecimal> {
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
    let digits = whole * POWERS_OF_TEN[decimals] + fraction;
    let scale = POWERS_OF_TEN[decimals] as i64 as f64;
    let wide = digits as i64 as f64 / scale;
    // Rounding twice goes wrong only if the first rounding lands halfway between two `f32`s.
    let is_halfway = wide.to_bits() & ((1 << 29) - 1) == 1 << 28;
    let sign = u32::from(is_negative) << 31;
    let value = f32::from_bits((wide as f32).to_bits() | sign);
    (!is_halfway).then_some(ShortDecimal {
        value,
        length: end,
        digits,
        scale,
        is_whole: fraction == 0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(text: &str) -> Option<ShortDecimal> {
        short_decimal(format!("{text:32}").as_bytes().first_chunk().unwrap())
    }

    /// From 0.00001 to ten million, and around each power of two.
    fn floats() -> impl Iterator<Item = f32> {
        let spread = (1e-5_f32.to_bits()..1e7_f32.to_bits()).step_by(20_011);
        let edges = (111..151_u32).flat_map(|exponent| (exponent << 23) - 2..(exponent << 23) + 3);
        spread.chain(edges).map(f32::from_bits)
    }

    #[test]
    fn the_shortcut_never_passes_a_number_that_says_more() {
        for float in floats() {
            for decimals in 1..=12 {
                let step = 10_f64.powi(-decimals);
                for near in [-step, 0.0, step] {
                    let text = format!("{:.*}", decimals as usize, f64::from(float) + near);
                    if let Some(decimal) = short(&text).filter(ShortDecimal::is_as_written) {
                        assert!(!says_more(&text, decimal.value), "{text}");
                    }
                }
            }
        }
    }

    #[test]
    fn the_shortcut_rounds_as_std_does_even_near_halfway() {
        for float in floats() {
            let halfway = f64::from(float).midpoint(float.next_up().into());
            for decimals in 1..=14 {
                let text = format!("{halfway:.decimals$}");
                if let Some(decimal) = short(&text) {
                    assert_eq!(Ok(decimal.value), text.parse(), "{text}");
                }
            }
        }
    }

    #[test]
    fn the_shortcut_passes_nearly_all_that_a_save_writes() {
        let is_passed = |float: &f32| {
            short(zmij::Buffer::new().format_finite(*float)).is_some_and(|it| it.is_as_written())
        };
        let ordinary = || floats().filter(|float| (1e-3..1e4).contains(float));
        assert!(ordinary().filter(is_passed).count() * 100 > ordinary().count() * 98);
    }
}
