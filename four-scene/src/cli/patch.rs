//! `patch`: making the changes that `diff --json` printed.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::input::{Input, is_standard_stream};
use super::output::{deliver_back, encode_like};
use crate::base::error::{Diagnostic, Result};
use crate::diff::read_patch;
use crate::format::LoadOptions;
use crate::format::text;

#[derive(Args)]
#[command(after_help = "\
A patch that does not fit changes nothing.

Examples:
  four-scene patch level.scene.json edits.patch.json
  four-scene patch --reverse level.scene.json edits.patch.json")]
pub(super) struct Patch {
    /// A text or binary scene to change in place, or - to be a filter
    file: PathBuf,
    /// What `four-scene diff --json` printed, or - for standard input
    patch: PathBuf,
    /// Undo the patch
    #[arg(short = 'R', long)]
    reverse: bool,
    /// Leave the file's comments out
    #[arg(long)]
    drop_comments: bool,
}

impl Patch {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        if is_standard_stream(&self.file) && is_standard_stream(&self.patch) {
            console.wrong_usage("only one of the files can be standard input");
            return Ok(());
        }
        let (input, source) =
            (Input::read(&self.file, options.limits)?, Input::read(&self.patch, options.limits)?);
        let patch = text::decode(&source.bytes).and_then(|text| read_patch(&text, &options.limits));
        let patch = source.named(patch)?;
        let mut document = input.document_with(options)?;
        if patch.is_empty() {
            return deliver_back(&input.bytes, &input.bytes, &self.file, console);
        }
        if self.drop_comments {
            document.graph.ledger.sections.comments = Default::default();
        }
        document.warnings.clear();
        input.named(document.apply_patch(&if self.reverse { patch.inverse() } else { patch }))?;
        let (bytes, warnings) = encode_like(&input, &document, options)?;
        Diagnostic::name_file(&mut document.warnings, input.name.as_ref());
        console.warnings(document.warnings.iter().chain(&warnings));
        deliver_back(&input.bytes, &bytes, &self.file, console)
    }
}
