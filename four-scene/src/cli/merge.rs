//! `merge`: a three-way merge, which also serves git as a merge driver.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, counted};
use super::input::{Input, Kind, is_standard_stream};
use super::output::{deliver_back, encode_like};
use crate::base::error::{Diagnostic, Result};
use crate::diff::{self, MARKER_SIZE};
use crate::format::LoadOptions;
use crate::graph::Document;

#[derive(Args)]
#[command(after_help = "\
Exit code: 0 if the merge is clean or settled, 1 if there are conflicts, 2 if a
file cannot be read or written.

Examples:
  four-scene merge base.scene.json ours.scene.json theirs.scene.json
  four-scene merge --theirs base.scene.bin ours.scene.bin theirs.scene.bin
  git config merge.scene.driver 'four-scene merge --marker-size %L --name %P %O %A %B'")]
pub(super) struct Merge {
    /// The common ancestor. An empty file is an empty scene
    base: PathBuf,
    /// Our version, which the result replaces in the same format
    #[arg(value_name = "OURS")]
    our_file: PathBuf,
    /// Their version
    #[arg(value_name = "THEIRS")]
    their_file: PathBuf,
    /// Settle every conflict our way
    #[arg(long, group = "settling")]
    ours: bool,
    /// Settle every conflict their way
    #[arg(long, group = "settling")]
    theirs: bool,
    /// Settle every conflict by keeping what the base has
    #[arg(long, group = "settling")]
    neither: bool,
    /// The length of conflict markers
    #[arg(long, value_name = "LENGTH", default_value_t = MARKER_SIZE as u8, value_parser = clap::value_parser!(u8).range(1..))]
    marker_size: u8,
    /// What messages call the file, in place of git's temporary names
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    name: Option<PathBuf>,
}

impl Merge {
    pub fn run(&self, options: &LoadOptions, console: &mut Console) -> Result<()> {
        console.reserve_code_1();
        if [&self.base, &self.our_file, &self.their_file]
            .iter()
            .any(|path| is_standard_stream(path))
        {
            console.wrong_usage("a merge takes three files, and not standard input");
            return Ok(());
        }
        let read = |path, role| {
            let input = Input::read(path, options.limits)?;
            Result::<_>::Ok(match &self.name {
                Some(name) => input.standing_for(format!("{}{role}", name.display()).as_ref()),
                None => input,
            })
        };
        let (input, their_input) =
            (read(&self.our_file, "")?, read(&self.their_file, " (theirs)")?);
        let base = read(&self.base, " (base)")?.or_empty_scene().document_with(options)?;
        let (ours, theirs) = (input.document_with(options)?, their_input.document_with(options)?);
        drop(their_input);
        let kind = input.writable_kind()?;
        let merge = input.named(Document::merge(&base, &ours, &theirs))?;
        let mut conflicts = merge.conflicts().to_vec();
        Diagnostic::name_file(&mut conflicts, &input.name);

        let is_settled = conflicts.is_empty() || self.ours || self.theirs || self.neither;
        let label = if is_settled { "settled" } else { "conflict" };
        conflicts.iter().for_each(|conflict| console.remark(format_args!("{label}: {conflict}")));
        let (name, count) = (input.name.display(), counted(conflicts.len(), "conflict"));
        let bytes = match kind {
            _ if is_settled => {
                let merged = input.named(self.settle(merge, &base))?;
                if merged == ours {
                    input.bytes.clone()
                } else {
                    let (bytes, mut warnings) = encode_like(&input, &merged, options)?;
                    warnings.retain(|warning| is_new(warning, [&ours, &theirs]));
                    console.warnings(&warnings);
                    bytes
                }
            }
            Kind::Text => {
                let text = input.named(merge.to_marked_json(self.marker_size.into()))?;
                console.note(format_args!("{name}: {count} marked; keep one side of each"));
                input.with_same_line_endings(text)?
            }
            _ => {
                console.note(format_args!(
                    "{name}: {count}, so it stays as ours; --ours or --theirs merges the rest"
                ));
                input.bytes.clone()
            }
        };
        // Refusing would leave git with ours alone, which is the greater loss.
        let loses_ours = ours.graph.ledger.sections.had_comments && bytes != input.bytes;
        if loses_ours || theirs.graph.ledger.sections.had_comments {
            console.warn(format_args!(
                "{name}: comments are not merged, and are missing from the result"
            ));
        }
        if !is_settled {
            console.answer_no();
        }
        deliver_back(&input.bytes, &bytes, &self.our_file, console)
    }

    fn settle(&self, merge: diff::Merge, base: &Document) -> Result<Document> {
        if self.theirs {
            return Ok(merge.prefer_theirs());
        }
        if !self.neither || merge.conflicts().is_empty() {
            return Ok(merge.prefer_ours());
        }
        // The two ways to settle differ only in the conflicts. So the first merge below gives the base
        // with just their side of those, and the second takes that back.
        let (for_ours, for_theirs) = (merge.clone().prefer_ours(), merge.prefer_theirs());
        let disputed = Document::merge(&for_ours, &for_theirs, base)?.prefer_ours();
        Ok(Document::merge(&disputed, &for_theirs, base)?.prefer_theirs())
    }
}

/// Whether a warning is the merge's doing, as a reference that settling has left dangling is.
fn is_new(warning: &Diagnostic, sides: [&Document; 2]) -> bool {
    fn subject(at: &Diagnostic) -> impl PartialEq {
        (at.kind(), at.node(), at.component(), at.field())
    }
    sides.iter().flat_map(|side| side.warnings()).all(|known| subject(known) != subject(warning))
}
