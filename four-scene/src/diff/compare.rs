//! From two graphs to the changes between them.

use foldhash::HashMap;

use super::edits::edits;
use super::level::Level;
use super::{Change, Placement, poses, record};
use crate::base::id::{NodeId, Slot};
use crate::codec::parts::displaced;
use crate::graph::{Graph, Storage, Tree};

/// Says whether a node is known not to have moved. Where siblings are left out of both graphs, such a
/// node stands at each end of the gap, and whatever has passed it has moved.
pub(crate) type IsAnchor<'a> = &'a dyn Fn(NodeId) -> bool;

/// The graphs must be untyped. The sections' changes come first, then the removed nodes, then the rest
/// in the order of `new`, so that a parent is added before its children.
pub(crate) fn changes(old: &Graph, new: &Graph, is_anchor: IsAnchor<'_>) -> Vec<Change> {
    let of_scene = edits(Level::Scene, &record::of_scene(old), &record::of_scene(new));
    let mut changes: Vec<_> =
        of_scene.into_iter().map(|edit| Change::Edit { node: None, edit }).collect();
    let (old, new) = (&old.tree, &new.tree);
    let is_placed = placed(old, new, is_anchor);
    let to = placements(new, |slot| is_placed[slot.index()]);
    let from = placements(old, |slot| {
        new.slot(old.node(slot).id).is_none_or(|slot| is_placed[slot.index()])
    });
    for slot in old.subtree(Slot::SCENE).skip(1) {
        let node = old.node(slot);
        if new.slot(node.id).is_none() {
            let record = record::of_node_as_saved(node);
            changes.push(Change::Remove { node: node.id, from: from[&slot], record });
        }
    }
    for slot in new.subtree(Slot::SCENE).skip(1) {
        let node = new.node(slot);
        let Some(former) = old.slot(node.id) else {
            let record = record::of_node_as_saved(node);
            changes.push(Change::Add { node: node.id, to: to[&slot], record });
            continue;
        };
        if is_placed[slot.index()] {
            changes.push(Change::Move { node: node.id, from: from[&former], to: to[&slot] });
        }
        if !old.node(former).says_the_same(node) {
            let mut found =
                edits(Level::Node, &record::of_node(old.node(former)), &record::of_node(node));
            found.extend(poses::holding_the_matrix(&old.node(former).pose(), &node.pose()));
            changes
                .extend(found.into_iter().map(|edit| Change::Edit { node: Some(node.id), edit }));
        }
    }
    changes
}

/// By slot of `new`: whether the node was added, moved or reordered.
pub(super) fn placed(old: &Tree, new: &Tree, is_anchor: IsAnchor<'_>) -> Vec<bool> {
    // By slot of `old`: the last anchor among the siblings before it, and its rank.
    let mut old_places = vec![(None, 0); old.slot_count()];
    for parent in old.subtree(Slot::SCENE) {
        let mut anchor = None;
        for (rank, child) in old.children(parent).enumerate() {
            old_places[child.index()] = (anchor, rank);
            anchor = Some(old.node(child).id).filter(|&id| is_anchor(id)).or(anchor);
        }
    }
    let rank_after = |anchor, slot| {
        let former = old.slot(new.node(slot).id)?;
        let (former_anchor, rank) = old_places[former.index()];
        (old.parent_id(former) == new.parent_id(slot) && former_anchor == anchor).then_some(rank)
    };
    let mut is_placed = vec![false; new.slot_count()];
    for parent in new.subtree(Slot::SCENE) {
        let children = Vec::from_iter(new.children(parent));
        for run in children.chunk_by(|_, &next| !is_anchor(new.node(next).id)) {
            let anchor = Some(new.node(run[0]).id).filter(|&id| is_anchor(id));
            let run = &run[usize::from(anchor.is_some())..];
            let ranks = Vec::from_iter(run.iter().map(|&slot| rank_after(anchor, slot)));
            for (child, is_displaced) in run.iter().zip(displaced(&ranks)) {
                is_placed[child.index()] = is_displaced;
            }
        }
    }
    is_placed
}

fn placements(tree: &Tree, is_placed: impl Fn(Slot) -> bool) -> HashMap<Slot, Placement> {
    let (mut placements, mut run) = (HashMap::default(), Vec::new());
    for parent in tree.subtree(Slot::SCENE) {
        let mut after = None;
        for child in tree.children(parent) {
            let id = Some(tree.node(child).id);
            if is_placed(child) {
                run.push((child, Placement { parent: tree.parent_id(child), after, before: None }));
            } else {
                let anchored = |(slot, open)| (slot, Placement { before: id, ..open });
                placements.extend(run.drain(..).map(anchored));
            }
            after = id;
        }
        placements.extend(run.drain(..));
    }
    placements
}
