//! The exact value of a number's text, which no float has rounded.

use super::Json;
use super::number::Float;
use super::scan_number::is_surely_as_written;

/// Whether two JSON numbers have the same exact value, as `1` and `1.0` have.
pub(crate) fn is_same_number(a: &str, b: &str) -> bool {
    a == b || Decimal::parse(a).zip(Decimal::parse(b)).is_some_and(|(a, b)| a.equals(&b))
}

/// Whether the number `text`, which reads as `float`, would have another value once `float` is
/// written in its place.
pub(crate) fn says_more(text: &str, float: impl Float) -> bool {
    // Every float holds six digits, and every whole number of seven.
    let is_short = text.len() <= 7 && !text.contains(['e', 'E']);
    !is_short && !is_same_number(text, zmij::Buffer::new().format_finite(float))
}

/// Whether a number, or any number within a list, [`says_more`] than the `f32` that it reads as.
pub(crate) fn says_more_than_f32(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(says_more_than_f32),
        _ => json.number_text().is_some_and(|text| {
            !is_surely_as_written(text)
                && f32::from_number(text).is_some_and(|float| says_more(text, float))
        }),
    }
}

/// Whether the number `text` reads as a `float` of 0 only because it is too small.
pub(crate) fn vanishes(text: &str, float: impl Float) -> bool {
    let mut significand = text.bytes().take_while(|byte| !matches!(byte, b'e' | b'E'));
    float.into() == 0.0 && significand.any(|digit| matches!(digit, b'1'..=b'9'))
}

/// 0.`digits` times ten to the `exponent`.
struct Decimal<'t> {
    is_negative: bool,
    /// From the first that is not zero to the last. The point may be among them.
    digits: &'t str,
    exponent: i64,
}

impl<'t> Decimal<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let unsigned = text.trim_start_matches('-');
        let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let significant = decimal.trim_start_matches(['0', '.']);
        let point = decimal.find('.').unwrap_or(decimal.len()) as i64;
        let first = (decimal.len() - significant.len()) as i64;
        let shift = point - first + i64::from(first > point);
        let exponent = i64::from(exponent.parse::<i32>().ok()?) + shift;
        Some(Self {
            is_negative: unsigned.len() < text.len(),
            digits: significant.trim_end_matches(['0', '.']),
            exponent: if significant.is_empty() { 0 } else { exponent },
        })
    }

    fn equals(&self, other: &Self) -> bool {
        let digits = |number: &Self| number.digits.bytes().filter(u8::is_ascii_digit);
        (self.is_negative, self.exponent) == (other.is_negative, other.exponent)
            && digits(self).eq(digits(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_the_same_when_their_exact_values_are() {
        for (a, b) in
            [("1", "1.0"), ("100", "1e2"), ("0.050", "5E-2"), ("0", "0.0e9"), ("10.50", "0.105e+2")]
        {
            assert!(is_same_number(a, b), "{a} and {b}");
        }
        for (a, b) in [("0", "-0.0"), ("10", "1"), ("0.1", "0.10000000000000000001"), ("5", "0.5")]
        {
            assert!(!is_same_number(a, b), "{a} and {b}");
        }
    }
}
