//! Vectors and quaternions, in `f64` so that no `f32` overflows when squared and each result is
//! rounded only once.

use std::array::from_fn;

pub(crate) type Vector<const N: usize = 3> = [f64; N];
pub(crate) type Quaternion = Vector<4>;

pub(crate) fn widen<const N: usize>(vector: [f32; N]) -> Vector<N> {
    vector.map(f64::from)
}

pub(crate) fn narrow<const N: usize>(vector: Vector<N>) -> [f32; N] {
    vector.map(|value| value as f32)
}

pub(crate) fn weighted_sum<const N: usize>(terms: &[(f64, Vector<N>)]) -> Vector<N> {
    from_fn(|axis| terms.iter().fold(0.0, |sum, (weight, vector)| sum + weight * vector[axis]))
}

pub(crate) fn difference<const N: usize>(to: Vector<N>, from: Vector<N>) -> Vector<N> {
    from_fn(|axis| to[axis] - from[axis])
}

pub(crate) fn length<const N: usize>(vector: Vector<N>) -> f64 {
    dot(vector, vector).sqrt()
}

pub(crate) fn dot<const N: usize>(a: Vector<N>, b: Vector<N>) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        a[next] * b[last] - a[last] * b[next]
    })
}

/// Of the part of a column-major matrix that turns and scales. It is negative for a mirror.
pub(crate) fn determinant(matrix: &[f32; 16]) -> f64 {
    let at = |column: usize, row: usize| f64::from(matrix[4 * column + row % 3]);
    let minor = |row| at(1, row + 1) * at(2, row + 2) - at(1, row + 2) * at(2, row + 1);
    (0..3).map(|row| at(0, row) * minor(row)).sum()
}

pub(crate) fn lerp(from: [f32; 3], to: [f32; 3], progress: f64) -> [f32; 3] {
    narrow(weighted_sum(&[(1.0 - progress, widen(from)), (progress, widen(to))]))
}

/// Turns the shorter way round, at a constant rate.
pub(crate) fn slerp(from: [f32; 4], to: [f32; 4], progress: f64) -> [f32; 4] {
    // Closer than this, the sine is too small to divide by and the arc is as good as straight.
    const NEARLY_PARALLEL: f64 = 0.9995;
    let (from, to) = (normalise(widen(from)), normalise(widen(to)));
    let cosine = dot(from, to);
    let side = if cosine < 0.0 { -1.0 } else { 1.0 };
    let weight = |share: f64| match cosine.abs() {
        NEARLY_PARALLEL.. => share,
        cosine => (share * cosine.acos()).sin(),
    };
    let blend = weighted_sum(&[(weight(1.0 - progress), from), (side * weight(progress), to)]);
    narrow(normalise(blend))
}

/// `rotation`, and then a turn about `axis` by its length.
pub(crate) fn turned(rotation: [f32; 4], axis: Vector) -> [f32; 4] {
    let angle = length(axis);
    if angle == 0.0 {
        return rotation;
    }
    let (sine, a) = (angle / 2.0).sin_cos();
    let [i, j, k] = axis.map(|value| value / angle * sine);
    let [x, y, z, w] = normalise(widen(rotation));
    narrow([
        a * x + i * w + j * z - k * y,
        a * y + j * w + k * x - i * z,
        a * z + k * w + i * y - j * x,
        a * w - i * x - j * y - k * z,
    ])
}

/// A transform may hold any four numbers. All zeros count as no rotation.
pub(crate) fn normalise(quaternion: Quaternion) -> Quaternion {
    match length(quaternion) {
        0.0 => [0.0, 0.0, 0.0, 1.0],
        length => quaternion.map(|value| value / length),
    }
}

/// Where a rotation of length 1 turns x, y and z.
pub(crate) fn to_axes([x, y, z, w]: Quaternion) -> [Vector; 3] {
    [
        [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
        [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
        [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
    ]
}

/// The rotation that has these axes.
///
/// Each row of the table is the quaternion times one of its parts. The largest is the most exact.
pub(crate) fn from_axes([x, y, z]: [Vector; 3]) -> Quaternion {
    let rows = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
        [z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
    ];
    let largest = (0..4).max_by(|&a, &b| rows[a][a].total_cmp(&rows[b][b]));
    normalise(rows[largest.expect("there are four rows")])
}
