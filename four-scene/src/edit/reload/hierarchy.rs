//! The file's changes to the tree, made to one that the game has changed too.

use foldhash::HashSet;

use super::ReloadReport;
use super::update::conflict;
use crate::base::error::{DiagnosticKind, Error, Result, clip};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::diff::{Change, Placement, Plan, cycles};
use crate::edit::{Step, Transaction};
use crate::graph::{Graph, Storage};
use crate::model::node::Node;

#[derive(Default)]
pub(super) struct Hierarchy {
    /// It removes nothing, since a node that is removed here may have children that stay.
    plan: Plan,
    pub added: HashSet<NodeId>,
}

impl Hierarchy {
    /// Fills in the report as it goes. `new` is untyped.
    pub fn plan(live: &Graph, new: &Graph, changes: &[Change], report: &mut ReloadReport) -> Self {
        let (mut this, mut unplaced) = (Self::default(), HashSet::default());
        for change in changes {
            let Some(id) = change.node() else { continue };
            let slot = live.tree.slot(id);
            let (from, to) = match *change {
                Change::Remove { .. } => {
                    report.removed.extend(slot.map(|_| id));
                    continue;
                }
                Change::Add { to, .. } => (None, to),
                Change::Move { from, to, .. } if slot.is_some() => (Some(from), to),
                _ => continue,
            };
            let is_missing = |id: &_| live.tree.slot(*id).is_none() && !this.added.contains(id);
            if let Some(parent) = to.parent.filter(is_missing) {
                if !unplaced.contains(&parent) {
                    let message = "the file puts it under a node that has been despawned";
                    report.warnings.push(conflict(new, id, message));
                }
                unplaced.extend(slot.is_none().then_some(id));
                continue;
            }
            // Its place among siblings that it has left is of no consequence.
            let is_reordered = from.is_some_and(|from| from.parent == to.parent);
            if !is_reordered || slot.is_some_and(|slot| live.tree.parent_id(slot) == to.parent) {
                this.place(live, id, to, report);
            }
        }
        this.drop_cycles(live, report);
        report.changed.extend(this.plan.placed.iter().filter(|id| !this.added.contains(id)));
        this
    }

    fn place(&mut self, live: &Graph, id: NodeId, to: Placement, report: &mut ReloadReport) {
        if live.tree.slot(id).is_none() {
            self.plan.added.push(Node::new(id, ""));
            self.added.insert(id);
            report.added.push(id);
        }
        self.plan.placements.insert(id, to);
        self.plan.placed.push(id);
    }

    /// A node that has the id of a new member becomes that member, so it has to get to the member's
    /// place. Anywhere else it could not be saved.
    pub fn check_members(&self, live: &Graph, new: &Graph, changes: &[Change]) -> Result<()> {
        let stray = |change: &Change| {
            let Change::Add { node, .. } = change else { return None };
            let slot =
                live.tree.slot(*node).filter(|_| !self.plan.placements.contains_key(node))?;
            new.owner_of(*node)?;
            let message = format!(
                "it has the id of the new member {}, and cannot take that member's place",
                clip(&new.ledger.labels.spell(*node))
            );
            Some(live.diagnostic(
                Some(slot),
                None,
                Problem::new(DiagnosticKind::Structure, message),
            ))
        };
        Error::check(changes.iter().filter_map(stray).collect())
    }

    /// Leaving a move out can close another cycle, so this goes on until there is none.
    fn drop_cycles(&mut self, live: &Graph, report: &mut ReloadReport) {
        let mut starts = self.plan.placed.clone();
        while !starts.is_empty() {
            let found = cycles(starts.drain(..), |id| self.plan.parent_after(live, id).flatten());
            for cycle in found {
                let is_moved = |id: &NodeId| {
                    let parent = live.tree.slot(*id).map(|slot| live.tree.parent_id(slot));
                    parent.is_some() && parent != self.plan.parent_after(live, *id)
                };
                let moved = cycle.into_iter().find(is_moved).expect("the scene itself is a tree");
                let message = "the file moves it under a node that is now below it; it stays";
                report.warnings.push(conflict(live, moved, message));
                self.plan.placements.remove(&moved);
                starts.push(moved);
            }
        }
        self.plan.placed.retain(|id| self.plan.placements.contains_key(id));
    }

    /// `furnish` gives an added node its keys. Unlike a despawn, a removal takes no skin or clip along:
    /// the file says which of those go.
    pub fn into_steps(
        mut self,
        live: &Graph,
        furnish: impl FnMut(&mut Node),
        transaction: &mut Transaction,
        report: &mut ReloadReport,
    ) {
        let slots: Vec<_> = report.removed.iter().filter_map(|&id| live.tree.slot(id)).collect();
        let removed: HashSet<_> = slots.iter().copied().collect();
        let mut removals = Vec::new();
        for top in slots.into_iter().filter(|&slot| !removed.contains(&live.tree.parent(slot))) {
            for slot in self.survivors(live, top, &removed) {
                let id = live.tree.node(slot).id;
                let message = "the file removes its parent, whose place it takes";
                report.warnings.push(conflict(live, id, message));
                report.changed.push(id);
                removals.push(Step::Move { slot, parent: live.tree.parent(top), next: Some(top) });
            }
            removals.push(Step::Despawn(top));
        }
        self.plan.added.iter_mut().for_each(furnish);
        transaction.push(Step::Arrange(self.plan.into()));
        removals.into_iter().for_each(|step| transaction.push(step));
        if live.ledger.mint.is_seeded {
            transaction.push(Step::Reserve([&report.added[..], &report.removed].concat()));
        }
    }

    /// The nodes that the game has put under `top`, or under the removed nodes below it, in order.
    fn survivors(&self, live: &Graph, top: Slot, removed: &HashSet<Slot>) -> Vec<Slot> {
        let (mut found, mut pending) = (Vec::new(), vec![top]);
        while let Some(slot) = pending.pop() {
            if removed.contains(&slot) {
                let first = pending.len();
                pending.extend(live.tree.children(slot));
                pending[first..].reverse();
            } else if !self.plan.placements.contains_key(&live.tree.node(slot).id) {
                found.push(slot);
            }
        }
        found
    }
}
