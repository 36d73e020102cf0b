//! A node with a pivot or a matrix, in a world that only has positions, rotations and scales.

use std::array::from_fn;

use crate::host::{Node, Transform};
use crate::math::{Vector, from_axes, length, narrow, widen};

/// How far a matrix may be from its nearest transform, for each unit of scale, and count as unsheared.
const TOLERANCE: f32 = 1e-4;

/// The transform that puts an entity where the node is, unless that is simply the node's own.
pub(super) fn shown(node: &Node) -> Option<Transform> {
    let extra = node.extra.as_deref()?;
    if let Some(matrix) = &extra.matrix {
        return Some(decompose(matrix));
    }
    let [.., x, y, z, _] = node.transform.to_matrix(*extra.saved_pivot()?);
    Some(Transform { position: [x, y, z], ..node.transform })
}

/// Whether the node has a matrix that no transform can show.
pub(super) fn is_sheared(node: &Node) -> bool {
    node.extra().matrix.as_deref().is_some_and(|matrix| {
        let nearest = decompose(matrix);
        let rebuilt = nearest.to_matrix([0.0; 3]);
        let scale = |index: usize| nearest.scale.get(index / 4).map_or(1.0, |scale| scale.abs());
        (0..16).any(|index| (rebuilt[index] - matrix[index]).abs() > TOLERANCE * scale(index))
    })
}

/// Takes a node's transform as where its entity has been moved to. The pivot stays; a matrix cannot.
pub(super) fn adopt_edit(node: &mut Node) {
    node.edit_extra(|extra| extra.matrix = None);
    let at_origin = Transform { position: [0.0; 3], ..node.transform };
    let swing = at_origin.to_matrix(node.extra().pivot);
    node.transform.position = from_fn(|axis| node.transform.position[axis] - swing[12 + axis]);
}

fn decompose(matrix: &[f32; 16]) -> Transform {
    let column = |index: usize| from_fn(|row| matrix[4 * index + row]);
    let columns: [Vector; 3] = from_fn(|index| widen(column(index)));
    let mut scale = columns.map(length);
    let normal = cross(columns[0], columns[1]);
    if (0..3).map(|row| normal[row] * columns[2][row]).sum::<f64>() < 0.0 {
        scale[0] = -scale[0];
    }
    let mut axes: [Vector; 3] = from_fn(|index| columns[index].map(|value| value / scale[index]));
    // An axis that is scaled to nothing has no direction of its own.
    for flat in (0..3).filter(|&index| scale[index] == 0.0) {
        axes[flat] = cross(axes[(flat + 1) % 3], axes[(flat + 2) % 3]);
    }
    let rotation = Some(from_axes(axes)).filter(|parts| parts.iter().all(|part| part.is_finite()));
    Transform {
        position: column(3),
        rotation: rotation.map_or(Transform::IDENTITY.rotation, narrow),
        scale: narrow(scale),
    }
}

fn cross(a: Vector, b: Vector) -> Vector {
    from_fn(|row| a[(row + 1) % 3] * b[(row + 2) % 3] - a[(row + 2) % 3] * b[(row + 1) % 3])
}
