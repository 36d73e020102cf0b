//! The transform that a node's matrix stands for. A clip can only move a node that has one.

use std::array::from_fn;

use crate::base::math::{Vector, cross, dot, from_axes, length, narrow, weighted_sum};
use crate::model::node::Transform;

/// How far the arithmetic of `f32` takes a matrix from its transform, relative to an axis's length.
const EXACT: f32 = 1e-5;
/// As far as rounding to five significant digits, or a long product of matrices, takes it.
const DRIFT: f32 = 2e-4;
/// Beyond this it is a shear, however few decimals the matrix has.
const COARSEST: f32 = 1e-2;

pub(super) struct Fit {
    pub transform: Transform,
    /// Otherwise the matrix is this transform with its numbers rounded.
    pub is_exact: bool,
}

pub(super) fn fit(matrix: [f32; 16]) -> Option<Fit> {
    let columns = from_fn(|column| from_fn(|row| matrix[4 * column + row]));
    let (position, rotation, scale) =
        gltf::scene::Transform::Matrix { matrix: columns }.decomposed();
    let direct = Transform { position, rotation, scale };
    if is_within(matrix, direct, |length| EXACT * length) {
        return Some(Fit { transform: direct, is_exact: true });
    }
    let (nearest, rounding) = (nearest(&matrix), 2.0 * last_decimal(&matrix));
    let slack = |length: f32| rounding.clamp(DRIFT * length, COARSEST * length);
    let fits = nearest.scale.iter().all(|it| it.is_finite()) && is_within(matrix, nearest, slack);
    fits.then_some(Fit { transform: nearest, is_exact: false })
}

/// `slack` gives the leeway for an axis of some length.
fn is_within(matrix: [f32; 16], transform: Transform, slack: impl Fn(f32) -> f32) -> bool {
    let again = transform.to_matrix([0.0; 3]);
    (0..16).all(|index| {
        let slack = transform.scale.get(index / 4).map_or(0.0, |length| slack(length.abs()));
        (again[index] - matrix[index]).abs() <= slack
    })
}

/// The unit of the last decimal that the axes were rounded to, or 0. Fewer than three are taken for
/// round numbers.
fn last_decimal(matrix: &[f32; 16]) -> f32 {
    let is_rounded_to = |&steps: &f64| {
        matrix[..12].iter().all(|&it| ((f64::from(it) * steps).round() / steps) as f32 == it)
    };
    let steps = (3..=8).map(|decimals| f64::from(10_u32.pow(decimals))).find(is_rounded_to);
    steps.map_or(0.0, |steps| (1.0 / steps) as f32)
}

/// Sets the axes at right angles. Rounding turns the longest least, so the others follow that one.
fn nearest(matrix: &[f32; 16]) -> Transform {
    let columns: [Vector; 3] = from_fn(|column| from_fn(|row| matrix[4 * column + row].into()));
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| length(columns[b]).total_cmp(&length(columns[a])));
    let [first, second, third] = order;
    let unit =
        |vector: Vector| (length(vector) > 0.0).then(|| vector.map(|it| it / length(vector)));
    let basis = |axis: usize| -> Vector { from_fn(|row| f64::from(row == axis)) };
    let mut axes = [[0.0; 3]; 3];
    axes[first] = unit(columns[first]).unwrap_or(basis(first));
    // An axis that is scaled to nothing may point anywhere.
    let across =
        |to: Vector| unit(weighted_sum(&[(1.0, to), (-dot(to, axes[first]), axes[first])]));
    let candidates = [columns[second], basis(second), basis(third)];
    axes[second] = candidates.into_iter().find_map(across).unwrap_or(basis(second));
    axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    Transform {
        position: from_fn(|row| matrix[12 + row]),
        rotation: narrow(from_axes(axes)),
        scale: narrow(from_fn(|axis| dot(columns[axis], axes[axis]))),
    }
}
