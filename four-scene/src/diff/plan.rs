//! Carrying out a patch that is known to fit.

use std::mem::take;

use foldhash::HashSet;

use super::Placement;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::graph::{Graph, Storage};
use crate::model::Sections;
use crate::model::node::Node;

/// All that a patch comes to, worked out before anything changes.
#[derive(Default)]
pub(crate) struct Plan {
    pub added: Vec<Node>,
    pub edited: Vec<(Slot, Node)>,
    pub removed: HashSet<NodeId>,
    pub placements: IdMap<Placement>,
    /// The keys of `placements`, in the patch's order.
    pub placed: Vec<NodeId>,
    /// The globals and the sections, if the patch edits any.
    pub scene: Option<Graph>,
}

impl Plan {
    /// `None` if the node will not be there.
    pub fn parent_after(&self, graph: &Graph<impl Storage>, id: NodeId) -> Option<Option<NodeId>> {
        match self.placements.get(&id) {
            Some(placement) => Some(placement.parent),
            None if self.removed.contains(&id) => None,
            None => graph.tree.slot(id).map(|slot| graph.tree.parent_id(slot)),
        }
    }

    pub fn carry_out(mut self, graph: &mut Graph<impl Storage>) {
        if let Some(scene) = self.scene.take() {
            *graph.tree.node_mut(Slot::SCENE) = scene.tree.node(Slot::SCENE).clone();
            graph.ledger.labels.extend(scene.ledger.labels);
            let Sections { comments, lacked_ids, repeated_bases, .. } =
                take(&mut graph.ledger.sections);
            graph.ledger.sections =
                Sections { comments, lacked_ids, repeated_bases, ..scene.ledger.sections };
        }
        self.edited.drain(..).for_each(|(slot, node)| *graph.tree.node_mut(slot) = node);
        self.added.drain(..).for_each(|node| _ = graph.tree.add_before(node, Slot::SCENE, None));
        self.place_nodes(graph);
        let is_top =
            |slot: &Slot| !graph.tree.parent_id(*slot).is_some_and(|id| self.removed.contains(&id));
        let mut tops: Vec<_> =
            self.removed.iter().filter_map(|&id| graph.tree.slot(id)).filter(is_top).collect();
        tops.sort_unstable();
        tops.into_iter().for_each(|top| graph.despawn(top));
    }

    /// A sibling that a placement names may be gone, since the order is not part of the fit.
    fn place_nodes(&self, graph: &mut Graph<impl Storage>) {
        let mut is_waiting: HashSet<_> = self.placed.iter().copied().collect();
        let mut is_done = HashSet::default();
        for &last in &self.placed {
            let mut run = Vec::new();
            let mut next = Some(last);
            while let Some(id) = next.filter(|id| is_waiting.remove(id)) {
                run.push(id);
                next = self.placements[&id].after;
            }
            for id in run.into_iter().rev() {
                let Placement { parent, after, before } = self.placements[&id];
                let sibling = |other: Option<NodeId>| {
                    let is_settled =
                        |other: &_| !self.placements.contains_key(other) || is_done.contains(other);
                    let is_here = |other: &_| self.parent_after(graph, *other) == Some(parent);
                    graph.tree.slot(other.filter(is_settled).filter(is_here)?)
                };
                let (previous, next) = (sibling(after), sibling(before));
                let (Ok(slot), Ok(under)) = (graph.existing(id), graph.existing_or_scene(parent))
                else {
                    unreachable!("the check has found both")
                };
                match previous.is_some() || after.is_none() {
                    true => graph.tree.move_after(slot, under, previous),
                    false => graph.tree.move_before(slot, under, next),
                }
                is_done.insert(id);
            }
        }
    }
}
