//! Taking all the overrides of one document through one step of a migration.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::Migrator;
use super::prefabs::Prefab;
use super::stand_in::{Attempt, Specimens};
use super::subject::{Fate, Subject};
use super::trial::Trial;
use crate::base::error::{Diagnostic, Result};
use crate::base::id::NodeId;
use crate::codec::component::Payload;
use crate::graph::{Document, Graph, Storage};
use crate::model::link::{ComponentOverride, Link};
use crate::model::node::INSTANCE;

/// What the steps so far have made of a document's overrides.
#[derive(Default)]
pub(super) struct Progress {
    /// The version at which the overrides of retired components are dropped, if they ever are.
    pub last_version: Option<u32>,
    pub warnings: Vec<Diagnostic>,
    /// The components of members that have changed.
    pub changed: HashSet<(NodeId, SmolStr)>,
    /// As [`Subject::fates`], by the member's label.
    pub fates: HashMap<SmolStr, BTreeMap<SmolStr, Fate>>,
}

impl Migrator<'_> {
    /// Migrates the overrides from the save version `from` to the next. Sources start from `file`.
    pub(super) fn migrate_overrides(
        &mut self,
        document: &mut Document,
        file: &str,
        from: u32,
        progress: &mut Progress,
    ) -> Result<()> {
        let graph = &mut document.graph;
        // A link that is malformed stays as it is, and fails the load.
        let links = graph.links().into_iter().map(|(slot, _)| (slot, graph.tree.node(slot)));
        let mut links = Vec::from_iter(links.filter_map(|(slot, node)| {
            let json = node.written_link().filter(|it| it.get("overrides").is_some())?;
            Some((slot, Link::parse(json).ok()?))
        }));
        let mut subjects = self.subjects(graph, &links, file);
        if subjects.is_empty() {
            return Ok(());
        }
        subjects
            .iter_mut()
            .for_each(|it| it.fates = progress.fates.remove(&it.label).unwrap_or_default());
        self.run_attempts(&Trial { graph, registry: self.registry, from }, &mut subjects)?;

        let mut subjects = subjects.into_iter().peekable();
        for (slot, link) in &mut links {
            let mut is_changed = false;
            while let Some(subject) = subjects.next_if(|it| it.site.slot == *slot) {
                is_changed |= subject.write_into(link, graph, from, progress);
            }
            if is_changed {
                graph.tree.node_mut(*slot).set_other_key(INSTANCE, Some(link.to_json()));
            }
        }
        Ok(())
    }

    fn run_attempts(&mut self, trial: &Trial<'_>, subjects: &mut [Subject]) -> Result<()> {
        let specimens = &specimens(trial.graph, subjects);
        self.attempt(trial, subjects.iter_mut().collect(), Attempt::Plain, specimens)?;
        let is_doubted =
            |it: &Subject| it.fates.values().any(|&it| it == Fate::Doubted(trial.from));
        let open = subjects
            .iter_mut()
            .filter(|it| it.home.is_none() && (it.outcome.is_err() || is_doubted(it)));
        self.attempt(trial, open.collect(), Attempt::Thorough, specimens)?;
        for (prefab, batch) in batches_by_prefab(subjects) {
            // A prefab that cannot be migrated fails the load that needs it.
            _ = self.attempt(
                &Trial { graph: &prefab.graph, ..*trial },
                batch,
                Attempt::InPrefab,
                specimens,
            );
        }
        let open = subjects.iter_mut().filter(|it| it.outcome.is_err());
        self.attempt(trial, open.collect(), Attempt::Bare, specimens)
    }
}

/// The subjects that have failed outside their prefabs, in batches that have no member twice.
fn batches_by_prefab(subjects: &mut [Subject]) -> Vec<(Rc<Prefab>, Vec<&mut Subject>)> {
    let (mut batches, mut places, mut counts) =
        (Vec::new(), HashMap::default(), HashMap::default());
    for subject in subjects.iter_mut().filter(|it| it.outcome.is_err()) {
        let Some((prefab, id)) = subject.home.clone() else { continue };
        let count = counts.entry((Rc::as_ptr(&prefab), id)).or_insert(0);
        *count += 1;
        let place = *places.entry((Rc::as_ptr(&prefab), *count)).or_insert(batches.len());
        if place == batches.len() {
            batches.push((prefab, Vec::new()));
        }
        batches[place].1.push(subject);
    }
    batches
}

fn specimens(graph: &Graph, subjects: &[Subject]) -> Specimens {
    let changes = || subjects.iter().flat_map(|it| &it.edits.components);
    let removed = changes().filter(|(_, change)| **change == ComponentOverride::Removed);
    let mut wanted = HashSet::from_iter(removed.map(|(key, _)| key.name()));
    let mut specimens = Specimens::default();
    for (key, change) in changes() {
        if let ComponentOverride::Value(json) | ComponentOverride::Set { base: Some(json), .. } =
            change
            && wanted.remove(key.name())
        {
            specimens
                .insert(key.name().into(), Payload { version: key.version, json: json.clone() });
        }
    }
    let own = graph.tree.slots_with_details().flat_map(|slot| graph.tree.node(slot).payloads());
    specimens.extend(
        own.filter(|(name, _)| wanted.remove(name)).map(|(name, it)| (name.into(), it.clone())),
    );
    specimens
}
