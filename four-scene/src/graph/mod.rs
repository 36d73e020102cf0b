//! Where nodes are stored, and the graph that is made of that storage and a ledger.
//!
//! [`Storage`] is all that an edit needs of storage. [`Tree`] implements it for a `Scene` and a `Document`.
//! A [`Graph`] pairs that storage with its ledger, and answers the questions that take both.

mod assets;
mod document;
mod lending;
mod links;
mod members;
mod meta;
mod nodes;
mod path_keys;
mod recording;
mod references;
mod rigs;
mod tree;
mod walk;

pub use document::Document;
pub(crate) use members::{Membership, Taken};
pub(crate) use meta::decode_meta;
pub(crate) use nodes::{Graph, MOST_NAMES};
pub(crate) use references::{Reference, Typed};
pub(crate) use rigs::Placed;
pub(crate) use tree::Tree;

use std::iter::successors;

use crate::base::id::{NodeId, Slot};
use crate::base::math::determinant;
use crate::codec::component::{Column, Live};
use crate::model::node::{Matrix, Node, multiply};

/// Storage for nodes and their live components. It knows nothing of files or prefabs.
///
/// [`Slot::SCENE`] is the parent of the roots and holds the globals. No method fails, and none runs a
/// user's code but to drop a component.
pub(crate) trait Storage {
    /// The number of nodes.
    fn len(&self) -> usize;

    fn slot(&self, id: NodeId) -> Option<Slot>;

    fn node(&self, slot: Slot) -> &Node;

    fn parent(&self, slot: Slot) -> Slot;

    fn children(&self, parent: Slot) -> impl Iterator<Item = Slot>;

    fn components(&self, slot: Slot) -> impl Iterator<Item = Live<'_>>;

    /// Adds a node whose id is free under `parent`: before the sibling `next`, or else last.
    fn add_before(&mut self, node: Node, parent: Slot, next: Option<Slot>) -> Slot;

    /// Moves a node as [`Self::add_before`] would place it. Several moves may pass through a cycle, so
    /// it is for the caller to see that they do not end in one.
    fn move_before(&mut self, slot: Slot, parent: Slot, next: Option<Slot>);

    /// The node's id must stay.
    fn node_mut(&mut self, slot: Slot) -> &mut Node;

    /// Takes in a batch of components of one type, each in place of any that its node has of that
    /// type. `slot_of` turns the batch's slots into those here.
    fn write(&mut self, batch: Column, slot_of: impl Fn(Slot) -> Slot);

    /// Says whether the node had a live component of this name.
    fn remove_live(&mut self, slot: Slot, name: &str) -> bool;

    /// Removes a whole subtree, given top first, with its components.
    fn despawn(&mut self, subtree: &[Slot]);

    /// The id of a node's parent. A root has none.
    fn parent_id(&self, slot: Slot) -> Option<NodeId> {
        self.parent(slot).as_node().map(|parent| self.node(parent).id)
    }

    fn next_sibling(&self, slot: Slot) -> Option<Slot> {
        self.children(self.parent(slot)).skip_while(|&sibling| sibling != slot).nth(1)
    }

    /// As [`Self::move_before`], but after the sibling `previous`, or else first.
    fn move_after(&mut self, slot: Slot, parent: Slot, previous: Option<Slot>) {
        let next =
            previous.map_or_else(|| self.children(parent).next(), |it| self.next_sibling(it));
        if next != Some(slot) {
            self.move_before(slot, parent, next);
        }
    }

    /// A node, its parent, and so on up to a root.
    fn ancestry(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        successors(slot.as_node(), |&child| self.parent(child).as_node())
    }

    /// `top`, then its descendants, depth first.
    fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
        let mut pending = vec![top];
        std::iter::from_fn(move || {
            let (slot, first) = (pending.pop()?, pending.len());
            pending.extend(self.children(slot));
            pending[first..].reverse();
            Some(slot)
        })
    }

    /// Whether `slot` is `top` or one of its descendants.
    fn is_within(&self, slot: Slot, top: Slot) -> bool {
        // The path up cannot be longer than the subtree is large, and either may be the short one.
        self.ancestry(slot).zip(self.subtree(top)).any(|(ancestor, _)| ancestor == top)
    }

    fn is_mirrored(&self, slot: Slot) -> bool {
        self.world_matrix(slot).is_some_and(|matrix| determinant(&matrix) < 0.0)
    }

    fn world_matrix(&self, slot: Slot) -> Option<Matrix> {
        // From the root down, to round as `Tree::world_matrices` does.
        let ancestry: Vec<_> = self.ancestry(slot).collect();
        let locals = ancestry.iter().rev().map(|&ancestor| self.node(ancestor).local_matrix());
        locals.reduce(|parent, child| multiply(&parent, &child))
    }
}
