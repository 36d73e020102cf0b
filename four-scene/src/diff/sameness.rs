//! Telling a change of value from a change of spelling.

use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::codec::json::decimal::is_same_number;

/// Whether two values are equal but for how their numbers and references are spelled, as `1` and
/// `1.0` are, or a label and its digits.
///
/// A typed save respells what was written by hand, and that must not pass for an edit.
pub(crate) fn is_same(a: &Json, b: &Json) -> bool {
    if let Some((a, b)) = a.as_node_reference().zip(b.as_node_reference()) {
        return NodeId::spelled(a) == NodeId::spelled(b);
    }
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => is_same_number(a, b),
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
