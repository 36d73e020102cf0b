//! From two versions of a file to all that has to happen to the scene, and making that happen.

use std::mem::take;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::components::{Components, Planner};
use super::hierarchy::Hierarchy;
use super::instances::{Narrowed, Outcome, Versions};
use super::leavers::{has_left, spare};
use super::steady::steady;
use super::{ReloadReport, poses, sections};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::{IdMap, NodeId, Slot};
use crate::codec::wire::Problem;
use crate::diff::{Change, IsAnchor, changes};
use crate::edit::replace::carry_all;
use crate::edit::{Content, Prepared, Preparer, Step, Transaction};
use crate::format::{LoadOptions, LoadRules, Loader};
use crate::graph::{Graph, Storage};
use crate::ledger::{Ledger, Templates};
use crate::model::Sections;
use crate::model::asset::Embedded;
use crate::model::node::{INSTANCE, Node, read_node_key, write_node_key};
use crate::model::rig::Rigs;

#[derive(Clone, Copy)]
pub(crate) enum Mode<'m> {
    /// The scene has gone its own way since the old version, and the prefabs may have changed.
    Reload {
        /// As [`Version::missing`](super::version::Version::missing).
        were_missing: &'m HashSet<NodeId>,
    },
    /// The old version is an excerpt of what the scene would save, and has to end as the new one.
    Patch(&'m Extent<'m>),
}

/// What the excerpts of a patch leave out.
pub(crate) struct Extent<'e> {
    /// The instances of which only some members' keys and components change.
    pub narrowed: IdMap<Narrowed>,
    pub is_anchor: IsAnchor<'e>,
    /// Embedded assets that the scene's file has only because a handle needs them.
    pub borrowed_assets: Vec<(SmolStr, Arc<Embedded>)>,
}

pub(crate) struct Update {
    transaction: Transaction,
    /// They are installed last, once they have got their transient fields.
    components: Vec<(Option<NodeId>, Prepared)>,
    pub report: ReloadReport,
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
        let (mut preparer, is_patch) =
            (Preparer::new(live, options)?, matches!(mode, Mode::Patch(_)));
        let sections = [take(&mut old.ledger.sections), take(&mut new.ledger.sections)];
        let (assets, mut changed_assets) = assets_of_versions(live, mode, &sections);

        let registry = preparer.registry.clone();
        let rules = LoadRules::new(options, Some(&registry));
        let versions_of = |[old, new]: [Graph; 2], templates, warnings| Versions {
            live,
            options,
            mode,
            old: Loader::of_draft(old, LoadRules { keeps_invalid: true, ..rules }, &assets[0]),
            new: Loader::of_draft(new, rules, &assets[1]),
            templates,
            predecessors: HashMap::default(),
            left: HashSet::default(),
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
        let Versions {
            old, new: Loader { graph: mut typed, findings, .. }, templates, left, ..
        } = versions;
        let old_typed = old.graph;
        let findings = findings.finish(&typed, None).map_err(|error| {
            Error::check(mode.with_true_paths(live, error.diagnostics())).expect_err("it has one")
        })?;

        let (old, mut new) = (nodes_of(&old_typed)?, nodes_of(&typed)?);
        // Each expansion decodes the components that a link adds, and so fills in their defaults.
        if let Some(unexpanded) = unexpanded {
            steady(&old, &mut new, || {
                let mut again = versions_of(unexpanded, templates.clone(), &mut repeated_warnings);
                again.run().and_then(|_| nodes_of(&again.new.graph))
            })?;
        }
        report.warnings.extend(warnings.into_iter().chain(mode.with_true_paths(live, &findings)));
        let changes = match mode {
            Mode::Patch(extent) => changes(&old, &new, extent.is_anchor),
            Mode::Reload { .. } => {
                let mut changes = changes(&old, &new, &|_| false);
                let has_left = |id| left.contains(&id) || has_left(live, [&old_typed, &typed], id);
                spare(has_left, &typed, &mut changes);
                changes
            }
        };
        let hierarchy = Hierarchy::plan(live, &new, &changes, &mut report);
        hierarchy.check_members(live, &typed, &changes)?;
        let count = live.tree.len() + report.added.len() - report.removed.len();
        live.ledger.limits.check_nodes(count)?;
        let edited = edited_nodes(live, &new, &hierarchy, &changes, &mut report);
        if !is_patch {
            report.warnings.extend(edited.iter().filter_map(|&id| overruled(&old, &new, id)));
        }

        typed.ledger.sections.rigs = with_inherited(live, &assets[1], &instances);
        (preparer.assets_of, preparer.changed_assets) = (Some(&typed), changed_assets.into());
        let (warnings, planned) = (&mut report.warnings, Components::default());
        let mut planner = Planner { live, preparer, is_exact: is_patch, warnings, planned };
        planner.node(None, old.tree.node(Slot::SCENE), new.tree.node(Slot::SCENE))?;
        for &id in &edited {
            let before = node(&old, id);
            planner.node(Some(id), before.unwrap_or(&Node::blank()), added_or_edited(&new, id))?;
        }
        report.changed.extend(planner.refresh_assets());
        let Components { removed, prepared: mut components, .. } = planner.planned;

        let (added, gone) = (hierarchy.added.clone(), HashSet::from_iter(report.removed.clone()));
        let remains =
            |id| added.contains(&id) || live.tree.slot(id).is_some() && !gone.contains(&id);
        let mut transaction = Transaction::default();
        // Unlike a despawn, this keeps the labels of their members, for the references that lead to them.
        for &id in report.removed.iter().filter(|&&id| is_patch && live.ledger.is_loaded(id)) {
            transaction.push(Step::SetInstance(id, None));
        }
        let furnish = |blank: &mut Node| edit_keys(blank, None, added_or_edited(&new, blank.id));
        hierarchy.into_steps(live, furnish, &mut transaction, &mut report);
        for (id, slot) in edited.into_iter().filter_map(|id| Some((id, live.tree.slot(id)?))) {
            let mut edited = live.tree.node(slot).clone();
            edit_keys(&mut edited, node(&old, id), added_or_edited(&new, id));
            transaction.push(Step::SetNode(slot, edited));
            report.changed.push(id);
        }
        for (holder, name) in removed {
            if let Ok(slot) = live.existing_or_scene(holder) {
                transaction.push(Step::SetComponent(slot, name, Content::Nothing));
            }
        }
        transaction.push(Step::LearnLabels(take(&mut new.ledger.labels)));
        transaction.push(Step::EditSections(sections.into()));
        // An id has one claim, so instances give theirs up before any other takes them.
        for outcome in instances.iter().filter(|it| remains(it.id)) {
            outcome.release(live).into_iter().for_each(|step| transaction.push(step));
        }
        for outcome in instances {
            let remains = remains(outcome.id);
            transaction.push(outcome.into_step(remains));
        }
        if !is_patch {
            let mut home = live.ledger.home.clone();
            home.join(&new.ledger.home);
            transaction.push(Step::SetHome(home.into()));
            transaction.push(Step::ClearTemplates);
        }
        transaction.push(Step::AddTemplates(templates));

        components.retain(|(holder, _)| holder.is_none_or(remains));
        let mut seen = HashSet::default();
        report.changed.retain(|&id| remains(id) && seen.insert(id));
        Ok(Self { transaction, components, report })
    }

