//! The memory that nodes take, for a load's budget.

use smol_str::SmolStr;

use super::{Details, Node, NodeMatrix};
use crate::base::budget::{block_of, entry_of, small_string};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::Payloads;
use crate::codec::json::members_footprint;

/// What a tree notes of a node's parent, children and siblings.
pub(crate) const PLACE_IN_TREE: usize = 5 * size_of::<Slot>();

/// A node in a tree, with the room that the tree keeps to grow.
pub(crate) const NODE_COST: u64 =
    3 * (size_of::<Node>() + PLACE_IN_TREE) as u64 / 2 + entry_of::<(NodeId, Slot)>();

/// An entry among a tree's labels, without a long label's text.
pub(crate) const LABEL_COST: u64 = entry_of::<(NodeId, SmolStr)>();

impl Node {
    /// The memory that a clone takes beyond itself, leaving aside the JSON of `payloads` payloads.
    pub fn footprint(&self, payloads: usize) -> u64 {
        let details = self.details();
        block_of::<Details>(usize::from(self.details.is_some() || payloads > 0))
            + block_of::<NodeMatrix>(usize::from(details.matrix.is_some()))
            + small_string(self.name.len())
            + members_footprint(&details.unknown_keys)
            + Payloads::footprint(payloads)
    }

    /// The memory that a clone takes in a tree, payloads and all.
    pub fn cost_of_copy(&self) -> u64 {
        let payloads = self.payloads().map(|(_, payload)| payload.json.footprint());
        NODE_COST + self.footprint(self.details().payloads.len()) + payloads.sum::<u64>()
    }

    /// What one more payload takes, beyond its JSON.
    pub fn cost_of_another_payload(&self) -> u64 {
        let count = self.details().payloads.len();
        block_of::<Details>(usize::from(self.details.is_none()))
            + (Payloads::footprint(count + 1) - Payloads::footprint(count))
    }
}
