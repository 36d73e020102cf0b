//! `fmt`: the canonical layout, with no types needed.

use clap::Args;

use super::console::Console;
use super::cost;
use super::input::{Input, Kind};
use super::rewrite::{Rewrite, Verdict, Wording, leave_imported};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::codec::json::Scanner;
use crate::format::Format;

const WORDING: Wording = Wording { done: "formatted", needed: "formatting", shows_progress: false };

#[derive(Args)]
#[command(after_help = "\
A file keeps its line endings, LF or CRLF. Binary files and other tools' formats
are left alone. Comments stay beside what they describe.

Examples:
  four-scene fmt level.scene.json
  four-scene fmt --check assets")]
pub(super) struct Fmt {
    #[command(flatten)]
    rewrite: Rewrite,
}

impl Fmt {
    pub fn run(&self, limits: Limits, console: &mut Console) -> Result<()> {
        self.rewrite.run(
            &WORDING,
            limits,
            console,
            |files| files,
            |input, console| self.judge(input, console),
        );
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
        let mut document = input.document()?;
        if self.rewrite.drop_comments {
            document.graph.ledger.sections.comments = Default::default();
        }
        console.warnings(document.warnings());
        input.charge(cost::of_output(&document, Format::Text))?;
        let formatted = input.with_same_line_endings(input.named(document.to_json())?)?;
        let has_comments = !document.graph.ledger.sections.comments.is_empty();
        if formatted == input.bytes
            || (has_comments && differs_only_in_comments(&input.bytes, &formatted))
        {
            return Ok(Verdict::AsItShouldBe);
        }
        Ok(Verdict::Replace(formatted))
    }
}

/// Whether two files have the same tokens, and the same space between them wherever neither has
/// a comment.
fn differs_only_in_comments(file: &[u8], formatted: &[u8]) -> bool {
    let (Ok(file), Ok(formatted)) = (str::from_utf8(file), str::from_utf8(formatted)) else {
        return false;
    };
    let (mut file, mut formatted) = (Scanner::new(file), Scanner::new(formatted));
    loop {
        let (space, token) = next_piece(&mut file);
        let (due_space, due_token) = next_piece(&mut formatted);
        if token != due_token
            || (space != due_space && ![space, due_space].concat().contains(&b'/'))
        {
            return false;
        }
        if token.is_empty() {
            return true;
        }
    }
}

/// The space and comments that come next, and then a whole string, one other byte, or nothing.
fn next_piece<'t>(scanner: &mut Scanner<'t>) -> (&'t [u8], &'t [u8]) {
    let (rest, start) = (scanner.rest(), scanner.offset);
    let first = scanner.peek();
    let space = scanner.offset - start;
    match first {
        Some(b'"') => _ = scanner.string(),
        Some(_) => scanner.offset += 1,
        None => {}
    }
    rest[..scanner.offset - start].split_at(space)
}
