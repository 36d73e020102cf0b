//! One problem and its place.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::{Printable, quote};
use crate::base::id::NodeId;

/// What sort of problem a [`Diagnostic`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A file could not be read or written.
    Io,
    /// The input is not JSON, or not a scene.
    Syntax,
    /// A binary file is cut short or altered.
    Damaged,
    /// The nodes do not form a tree, or an id, key or component is repeated.
    Structure,
    /// A value is missing or does not fit its type, or a validator or codec refused it.
    InvalidValue,
    /// No registered type has this component's name.
    UnknownComponent,
    /// A field, node key or section that this build does not know.
    UnknownData,
    /// The file or the component comes from a newer build.
    NewerVersion,
    /// A migration failed.
    Migration,
    /// A reference names a node that is not in the file.
    DanglingReference,
    /// A prefab's source does not exist.
    MissingPrefab,
    /// An override is only being kept: its target is gone, or it cannot be migrated.
    UnappliedOverride,
    /// A patch does not fit, both sides of a merge changed one thing, or a running scene is in the
    /// way of a change to its file.
    Conflict,
    /// Something that the loaded file held is not in the saved one.
    NotKept,
    /// Two types claim one name, or a component's type is not registered.
    Registry,
    /// The types differ from their lock, or that file is malformed.
    Lock,
    /// One of the [`Limits`](crate::Limits) is exceeded.
    Limit,
    /// The call names a node that the scene does not have.
    NoSuchNode,
    /// Another argument of the call cannot be used.
    InvalidArgument,
}

/// An error or a warning, with as much of its place as is known.
///
/// It prints on one line, with control characters escaped:
///
/// ```text
/// level.scene.json:9:22: node "player" (7ZK2M9XQ4T1BC), component "health", field "current": expected …
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    kind: DiagnosticKind,
    message: String,
    file: Option<Arc<Path>>,
    pub(crate) position: Option<Position>,
    pub(crate) node: Option<NodeDescription>,
    pub(crate) component: Option<String>,
    pub(crate) field: Option<String>,
    pub(crate) occurrences: usize,
}

/// Counted from 1; columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeDescription {
    pub id: NodeId,
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            file: None,
            position: None,
            node: None,
            component: None,
            field: None,
            occurrences: 1,
        }
    }

    pub(crate) fn name_file(diagnostics: &mut [Self], file: &Path) {
        let file = Arc::<Path>::from(file);
        for diagnostic in diagnostics {
            diagnostic.file.get_or_insert_with(|| file.clone());
        }
    }

    pub(crate) fn with_message(&self, message: String) -> Self {
        Self { message, ..self.clone() }
    }

    /// A load's warning as an error: without its end, which says what the load does about it.
    pub(crate) fn as_refusal(&self) -> Self {
        let reason = self.message.rsplit_once("; ").map_or(&*self.message, |(reason, _)| reason);
        self.with_message(reason.to_owned())
    }

    /// What sort of problem this is.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// What is wrong, without the place. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that was being read or written.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line in a text file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// The column in a text file, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|position| position.column)
    }

    /// The node concerned.
    pub fn node(&self) -> Option<NodeId> {
        self.node.as_ref().map(|node| node.id)
    }

    /// The saved name of the component or global concerned.
    pub fn component(&self) -> Option<&str> {
        self.component.as_deref()
    }

    /// The path to the value concerned, such as `items[2].count`.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// How often this warning applies. Equal warnings are given once, at their first place.
    pub fn occurrences(&self) -> usize {
        self.occurrences
    }

    fn subject(&self) -> Vec<String> {
        let is_global = self.node.is_none() && self.kind != DiagnosticKind::Lock;
        let holder = if is_global { "global" } else { "component" };
        let node = self.node.as_ref().map(|node| format!("node {}", node.text));
        let component = self.component().map(|name| format!("{holder} {}", quote(name)));
        let field = self.field().map(|path| format!("field \"{path}\""));
        [node, component, field].into_iter().flatten().collect()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().map(|file| file.to_string_lossy());
        match (file, self.position) {
            (Some(file), Some(at)) => {
                write!(f, "{}:{}:{}: ", Printable(&file), at.line, at.column)?
            }
            (Some(file), None) => write!(f, "{}: ", Printable(&file))?,
            (None, Some(at)) => write!(f, "line {}, column {}: ", at.line, at.column)?,
            (None, None) => {}
        }
        let subject = self.subject();
        if !subject.is_empty() {
            write!(f, "{}: ", Printable(&subject.join(", ")))?;
        }
        write!(f, "{}", Printable(&self.message))?;
        match self.occurrences - 1 {
            0 => Ok(()),
            1 => f.write_str(" (and in 1 more place)"),
            more => write!(f, " (and in {more} more places)"),
        }
    }
}
