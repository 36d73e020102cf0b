//! From two versions of a file to all that has to happen to the scene, and making that happen.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::components::{Components, Planner};
use super::hierarchy::Hierarchy;
use super::instances::{Outcome, Versions};
use super::steady::steady;
use super::{ReloadReport, poses, sections};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::diff::{Change, changes};
use crate::edit::Preparer;
use crate::format::{LoadOptions, LoadRules, Loader};
use crate::host::{Graph, Host};
use crate::ledger::Templates;
use crate::model::Sections;
use crate::model::node::{INSTANCE, Node, read_node_key, write_node_key};
use crate::model::rig::Rigs;

#[derive(Clone, Copy)]
pub(crate) enum Mode<'m> {
    /// The scene has gone its own way since the old version, and the prefabs may have changed.
    Reload {
        /// As [`Version::missing`](super::version::Version::missing).
        were_missing: &'m HashSet<NodeId>,
    },
    /// The old version is the scene as it would be saved, and it has to end as the new one.
    Patch,
}

pub(crate) struct Update {
    /// Both versions, untyped and with their members.
    old: Graph,
    new: Graph,
    /// Those of both versions, which their graphs lack.
    sections: [Sections; 2],
    /// The nodes that are added or edited.
    edited: Vec<NodeId>,
    hierarchy: Hierarchy,
    components: Components,
    instances: Vec<Outcome>,
    templates: Templates,
    report: ReloadReport,
}

impl Update {
    /// `old` and `new` are untyped. The prefabs in `templates` are not read again.
    pub fn prepare(
        live: &Graph,
        options: &LoadOptions,
        mode: Mode<'_>,
        mut old: Graph,
        mut new: Graph,
        templates: Templates,
    ) -> Result<Self> {
        let mut report = ReloadReport::default();
        let (mut preparer, is_patch) = (Preparer::new(live, options)?, matches!(mode, Mode::Patch));
        let sections = [take(&mut old.ledger.sections), take(&mut new.ledger.sections)];
        let mut changed_assets = share_assets(live, &sections, &mut old, &mut new);

        let registry = preparer.registry.clone();
        let rules = LoadRules::new(options, Some(&registry));
        let versions_of = |[old, new]: [Graph; 2], templates, warnings| Versions {
            live,
            options,
            mode,
            old: Loader::of_graph(old, LoadRules { keeps_invalid: true, ..rules }),
            new: Loader::of_graph(new, rules),
            templates,
            predecessors: HashMap::default(),
            warnings,
        };
        let expansions = || live.ledger.instances().filter_map(|(_, it)| it.expansion());
        let reloads_prefabs = !is_patch && expansions().next().is_some();
        let unexpanded = reloads_prefabs.then(|| [&old, &new].map(Graph::without_columns));
        let (mut warnings, mut repeated_warnings) = (Vec::new(), Vec::new());
        let mut versions = versions_of([old, new], templates, &mut warnings);
        if reloads_prefabs {
            let in_use = expansions().map(|it| (&*it.template.file, &*it.template));
            versions.predecessors = in_use.collect();
        }
        let instances = versions.run()?;
        changed_assets.extend(versions.changed_assets(&instances));
        let Versions { old, new: Loader { graph: typed, findings, .. }, templates, .. } = versions;
        let old_typed = old.graph;
        let findings = findings.finish(&typed, None)?;

        let (old, mut new) = (nodes_of(&old_typed)?, nodes_of(&typed)?);
        // Each expansion decodes the components that a link adds, and so fills in their defaults.
        if let Some(unexpanded) = unexpanded {
            steady(&old, &mut new, || {
                let mut again = versions_of(unexpanded, templates.clone(), &mut repeated_warnings);
                again.run().and_then(|_| nodes_of(&again.new.graph))
            })?;
        }
        report.warnings.extend(warnings.into_iter().chain(findings));
        let mut changes = changes(&old, &new);
        if !is_patch {
            spare_those_that_left(live, [&old_typed, &typed], &mut changes);
        }
        let hierarchy = Hierarchy::plan(live, &new, &changes, &mut report);
        hierarchy.check_members(live, &typed, &changes)?;
        live.ledger
            .limits
            .check_nodes(live.tree.len() + report.added.len() - report.removed.len())?;
        let edited = edited_nodes(live, &new, &hierarchy, &changes, &mut report);

        if !is_patch {
            report.warnings.extend(edited.iter().filter_map(|&id| overruled(&old, &new, id)));
        }

        (preparer.assets_of, preparer.changed_assets) = (Some(&typed), changed_assets.into());
        let (warnings, planned) = (&mut report.warnings, Components::default());
        let mut planner = Planner { live, preparer, is_exact: is_patch, warnings, planned };
        planner.node(None, old.tree.node(Slot::SCENE), new.tree.node(Slot::SCENE))?;
        for &id in &edited {
            planner.node(
                Some(id),
                node(&old, id).unwrap_or(&Node::blank()),
                added_or_edited(&new, id),
            )?;
        }
        report.changed.extend(planner.refresh_assets());
        let components = planner.planned;
        Ok(Self { old, new, sections, edited, hierarchy, components, instances, templates, report })
    }

