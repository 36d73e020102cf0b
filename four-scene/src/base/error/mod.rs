//! Errors and warnings that know where they are.

mod diagnostic;
mod path;
mod wording;

use std::fmt;
use std::path::Path;

pub use diagnostic::{Diagnostic, DiagnosticKind};
pub(crate) use diagnostic::{NodeDescription, Position};
pub use path::Place;
pub(crate) use path::{Step, ValuePath};
pub(crate) use wording::{
    Printable, bounded, clip, damaged, mismatch, nearest, newer_format, one_of, quote, suggestion,
};

/// False in a browser, where std has no randomness, and fails every file operation without advice.
pub(crate) const HAS_SYSTEM: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// The result of a fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error, as returned by your migrations, validators and [`Via`](crate::Via) codecs.
///
/// A string converts with `.into()`, and other errors with `?`.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a call failed: one [`Diagnostic`] for each problem that was found.
///
/// It prints a problem a line. `Debug` prints the same, so that `unwrap` and a `main` that returns
/// a `Result` stay readable.
///
/// ```
/// use four_scene::{DiagnosticKind, Scene};
///
/// let text = r#"{"format": "four-scene", "version": 1, "nodes": [{"name": 7}]}"#;
/// let error = Scene::from_json(text).unwrap_err();
/// assert_eq!(error.kind(), DiagnosticKind::InvalidValue);
/// assert_eq!(error.diagnostics()[0].column(), Some(59));
/// ```
pub struct Error(Box<Inner>);

struct Inner {
    /// Never empty.
    diagnostics: Vec<Diagnostic>,
    source: Option<std::io::Error>,
}

impl Error {
    pub(crate) fn first_message(&self) -> &str {
        self.diagnostics()[0].message()
    }

    #[cold]
    pub(crate) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Diagnostic::new(kind, message).into()
    }

    #[cold]
    pub(crate) fn io(action: &str, source: std::io::Error) -> Self {
        let message = match HAS_SYSTEM {
            true => format!("cannot {action}: {source}"),
            false => format!(
                "cannot {action}: this platform has no files; use `from_bytes` and `to_bytes`"
            ),
        };
        let mut error = Self::new(DiagnosticKind::Io, message);
        error.0.source = Some(source);
        error
    }

    #[cold]
    pub(crate) fn damaged(what: impl fmt::Display) -> Self {
        Self::new(DiagnosticKind::Damaged, damaged(what))
    }

    /// Fails if there is anything to report.
    pub(crate) fn check(diagnostics: Vec<Diagnostic>) -> Result<()> {
        if diagnostics.is_empty() {
            return Ok(());
        }
        Err(Self(Box::new(Inner { diagnostics, source: None })))
    }

    /// Names the file in every diagnostic that has none yet.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        Diagnostic::name_file(&mut self.0.diagnostics, file);
        self
    }

    /// The kind of the first problem.
    pub fn kind(&self) -> DiagnosticKind {
        self.0.diagnostics[0].kind()
    }

    /// Every problem that was found, in the order of the file. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The operating system's error, if one caused this. A missing save file shows up here.
    pub fn io_error(&self) -> Option<&std::io::Error> {
        self.0.source.as_ref()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Inner { diagnostics: vec![diagnostic], source: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics().iter().enumerate() {
            if index > 0 {
                f.write_str("\n")?;
            }
            write!(f, "{diagnostic}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

// No `source`: the message already holds its text, and reporters would print it twice.
impl std::error::Error for Error {}
