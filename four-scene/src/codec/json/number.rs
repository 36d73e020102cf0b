//! Numbers to and from text, each at its own width.

use std::str::FromStr;

use smol_str::{SmolStr, ToSmolStr};

use super::{Json, reserved};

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
        let expected = || value.mismatch("a number");
        let read = |text| {
            Self::from_number(text).ok_or_else(|| {
                format!("{} is out of range for an {}", value.describe(), Self::NAME)
            })
        };
        let wrapped = value.wrapped(reserved::NUMBER);
        match wrapped.unwrap_or(value) {
            Json::Number(text) => read(text),
            // How untyped data holds an integer beyond 2^53.
            Json::String(text) if wrapped.is_some() && Integer::from_digits(text).is_some() => {
                read(text)
            }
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
    /// The digits of a number, also of one that is wrapped in `$number`.
    pub fn number_text(&self) -> Option<&str> {
        match (self, self.wrapped(reserved::NUMBER)) {
            (Self::Number(text), _) | (_, Some(Self::Number(text))) => Some(text),
            (_, Some(Self::String(text))) => Integer::from_digits(text).map(|_| text.as_str()),
            _ => None,
        }
    }

    pub fn as_u32(&self) -> Option<u32> {
        let Self::Number(text) = self else { return None };
        Integer::from_number(text)?.to_unsigned()?.try_into().ok()
    }
}
