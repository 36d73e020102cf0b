//! Siblings that have one name and no `id`.
//!
//! Their ids come from their places, so deleting or inserting one hands each later one's id to
//! another. Matching those by id would put an edit on the wrong node.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::sides::Conflict;
use crate::base::error::quote;
use crate::base::id::{NodeId, Slot};
use crate::codec::parts::align;
use crate::diff::record;
use crate::graph::{Graph, Storage, Tree};
use crate::model::node::Node;

pub(super) struct Namesakes {
    parent: Option<NodeId>,
    name: SmolStr,
}

impl Namesakes {
    /// Those that both sides changed, and among which one side has shifted the ids.
    pub fn confused(base: &Tree, sides: [&Graph; 2]) -> Vec<Self> {
        let firsts = base.subtree(Slot::SCENE).skip(1).filter_map(|slot| {
            let (node, parent) = (base.node(slot), base.parent_id(slot));
            let is_first = node.id == NodeId::derived(parent, &node.name, 0);
            is_first.then(|| Self { parent, name: node.name.clone() })
        });
        firsts.filter(|namesakes| namesakes.are_confused(base, sides)).collect()
    }

    fn are_confused(&self, base: &Tree, sides: [&Graph; 2]) -> bool {
        let [base, ours, theirs] =
            [base, &sides[0].tree, &sides[1].tree].map(|tree| self.nodes(tree));
        let is_unsure = |graph: &Graph, side: &[&Node]| {
            has_shifted(&base, side)
                || graph.ledger.sections.lacked_ids && may_have_shifted(&base, side)
        };
        let differ = |a: &[&Node], b: &[&Node]| {
            a.len() != b.len() || a.iter().zip(b).any(|(a, b)| !a.says_the_same(b))
        };
        // Deleting all of them is the same whichever is which.
        let has_changed = |side: &[&Node]| !side.is_empty() && differ(&base, side);
        has_changed(&ours)
            && has_changed(&theirs)
            && differ(&ours, &theirs)
            && (is_unsure(sides[0], &ours) || is_unsure(sides[1], &theirs))
    }

    fn nodes<'t>(&self, tree: &'t Tree) -> Vec<&'t Node> {
        let slots =
            (0..).map_while(|place| tree.slot(NodeId::derived(self.parent, &self.name, place)));
        slots
            .take_while(|&slot| tree.parent_id(slot) == self.parent)
            .map(|slot| tree.node(slot))
            .collect()
    }

    pub fn conflict(&self) -> Conflict {
        let name = quote(&self.name);
        Conflict::among_children(self.parent, |children| {
            format!(
                "both sides changed {children} named {name}, which had no ids to tell them apart"
            )
        })
    }

    /// Takes back what `side` did to them, so that a merge has them as its opposite does.
    pub fn revert(&self, base: &Tree, side: &mut Graph) {
        let former = self.nodes(base);
        let added = self.nodes(&side.tree).into_iter().skip(former.len());
        for slot in Vec::from_iter(added.filter_map(|node| side.tree.slot(node.id))) {
            if side.tree.children(slot).next().is_none() {
                side.despawn(slot);
            }
        }
        let Ok(parent) = side.existing_or_scene(self.parent) else { return };
        let (tree, mut previous) = (&mut side.tree, None);
        for node in former {
            let slot = tree.slot(node.id).unwrap_or_else(|| {
                let slot = tree.add(node.clone(), parent);
                tree.move_after(slot, parent, previous);
                slot
            });
            *tree.node_mut(slot) = node.clone();
            previous = (tree.parent(slot) == parent).then_some(slot).or(previous);
        }
    }
}

/// Whether some content has left one id and turned up under another.
fn has_shifted(base: &[&Node], side: &[&Node]) -> bool {
    let changed = |nodes: &[&Node], others: &[&Node]| -> HashSet<String> {
        let is_changed = |place: &usize| {
            others.get(*place).is_none_or(|other| !other.says_the_same(nodes[*place]))
        };
        (0..nodes.len())
            .filter(is_changed)
            .map(|at| record::of_node(nodes[at]).to_compact())
            .collect()
    };
    !changed(base, side).is_disjoint(&changed(side, base))
}

/// Whether an edited one could be another than its id says: it is more like that, or some have come or
/// gone, and no later one shows that it has kept its place.
fn may_have_shifted(base: &[&Node], side: &[&Node]) -> bool {
    let last = base.iter().zip(side).next_back();
    let [before, now] =
        [base, side].map(|it| Vec::from_iter(it.iter().map(|node| record::of_node(node))));
    base.len() != side.len() && last.is_some_and(|(before, now)| !before.says_the_same(now))
        || align(&before, &now).into_iter().enumerate().any(|(from, to)| {
            to.is_some_and(|to| to != from && now.get(from) != Some(&before[from]))
        })
}
