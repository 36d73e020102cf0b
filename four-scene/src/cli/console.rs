//! Everything that the command prints, and the exit code that follows from it.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Stdout, Write};

use super::limits::with_flag_names;
use crate::error::{Diagnostic, DiagnosticKind, Error, Printable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success = 0,
    BadInput = 1,
    WrongUsage = 2,
}

/// Results go to standard output and all else to standard error.
///
/// Lines hold names from files and folders, so their control characters are escaped here.
pub(super) struct Console {
    /// `None` once a write has failed.
    results: Option<BufWriter<Stdout>>,
    status: Status,
}

impl Console {
    pub fn new() -> Self {
        Self { results: Some(BufWriter::new(io::stdout())), status: Status::Success }
    }

    /// Prints a line of results.
    pub fn line(&mut self, line: impl Display) {
        self.write(|results| writeln!(results, "{}", Printable(&line.to_string())));
    }

    /// Prints the content of a file, as it is.
    pub fn content(&mut self, bytes: &[u8]) {
        self.write(|results| results.write_all(bytes));
    }

    /// Shows the results so far. Call it before work that may take a while.
    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// The command goes on when its reader has left: `upgrade assets | head` must not stop half-way,
    /// and the exit code still has to speak for every file.
    fn write(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        let Some(Err(error)) = self.results.as_mut().map(write) else { return };
        self.results = None;
        if error.kind() != ErrorKind::BrokenPipe {
            self.fail(format_args!("cannot write to standard output: {error}"));
        }
    }

    pub fn note(&mut self, message: impl Display) {
        self.remark(format_args!("note: {message}"));
    }

    pub fn warn(&mut self, message: impl Display) {
        self.remark(format_args!("warning: {message}"));
    }

    pub fn warnings<'d>(&mut self, warnings: impl IntoIterator<Item = &'d Diagnostic>) {
        warnings.into_iter().for_each(|warning| self.warn(describe(warning)));
    }

    /// Reports a problem with the input.
    pub fn fail(&mut self, message: impl Display) {
        self.status = self.status.max(Status::BadInput);
        self.remark(format_args!("error: {message}"));
    }

    pub fn errors<'d>(&mut self, errors: impl IntoIterator<Item = &'d Diagnostic>) {
        errors.into_iter().for_each(|error| self.fail(describe(error)));
    }

    pub fn error(&mut self, error: &Error) {
        self.errors(error.diagnostics());
    }

    /// Reports arguments that parse, but make no sense together.
    pub fn wrong_usage(&mut self, message: impl Display) {
        self.status = Status::WrongUsage;
        self.remark(format_args!("error: {message}"));
    }

    /// Prints what the parser has to say in place of arguments: help, the version or a mistake.
    pub fn parser_answer(&mut self, answer: &clap::Error) {
        let text = answer.render().to_string();
        if answer.use_stderr() {
            self.status = Status::WrongUsage;
            text.lines().for_each(|line| self.remark(line));
        } else {
            self.content(text.as_bytes());
        }
    }

    fn remark(&mut self, line: impl Display) {
        // Keeps the two streams in order where they share a terminal or a log.
        self.flush();
        let line = format!("{}\n", Printable(&line.to_string()));
        // If this fails there is nowhere left to say so.
        let _ = io::stderr().write_all(line.as_bytes());
    }

    pub fn finish(mut self) -> Status {
        self.flush();
        self.status
    }
}

fn describe(diagnostic: &Diagnostic) -> String {
    match diagnostic.kind() {
        DiagnosticKind::Limit | DiagnosticKind::Io => with_flag_names(diagnostic.to_string()),
        _ => diagnostic.to_string(),
    }
}

/// `1 file`, `2 files`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
