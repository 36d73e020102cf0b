//! The templates of the new version: those that the scene holds, or fresh ones.

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{Outcome, Versions};
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::Slot;
use crate::base::sources::resolve;
use crate::codec::json::Json;
use crate::edit::reload::steady::steady_template;
use crate::edit::reload::update::Mode;
use crate::format::Reading;
use crate::graph::Storage;
use crate::io::{Library, Purpose};
use crate::ledger::Templates;
use crate::model::Template;
use crate::model::link::Link;

impl Versions<'_, '_> {
    /// `None` if the instance stays a placeholder. One that `is_running` never goes back to that.
    pub(super) fn template(
        &mut self,
        slot: Slot,
        link: &Json,
        is_running: bool,
    ) -> Result<Option<Arc<Template>>> {
        let link = Link::parse(link).map_err(|it| self.in_link(slot, it))?;
        let source = resolve("", &link.source);
        let id = self.new.graph.tree.node(slot).id;
        if matches!(self.mode, Mode::Patch(_)) {
            let running = self.live.ledger.expansion(id).filter(|_| is_running);
            let known = self.live.ledger.templates();
            if let Some(template) = running.map(|it| &it.template).or(known.get(&source)) {
                return Ok(Some(template.clone()));
            } else if self.templates.is_empty() {
                // The prefab may hold those that the scene has read.
                self.templates = Templates::clone(known);
            }
        }
        if self.templates.get(&source).is_none() {
            let result = self.read(&source, &self.templates);
            // Within a prefab, an instance that is running has no link, and so no expansion.
            let outer =
                self.live.owner_of(id).and_then(|it| self.live.ledger.expansion(it.instance));
            let is_needed =
                is_running || outer.is_some_and(|it| it.template.sources.contains(&source));
            let may_be_missing = self.options.keeps_missing_prefabs && !is_needed;
            match result {
                Ok((fresh, warnings)) => {
                    self.templates.extend(fresh);
                    self.warnings.extend(warnings);
                }
                Err(error) if may_be_missing && error.kind() == DiagnosticKind::MissingPrefab => {}
                Err(error) => return Err(error),
            }
        }
        self.steady(&source)?;
        Ok(self.templates.get(&source).cloned())
    }

    /// Reads a prefab and those that it holds, unless they are `known`.
    fn read(&self, source: &str, known: &Templates) -> Result<(Templates, Vec<Diagnostic>)> {
        let mut home = self.live.ledger.home.clone();
        home.join(&self.new.graph.ledger.home);
        let reading = Reading::later(self.options, &home);
        let mut library = Library::new(&reading, known, Purpose::Load);
        library.read(source).map(|warnings| (library.fresh, warnings))
    }

    /// Gives a fresh template the defaults that its predecessor had, before any instance holds it.
    fn steady(&mut self, source: &str) -> Result<()> {
        let predecessor =
            self.templates.get(source).and_then(|new| self.predecessors.remove(&*new.file));
        let Some(old) = predecessor else { return Ok(()) };
        let (mut new, sources) = self.templates.remove(&old.file).expect("both are of one file");
        if let Some(new) = Arc::get_mut(&mut new) {
            steady_template(old, new, || {
                let (again, _) = self.read(source, &Templates::default())?;
                Ok(again.get(source).expect("it has been read").clone())
            })?;
        }
        sources.into_iter().for_each(|source| self.templates.insert(source, new.clone()));
        Ok(())
    }

    /// The keys of the assets that a prefab embeds differently now.
    pub fn changed_assets(&self, outcomes: &[Outcome]) -> Vec<SmolStr> {
        let all = |template: &Template| template.rigs.assets().all();
        let (mut compared, mut keys) = (HashSet::default(), Vec::new());
        for outcome in outcomes {
            if let Some((old, new)) = self.live.ledger.expansion(outcome.id).zip(outcome.template())
                && !Arc::ptr_eq(&old.template, new)
                && compared.insert([&old.template, new].map(Arc::as_ptr))
            {
                let now = all(new);
                let changed =
                    all(&old.template).into_iter().filter(|(key, it)| now.get(key) != Some(it));
                keys.extend(changed.map(|(key, _)| key));
            }
        }
        keys
    }
}
