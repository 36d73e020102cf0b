//! Numbers to and from text, each at its own width.

use std::str::FromStr;

use smol_str::{SmolStr, ToSmolStr};

use super::{Json, Scanner, reserved};

/// `f32` or `f64`.
pub(crate) trait Float: zmij::Float + FromStr + Copy + Into<f64> {
    const NAME: &str;

    fn special(value: f32) -> Self;

    /// The string that stands for a value that JSON has no number for.
    #[inline]
    fn special_name(self) -> Option<&'static str> {
        match self.into() {
            value if value.is_finite() => None,
            f64::INFINITY => Some("Infinity"),
            f64::NEG_INFINITY => Some("-Infinity"),
            _ => Some("NaN"),
        }
    }

    /// Reads a JSON number, unless it is too large for this width.
    fn from_number(text: &str) -> Option<Self> {
        text.parse().ok().filter(|&value: &Self| value.into().is_finite())
    }

    fn from_special_name(name: &str) -> Option<Self> {
        match name {
            "Infinity" => Some(Self::special(f32::INFINITY)),
            "-Infinity" => Some(Self::special(f32::NEG_INFINITY)),
            "NaN" => Some(Self::special(f32::NAN)),
            _ => None,
        }
    }

    fn from_json(value: &Json) -> Result<Self, String> {
        let expected = || format!("expected a number, found {}", value.describe());
        match value.wrapped(reserved::NUMBER).unwrap_or(value) {
            Json::Number(text) => Self::from_number(text).ok_or_else(|| {
                format!("{} is out of range for an {}", value.describe(), Self::NAME)
            }),
            Json::String(name) => Self::from_special_name(name).ok_or_else(expected),
            _ => Err(expected()),
        }
    }

    fn to_json(self) -> Json {
        match self.special_name() {
            None => Json::Number(zmij::Buffer::new().format_finite(self).into()),
            Some(name) => Json::String(name.into()),
        }
    }
}

impl Float for f32 {
    const NAME: &str = "f32";

    fn special(value: f32) -> Self {
        value
    }
}

impl Float for f64 {
    const NAME: &str = "f64";

    fn special(value: f32) -> Self {
        value.into()
    }
}

/// Whether an integer survives a program that holds every number as an `f64`.
#[inline]
pub(crate) fn is_exact_in_javascript(magnitude: u128) -> bool {
    magnitude <= 1 << 53
}

/// Any value of any of Rust's integer types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    /// Never set for zero.
    pub is_negative: bool,
    pub magnitude: u128,
}

impl Integer {
    /// Reads a JSON number whose value is whole, however it is spelled: `1`, `1.0` or `10e-1`.
    pub fn from_number(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        let trailing_zeros = digits().rev().take_while(|&digit| digit == b'0').count();
        let significant = whole.len() + fraction.len() - trailing_zeros;
        let significand = digits().take(significant).try_fold(0_u128, |value, digit| {
            value.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
        })?;
        if significand == 0 {
            return Some(Self::from(0_u128));
        }
        let scale =
            i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant as i64;
        let magnitude = significand.checked_mul(10_u128.checked_pow(scale.try_into().ok()?)?)?;
        Some(Self { is_negative: unsigned.len() < text.len(), magnitude })
    }

    /// Reads plain decimal digits, as in a string or a key.
    pub fn from_digits(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_plain.then(|| Self::from_number(text)).flatten()
    }

    pub fn to_signed(self) -> Option<i128> {
        if self.is_negative {
            0_i128.checked_sub_unsigned(self.magnitude)
        } else {
            self.magnitude.try_into().ok()
        }
    }

    pub fn to_unsigned(self) -> Option<u128> {
        (!self.is_negative).then_some(self.magnitude)
    }

    pub fn to_text(self) -> SmolStr {
        let sign = if self.is_negative { "-" } else { "" };
        format_args!("{sign}{}", self.magnitude).to_smolstr()
    }
}

impl From<u128> for Integer {
    #[inline]
    fn from(magnitude: u128) -> Self {
        Self { is_negative: false, magnitude }
    }
}

impl From<i128> for Integer {
    #[inline]
    fn from(value: i128) -> Self {
        Self { is_negative: value < 0, magnitude: value.unsigned_abs() }
    }
}

impl Json {
    pub fn as_u32(&self) -> Option<u32> {
        let Self::Number(text) = self else { return None };
        Integer::from_number(text)?.to_unsigned()?.try_into().ok()
    }
}

/// Up to this many digits, both they and their power of ten are exact in an `f64`.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; EXACT_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

impl Scanner<'_> {
    /// Reads a number if one is next and it fits.
    #[inline]
    pub fn float<F: Float>(&mut self) -> Option<F> {
        self.peek();
        F::from_number(self.number().ok()?)
    }

    /// As [`Self::float`], with a shortcut for the short decimals that scenes are full of.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn f32(&mut self) -> Option<f32> {
        self.peek();
        match short_decimal(self.rest()) {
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

    /// Reads a number if it is a plain integer of up to 18 digits.
    #[inline]
    pub fn short_integer(&mut self) -> Option<Integer> {
        self.peek();
        let text = self.rest();
        let start = usize::from(text.first() == Some(&b'-'));
        let (magnitude, end) = append_digits(text, start, 0);
        let is_plain = is_whole_part(&text[start..end])
            && end - start <= 18
            && !matches!(text.get(end), Some(b'.' | b'e' | b'E'));
        self.offset += end;
        is_plain.then_some(Integer {
            is_negative: start > 0 && magnitude > 0,
            magnitude: magnitude.into(),
        })
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_whole_part(digits: &[u8]) -> bool {
    !matches!(digits, [] | [b'0', _, ..])
}

/// Appends the digits from `at` on to `value`, and says where they end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn append_digits(text: &[u8], mut at: usize, mut value: u64) -> (u64, usize) {
    while let Some(digit @ 0..=9) = text.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    (value, at)
}

/// The value and length of a leading `-12.345`, where one division gives it exactly.
#[cfg_attr(not(debug_assertions), inline(always))]
fn short_decimal(text: &[u8]) -> Option<(f32, usize)> {
    let start = usize::from(text.first() == Some(&b'-'));
    let (whole, point) = append_digits(text, start, 0);
    if text.get(point) != Some(&b'.') || !is_whole_part(&text[start..point]) {
        return None;
    }
    let (digits, end) = append_digits(text, point + 1, whole);
    let decimals = end - point - 1;
    if decimals == 0 || end - start - 1 > EXACT_DIGITS || matches!(text.get(end), Some(b'e' | b'E'))
    {
        return None;
    }
    let wide = digits as i64 as f64 / POWERS_OF_TEN[decimals];
    // Rounding twice goes wrong only if the first rounding lands halfway between two `f32`s.
    let is_halfway = wide.to_bits() & ((1 << 29) - 1) == 1 << 28;
    let sign = (start as u32) << 31;
    (!is_halfway).then_some((f32::from_bits((wide as f32).to_bits() | sign), end))
}
