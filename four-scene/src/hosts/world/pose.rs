//! A node with a pivot or a matrix, in a world that only has positions, rotations and scales.

use std::array::from_fn;

use crate::model::node::{Node, Pose, Transform};

/// How far a matrix may be from its nearest transform, for each unit of scale, and look unsheared.
const TOLERANCE: f64 = 1e-4;

/// The transform that puts an entity where the node is, unless that is simply the node's own.
pub(super) fn shown(node: &Node) -> Option<Transform> {
    let pose = node.details.is_some().then(|| node.pose())?;
    if pose.matrix.is_some() {
        return Some(without_pivot(pose).unfolded().transform);
    }
    let Some(&pivot) = pose.saved_pivot() else {
        return (!pose.transform.has_bits_of(&node.transform)).then_some(pose.transform);
    };
    let [.., x, y, z, _] = pose.transform.to_matrix(pivot);
    Some(Transform { position: [x, y, z], ..pose.transform })
}

/// Whether the node has a matrix that no transform can show.
pub(super) fn is_sheared(node: &Node) -> bool {
    node.details.is_some() && node.pose().shears(TOLERANCE)
}

/// Puts a node where its entity has been `moved` to. Its pivot and its shear stay.
pub(super) fn adopt_edit(node: &mut Node, moved: Transform) {
    let pivot = node.pose().pivot;
    let former = without_pivot(node.pose());
    let mut plain = former.unfolded();
    plain.transform = moved;
    let mut pose = former.refolded(plain);
    pose.pivot = pivot;
    if pose.matrix.is_some() {
        pose.transform = pose.unfolded().transform;
    } else {
        let swing = Transform { position: [0.0; 3], ..moved }.to_matrix(pivot);
        pose.transform.position = from_fn(|axis| moved.position[axis] - swing[12 + axis]);
    }
    node.set_pose(pose);
}

fn without_pivot(mut pose: Pose) -> Pose {
    pose.pivot = [0.0; 3];
    pose
}
