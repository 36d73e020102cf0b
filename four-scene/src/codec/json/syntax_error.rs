//! Saying why a text is not JSON, in terms of what probably happened to it.

use super::positions;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, quote};

/// A problem after which the rest of the text cannot be read.
#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub kind: DiagnosticKind,
    pub message: String,
    pub offset: usize,
}

/// Whether `text` starts as a line that git leaves in a conflict does.
pub(crate) fn is_conflict_marker(text: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| text.starts_with(marker))
}

impl SyntaxError {
    #[cold]
    pub fn new(offset: usize, message: impl Into<String>) -> Box<Self> {
        Self::of_kind(DiagnosticKind::Syntax, offset, message)
    }

    #[cold]
    pub fn of_kind(kind: DiagnosticKind, offset: usize, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { kind, message: message.into(), offset })
    }

    /// `expected` is not what stands at `offset`.
    #[cold]
    pub fn unexpected(text: &str, offset: usize, expected: &str) -> Box<Self> {
        let rest = &text[text.floor_char_boundary(offset)..];
        let word_end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let is_cut_short = ["true", "false", "null"].iter().any(|word| word.starts_with(rest));
        let message = match (rest.chars().next().filter(|_| !is_cut_short), &rest[..word_end]) {
            (None, _) => format!("the file is cut short: expected {expected}, found its end"),
            _ if is_conflict_marker(rest) => {
                "found a git conflict marker; finish the merge first".to_owned()
            }
            _ if rest.starts_with("/*") => "this comment is never closed".to_owned(),
            (Some('\0'), _) => format!(
                "expected {expected}, found a zero byte, as an interrupted write leaves, \
                 or UTF-16 without a byte-order mark"
            ),
            (Some(c @ ('\'' | '“' | '”' | '‘' | '’')), _) => {
                format!("expected {expected}, found {c}; JSON needs straight double quotes")
            }
            (_, word @ ("NaN" | "Infinity")) => {
                format!("expected {expected}, found {word}; write it as a string, \"{word}\"")
            }
            (Some(c), "") => format!("expected {expected}, found {c:?}"),
            (_, word) => format!("expected {expected}, found the bare word {}", quote(word)),
        };
        Self::new(offset, message)
    }

    pub fn into_error(self, text: &str) -> Error {
        let mut diagnostic = Diagnostic::new(self.kind, self.message);
        diagnostic.position = positions(text, &[Some(self.offset)])[0];
        diagnostic.into()
    }
}
