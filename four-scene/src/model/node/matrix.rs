//! Editing the position, rotation, scale or pivot of a pose that has a matrix.
//!
//! The pose is *unfolded* into the transform that its matrix amounts to, edited, and *refolded*. It
//! then has a matrix only if that says more than the transform, as one that shears does.

use std::array::from_fn;

use super::transform::Matrix;
use super::{Pose, PoseKey, Transform};
use crate::base::math::{
    Vector, cross, determinant, difference, dot, from_axes, length, normalise, to_axes,
    weighted_sum, widen,
};
use crate::codec::json::Json;

/// What rounding to `f32` can account for, for each unit of scale.
const ROUNDING: f64 = 2e-6;
const TRANSLATION: std::ops::Range<usize> = 12..15;

impl Pose {
    /// The nearest pose without a matrix.
    pub fn unfolded(&self) -> Self {
        let mut plain = Self { matrix: None, ..self.clone() };
        let Some(matrix) = &self.matrix else { return plain };
        plain.transform = decompose(matrix, self.pivot, &self.transform);
        plain.keep_digits(PoseKey::Matrix, &Json::Null);
        if let Some(Json::Array(numbers)) = self.digits(PoseKey::Matrix) {
            plain.keep_digits(PoseKey::Position, &Json::Array(numbers[TRANSLATION].to_vec()));
        }
        plain
    }

    /// `edited`, which was [unfolded](Self::unfolded) from this pose, with this pose's shear.
    pub fn refolded(&self, mut edited: Self) -> Self {
        let Some(mut matrix) = self.matrix.filter(|_| self.shears(ROUNDING)) else { return edited };
        let (old, new) = (self.unfolded().transform, edited.transform);
        if (old.rotation, old.scale) != (new.rotation, new.scale) {
            let [old_axes, new_axes] = [old, new].map(|it| to_axes(normalise(widen(it.rotation))));
            for axis in 0..3 {
                let unturned = match f64::from(old.scale[axis]) {
                    0.0 => from_fn(|row| f64::from(row == axis)),
                    scale => old_axes.map(|along| dot(along, column(&matrix, axis)) / scale),
                };
                let terms: [_; 3] =
                    from_fn(|row| (unturned[row] * f64::from(new.scale[axis]), new_axes[row]));
                matrix[4 * axis..][..3].copy_from_slice(&narrow(weighted_sum(&terms)));
            }
        }
        let moved = shifted(new.position, 1.0, &matrix, edited.pivot);
        matrix[TRANSLATION].copy_from_slice(&moved);
        edited.matrix = Some(matrix);
        edited.give_the_matrix_its_positions_digits();
        edited
    }

    /// Whether there is a matrix that no transform gives, within `tolerance` for each unit of scale.
    pub fn shears(&self, tolerance: f64) -> bool {
        self.matrix.is_some_and(|matrix| {
            let nearest = decompose(&matrix, [0.0; 3], &self.transform);
            let rebuilt = nearest.to_matrix([0.0; 3]);
            let fits = |index: usize| {
                let scale = nearest.scale.get(index / 4).map_or(1.0, |scale| scale.abs());
                f64::from((rebuilt[index] - matrix[index]).abs()) <= tolerance * f64::from(scale)
            };
            !(0..16).filter(|index| !TRANSLATION.contains(index)).all(fits)
        })
    }

    fn give_the_matrix_its_positions_digits(&mut self) {
        if let Some(Json::Array(position)) = self.digits(PoseKey::Position)
            && let Json::Array(mut numbers) = self.to_json(PoseKey::Matrix)
        {
            numbers[TRANSLATION].clone_from_slice(position);
            self.keep_digits(PoseKey::Matrix, &Json::Array(numbers));
        }
    }
}

/// Arithmetic gives a NaN either sign, and text has only one.
fn narrow<const N: usize>(vector: Vector<N>) -> [f32; N] {
    vector.map(|value| if value.is_nan() { f32::NAN } else { value as f32 })
}

fn column(matrix: &Matrix, axis: usize) -> Vector {
    from_fn(|row| matrix[4 * axis + row].into())
}

/// From a position to a matrix's translation, or with a `sign` of -1 back. They differ by how far
/// turning and scaling about the pivot moves the origin.
fn shifted(point: [f32; 3], sign: f64, matrix: &Matrix, pivot: [f32; 3]) -> [f32; 3] {
    if pivot == [0.0; 3] {
        return point;
    }
    let terms: [_; 3] = from_fn(|axis| (pivot[axis].into(), column(matrix, axis)));
    let swing = difference(widen(pivot), weighted_sum(&terms));
    narrow(weighted_sum(&[(1.0, widen(point)), (sign, swing)]))
}

/// Several transforms can give one matrix. Each part of `known` that fits is taken as it is, so
/// that what an edit has set comes back exactly.
fn decompose(matrix: &Matrix, pivot: [f32; 3], known: &Transform) -> Transform {
    let translation = from_fn(|row| matrix[TRANSLATION][row]);
    let position = match shifted(known.position, 1.0, matrix, pivot) == translation {
        true => known.position,
        false => shifted(translation, -1.0, matrix, pivot),
    };
    let scale = scale_of(matrix, known.scale);
    Transform { position, rotation: rotation_of(matrix, scale, known.rotation), scale }
}

fn scale_of(matrix: &Matrix, known: [f32; 3]) -> [f32; 3] {
    let (mut lengths, volume): (Vector, _) =
        (from_fn(|axis| length(column(matrix, axis))), determinant(matrix));
    let fits = |axis: usize| {
        (f64::from(known[axis]).abs() - lengths[axis]).abs() <= ROUNDING * lengths[axis]
    };
    if (0..3).all(fits) && widen(known).iter().product::<f64>() * volume >= 0.0 {
        return known;
    }
    if volume < 0.0 {
        lengths[0] = -lengths[0];
    }
    narrow(lengths)
}

/// The first axis keeps its direction, and the second its plane with the first.
fn rotation_of(matrix: &Matrix, scale: [f32; 3], known: [f32; 4]) -> [f32; 4] {
    let unit = normalise(widen(known));
    let own = (0..3).map(|axis| (axis, column(matrix, axis).map(|it| it / f64::from(scale[axis]))));
    // An axis that is scaled to nothing has no direction of its own.
    let directions = own.chain(to_axes(unit).into_iter().enumerate());
    let normalised = |vector: Vector| {
        let length = length(vector);
        (length.is_finite() && length > ROUNDING).then(|| vector.map(|it| it / length))
    };
    let mut directions = directions.filter_map(|(axis, vector)| Some((axis, normalised(vector)?)));
    let axes = directions.next().and_then(|(first, along)| {
        let (second, across) =
            directions.filter(|&(axis, _)| axis != first).find_map(|(axis, it)| {
                Some((axis, normalised(weighted_sum(&[(1.0, it), (-dot(it, along), along)]))?))
            })?;
        let (mut axes, third) = ([along; 3], 3 - first - second);
        axes[second] = across;
        axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
        Some(axes)
    });
    let Some(rotation) = axes.map(from_axes) else { return Transform::IDENTITY.rotation };
    let is_near =
        |sign: f64| length(difference(rotation.map(|it| sign * it), widen(known))) <= ROUNDING;
    if is_near(1.0) || is_near(-1.0) { known } else { narrow(rotation) }
}
