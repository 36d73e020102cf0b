//! Everything that the command prints, and the exit code that follows from it.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use super::limits::with_flag_names;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Printable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Success = 0,
    /// For `diff` and `merge`, a difference or a conflict.
    BadInput = 1,
    /// For those two, bad input as well.
    WrongUsage = 2,
}

/// By its ANSI code.
#[derive(Clone, Copy)]
pub(super) enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
    Cyan = 36,
}

/// Results go to standard output and all else to standard error.
///
/// Lines hold names from files and folders, so their control characters are escaped here.
pub(super) struct Console {
    /// `None` once a write has failed.
    results: Option<BufWriter<Stdout>>,
    status: Status,
    on_bad_input: Status,
}

impl Console {
    pub fn new() -> Self {
        Self {
            results: Some(BufWriter::new(io::stdout())),
            status: Status::Success,
            on_bad_input: Status::BadInput,
        }
    }

    /// Keeps the exit code 1 for [`Self::answer_no`], as diff and cmp do, so that a script can tell
    /// an answer from a failure.
    pub fn reserve_code_1(&mut self) {
        self.on_bad_input = Status::WrongUsage;
    }

    pub fn answer_no(&mut self) {
        self.status = self.status.max(Status::BadInput);
    }

    /// Prints a line of results.
    pub fn line(&mut self, line: impl Display) {
        self.write(|results| writeln!(results, "{}", Printable(&line.to_string())));
    }

    pub fn coloured_line(&mut self, colour: Colour, line: impl Display) {
        let code = colour as u8;
        self.write(|results| {
            writeln!(results, "\x1b[{code}m{}\x1b[0m", Printable(&line.to_string()))
        });
    }

    /// Prints the content of a file: as it is, unless it is text for a terminal.
    pub fn content(&mut self, bytes: &[u8]) {
        let text = io::stdout().is_terminal().then(|| str::from_utf8(bytes).ok()).flatten();
        let escaped = text.map(escape_for_terminal);
        let bytes = escaped.as_ref().map_or(bytes, String::as_bytes);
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
        self.status = self.status.max(self.on_bad_input);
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

    pub fn remark(&mut self, line: impl Display) {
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

/// JSON escapes only the controls below U+0020. The others can occur only within strings, where
/// `\u` means the same.
pub(super) fn escape_for_terminal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match matches!(c, '\n' | '\t') || Printable::lets_through(c) {
            true => escaped.push(c),
            false => escaped
                .extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_for_a_terminal_has_no_controls_but_line_breaks() {
        let escaped = super::escape_for_terminal("[\n\"é\u{7f}\u{9b}2J\u{202e}\"]");
        assert_eq!(escaped, "[\n\"é\\u007f\\u009b2J\\u202e\"]");
        let marks = super::escape_for_terminal("\u{200e}\u{200f}\u{61c}\u{e0041}");
        assert_eq!(marks, r"\u200e\u200f\u061c\udb40\udc41");
    }
}
