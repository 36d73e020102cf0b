//! Carrying out a patch that is known to fit.

use foldhash::HashSet;

use super::Placement;
use crate::host::{Host, Node};
use crate::id::{IdMap, NodeId, Slot};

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
    pub scene: Option<Host>,
}

impl Plan {
    /// `None` if the node will not be there.
    pub fn parent_after(&self, host: &Host, id: NodeId) -> Option<Option<NodeId>> {
        match self.placements.get(&id) {
            Some(placement) => Some(placement.parent),
            None if self.removed.contains(&id) => None,
            None => host.tree.slot(id).map(|slot| host.tree.parent_id(slot)),
        }
    }

    pub fn carry_out(mut self, host: &mut Host) {
        if let Some(mut scene) = self.scene.take() {
            *host.tree.node_mut(Slot::SCENE) = scene.tree.node(Slot::SCENE).clone();
            host.tree.labels.extend(scene.tree.labels);
            scene.sections.had_comments = host.sections.had_comments;
            host.sections = scene.sections;
        }
        self.edited.drain(..).for_each(|(slot, node)| *host.tree.node_mut(slot) = node);
        self.added.drain(..).for_each(|node| _ = host.tree.add(node, Slot::SCENE));
        self.place_nodes(host);
        let is_top =
            |slot: &Slot| !host.tree.parent_id(*slot).is_some_and(|id| self.removed.contains(&id));
        let mut tops: Vec<_> =
            self.removed.iter().filter_map(|&id| host.tree.slot(id)).filter(is_top).collect();
        tops.sort_unstable();
        tops.into_iter().for_each(|top| host.despawn(top));
    }

    /// A sibling that a placement names may be gone, since the order is not part of the fit.
    fn place_nodes(&self, host: &mut Host) {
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
                    let is_here = |other: &_| self.parent_after(host, *other) == Some(parent);
                    host.tree.slot(other.filter(is_settled).filter(is_here)?)
                };
                let (previous, next) = (sibling(after), sibling(before));
                let (Ok(slot), Ok(under)) =
                    (host.tree.existing(id), host.tree.existing_or_scene(parent))
                else {
                    unreachable!("the check has found both")
                };
                match previous.is_some() || after.is_none() {
                    true => host.tree.move_after(slot, under, previous),
                    false => host.tree.move_before(slot, under, next),
                }
                is_done.insert(id);
            }
        }
    }
}
