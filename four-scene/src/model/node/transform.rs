//! Where a node is, relative to its parent.

/// A node's position, rotation and scale, relative to its parent.
///
/// The fields are arrays, which every maths library converts to and from.
///
/// ```
/// let mut scene = four_scene::Scene::new();
/// let ship = scene.spawn("ship");
/// let mast = scene.spawn_child(ship, "mast")?;
/// scene.transform_mut(ship).unwrap().scale = [2.0; 3];
/// scene.transform_mut(mast).unwrap().position = [0.0, 5.0, 0.0];
/// assert_eq!(scene.world_matrix(mast).unwrap()[12..15], [0.0, 10.0, 0.0]);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// x, y, z.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w. It is saved as it is, never normalised.
    pub rotation: [f32; 4],
    /// x, y, z.
    pub scale: [f32; 3],
}

/// Column-major, with the translation in elements 12 to 14.
pub(crate) type Matrix = [f32; 16];

/// A vector, unless it is at its default and so left out of a file.
type Saved<'v, const N: usize> = Option<&'v [f32; N]>;

impl Transform {
    /// At the parent's origin, unrotated and unscaled.
    pub const IDENTITY: Self =
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// Position, rotation and scale, each unless it is at its default.
    #[inline]
    pub(crate) fn saved(&self) -> (Saved<'_, 3>, Saved<'_, 4>, Saved<'_, 3>) {
        (
            unless_equal(&self.position, &Self::IDENTITY.position),
            unless_equal(&self.rotation, &Self::IDENTITY.rotation),
            unless_equal(&self.scale, &Self::IDENTITY.scale),
        )
    }

    /// Compares bits, so that a NaN does not count as an edit.
    pub(crate) fn has_bits_of(&self, other: &Self) -> bool {
        let bits = |it: &Self| {
            (
                it.position.map(f32::to_bits),
                it.rotation.map(f32::to_bits),
                it.scale.map(f32::to_bits),
            )
        };
        bits(self) == bits(other)
    }

    /// Scales and rotates about `pivot`, then translates.
    pub(crate) fn to_matrix(self, pivot: [f32; 3]) -> Matrix {
        let [x, y, z, w] = self.rotation;
        let rotated_axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let mut matrix = [0.0; 16];
        for row in 0..3 {
            let mut moved_pivot = 0.0;
            for column in 0..3 {
                matrix[4 * column + row] = rotated_axes[column][row] * self.scale[column];
                moved_pivot += matrix[4 * column + row] * pivot[column];
            }
            matrix[12 + row] = self.position[row] + (pivot[row] - moved_pivot);
        }
        matrix[15] = 1.0;
        matrix
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Compares bits, so that -0.0 is saved.
#[inline]
pub(super) fn unless_equal<'v, const N: usize>(
    value: &'v [f32; N],
    default: &[f32; N],
) -> Saved<'v, N> {
    (value.map(f32::to_bits) != default.map(f32::to_bits)).then_some(value)
}

pub(crate) fn multiply(parent: &Matrix, child: &Matrix) -> Matrix {
    std::array::from_fn(|index| {
        let (column, row) = (index / 4, index % 4);
        (0..4).map(|k| parent[4 * k + row] * child[4 * column + k]).sum()
    })
}
