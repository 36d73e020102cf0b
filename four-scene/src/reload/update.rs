//! From two versions of a file to all that has to happen to the scene, and making that happen.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::components::{Components, Planner};
use super::hierarchy::Hierarchy;
use super::instances::{Expander, Outcome, Templates};
use super::steady::steady;
use super::version::untyped;
use super::{ReloadReport, poses, sections};
use crate::budget::Budget;
use crate::diff::{Change, changes};
use crate::error::{Diagnostic, DiagnosticKind, Result};
use crate::format::{LoadRules, Loader};
use crate::host::{Host, INSTANCE, Node, Sections};
use crate::id::{NodeId, Slot};
use crate::io::load_rules;
use crate::prefab::{read_node_key, write_node_key};
use crate::replace::Preparer;
use crate::rig::Rigs;
use crate::scene::Scene;
use crate::wire::Problem;

#[derive(Clone, Copy)]
pub(super) enum Mode<'m> {
    /// The scene has gone its own way since the old version, and the prefabs may have changed.
    Reload {
        /// As [`Version::missing`](super::version::Version::missing).
        were_missing: &'m HashSet<NodeId>,
    },
    /// The old version is the scene as it would be saved, and it has to end as the new one.
    Patch,
}

pub(super) struct Update {
    /// Both versions, untyped and with their members.
    old: Host,
    new: Host,
    /// Those of both versions, which their hosts lack.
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
        scene: &Scene,
        mode: Mode<'_>,
        mut old: Host,
        mut new: Host,
        templates: Templates,
    ) -> Result<Self> {
        let (live, options, mut report) =
            (&scene.host, scene.current_options(), ReloadReport::default());
        let (mut preparer, is_patch) = (Preparer::new(scene)?, matches!(mode, Mode::Patch));
        let sections = [take(&mut old.sections), take(&mut new.sections)];
        let mut changed_assets = share_assets(live, &sections, &mut old, &mut new);

        let registry = preparer.registry.clone();
        let rules = load_rules(&options, Some(&registry), None);
        let expander_of = |[old, new]: [Host; 2], templates, warnings| Expander {
            live,
            options: &options,
            mode,
            old: Loader::of_host(old, LoadRules { keeps_invalid: true, ..rules }),
            new: Loader::of_host(new, rules),
            templates,
            predecessors: HashMap::default(),
            warnings,
        };
        let reloads_prefabs = !is_patch && !live.prefabs.loaded.is_empty();
        let unexpanded = reloads_prefabs.then(|| [&old, &new].map(Host::without_columns));
        let (mut warnings, mut repeated_warnings) = (Vec::new(), Vec::new());
        let mut expander = expander_of([old, new], templates, &mut warnings);
        if reloads_prefabs {
            let in_use = live.prefabs.loaded.values().map(|it| (&*it.template.file, &*it.template));
            expander.predecessors = in_use.collect();
        }
        let instances = expander.run()?;
        changed_assets.extend(expander.changed_assets(&instances));
        let Expander { old, new: Loader { host: typed, findings, .. }, templates, .. } = expander;
        let findings = findings.finish(&typed, None)?;

        let (old, mut new) = (nodes_of(&old.host)?, nodes_of(&typed)?);
        // Each expansion decodes the components that a link adds, and so fills in their defaults.
        if let Some(unexpanded) = unexpanded {
            steady(&old, &mut new, || {
                let mut again = expander_of(unexpanded, templates.clone(), &mut repeated_warnings);
                again.run().and_then(|_| nodes_of(&again.new.host))
            })?;
        }
        report.warnings.extend(warnings.into_iter().chain(findings));
        let changes = changes(&old, &new);
        let hierarchy = Hierarchy::plan(live, &new, &changes, &mut report);
        hierarchy.check_members(live, &typed, &changes)?;
        live.limits.check_nodes(live.tree.len() + report.added.len() - report.removed.len())?;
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

    pub fn commit(mut self, scene: &mut Scene) -> ReloadReport {
        let (host, mut report) = (&mut scene.host, self.report);
        let added = take(&mut self.hierarchy.added);
        self.hierarchy.commit(host, &mut report);
        host.tree.labels.extend(take(&mut self.new.tree.labels));
        for id in self.edited {
            let slot = host.tree.slot(id).expect("what the new version has is not removed");
            edit_keys(
                host.tree.node_mut(slot),
                node(&self.old, id),
                added_or_edited(&self.new, id),
            );
            report.changed.extend((!added.contains(&id)).then_some(id));
        }
        let [old, new] = &self.sections;
        sections::apply(&mut host.sections, old, new);
        self.instances.into_iter().for_each(|outcome| outcome.commit(host));
        self.components.commit(host, &mut report.warnings);
        host.prefabs.templates = self.templates;
        host.prefabs.home.join(&self.new.prefabs.home);

        let mut seen = HashSet::default();
        report.changed.retain(|&id| host.tree.slot(id).is_some() && seen.insert(id));
        report
    }
}

/// Gives each version the embedded assets that the scene has with it, for decoding. Returns the keys
/// that mean something else afterwards.
fn share_assets(
    live: &Host,
    [was, now]: &[Sections; 2],
    old: &mut Host,
    new: &mut Host,
) -> Vec<SmolStr> {
    let mut rigs = Rigs::default();
    rigs.assets_mut().own.clone_from(&live.sections.rigs.assets().own);
    old.sections.rigs = rigs.clone();
    sections::apply_to_assets(&mut rigs, &was.rigs, &now.rigs);
    new.sections.rigs = rigs;
    let (before, after) = (&old.sections.rigs.assets().own, &new.sections.rigs.assets().own);
    before
        .keys()
        .chain(after.keys())
        .filter(|&key| before.get(key) != after.get(key))
        .cloned()
        .collect()
}

/// Sections are compared entry by entry, which spares spelling their bulk as JSON.
fn nodes_of(host: &Host) -> Result<Host> {
    Ok(Host { sections: Sections::default(), ..untyped(host, Budget::UNLIMITED)? })
}

fn node(host: &Host, id: NodeId) -> Option<&Node> {
    host.tree.slot(id).map(|slot| host.tree.node(slot))
}

fn added_or_edited(new: &Host, id: NodeId) -> &Node {
    node(new, id).expect("the diff found it in the new version")
}

fn edited_nodes(
    live: &Host,
    new: &Host,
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
fn overruled(old: &Host, new: &Host, id: NodeId) -> Option<Diagnostic> {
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
    // No call edits these but the link, and its instance's outcome sets that.
    let others = &new.extra().unknown_keys;
    if old.is_none_or(|old| old.extra().unknown_keys != *others) {
        let link = live.link().cloned();
        live.edit_extra(|extra| extra.unknown_keys.clone_from(others));
        if link.is_some() {
            live.set_other_key(INSTANCE, link);
        }
    }
}

/// A warning that the scene has kept one of the file's changes from applying as it was made.
pub(super) fn conflict(host: &Host, id: NodeId, message: &str) -> Diagnostic {
    host.diagnostic(host.tree.slot(id), None, Problem::new(DiagnosticKind::Conflict, message))
}
