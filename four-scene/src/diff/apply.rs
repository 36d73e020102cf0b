//! Applying a patch to an untyped graph: all of it, or nothing.

use foldhash::{HashMap, HashSet};

use super::cycles::cycles;
use super::edits::{self, edits};
use super::level::Level;
use super::making::make;
use super::plan::Plan;
use super::{Change, Edit, Patch, Placement, poses, record};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, NodeDescription, Result, clip};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::codec::parts::is_same_or_absent;
use crate::codec::wire::Problem;
use crate::graph::{Graph, Storage};

pub(crate) fn apply(graph: &mut Graph, patch: &Patch) -> Result<()> {
    let mut check = Check { graph, patch, plan: Plan::default(), misfits: Vec::new() };
    check.nodes();
    if check.misfits.is_empty() {
        check.hierarchy();
    }
    check.edits();
    let Check { plan, misfits, .. } = check;
    Error::check(misfits)?;
    graph.ledger.limits.check_nodes(graph.tree.len() + plan.added.len() - plan.removed.len())?;
    graph.ledger.labels.extend(patch.labels.clone());
    plan.carry_out(graph);
    Ok(())
}

struct Check<'c> {
    graph: &'c Graph,
    patch: &'c Patch,
    plan: Plan,
    misfits: Vec<Diagnostic>,
}