    pub fn commit(self, graph: &mut Graph) -> ReloadReport {
        let Self { mut transaction, mut components, mut report } = self;
        let not_carried = carry_all(graph, &mut components);
        for (holder, mut prepared) in components {
            transaction.warnings.append(&mut prepared.warnings);
            transaction.push(Step::Install(holder, prepared.into()));
        }
        report.warnings.extend(transaction.commit(graph).into_iter().chain(not_carried));
        report
    }
}

impl Mode<'_> {
    /// A narrowed template has its members as roots, so only the scene knows their paths.
    fn with_true_paths(self, live: &Graph, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut diagnostics = diagnostics.to_vec();
        let Self::Patch(extent) = self else { return diagnostics };
        for node in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.node.as_mut()) {
            if live.owner_of(node.id).is_some_and(|it| extent.narrowed.contains_key(&it.instance)) {
                *node = live.describe(live.tree.slot(node.id).expect("it is a member"));
            }
        }
        diagnostics
    }
}

/// For each version, a ledger with the embedded assets that the scene has with it. Also the keys that
/// mean something else afterwards.
fn assets_of_versions(
    live: &Graph,
    mode: Mode<'_>,
    [was, now]: &[Sections; 2],
) -> ([Ledger; 2], Vec<SmolStr>) {
    let mut before = live.ledger.sections.rigs.only_assets();
    if let Mode::Reload { .. } = mode {
        // The prefabs are read again, and may embed other assets now.
        before = Rigs::default();
        before.assets_mut().own.clone_from(&live.ledger.sections.rigs.assets().own);
    }
    let mut after = before.clone();
    sections::apply_to_assets(&mut after, &was.rigs, &now.rigs);
    let keys = was.rigs.assets().own.keys().chain(now.rigs.assets().own.keys());
    let differs = |key: &&SmolStr| before.assets().own.get(*key) != after.assets().own.get(*key);
    let changed = keys.filter(differs).cloned().collect();
    let ledger = |mut rigs: Rigs| {
        if let Mode::Patch(Extent { borrowed_assets: borrowed, .. }) = mode
            && !borrowed.is_empty()
        {
            rigs.assets_mut().make_own(borrowed.iter().cloned());
        }
        let mut ledger = Ledger::default();
        (ledger.context, ledger.limits) = (live.ledger.context.clone(), live.ledger.limits);
        ledger.sections.rigs = rigs;
        ledger
    };
    ([before, after].map(ledger), changed)
}

/// The assets in `ledger`, and those that the instances inherit as they end up.
fn with_inherited(live: &Graph, ledger: &Ledger, instances: &[Outcome]) -> Rigs {
    let mut rigs = ledger.sections.rigs.clone();
    for (id, template) in instances.iter().filter_map(|it| Some((it.id, it.template()?))) {
        let is_as_before =
            live.ledger.expansion(id).is_some_and(|it| Arc::ptr_eq(&it.template, template));
        if !(template.rigs.assets().is_empty() || is_as_before && rigs.assets().is_heir(id)) {
            rigs.assets_mut().inherit(template.rigs.assets(), id);
        }
    }
    rigs
}

/// Sections are compared entry by entry, which spares spelling their bulk as JSON.
fn nodes_of(graph: &Graph) -> Result<Graph> {
    let mut nodes = graph.untyped(Budget::UNLIMITED)?;
    nodes.ledger.sections = Sections::default();
    Ok(nodes)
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
