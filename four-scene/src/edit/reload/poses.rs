//! Making the file's edit of a node's pose to the live one.

use crate::model::node::{Pose, PoseKey};

/// The live pose after the file has gone from `old` to `new`.
pub(super) fn merged(old: &Pose, live: &Pose, new: &Pose) -> Pose {
    if new.says_the_same(old) {
        return live.clone();
    }
    let has_new_matrix = new.matrix.is_some() && !new.agrees_on(PoseKey::Matrix, old);
    if has_new_matrix || live.says_the_same(old) {
        return new.clone();
    }
    match (old.matrix, new.matrix) {
        (None, _) => live.refolded(with_changes(live.unfolded(), old, new)),
        (Some(_), None) => with_changes(live.unfolded(), &old.unfolded(), new),
        (Some(_), Some(_)) if live.matrix.is_some() => with_changes(live.clone(), old, new),
        (Some(_), Some(_)) => live.clone(),
    }
}

/// A key that the file has changed to no effect, since the matrix beside it is as it was.
pub(super) fn overruled_key(old: &Pose, new: &Pose) -> Option<PoseKey> {
    let keeps_matrix = new.matrix.is_some() && new.agrees_on(PoseKey::Matrix, old);
    PoseKey::ALL.into_iter().find(|&key| keeps_matrix && !new.agrees_on(key, old))
}

fn with_changes(mut live: Pose, old: &Pose, new: &Pose) -> Pose {
    for key in PoseKey::ALL.into_iter().filter(|&key| !new.agrees_on(key, old)) {
        live.copy_key(key, new);
    }
    live
}
