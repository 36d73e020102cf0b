//! Telling a change of value from a change of spelling.

use crate::id::NodeId;
use crate::json::Json;

/// Whether two values are equal but for how their numbers and references are spelled, as `1` and
/// `1.0` are, or a label and its digits.
///
/// A typed save respells what was written by hand, and that must not pass for an edit.
pub(crate) fn is_same(a: &Json, b: &Json) -> bool {
    if let Some((a, b)) = a.as_node_reference().zip(b.as_node_reference()) {
        return NodeId::spelled(a) == NodeId::spelled(b);
    }
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => {
            a == b || Decimal::parse(a).is_some_and(|a| Some(a) == Decimal::parse(b))
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        _ => a == b,
    }
}

/// As [`is_same`], where `None` is a member that is not there.
pub(crate) fn is_same_or_absent(a: Option<&Json>, b: Option<&Json>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| is_same(a, b))
}

/// A number's exact value: 0.`digits` times ten to the `exponent`.
#[derive(PartialEq)]
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.trim_start_matches('-');
        let (decimal, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        let all = [whole, fraction].concat();
        let significant = all.trim_start_matches('0');
        let shift = significant.len() as i64 - fraction.len() as i64;
        let exponent = i64::from(exponent.parse::<i32>().ok()?) + shift;
        Some(Self {
            is_negative: unsigned.len() < text.len(),
            digits: significant.trim_end_matches('0').to_owned(),
            exponent: if significant.is_empty() { 0 } else { exponent },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_the_same_when_their_exact_values_are() {
        let same = |a: &str, b: &str| is_same(&Json::Number(a.into()), &Json::Number(b.into()));
        for (a, b) in [("1", "1.0"), ("100", "1e2"), ("0.050", "5E-2"), ("0", "0.0e9")] {
            assert!(same(a, b), "{a} and {b}");
        }
        for (a, b) in [("0", "-0.0"), ("10", "1"), ("0.1", "0.10000000000000000001"), ("5", "0.5")]
        {
            assert!(!same(a, b), "{a} and {b}");
        }
    }
}
