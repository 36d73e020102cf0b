//! What a node holds besides its live components and its place in the tree.

mod carried_digits;
mod digits;
mod footprint;
mod keys;
mod matrix;
mod pose;
mod transform;

use smol_str::SmolStr;

pub(crate) use carried_digits::CARRIED_DIGITS;
pub(crate) use footprint::{LABEL_COST, NODE_COST, PLACE_IN_TREE};

pub(crate) use keys::{
    OVERRIDABLE_KEYS, differs as node_key_differs, read as read_node_key, write as write_node_key,
    write_all as write_node_keys, write_pose,
};
pub(crate) use pose::{NodeMatrix, Pose, PoseKey};
pub use transform::Transform;
pub(crate) use transform::{Matrix, multiply};

use self::digits::Digits;
use self::transform::unless_equal;
use crate::base::id::NodeId;
use crate::codec::component::{Payload, Payloads};
use crate::codec::json::{Json, Members};

/// The node key that holds an instance's link.
pub(crate) const INSTANCE: &str = "instance";

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub id: NodeId,
    pub name: SmolStr,
    pub transform: Transform,
    pub details: Option<Box<Details>>,
}

/// What few nodes have, boxed to keep the others small.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub pivot: [f32; 3],
    /// Takes the place of the transform and the pivot.
    pub matrix: Option<Box<NodeMatrix>>,
    pub digits: Digits,
    pub is_hidden: bool,
    /// The node keys that this build does not know. In a document, an instance's link is among them.
    pub unknown_keys: Members,
    /// Components that are not live, by name.
    pub payloads: Payloads,
}

static NO_DETAILS: Details = Details {
    pivot: [0.0; 3],
    matrix: None,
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
        Self { id, name: name.into(), transform: Transform::IDENTITY, details: None }
    }

    /// What fills a slot that is free, or whose node is still being read.
    #[inline]
    pub fn blank() -> Self {
        Self::new(NodeId::from_bits(0), "")
    }

    #[inline]
    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    pub fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// Edits the details, and frees their box if nothing in them would be saved.
    pub fn edit_details<T>(&mut self, edit: impl FnOnce(&mut Details) -> T) -> T {
        let result = edit(self.details_mut());
        self.details.take_if(|details| {
            let has_pose = details.saved_pivot().is_some() || details.matrix.is_some();
            !has_pose
                && details.digits.is_empty()
                && !details.is_hidden
                && details.unknown_keys.is_empty()
                && details.payloads.is_empty()
        });
        result
    }

    pub fn payloads(&self) -> impl Iterator<Item = (&str, &Payload)> {
        self.details().payloads.iter().map(|(name, payload)| (name.as_str(), payload))
    }

    #[inline]
    pub fn remove_payload(&mut self, name: &str) -> bool {
        self.details.as_mut().is_some_and(|details| details.payloads.remove(name).is_some())
    }

    /// Every untyped value that the node holds.
    pub fn json_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        self.details.iter_mut().flat_map(|details| {
            let payloads = details.payloads.values_mut().map(|payload| &mut payload.json);
            payloads.chain(details.unknown_keys.iter_mut().map(|(_, value)| value))
        })
    }

    /// A node key that has no field of its own.
    pub fn other_key(&self, key: &str) -> Option<&Json> {
        self.details().unknown_keys.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn set_other_key(&mut self, key: &str, value: Option<Json>) {
        self.edit_details(|details| {
            let keys = &mut details.unknown_keys;
            match (keys.iter().position(|(name, _)| name == key), value) {
                (Some(place), Some(value)) => keys[place].1 = value,
                (Some(place), None) => drop(keys.remove(place)),
                (None, Some(value)) => keys.push((key.into(), value)),
                (None, None) => {}
            }
        });
    }

    /// The link as a document has it. A scene has its links in the ledger.
    pub fn written_link(&self) -> Option<&Json> {
        self.other_key(INSTANCE)
    }

    pub fn local_matrix(&self) -> Matrix {
        match self.details() {
            Details { matrix: None, pivot, .. } => self.transform.to_matrix(*pivot),
            _ => self.pose().to_matrix(),
        }
    }

    /// Whether both would be saved alike, live components apart.
    pub fn says_the_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.details(), other.details());
        (self.id, &self.name, ours.is_hidden) == (other.id, &other.name, theirs.is_hidden)
            && (&ours.unknown_keys, &ours.payloads) == (&theirs.unknown_keys, &theirs.payloads)
            && self.pose().says_the_same(&other.pose())
    }
}

impl Details {
    pub fn saved_pivot(&self) -> Option<&[f32; 3]> {
        unless_equal(&self.pivot, &NO_DETAILS.pivot)
    }
}
