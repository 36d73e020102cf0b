//! What a patch does to a node's pose, beyond setting its keys.

use super::Edit;
use crate::host::{Node, PoseKey};
use crate::json::Json;
use crate::json::decimal::says_more;
use crate::json::number::Float;

/// Version 0.1 rounded poses to `f32` in its patches, and those still have to fit the files that
/// they were made from. So an edit with no further digits is compared with the floats alone.
pub(super) fn round_for_edits(node: &mut Node, edits: &[&Edit]) {
    for edit in edits {
        if let Some(key) = pose_key(edit)
            && !edit.old.iter().chain(&edit.new).any(has_digits)
        {
            node.keep_digits(key, &Json::Null);
        }
    }
}

/// As [`round_for_edits`], for a node that a patch removes.
pub(super) fn round_for_removal(node: &mut Node, expected: &Node) {
    if expected.pose().carried_digits().is_none() {
        PoseKey::ALL.into_iter().for_each(|key| node.keep_digits(key, &Json::Null));
    }
}

fn pose_key(edit: &Edit) -> Option<PoseKey> {
    match &edit.path[..] {
        [key] => PoseKey::named(key),
        _ => None,
    }
}

fn has_digits(list: &Json) -> bool {
    let Json::Array(numbers) = list else { return false };
    let mut texts = numbers.iter().filter_map(Json::number_text);
    texts.any(|text| f32::from_number(text).is_some_and(|float| says_more(text, float)))
}
