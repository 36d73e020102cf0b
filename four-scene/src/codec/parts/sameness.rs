//! Telling a change of value from a change of spelling.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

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

/// A hash that values share if they [are the same](is_same), or differ only in the order of keys.
pub(crate) fn fingerprint(value: &Json) -> u64 {
    let mut sum = 0_u64;
    visit_leaves(value, 0, &mut |leaf| sum = sum.wrapping_add(leaf));
    sum
}

/// Gives `visit` a hash of each scalar in `value` together with the way to it.
pub(super) fn visit_leaves(value: &Json, way: u64, visit: &mut impl FnMut(u64)) {
    let state = FixedState::default();
    if let Some(spelled) = value.as_node_reference() {
        return visit(state.hash_one((way, NodeId::spelled(spelled))));
    }
    match value {
        Json::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                visit_leaves(item, state.hash_one((way, index)), visit);
            }
        }
        Json::Object(members) if !members.is_empty() => {
            for (key, member) in members {
                visit_leaves(member, state.hash_one((way, key)), visit);
            }
        }
        Json::Number(text) => visit(state.hash_one((way, text.parse().map(f64::to_bits).ok()))),
        other => visit(state.hash_one((way, other))),
    }
}
