//! All that places a node: its transform, its pivot, its matrix, and their digits.

use std::sync::OnceLock;

use super::digits::Digits;
use super::transform::{Matrix, unless_equal};
use super::{Node, Transform};
use crate::codec::json::Json;
use crate::codec::json::number::Float;

/// A node key that holds floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PoseKey {
    Position,
    Rotation,
    Scale,
    Pivot,
    Matrix,
}

impl PoseKey {
    /// In the order that they are written.
    pub const ALL: [Self; 5] =
        [Self::Position, Self::Rotation, Self::Scale, Self::Pivot, Self::Matrix];

    pub fn name(self) -> &'static str {
        ["position", "rotation", "scale", "pivot", "matrix"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == name)
    }
}

/// A node's pose as a file would have it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub transform: Transform,
    pub pivot: [f32; 3],
    /// Takes the place of the transform and the pivot.
    pub matrix: Option<Matrix>,
    pub(super) digits: Digits,
}

/// A node's matrix, with the transforms that stand for it.
#[derive(Clone, Debug)]
pub(crate) struct NodeMatrix {
    pub floats: Matrix,
    /// An edit of the floats, which only [`Node::pose`] takes into account.
    lent: Option<Box<Lent>>,
    /// What [`Node::effective_transform`] has made of the matrix since the pose last changed.
    unfolded: OnceLock<Box<Transform>>,
}

impl NodeMatrix {
    pub fn boxed(floats: Matrix) -> Box<Self> {
        Box::new(Self { floats, lent: None, unfolded: OnceLock::new() })
    }
}

/// The transform that a node's matrix amounts to, which a caller has been given to edit.
#[derive(Clone, Debug)]
struct Lent {
    given: Transform,
    current: Transform,
}

impl Pose {
    pub fn to_matrix(&self) -> Matrix {
        self.matrix.unwrap_or_else(|| self.transform.to_matrix(self.pivot))
    }

    /// There are none for a matrix that is not there.
    pub fn floats(&self, key: PoseKey) -> &[f32] {
        match key {
            PoseKey::Position => &self.transform.position,
            PoseKey::Rotation => &self.transform.rotation,
            PoseKey::Scale => &self.transform.scale,
            PoseKey::Pivot => &self.pivot,
            PoseKey::Matrix => self.matrix.as_ref().map_or(&[], |matrix| matrix),
        }
    }

    pub fn saved_pivot(&self) -> Option<&[f32; 3]> {
        unless_equal(&self.pivot, &[0.0; 3])
    }

    /// The key's list, if it says more than its floats do.
    pub fn digits(&self, key: PoseKey) -> Option<&Json> {
        self.digits.get(key, self.floats(key))
    }

    /// As [`Node::keep_digits`].
    pub fn keep_digits(&mut self, key: PoseKey, source: &Json) {
        let mut digits = std::mem::take(&mut self.digits);
        digits.set(key, self.floats(key), source);
        self.digits = digits;
    }

    /// Takes one key, with its digits, from `other`.
    pub fn copy_key(&mut self, key: PoseKey, other: &Self) {
        match key {
            PoseKey::Position => self.transform.position = other.transform.position,
            PoseKey::Rotation => self.transform.rotation = other.transform.rotation,
            PoseKey::Scale => self.transform.scale = other.transform.scale,
            PoseKey::Pivot => self.pivot = other.pivot,
            PoseKey::Matrix => self.matrix = other.matrix,
        }
        self.keep_digits(key, other.digits(key).unwrap_or(&Json::Null));
    }

    /// The key's value, also at its default.
    pub fn to_json(&self, key: PoseKey) -> Json {
        match (self.digits(key), self.floats(key)) {
            (Some(list), _) => list.clone(),
            (None, []) => Json::Null,
            (None, floats) => Json::Array(floats.iter().map(|float| float.to_json()).collect()),
        }
    }

    /// Whether both would save this key alike.
    pub fn agrees_on(&self, key: PoseKey, other: &Self) -> bool {
        // Text has only one NaN.
        let bits = |float: &f32| (!float.is_nan()).then(|| float.to_bits());
        self.floats(key).iter().map(bits).eq(other.floats(key).iter().map(bits))
            && self.digits(key) == other.digits(key)
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        PoseKey::ALL.into_iter().all(|key| self.agrees_on(key, other))
    }
}

impl Node {
    pub fn pose(&self) -> Pose {
        let details = self.details();
        let pose = Pose {
            transform: self.transform,
            pivot: details.pivot,
            matrix: details.matrix.as_ref().map(|matrix| matrix.floats),
            digits: details.digits.clone(),
        };
        match self.edit_of_matrix() {
            Some(&transform) => pose.refolded(Pose { transform, ..pose.unfolded() }),
            None => pose,
        }
    }

    /// The transform that places this node: its own, or the one that its matrix amounts to.
    #[inline]
    pub fn effective_transform(&self) -> &Transform {
        match &self.details().matrix {
            None => &self.transform,
            Some(matrix) => {
                matrix.unfolded.get_or_init(|| Box::new(self.pose().unfolded().transform))
            }
        }
    }

    /// The [effective transform](Self::effective_transform), to move the node.
    #[inline]
    pub fn transform_mut(&mut self) -> &mut Transform {
        if self.details().matrix.is_some() { self.lend() } else { &mut self.transform }
    }

    /// No call tells when an edit is over, so it stays beside the matrix until the next one.
    #[cold]
    fn lend(&mut self) -> &mut Transform {
        if self.edit_of_matrix().is_some() {
            self.set_pose(self.pose());
        }
        let given = self.pose().unfolded().transform;
        let Some(matrix) = self.details.as_mut().and_then(|details| details.matrix.as_mut()) else {
            return &mut self.transform;
        };
        matrix.unfolded.take();
        &mut matrix.lent.insert(Box::new(Lent { given, current: given })).current
    }

    #[inline]
    fn edit_of_matrix(&self) -> Option<&Transform> {
        let Lent { given, current } = self.details().matrix.as_ref()?.lent.as_deref()?;
        (!current.has_bits_of(given)).then_some(current)
    }

    pub fn set_pivot(&mut self, pivot: [f32; 3]) {
        let pose = self.pose();
        if pose.pivot.map(f32::to_bits) != pivot.map(f32::to_bits) {
            self.set_pose(pose.refolded(Pose { pivot, ..pose.unfolded() }));
        }
    }

    pub fn set_matrix(&mut self, matrix: Option<Matrix>) {
        self.set_pose(Pose { matrix, ..self.pose() });
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let is_plain =
            pose.saved_pivot().is_none() && pose.matrix.is_none() && pose.digits.is_empty();
        let Pose { transform, pivot, matrix, digits } = pose;
        self.transform = transform;
        if self.details.is_some() || !is_plain {
            self.edit_details(|details| {
                (details.pivot, details.matrix, details.digits) =
                    (pivot, matrix.map(NodeMatrix::boxed), digits);
            });
        }
    }

    /// Keeps what `source`, a list or an object of axes, says beyond the floats that `key` has
    /// already been given. If it does not round to those, the key is left with no digits.
    pub fn keep_digits(&mut self, key: PoseKey, source: &Json) {
        let mut pose = self.pose();
        pose.keep_digits(key, source);
        self.set_pose(pose);
    }
}
