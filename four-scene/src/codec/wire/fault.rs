//! What goes wrong within one value, before it is known which node holds that value.

use crate::base::error::{BoxError, DiagnosticKind, Error, Place, ValuePath, damaged, quote};
use crate::base::limits::too_deep;
use crate::codec::json::Json;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub kind: DiagnosticKind,
    pub message: String,
    pub path: ValuePath,
    /// Whether it is the last key of the path that is at fault, and not its value.
    pub is_about_key: bool,
}

impl Problem {
    #[cold]
    pub fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), path: ValuePath::default(), is_about_key: false }
    }

    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::InvalidValue, message)
    }

    #[cold]
    pub fn mismatch(expected: &str, found: &Json) -> Self {
        Self::invalid(found.mismatch(expected))
    }

    /// An object lacks `key`.
    #[cold]
    pub fn missing(key: &str) -> Self {
        Self::invalid("this field is missing").within(&[Place::Key(key)])
    }

    pub fn within(mut self, outer: &[Place<'_>]) -> Self {
        self.path.prefix(outer);
        self
    }

    /// This error as the warning of a lenient component.
    pub fn defaulted(mut self) -> Self {
        self.message.push_str("; a default takes its place");
        self
    }

    /// The warning for unknown data at `path` that a save has no place for.
    pub fn not_kept(path: ValuePath) -> Self {
        let message = "the loaded file had data here that this build does not know; \
                       it is not saved, because the value that held it has changed";
        Self { path, ..Self::new(DiagnosticKind::NotKept, message) }
    }

    /// The warning for a value under a former name, when the one under `used` differs from it.
    #[cold]
    pub fn outranked(used: &str) -> Self {
        let message = format!(
            "this is a former name, and {} is there too, with another value; this one is dropped",
            quote(used)
        );
        Self::new(DiagnosticKind::NotKept, message).about_key()
    }

    #[cold]
    pub fn guessed_order() -> Self {
        let message = "a migration moves objects that differ only in the order of their keys, \
                       and cannot be told apart; each gets the order of the first";
        Self::new(DiagnosticKind::NotKept, message)
    }

    #[cold]
    pub fn newer(theirs: u32, ours: u32) -> Self {
        let message = format!("version {theirs} is newer than this build's {ours}");
        Self::new(DiagnosticKind::NewerVersion, message)
    }

    /// Whether the data is sound, and only another build can read it: a newer version, or an
    /// implementation of a trait that this one lacks.
    pub fn is_for_another_build(&self) -> bool {
        matches!(self.kind, DiagnosticKind::NewerVersion | DiagnosticKind::UnknownComponent)
    }

    pub fn about_key(mut self) -> Self {
        self.is_about_key = true;
        self
    }
}

/// The error of a codec: one pointer wide, and its path grows as it travels up.
#[derive(Clone, Debug)]
pub struct Fault(Box<Problem>);

impl Fault {
    #[cold]
    pub(crate) fn under(self, key: &str) -> Self {
        self.within(&[Place::Key(key)])
    }

    #[cold]
    pub(crate) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self(Box::new(Problem::new(kind, message)))
    }

    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(DiagnosticKind::InvalidValue, message)
    }

    #[cold]
    pub(crate) fn damaged(what: &str) -> Self {
        Self::new(DiagnosticKind::Damaged, damaged(what))
    }

    #[cold]
    pub(crate) fn too_deep(limit: usize) -> Self {
        Self::new(DiagnosticKind::Limit, too_deep(limit))
    }

    /// A validator or a `Via` codec refused the value.
    #[cold]
    pub fn refused(reason: impl Into<BoxError>) -> Self {
        Self::invalid(reason.into().to_string())
    }

    #[cold]
    pub(crate) fn within(mut self, outer: &[Place<'_>]) -> Self {
        // The path to the bottom of an overly deep value is long, and says nothing.
        if self.0.kind == DiagnosticKind::Limit {
            self.0.path = ValuePath::default();
        }
        self.0.path.prefix(outer);
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        *fault.0
    }
}

/// For a fault that belongs to no node.
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(fault.0.kind, fault.0.message)
    }
}
