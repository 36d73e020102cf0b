//! `fmt`: the canonical layout, with no types needed.

use clap::Args;

use super::console::Console;
use super::input::{Input, Kind};
use super::rewrite::{Rewrite, Verdict, Wording, leave_imported};
use crate::error::Result;
use crate::limits::Limits;

const WORDING: Wording = Wording { done: "formatted", needed: "formatting", shows_progress: false };

#[derive(Args)]
#[command(after_help = "\
A file keeps its line endings, LF or CRLF. Binary files, other tools' formats and
files with comments are left alone.

Examples:
  four-scene fmt level.scene.json
  four-scene fmt --check assets")]
pub(super) struct Fmt {
    #[command(flatten)]
    rewrite: Rewrite,
}

impl Fmt {
    pub fn run(&self, limits: Limits, console: &mut Console) -> Result<()> {
        self.rewrite.run(&WORDING, limits, console, |input, console| self.judge(input, console));
        Ok(())
    }

    fn judge(&self, input: &Input, console: &mut Console) -> Result<Verdict> {
        let name = input.name.display();
        match input.kind()? {
            Kind::Text => {}
            Kind::Binary(_) => {
                console.note(format_args!("{name}: left alone, as it is binary"));
                return Ok(Verdict::LeftAlone);
            }
            Kind::Imported { description } => {
                return Ok(leave_imported(input, description, console));
            }
        }
        let document = input.document()?;
        console.warnings(document.warnings());
        // Not a failure: a folder has to be able to hold a commented file and pass `--check`.
        if document.host.sections.had_comments && !self.rewrite.drop_comments {
            console.warn(format_args!(
                "{name}: left alone, as formatting would lose its comments; \
                 --drop-comments allows that"
            ));
            return Ok(Verdict::LeftAlone);
        }
        let formatted = input.with_same_line_endings(input.named(document.to_json())?)?;
        Ok(if formatted == input.bytes {
            Verdict::AsItShouldBe
        } else {
            Verdict::Replace(formatted)
        })
    }
}
