//! What a node holds besides its live components and its place in the tree.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::Transform;
use super::transform::Matrix;
use crate::component::Payload;
use crate::id::NodeId;
use crate::json::{Json, Members};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub id: NodeId,
    pub name: SmolStr,
    pub transform: Transform,
    pub extra: Option<Box<Extra>>,
}

/// What few nodes have, boxed to keep the others small.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extra {
    pub pivot: [f32; 3],
    /// Takes the place of the transform and the pivot.
    pub matrix: Option<Box<Matrix>>,
    pub is_hidden: bool,
    /// The link of a prefab instance, and the node keys that this build does not know.
    pub unknown_keys: Members,
    /// Components that are not live, by name.
    pub payloads: BTreeMap<SmolStr, Payload>,
}

/// A vector, unless it is at its default and so left out of a file.
type Saved<'v, const N: usize> = Option<&'v [f32; N]>;

static NO_EXTRA: Extra = Extra {
    pivot: [0.0; 3],
    matrix: None,
    is_hidden: false,
    unknown_keys: Vec::new(),
    payloads: BTreeMap::new(),
};

impl Node {
    /// The keys of a node in a text file, in the order that they are written.
    pub const KEYS: [&str; 10] = [
        "id",
        "name",
        "parent",
        "position",
        "rotation",
        "scale",
        "pivot",
        "matrix",
        "visible",
        "components",
    ];

    #[inline]
    pub fn new(id: NodeId, name: &str) -> Self {
        Self { id, name: name.into(), transform: Transform::IDENTITY, extra: None }
    }

    /// What fills a slot that is free, or whose node is still being read.
    #[inline]
    pub fn blank() -> Self {
        Self::new(NodeId::from_bits(0), "")
    }

    #[inline]
    pub fn extra(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }

    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// Edits the extra, and frees its box if nothing in it would be saved.
    pub fn edit_extra<T>(&mut self, edit: impl FnOnce(&mut Extra) -> T) -> T {
        let result = edit(self.extra_mut());
        self.extra.take_if(|extra| {
            let has_pose = extra.saved_pivot().is_some() || extra.matrix.is_some();
            !has_pose
                && !extra.is_hidden
                && extra.unknown_keys.is_empty()
                && extra.payloads.is_empty()
        });
        result
    }

    pub fn payloads(&self) -> impl Iterator<Item = (&str, &Payload)> {
        self.extra().payloads.iter().map(|(name, payload)| (name.as_str(), payload))
    }

    #[inline]
    pub fn remove_payload(&mut self, name: &str) -> bool {
        self.extra.as_mut().is_some_and(|extra| extra.payloads.remove(name).is_some())
    }

    /// Every untyped value that the node holds.
    pub fn json_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        self.extra.iter_mut().flat_map(|extra| {
            let payloads = extra.payloads.values_mut().map(|payload| &mut payload.json);
            payloads.chain(extra.unknown_keys.iter_mut().map(|(_, value)| value))
        })
    }

    pub fn local_matrix(&self) -> Matrix {
        let extra = self.extra();
        extra.matrix.as_deref().copied().unwrap_or_else(|| self.transform.to_matrix(extra.pivot))
    }

    /// Whether both would be saved alike, live components apart.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.extra(), other.extra());
        (self.id, &self.name, ours.is_hidden) == (other.id, &other.name, theirs.is_hidden)
            && (&ours.unknown_keys, &ours.payloads) == (&theirs.unknown_keys, &theirs.payloads)
            && self.pose_bits().eq(other.pose_bits())
    }

    /// `None` for a NaN, of which text has only one.
    fn pose_bits(&self) -> impl Iterator<Item = Option<u32>> {
        let (Transform { position, rotation, scale }, extra) = (&self.transform, self.extra());
        let matrix = extra.matrix.as_deref().into_iter().flatten();
        let floats = position.iter().chain(rotation).chain(scale).chain(&extra.pivot).chain(matrix);
        floats.map(|float| (!float.is_nan()).then(|| float.to_bits()))
    }

    /// Position, rotation and scale, each unless it is at its default.
    #[inline]
    pub fn saved_transform(&self) -> (Saved<'_, 3>, Saved<'_, 4>, Saved<'_, 3>) {
        let (own, identity) = (&self.transform, &Transform::IDENTITY);
        (
            unless_equal(&own.position, &identity.position),
            unless_equal(&own.rotation, &identity.rotation),
            unless_equal(&own.scale, &identity.scale),
        )
    }
}

impl Extra {
    pub fn saved_pivot(&self) -> Option<&[f32; 3]> {
        unless_equal(&self.pivot, &NO_EXTRA.pivot)
    }
}

/// Compares bits, so that -0.0 is saved.
#[inline]
fn unless_equal<'v, const N: usize>(
    value: &'v [f32; N],
    default: &[f32; N],
) -> Option<&'v [f32; N]> {
    (value.map(f32::to_bits) != default.map(f32::to_bits)).then_some(value)
}
