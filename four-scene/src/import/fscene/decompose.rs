//! From matrices to a position, a rotation and a scale, as flutter_scene goes about it.

use std::array::from_fn;

use crate::base::math::{Vector, determinant, from_axes, length, narrow, widen};
use crate::model::node::Transform;

/// Rounds each entry once.
pub(super) fn product(outer: &[f32; 16], inner: &[f32; 16]) -> [f32; 16] {
    let (outer, inner) = (widen(*outer), widen(*inner));
    narrow(from_fn(|at| (0..4).map(|k| outer[4 * k + at % 4] * inner[at / 4 * 4 + k]).sum()))
}

/// A mirror goes to the scale's x, and a shear is lost.
pub(super) fn decompose(matrix: &[f32; 16]) -> Transform {
    let [x, y, z, position]: [Vector; 4] =
        from_fn(|column| from_fn(|row| matrix[4 * column + row].into()));
    let scale =
        [if determinant(matrix) < 0.0 { -length(x) } else { length(x) }, length(y), length(z)];
    let axes = from_fn(|axis| match scale[axis] {
        0.0 => from_fn(|row| f64::from(row == axis)),
        scale => [x, y, z][axis].map(|value| value / scale),
    });
    Transform {
        position: narrow(position),
        rotation: narrow(from_axes(axes)),
        scale: narrow(scale),
    }
}
