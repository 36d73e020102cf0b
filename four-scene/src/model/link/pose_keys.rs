//! Overrides of a pose, whose keys cannot be taken one at a time where there is a matrix.
//!
//! An override that has `matrix` sets its keys as a file would. Any other moves the node.

use smol_str::SmolStr;

use crate::codec::json::{ByKey, Json, Members, set_members};
use crate::model::node::{Pose, PoseKey, write_pose};

/// `base` with the keys of a pose that are among `keys`. It is for the caller to report invalid ones.
pub(crate) fn overridden(base: &Pose, keys: &[(SmolStr, Json)]) -> Pose {
    let given = || keys.iter().filter_map(|(name, value)| Some((PoseKey::named(name)?, value)));
    let with_keys = |mut pose: Pose| {
        given().for_each(|(key, value)| _ = write_pose(&mut pose, key, value));
        pose
    };
    match given().next().is_none() || has_matrix_key(keys) {
        true => with_keys(base.clone()),
        false => base.refolded(with_keys(base.unfolded())),
    }
}

/// The override that makes `pose` of `base`: the keys that differ, and those that are pinned.
pub(crate) fn differences(base: &Pose, pose: &Pose, is_pinned: impl Fn(&str) -> bool) -> Members {
    let between = |base: &Pose, pose: &Pose, needs_matrix: bool| -> Members {
        let is_needed = |&key: &PoseKey| {
            is_pinned(key.name())
                || !pose.agrees_on(key, base)
                || (needs_matrix && key == PoseKey::Matrix)
        };
        let keys = PoseKey::ALL.into_iter().filter(is_needed);
        keys.map(|key| (key.name().into(), pose.to_json(key))).collect()
    };
    if base.matrix.is_some() && !is_pinned(PoseKey::Matrix.name()) {
        let moves = between(&base.unfolded(), &pose.unfolded(), false);
        if pose.says_the_same(base) || pose.says_the_same(&overridden(base, &moves)) {
            return moves;
        }
    }
    between(base, pose, base.matrix.is_some())
}

/// Puts the keys of an `outer` override on top of `keys`.
pub(super) fn overlay(keys: &mut Members, outer: Members) {
    let moved = set_by_matrix(keys).filter(|_| !has_matrix_key(&outer)).and_then(|inner| {
        Some(overridden(&inner, &outer)).filter(|moved| !moved.says_the_same(&inner))
    });
    set_members(keys, outer);
    if let Some(moved) = moved {
        replace(keys, PoseKey::ALL.map(|key| (key.name().into(), moved.to_json(key))).into());
    }
}

/// Leaves the keys that have to be [overlaid](overlay) on `inner` to give `keys`.
pub(super) fn subtract(keys: &mut Members, inner: &Members) {
    let moves = |inner: Pose| {
        let pose = overridden(&Pose::default(), keys);
        let moves = differences(&inner, &pose, |_| false);
        // Beside a `matrix`, keys are set one by one, and so can be subtracted one by one.
        (!has_matrix_key(&moves) || pose.agrees_on(PoseKey::Matrix, &inner)).then_some(moves)
    };
    let pose = set_by_matrix(inner).and_then(moves);
    let inner = ByKey::new(inner);
    keys.retain(|(key, value)| inner.get(key) != Some(value));
    pose.into_iter().for_each(|pose| replace(keys, pose));
}

fn has_matrix_key(keys: &[(SmolStr, Json)]) -> bool {
    keys.iter().any(|(name, _)| name == PoseKey::Matrix.name())
}

/// The pose that the keys of an override give whatever its prefab says, if they set a matrix.
fn set_by_matrix(keys: &Members) -> Option<Pose> {
    Some(overridden(&Pose::default(), keys)).filter(|pose| pose.matrix.is_some())
}

/// `keys`, with `pose` in place of the keys of a pose that it had.
fn replace(keys: &mut Members, pose: Members) {
    let is_pose = |(name, _): &(SmolStr, Json)| PoseKey::named(name).is_some();
    let place = keys.iter().position(is_pose).unwrap_or(keys.len());
    keys.retain(|key| !is_pose(key));
    keys.splice(place..place, pose);
}
