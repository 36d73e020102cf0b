//! What a patch does to a node's pose, beyond setting its keys.

use super::Edit;
use crate::codec::json::decimal::says_more_than_f32;
use crate::codec::json::{Json, Members};
use crate::model::link::pose_keys;
use crate::model::node::{Node, Pose, PoseKey};

/// `before` after the edits. As with an override, they move a node that has a matrix, unless one
/// of them is of that matrix.
pub(super) fn edited(before: &Pose, edits: &[&Edit]) -> Pose {
    let key = |edit: &&Edit| {
        let key = pose_key(edit)?;
        Some((key.name().into(), edit.new.clone().unwrap_or_else(|| Pose::default().to_json(key))))
    };
    pose_keys::overridden(before, &edits.iter().filter_map(key).collect::<Members>())
}

/// An edit that sets a matrix to itself, if the keys beside it have changed and so must not move it.
pub(super) fn holding_the_matrix(old: &Pose, new: &Pose) -> Option<Edit> {
    let matrix = PoseKey::Matrix;
    let is_needed = new.matrix.is_some() && new.agrees_on(matrix, old) && !new.says_the_same(old);
    is_needed.then(|| Edit::holding(&[matrix.name()], new.to_json(matrix)))
}

/// Version 0.1 rounded poses to `f32` in its patches, and those still have to fit the files that
/// they were made from. So an edit with no further digits is compared with the floats alone.
pub(super) fn round_for_edits(node: &mut Node, edits: &[&Edit]) {
    for edit in edits {
        if let Some(key) = pose_key(edit)
            && !edit.old.iter().chain(&edit.new).any(says_more_than_f32)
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
        [key] => PoseKey::named(key.as_key()?),
        _ => None,
    }
}
