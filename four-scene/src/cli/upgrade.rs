//! `upgrade`: applies aliases and migrations to the files themselves, so that they can be deleted.

use clap::Args;

use super::console::Console;
use super::input::{Input, Kind};
use super::rewrite::{Rewrite, Verdict, Wording, leave_imported, refusal};
use super::types::{Types, lossless, saving};
use crate::component::Claim;
use crate::document::Document;
use crate::error::{Diagnostic, DiagnosticKind, Result};
use crate::io::LoadOptions;
use crate::registry::Registry;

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
        self.rewrite.run(&WORDING, options.limits, console, |input, console| {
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
        let mut scene = types.load(input, options)?;
        // Comments have a rule of their own below. What the save reports as not kept is then data.
        scene.host.sections.had_comments = false;
        let saving = saving(options).snapshot(scene.host.sections.was_snapshot);
        let (upgraded, report) = input.named(scene.to_document_with(&saving))?;
        let warnings = [scene.warnings(), &input.save_warnings(&report)].concat();
        // Content and not bytes, so that layout alone never makes a file due.
        let original = input.document()?;
        if upgraded == original {
            console.warnings(&warnings);
            return Ok(Verdict::AsItShouldBe);
        }

        let (losses, harmless): (Vec<_>, Vec<_>) =
            warnings.iter().partition(|warning| is_loss(warning, &upgraded, &types.registry));
        console.warnings(harmless);
        if !losses.is_empty() {
            console.errors(losses);
            return input.named(Err(refusal(&WORDING, "the data above")));
        }
        input.named(self.rewrite.guard_comments(&original, &WORDING))?;

        let bytes = match compression {
            None => input.with_same_line_endings(input.named(upgraded.to_json())?)?,
            Some(compression) => {
                input.named(scene.to_bytes_with(&saving.compression(compression)))?.0
            }
        };
        Ok(Verdict::Replace(bytes))
    }
}

/// Whether a warning is about something that the file has and `upgraded` lacks.
fn is_loss(warning: &Diagnostic, upgraded: &Document, registry: &Registry) -> bool {
    match warning.kind() {
        // The first two are only warnings where a lenient component has fallen back on a default.
        DiagnosticKind::InvalidValue | DiagnosticKind::Migration | DiagnosticKind::NotKept => true,
        // A newer payload is written back as it came, unless its type has `discard`.
        DiagnosticKind::NewerVersion => {
            let claim = warning.component().and_then(|name| registry.types.get(name));
            matches!(claim, Some(Claim::Type(info))
                if upgraded.component_version(warning.node(), info.name()) == Some(info.version()))
        }
        _ => false,
    }
}