impl Check<'_> {
    fn spell(&self, id: NodeId) -> String {
        let tree = &self.graph.tree;
        let absent = || clip(&self.patch.labels.spell(id)).into_owned();
        tree.slot(id).map_or_else(absent, |slot| self.graph.describe(slot).text)
    }

    fn report(&mut self, id: NodeId, problem: Problem) {
        let node = Some(NodeDescription { id, text: self.spell(id) });
        let mut diagnostic = self.graph.diagnostic(None, None, problem);
        diagnostic.node = node;
        self.misfits.push(diagnostic);
    }

    fn misfit(&mut self, id: NodeId, message: impl Into<String>) {
        self.report(id, Problem::new(DiagnosticKind::Conflict, message));
    }

    /// Checks each added, removed and moved node by itself.
    fn nodes(&mut self) {
        let mut seen = HashSet::default();
        for change in &self.patch.changes {
            let Some(id) = change.node() else { continue };
            match (change, self.graph.tree.slot(id)) {
                (Change::Edit { .. }, _) => {}
                _ if !seen.insert(id) => self.misfit(id, "the patch places this node twice"),
                (Change::Add { .. }, Some(_)) => {
                    self.misfit(id, "the patch adds this node, but it is there already")
                }
                (Change::Add { to, record, .. }, None) => {
                    match record::to_node(id, record.clone(), &self.graph.ledger.limits) {
                        Ok(node) => self.plan.added.push(node),
                        Err(problem) => self.report(id, problem),
                    }
                    self.place(id, to);
                }
                (_, None) => self.misfit(id, NOT_THERE),
                (Change::Remove { from, record, .. }, Some(slot)) => {
                    self.expect_parent(slot, from);
                    self.expect_record(slot, record);
                    self.plan.removed.insert(id);
                }
                (Change::Move { from, to, .. }, Some(slot)) => {
                    self.expect_parent(slot, from);
                    self.place(id, to);
                }
            }
        }
    }

    fn place(&mut self, id: NodeId, to: &Placement) {
        self.plan.placements.insert(id, *to);
        self.plan.placed.push(id);
    }

    fn expect_parent(&mut self, slot: Slot, from: &Placement) {
        if self.graph.tree.parent_id(slot) != from.parent {
            let place = from.parent.map_or("among the roots".to_owned(), |parent| {
                format!("under node {}", self.spell(parent))
            });
            self.misfit(self.graph.tree.node(slot).id, format!("the patch expects it {place}"));
        }
    }

    /// Removing a node that has since been edited would lose the edit.
    fn expect_record(&mut self, slot: Slot, expected: &Json) {
        let node = self.graph.tree.node(slot);
        let expected = match record::to_node(node.id, expected.clone(), &self.graph.ledger.limits) {
            Ok(expected) if expected.says_the_same(node) => return,
            Ok(expected) => expected,
            Err(problem) => return self.report(node.id, problem),
        };
        let mut found = node.clone();
        poses::round_for_removal(&mut found, &expected);
        let [expected, found] = [&expected, &found].map(record::of_node);
        for Edit { path, old, new, .. } in edits(Level::Node, &expected, &found) {
            if !is_same_or_absent(old.as_ref(), new.as_ref()) {
                let [old, new] = [old, new].map(|value| edits::brief(value.as_ref()));
                let message =
                    format!("the patch removes the node and expects {old}, but found {new}");
                let problem = Problem::new(DiagnosticKind::Conflict, message);
                self.misfits.push(record::diagnostic(self.graph, Some(node.id), &path, problem));
            }
        }
    }

    /// Checks that the nodes still form a tree afterwards.
    fn hierarchy(&mut self) {
        let tree = &self.graph.tree;
        for change in &self.patch.changes {
            match *change {
                Change::Remove { node, .. } => {
                    for child in tree.slot(node).into_iter().flat_map(|slot| tree.children(slot)) {
                        let id = tree.node(child).id;
                        if self.plan.parent_after(self.graph, id) == Some(Some(node)) {
                            self.misfit(id, "the patch removes its parent, but not this node");
                        }
                    }
                }
                Change::Add { node, to, .. } | Change::Move { node, to, .. } => {
                    let is_missing = |id: &_| self.plan.parent_after(self.graph, *id).is_none();
                    if let Some(parent) = to.parent.filter(is_missing) {
                        let parent = self.spell(parent);
                        self.misfit(node, format!("its new parent, node {parent}, is not there"));
                    }
                }
                Change::Edit { .. } => {}
            }
        }
        let parent = |id| self.plan.parent_after(self.graph, id).flatten();
        for cycle in cycles(self.plan.placed.iter().copied(), parent) {
            self.misfit(cycle[0], "the patch would put this node under itself");
        }
    }

    fn edits(&mut self) {
        let (mut holders, mut edits_of) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for change in &self.patch.changes {
            if let Change::Edit { node, edit } = change {
                let edits = edits_of.entry(*node).or_default();
                holders.extend(edits.is_empty().then_some(*node));
                edits.push(edit);
            }
        }
        for holder in holders {
            match holder {
                Some(id) => self.edit_node(id, &edits_of[&holder]),
                None => self.edit_scene(&edits_of[&holder]),
            }
        }
    }

    fn edit_node(&mut self, id: NodeId, edits: &[&Edit]) {
        let slot = self.graph.tree.slot(id).filter(|_| !self.plan.removed.contains(&id));
        let Some(slot) = slot else { return self.misfit(id, NOT_THERE) };
        let mut node = self.graph.tree.node(slot).clone();
        poses::round_for_edits(&mut node, edits);
        let record = self.edited(Some(id), record::of_node(&node), edits);
        match record::to_node(id, record, &self.graph.ledger.limits) {
            Ok(mut edited) => {
                if node.pose().matrix.is_some() {
                    edited.set_pose(poses::edited(&node.pose(), edits));
                }
                self.plan.edited.push((slot, edited));
            }
            Err(problem) => self.report(id, problem),
        }
    }

    fn edit_scene(&mut self, edits: &[&Edit]) {
        let record = self.edited(None, record::of_scene(self.graph), edits);
        match record::to_scene(record, record::keeps_invalid(self.graph), self.graph.ledger.limits)
        {
            Ok(scene) => self.plan.scene = Some(scene),
            Err(error) => self.misfits.extend_from_slice(error.diagnostics()),
        }
    }

    fn edited(&mut self, holder: Option<NodeId>, mut record: Json, edits: &[&Edit]) -> Json {
        for (path, message) in make(&mut record, edits) {
            let problem = Problem::new(DiagnosticKind::Conflict, message);
            self.misfits.push(record::diagnostic(self.graph, holder, path, problem));
        }
        record
    }
}

const NOT_THERE: &str = "the patch changes this node, but it is not there";
