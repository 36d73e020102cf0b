//! The memory that nodes take, for a load's budget.

use smol_str::SmolStr;

use super::tree::Links;
use super::{Extra, Host, Node};
use crate::budget::{block_of, entry_of, small_string};
use crate::component::Payloads;
use crate::id::{NodeId, Slot};
use crate::json::members_footprint;

/// A node in a tree, with the room that the tree keeps to grow.
pub(crate) const NODE_COST: u64 =
    3 * (size_of::<Node>() + size_of::<Links>()) as u64 / 2 + entry_of::<(NodeId, Slot)>();

/// An entry among a tree's labels, without a long label's text.
pub(crate) const LABEL_COST: u64 = entry_of::<(NodeId, SmolStr)>();

impl Node {
    /// The memory that a clone takes beyond itself, leaving aside the JSON of `payloads` payloads.
    pub fn footprint(&self, payloads: usize) -> u64 {
        let extra = self.extra();
        block_of::<Extra>(usize::from(self.extra.is_some() || payloads > 0))
            + block_of::<[f32; 16]>(usize::from(extra.matrix.is_some()))
            + small_string(self.name.len())
            + members_footprint(&extra.unknown_keys)
            + Payloads::footprint(payloads)
    }

    /// The memory that a clone takes in a tree, payloads and all.
    pub fn cost_of_copy(&self) -> u64 {
        let payloads = self.payloads().map(|(_, payload)| payload.json.footprint());
        NODE_COST + self.footprint(self.extra().payloads.len()) + payloads.sum::<u64>()
    }

    /// What one more payload takes, beyond its JSON.
    pub fn cost_of_another_payload(&self) -> u64 {
        let count = self.extra().payloads.len();
        block_of::<Extra>(usize::from(self.extra.is_none()))
            + (Payloads::footprint(count + 1) - Payloads::footprint(count))
    }
}

impl Host {
    /// About how many bytes of a file a document's nodes and payloads stand for.
    pub fn content_size(&self) -> usize {
        let nodes = self.tree.slots_with_extra().map(|slot| self.tree.node(slot));
        let payloads = nodes
            .flat_map(Node::payloads)
            .map(|(_, it)| it.json.least_text() + size_of::<NodeId>());
        payloads.sum()
    }
}
