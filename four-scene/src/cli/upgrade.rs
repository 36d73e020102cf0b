//! `upgrade`: applies aliases and migrations to the files themselves, so that they can be deleted.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use foldhash::HashMap;

use super::console::Console;
use super::cost;
use super::input::{Input, Kind};
use super::prefabs::own_links;
use super::rewrite::{Rewrite, Verdict, Wording, leave_imported, refusal};
use super::types::{Types, lossless, saving};
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::sources::real;
use crate::codec::component::{NameUse, split_key};
use crate::format::{LoadOptions, Registry};
use crate::graph::Document;
use crate::io::typed;
use crate::model::link::Link;

const WORDING: Wording = Wording { done: "upgraded", needed: "upgrading", shows_progress: true };

#[derive(Args)]
#[command(after_help = "\
Applies the aliases, migrations, `retire!` and `save_version!` that are linked into
this command. A file keeps its format, compression and line endings. One that would
lose data is refused.

Examples:
  four-scene upgrade assets
  four-scene upgrade --check assets")]
pub(super) struct Upgrade {
    #[command(flatten)]
    rewrite: Rewrite,
}

impl Upgrade {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        let options = &lossless(options);
        let mut types = Types::of(options)?;
        let has_steps = types.registry.has_save_version();
        let arrange = |files| if has_steps { holders_first(files, options) } else { files };
        self.rewrite.run(&WORDING, options.limits, console, arrange, |input, console| {
            self.judge(input, options, &mut types, console)
        });
        types.note_unknown("upgraded", console);
        Ok(())
    }

    fn judge(
        &self,
        input: &Input,
        options: &LoadOptions,
        types: &mut Types,
        console: &mut Console,
    ) -> Result<Verdict> {
        let compression = match input.kind()? {
            Kind::Text => None,
            Kind::Binary(compression) => Some(compression),
            Kind::Imported { description } => {
                return Ok(leave_imported(input, description, console));
            }
        };
        let has_overrides = |link: &Link| !link.overrides.is_empty();
        let mut scene =
            types.load_with_lazy(input, options, typed, has_overrides, &input.budget)?;
        if self.rewrite.drop_comments {
            scene.graph.ledger.sections.comments = Default::default();
        }
        let saving = saving(options).snapshot(scene.graph.ledger.sections.was_snapshot);
        let (upgraded, report) = input.named(scene.to_document_within(&saving, &input.budget))?;
        let warnings = [scene.warnings(), &input.save_warnings(&report)].concat();
        // Content and not bytes, so that layout alone never makes a file due.
        let original = input.document()?;
        if upgraded == original {
            console.warnings(&warnings);
            return Ok(Verdict::AsItShouldBe);
        }

        // What a prefab has to say is about its own file, which stays as it is.
        let (losses, harmless): (Vec<_>, Vec<_>) = warnings.iter().partition(|warning| {
            warning.file() == Some(&input.name) && is_loss(warning, &upgraded, &types.registry)
        });
        console.warnings(harmless);
        if !losses.is_empty() {
            console.errors(losses);
            return input.named(Err(refusal(&WORDING, "the data above")));
        }

        input.charge(cost::of_output(&upgraded, input.kind()?.format()))?;
        let bytes = match compression {
            None => input.with_same_line_endings(input.named(upgraded.to_json())?)?,
            Some(compression) => {
                input.named(scene.to_bytes_with(&saving.compression(compression)))?.0
            }
        };
        Ok(Verdict::Replace(bytes))
    }
}

/// Puts each file before its prefabs, as far as they form no cycle. Its overrides are migrated best
/// while those are still old.
fn holders_first(files: Vec<PathBuf>, options: &LoadOptions) -> Vec<PathBuf> {
    let places = HashMap::from_iter(files.iter().map(|file| real(file)).zip(0..));
    let prefabs_of = |file: &PathBuf| {
        let Ok(document) = Document::load_with(file, options) else { return BTreeSet::new() };
        let (home, sources) = (&document.graph.ledger.home, document.graph.sources().into_iter());
        sources
            .filter_map(|(source, _)| places.get(&real(&home.identity(source))).copied())
            .collect()
    };
    let prefabs: Vec<BTreeSet<usize>> = files.iter().map(prefabs_of).collect();
    let mut holders = vec![0_usize; files.len()];
    prefabs.iter().flatten().for_each(|&prefab| holders[prefab] += 1);
    let mut waiting = BTreeSet::from_iter(holders.iter().copied().zip(0..));
    let mut arranged = Vec::new();
    while let Some((_, next)) = waiting.pop_first() {
        arranged.push(files[next].clone());
        for &prefab in &prefabs[next] {
            if waiting.remove(&(holders[prefab], prefab)) {
                holders[prefab] -= 1;
                waiting.insert((holders[prefab], prefab));
            }
        }
    }
    arranged
}

/// Whether a warning is about something that the file has and `upgraded` lacks.
fn is_loss(warning: &Diagnostic, upgraded: &Document, registry: &Registry) -> bool {
    match warning.kind() {
        // The first two are only warnings where a lenient component has fallen back on a default.
        DiagnosticKind::InvalidValue | DiagnosticKind::Migration | DiagnosticKind::NotKept => true,
        // A newer payload is written back as it came, unless its type has `discard`.
        DiagnosticKind::NewerVersion => {
            let claim = warning.component().and_then(|name| registry.types.get(name));
            let Some(NameUse::Type(info)) = claim else { return false };
            match upgraded.component_version(warning.node(), info.name()) {
                Some(version) => version == info.version(),
                // It is a member's, so the payload was in an override.
                None if warning.node().is_some_and(|node| !upgraded.contains(node)) => {
                    !own_links(&upgraded.graph)
                        .iter()
                        .any(|(_, link)| has_newer_override(link, info.name(), info.version()))
                }
                None => false,
            }
        }
        // An override that is not applied is written back as it came, so it is no loss.
        _ => false,
    }
}

fn has_newer_override(link: &Link, name: &str, version: u32) -> bool {
    let keys = link.overrides.values().flat_map(|entry| entry.components.keys());
    keys.map(|key| split_key(key)).any(|(other, theirs)| other == name && theirs > version)
        || link.inner_links().any(|(_, inner)| has_newer_override(inner, name, version))
}
