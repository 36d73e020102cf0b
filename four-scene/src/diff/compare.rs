//! From two graphs to the changes between them.

use foldhash::HashMap;

use super::edits::edits;
use super::level::Level;
use super::sequence::displaced;
use super::{Change, Placement, poses, record};
use crate::base::id::Slot;
use crate::host::{Graph, Host, Tree};

/// The graphs must be untyped. The sections' changes come first, then the removed nodes, then the rest
/// in the order of `new`, so that a parent is added before its children.
pub(crate) fn changes(old: &Graph, new: &Graph) -> Vec<Change> {
    let of_scene = edits(Level::Scene, &record::of_scene(old), &record::of_scene(new));
    let mut changes: Vec<_> =
        of_scene.into_iter().map(|edit| Change::Edit { node: None, edit }).collect();
    let (old, new) = (&old.tree, &new.tree);
    let is_placed = placed(old, new);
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
pub(super) fn placed(old: &Tree, new: &Tree) -> Vec<bool> {
    let mut old_ranks = vec![0; old.slot_count()];
    old.subtree(Slot::SCENE).enumerate().for_each(|(rank, slot)| old_ranks[slot.index()] = rank);
    let rank_among_siblings = |slot| {
        let former = old.slot(new.node(slot).id)?;
        (old.parent_id(former) == new.parent_id(slot)).then(|| old_ranks[former.index()])
    };
    let mut is_placed = vec![false; new.slot_count()];
    for parent in new.subtree(Slot::SCENE) {
        let ranks: Vec<_> = new.children(parent).map(rank_among_siblings).collect();
        for (child, is_displaced) in new.children(parent).zip(displaced(&ranks)) {
            is_placed[child.index()] = is_displaced;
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
