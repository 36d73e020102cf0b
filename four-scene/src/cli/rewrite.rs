//! What `fmt` and `upgrade` share: going through files, and replacing or listing those that change.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, counted};
use super::input::{Input, is_standard_stream};
use super::walk;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::limits::Limits;
use crate::io::update_file;

#[derive(Args)]
pub(super) struct Rewrite {
    /// Files, or folders to search for *.scene.json and *.scene.bin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Leave the comments out of the files that are written
    #[arg(long)]
    pub drop_comments: bool,
}

/// What a command makes of one file.
pub(super) enum Verdict {
    AsItShouldBe,
    /// Not for this command to change. It has said why.
    LeftAlone,
    Replace(Vec<u8>),
}

/// How a command speaks of its work.
pub(super) struct Wording {
    /// "formatted"
    pub done: &'static str,
    /// "formatting"
    pub needed: &'static str,
    /// Whether every file gets a numbered line, and not just those that change.
    pub shows_progress: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Unchanged,
    LeftAlone,
    Changed,
    Failed,
}

impl Rewrite {
    pub fn run(
        &self,
        wording: &Wording,
        limits: Limits,
        console: &mut Console,
        arrange: impl FnOnce(Vec<PathBuf>) -> Vec<PathBuf>,
        mut judge: impl FnMut(&Input, &mut Console) -> Result<Verdict>,
    ) {
        if self.paths.iter().any(|path| is_standard_stream(path)) {
            return console
                .wrong_usage("standard input cannot be rewritten; as a filter, use `convert - -`");
        }
        let files = arrange(walk::files(&self.paths, console));
        let mut outcomes = Vec::new();
        for path in &files {
            let outcome = Input::read(path, limits)
                .and_then(|input| self.carry_out(judge(&input, console)?, &input, path));
            let outcome = outcome.unwrap_or_else(|error| {
                console.error(&error);
                Outcome::Failed
            });
            outcomes.push(outcome);
            let (path, said) = (path.display(), outcome.in_words(wording));
            match (self.check, outcome) {
                (false, _) if wording.shows_progress => console.line(format_args!(
                    "[{}/{}] {path}: {said}",
                    outcomes.len(),
                    files.len()
                )),
                (false, Outcome::Changed) => console.line(format_args!("{path}: {said}")),
                (true, Outcome::Changed) => console.line(path),
                _ => {}
            }
            console.flush();
        }
        self.sum_up(&outcomes, wording, console);
    }

    fn carry_out(&self, verdict: Verdict, input: &Input, path: &Path) -> Result<Outcome> {
        match verdict {
            Verdict::AsItShouldBe => Ok(Outcome::Unchanged),
            Verdict::LeftAlone => Ok(Outcome::LeftAlone),
            Verdict::Replace(_) if self.check => Ok(Outcome::Changed),
            Verdict::Replace(bytes) => {
                update_file(path, &input.bytes, &bytes).map(|()| Outcome::Changed)
            }
        }
    }

    fn sum_up(&self, outcomes: &[Outcome], wording: &Wording, console: &mut Console) {
        let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
        let (changed, failed) = (count(Outcome::Changed), count(Outcome::Failed));
        let files = counted(outcomes.len(), "file");
        if self.check && changed > 0 {
            let verb = if changed == 1 { "needs" } else { "need" };
            console.fail(format_args!("{changed} of {files} {verb} {}", wording.needed));
        }
        if failed > 0 && outcomes.len() > 1 {
            console.fail(format_args!("{failed} of {files} failed"));
        }
    }
}

impl Outcome {
    fn in_words(self, wording: &Wording) -> &'static str {
        match self {
            Self::Unchanged => "up to date",
            Self::LeftAlone => "left alone",
            Self::Changed => wording.done,
            Self::Failed => "failed",
        }
    }
}

/// The error for a file that needs rewriting, which would lose what is `at_stake`.
pub(super) fn refusal(wording: &Wording, at_stake: &str) -> Error {
    let message = format!("left as it is, since {} would lose {at_stake}", wording.needed);
    Error::new(DiagnosticKind::NotKept, message)
}

/// `description` is that of a [`Kind::Imported`](super::input::Kind::Imported).
pub(super) fn leave_imported(input: &Input, description: &str, console: &mut Console) -> Verdict {
    console.note(format_args!(
        "{}: left alone, as it is {description} document; `convert` makes a scene file of it",
        input.name.display()
    ));
    Verdict::LeftAlone
}