    pub fn commit(mut self, graph: &mut Graph) -> ReloadReport {
        let mut report = self.report;
        let added = take(&mut self.hierarchy.added);
        self.hierarchy.commit(graph, &mut report);
        graph.ledger.labels.extend(take(&mut self.new.ledger.labels));
        for id in self.edited {
            let slot = graph.tree.slot(id).expect("what the new version has is not removed");
            edit_keys(
                graph.tree.node_mut(slot),
                node(&self.old, id),
                added_or_edited(&self.new, id),
            );
            report.changed.extend((!added.contains(&id)).then_some(id));
        }
        let [old, new] = &self.sections;
        sections::apply(&mut graph.ledger.sections, old, new);
        self.instances.into_iter().for_each(|outcome| outcome.commit(graph));
        self.components.commit(graph, &mut report.warnings);
        graph.ledger.clear_templates();
        graph.ledger.add_templates(self.templates);
        graph.ledger.home.join(&self.new.ledger.home);

        let mut seen = HashSet::default();
        report.changed.retain(|&id| graph.tree.slot(id).is_some() && seen.insert(id));
        report
    }
}

/// Gives each version the embedded assets that the scene has with it, for decoding. Returns the keys
/// that mean something else afterwards.
fn share_assets(
    live: &Graph,
    [was, now]: &[Sections; 2],
    old: &mut Graph,
    new: &mut Graph,
) -> Vec<SmolStr> {
    let mut rigs = Rigs::default();
    rigs.assets_mut().own.clone_from(&live.ledger.sections.rigs.assets().own);
    old.ledger.sections.rigs = rigs.clone();
    sections::apply_to_assets(&mut rigs, &was.rigs, &now.rigs);
    new.ledger.sections.rigs = rigs;
    let (before, after) =
        (&old.ledger.sections.rigs.assets().own, &new.ledger.sections.rigs.assets().own);
    before
        .keys()
        .chain(after.keys())
        .filter(|&key| before.get(key) != after.get(key))
        .cloned()
        .collect()
}

/// Sections are compared entry by entry, which spares spelling their bulk as JSON.
fn nodes_of(graph: &Graph) -> Result<Graph> {
    let mut nodes = graph.untyped(Budget::UNLIMITED)?;
    nodes.ledger.sections = Sections::default();
    Ok(nodes)
}

/// A member that has left its instance no longer follows the prefab, and gets none of its new members.
fn spare_those_that_left(live: &Graph, versions: [&Graph; 2], changes: &mut Vec<Change>) {
    let has_left = |id| {
        live.ledger.claim(id).is_some()
            && live.tree.slot(id).is_some_and(|slot| live.owner(slot).is_none())
            && versions
                .iter()
                .all(|it| it.tree.slot(id).is_none_or(|slot| it.owner(slot).is_some()))
    };
    let mut spared = HashSet::default();
    changes.retain(|change| {
        let parent = match change {
            Change::Add { to, .. } | Change::Move { to, .. } => to.parent,
            _ => None,
        };
        let is_member = |id| versions[1].owner_of(id).is_some();
        let goes_outside = change.node().is_some_and(is_member)
            && parent.is_some_and(|parent| has_left(parent) || spared.contains(&parent));
        if goes_outside && matches!(change, Change::Add { .. }) {
            spared.extend(change.node());
        }
        !goes_outside && !change.node().is_some_and(has_left)
    });
}

fn node(graph: &Graph, id: NodeId) -> Option<&Node> {
    graph.tree.slot(id).map(|slot| graph.tree.node(slot))
}

fn added_or_edited(new: &Graph, id: NodeId) -> &Node {
    node(new, id).expect("the diff found it in the new version")
}

fn edited_nodes(
    live: &Graph,
    new: &Graph,
    hierarchy: &Hierarchy,
    changes: &[Change],
    report: &mut ReloadReport,
) -> Vec<NodeId> {
    let mut edited = Vec::new();
    // The changes of one node follow each other.
    for changes in changes.chunk_by(|a, b| a.node() == b.node()) {
        let Some(id) = changes[0].node() else { continue };
        let is_there = live.tree.slot(id).is_some() || hierarchy.added.contains(&id);
        match changes {
            [Change::Remove { .. }] => {}
            [Change::Move { .. }] if is_there => {}
            _ if is_there => edited.push(id),
            [Change::Add { .. }] => {}
            _ => report.warnings.push(conflict(
                new,
                id,
                "the file changes it, but it has been despawned",
            )),
        }
    }
    edited
}

/// The node stays where a load of the file would put it, which whoever edited that may not expect.
fn overruled(old: &Graph, new: &Graph, id: NodeId) -> Option<Diagnostic> {
    let key = poses::overruled_key(&node(old, id)?.pose(), &node(new, id)?.pose())?.name();
    let message =
        format!("the file changes its {key}, but its matrix poses it; edit or remove the matrix");
    Some(conflict(new, id, &message))
}

/// `old` is `None` for a node that the file adds.
fn edit_keys(live: &mut Node, old: Option<&Node>, new: &Node) {
    let pose = old.map_or(new.pose(), |old| poses::merged(&old.pose(), &live.pose(), &new.pose()));
    live.set_pose(pose);
    for key in ["name", "visible"] {
        let value = read_node_key(new, key);
        if old.is_none_or(|old| read_node_key(old, key) != value) {
            write_node_key(live, key, &value).expect("a node's key reads back");
        }
    }
    // No call edits these. The link is among them in both versions, and its outcome sets that.
    let others = &new.details().unknown_keys;
    if old.is_none_or(|old| old.details().unknown_keys != *others) {
        live.edit_details(|details| details.unknown_keys.clone_from(others));
        live.set_other_key(INSTANCE, None);
    }
}

/// A warning that the scene has kept one of the file's changes from applying as it was made.
pub(super) fn conflict(graph: &Graph, id: NodeId, message: &str) -> Diagnostic {
    graph.diagnostic(graph.tree.slot(id), None, Problem::new(DiagnosticKind::Conflict, message))
}
