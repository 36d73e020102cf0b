//! Bringing a document up to the build's save version, with the overrides in its links.
//!
//! The application's function sees nodes, and an override is no node. So before each step every
//! overridden member gets a *stand-in*: a node in a copy of the document. The function runs on one copy
//! where the stand-ins have their overrides and on one where they do not, and what then differs is the
//! new override.

mod attempt;
mod difference;
mod overrides;
mod prefabs;
mod stand_in;
mod subject;
mod trial;

pub(super) use prefabs::OldPrefabs;

use self::overrides::Progress;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::Namesakes;
use crate::format::{Reading, Registry, StatefulComponents};
use crate::graph::Document;
use crate::model::{SAVE_VERSION, save_version_in};

pub(super) struct Migrator<'m> {
    pub registry: &'m Registry,
    /// That of the document.
    pub reading: &'m Reading<'m>,
    pub prefabs: &'m mut OldPrefabs,
}

impl Migrator<'_> {
    /// Runs each step that the document lacks. Returns the warnings.
    pub fn migrate(&mut self, document: &mut Document) -> Result<Vec<Diagnostic>> {
        if !self.registry.has_save_version() {
            return Ok(Vec::new());
        }
        let (version, current) = (version_of(document)?, self.registry.save_version());
        // Overrides and reloads know a node by its id, so one that is added gets the same on every load.
        document.graph.ledger.mint.deriving = Some(Namesakes::default());
        document.graph.remember_spellings();
        let (registry, source) = (self.registry, &self.reading.source);
        let stateful =
            (version < current).then(|| StatefulComponents::of(&document.graph, &registry.types));
        let mut progress = Progress { last_version: Some(current), ..Progress::default() };
        for from in version..current {
            self.migrate_overrides(document, source, from, &mut progress)?;
            registry.step(from, document)?;
        }
        let Progress { mut warnings, changed, .. } = progress;
        document.graph.ledger.mint.deriving = None;
        let guess = document.graph.forget_spellings();
        warnings.extend(guess.map(|it| Diagnostic::new(it.kind, it.message)));
        let sections = &mut document.graph.ledger.sections;
        sections.save_version = Some(version.max(current));
        sections.meta = sections.stamped_meta(sections.meta.as_ref(), current)?;
        if version > current {
            let message =
                format!("the file has save version {version}, newer than this build's {current}");
            warnings.push(Diagnostic::new(DiagnosticKind::NewerVersion, message));
        }
        warnings.extend(stateful.iter().flat_map(|it| it.warnings(&document.graph, &changed)));
        Ok(warnings)
    }
}

fn version_of(document: &Document) -> Result<u32> {
    let sections = &document.graph.ledger.sections;
    let stated = save_version_in(sections.meta.as_ref()).ok_or_else(|| {
        let message = format!("\"{SAVE_VERSION}\" in `meta` has to be a whole number, 1 or more");
        Error::new(DiagnosticKind::InvalidValue, message)
    })?;
    Ok(sections.save_version.unwrap_or(stated))
}
