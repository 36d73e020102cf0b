//! Which nodes are in the result, and under which parents.

use foldhash::HashSet;

use super::comments::has_new_comments;
use super::links::{Listings, instances, link_of, listings, relisted};
use super::sides::{Conflict, Side, Sides};
use crate::base::error::ValuePath;
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::codec::parts::{is_same, is_same_or_absent};
use crate::diff::compare::placed;
use crate::diff::cycles::cycles;
use crate::diff::record;
use crate::graph::{Graph, Storage, Tree};
use crate::model::comments::Comments;

/// One side's tree, and the nodes that it added, moved or reordered.
struct Edited<'t> {
    side: Side,
    graph: &'t Graph,
    placed: HashSet<NodeId>,
}

impl<'t> Edited<'t> {
    fn new(side: Side, graph: &'t Graph, base: &Graph) -> Self {
        let tree = &graph.tree;
        let is_placed = placed(&base.tree, tree, &|_| false);
        let slots = tree.subtree(Slot::SCENE).filter(|slot| is_placed[slot.index()]);
        let mut placed: HashSet<_> = slots.map(|slot| tree.node(slot).id).collect();
        // A node that moves from one member to another keeps its instance as its parent.
        for (id, link) in instances(graph).filter(|&(id, link)| link_of(base, id) != Some(link)) {
            let (before, now) = (listings(link_of(base, id)), listings(Some(link)));
            let member = |listings: &Listings, child| {
                listings.get(&child).and_then(Option::as_deref).map(NodeId::spelled)
            };
            let moved = relisted(&before, &now)
                .into_iter()
                .filter(|&child| member(&before, child) != member(&now, child));
            placed.extend(moved);
        }
        Self { side, graph, placed }
    }

    fn nodes(&self) -> impl Iterator<Item = (NodeId, Option<NodeId>)> + use<'t> {
        let tree = &self.graph.tree;
        tree.subtree(Slot::SCENE).skip(1).map(|slot| (tree.node(slot).id, tree.parent_id(slot)))
    }

    fn describe(&self, parent: Option<NodeId>) -> String {
        let slot = parent.and_then(|id| self.graph.tree.slot(id));
        slot.map_or("among the roots".to_owned(), |slot| {
            format!("under node {}", self.graph.describe(slot).text)
        })
    }
}

/// `None` if the tree lacks the node.
fn parent_in(tree: &Tree, id: NodeId) -> Option<Option<NodeId>> {
    tree.slot(id).map(|slot| tree.parent_id(slot))
}

/// Whether the other side got this node by unpacking an instance whose link the favoured side edited.
/// That link stays, and its members need their ids.
fn is_member_of_kept_link(graphs: Sides<&Graph>, id: NodeId) -> bool {
    let label = graphs.other.ledger.labels.get(id).unwrap_or_default();
    Scope::splits(label).any(|(instance, _)| {
        let links = graphs.map(|graph| link_of(graph, instance));
        links.other.is_none()
            && links.favoured.is_some()
            && !is_same_or_absent(links.base, links.favoured)
    })
}

pub(super) struct Hierarchy<'t> {
    /// Every node of the result, with its parent.
    pub parents: IdMap<Option<NodeId>>,
    /// The nodes that are only there to settle a conflict: the other side deleted them.
    pub restored: Vec<NodeId>,
    pub conflicts: Vec<Conflict>,
    trees: Sides<&'t Tree>,
    /// Those of the base.
    comments: &'t Comments,
    /// The nodes that have the other side's parent in place of the favoured side's.
    moved_by_other: Vec<NodeId>,
}

impl<'t> Hierarchy<'t> {
    pub fn merge(graphs: Sides<&'t Graph>) -> Self {
        let trees = graphs.map(|graph| &graph.tree);
        let favoured = Edited::new(graphs.side, graphs.favoured, graphs.base);
        let other = Edited::new(graphs.side.opposite(), graphs.other, graphs.base);
        let (parents, restored, conflicts, moved_by_other) = Default::default();
        let comments = &graphs.base.ledger.sections.comments;
        let mut merged = Self { parents, restored, conflicts, trees, comments, moved_by_other };
        merged.parents.reserve(trees.favoured.len());
        let needed = merged.take_favoured(&favoured, &other);
        merged.take_other(&other, |id| is_member_of_kept_link(graphs, id));
        needed.into_iter().for_each(|id| merged.restore(id));
        while merged.undo_cycles() {}
        merged
    }

    fn conflict(&mut self, id: NodeId, key: Option<&str>, message: String) {
        let path = ValuePath::of_keys(key.as_slice());
        self.conflicts.push(Conflict { node: Some(id), path, message });
    }

