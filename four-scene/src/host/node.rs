//! What a node holds besides its live components and its place in the tree.

use std::sync::OnceLock;

use smol_str::SmolStr;

use super::Transform;
use super::digits::Digits;
use super::pose::Lent;
use super::transform::{Matrix, unless_equal};
use crate::component::{Payload, Payloads};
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
    /// An edit of the matrix, which only [`Node::pose`] takes into account.
    pub(super) lent: Option<Box<Lent>>,
    /// What [`Node::effective_transform`] has made of the matrix since the pose last changed.
    pub(super) unfolded: OnceLock<Box<Transform>>,
    pub digits: Digits,
    pub is_hidden: bool,
    /// The link of a prefab instance, and the node keys that this build does not know.
    pub unknown_keys: Members,
    /// Components that are not live, by name.
    pub payloads: Payloads,
}

static NO_EXTRA: Extra = Extra {
    pivot: [0.0; 3],
    matrix: None,
    lent: None,
    unfolded: OnceLock::new(),
    digits: Digits::NONE,
    is_hidden: false,
    unknown_keys: Vec::new(),
    payloads: Payloads::new(),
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
                && extra.digits.is_empty()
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
        match self.extra() {
            Extra { matrix: None, pivot, .. } => self.transform.to_matrix(*pivot),
            _ => self.pose().to_matrix(),
        }
    }

    /// Whether both would be saved alike, live components apart.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.extra(), other.extra());
        (self.id, &self.name, ours.is_hidden) == (other.id, &other.name, theirs.is_hidden)
            && (&ours.unknown_keys, &ours.payloads) == (&theirs.unknown_keys, &theirs.payloads)
            && self.pose().says_the_same(&other.pose())
    }
}

impl Extra {
    pub fn saved_pivot(&self) -> Option<&[f32; 3]> {
        unless_equal(&self.pivot, &NO_EXTRA.pivot)
    }
}