    /// Returns the nodes that the other side deleted and this one needs.
    fn take_favoured(&mut self, favoured: &Edited<'_>, other: &Edited<'_>) -> Vec<NodeId> {
        let mut needed = Vec::new();
        for (id, own_parent) in favoured.nodes() {
            let parent = match (parent_in(self.trees.base, id), parent_in(&other.graph.tree, id)) {
                (Some(_), None) => {
                    needed.extend(self.is_deleted_against_edit(id, favoured).then_some(id));
                    continue;
                }
                (former, Some(other_parent)) if other_parent != own_parent => {
                    let moved = |side: &Edited<'_>, parent| {
                        former != Some(parent) || side.placed.contains(&id)
                    };
                    match (moved(favoured, own_parent), moved(other, other_parent)) {
                        (false, _) => {
                            self.moved_by_other.push(id);
                            self.parents.insert(id, other_parent);
                            continue;
                        }
                        (true, true) => {
                            let places =
                                [favoured.describe(own_parent), other.describe(other_parent)];
                            self.placed_two_ways(id, places);
                            own_parent
                        }
                        (true, false) => own_parent,
                    }
                }
                _ => own_parent,
            };
            self.parents.insert(id, parent);
            needed.extend(
                parent.filter(|_| self.is_under_deleted(id, parent, favoured, &other.graph.tree)),
            );
        }
        needed
    }

    fn placed_two_ways(&mut self, id: NodeId, [favoured, other]: [String; 2]) {
        let places = Sides { side: self.trees.side, base: String::new(), favoured, other };
        let [ours, theirs] = places.ours_and_theirs();
        self.conflict(id, Some("parent"), format!("ours puts it {ours}, and theirs {theirs}"));
    }

    /// What the other side put under a node that is gone is left out, or goes back to where it was.
    fn take_other(&mut self, other: &Edited<'_>, is_taken: impl Fn(NodeId) -> bool) {
        let favoured = self.trees.favoured;
        for (id, parent) in other.nodes().filter(|&(id, _)| favoured.slot(id).is_none()) {
            if self.trees.base.slot(id).is_some() {
                self.is_deleted_against_edit(id, other);
            } else if !self.is_under_deleted(id, parent, other, favoured)
                && self.has(parent)
                && !is_taken(id)
            {
                self.parents.insert(id, parent);
            }
        }
        for id in self.moved_by_other.clone() {
            if !self.has(self.parents[&id]) {
                self.is_under_deleted(id, self.parents[&id], other, favoured);
                self.undo_move(id);
            }
        }
    }

    fn has(&self, parent: Option<NodeId>) -> bool {
        parent.is_none_or(|id| self.parents.contains_key(&id))
    }

    /// For a node that `editor` has and its opposite deleted. Notes the conflict.
    fn is_deleted_against_edit(&mut self, id: NodeId, editor: &Edited<'_>) -> bool {
        let [before, now] = [self.trees.base, &editor.graph.tree]
            .map(|tree| tree.slot(id).map(|slot| tree.node(slot)));
        let is_edited = before.zip(now).is_some_and(|(before, now)| {
            !before.says_the_same(now) && !is_same(&record::of_node(before), &record::of_node(now))
        });
        let verb = match (is_edited, editor.placed.contains(&id)) {
            (true, _) => "edited",
            (false, true) => "moved",
            (false, false) if has_new_comments(self.comments, editor.graph, id) => "commented on",
            (false, false) => return false,
        };
        let (side, opposite) = (editor.side, editor.side.opposite());
        self.conflict(id, None, format!("deleted in {opposite}, and {verb} in {side}"));
        true
    }

    /// For a node that `editor` has under `parent`. Notes the conflict.
    fn is_under_deleted(
        &mut self,
        id: NodeId,
        parent: Option<NodeId>,
        editor: &Edited<'_>,
        opposite: &Tree,
    ) -> bool {
        let is_deleted = |id| self.trees.base.slot(id).is_some() && opposite.slot(id).is_none();
        let is_deleted = parent.is_some_and(is_deleted);
        if is_deleted {
            let (side, place) = (editor.side, editor.describe(parent));
            let message = format!("{side} puts it {place}, which {} deleted", side.opposite());
            self.conflict(id, Some("parent"), message);
        }
        is_deleted
    }

    fn undo_move(&mut self, id: NodeId) {
        let parent = parent_in(self.trees.favoured, id).flatten();
        self.parents.insert(id, parent);
        parent.into_iter().for_each(|parent| self.restore(parent));
    }

    /// Says whether there were any. Undoing the moves of one cycle can close another.
    fn undo_cycles(&mut self) -> bool {
        let starts = self.moved_by_other.iter().copied();
        let found = cycles(starts, |id| self.parents.get(&id).copied().flatten());
        for &id in found.iter().flatten() {
            let parents = self.trees.map(|tree| parent_in(tree, id));
            if parents.base.is_some_and(|former| former != self.parents[&id])
                && parents.favoured != parents.other
            {
                let message = "together, the moves of both sides put this node under itself";
                self.conflict(id, Some("parent"), message.to_owned());
            }
            if parents.favoured.is_some_and(|parent| parent != self.parents[&id]) {
                self.undo_move(id);
            }
        }
        !found.is_empty()
    }

    /// Brings back a node of the favoured side, with all that was deleted in one piece with it.
    pub fn restore(&mut self, id: NodeId) {
        let tree = self.trees.favoured;
        let is_gone = |parents: &IdMap<_>, slot| !parents.contains_key(&tree.node(slot).id);
        let ancestry = tree.slot(id).into_iter().flat_map(|slot| tree.ancestry(slot));
        let mut pending =
            Vec::from_iter(ancestry.take_while(|&slot| is_gone(&self.parents, slot)).last());
        while let Some(slot) = pending.pop() {
            self.parents.insert(tree.node(slot).id, tree.parent_id(slot));
            self.restored.push(tree.node(slot).id);
            pending.extend(tree.children(slot).filter(|&child| is_gone(&self.parents, child)));
        }
    }
}
