//! The public face of diffing.

use super::apply::apply;
use super::record::META;
use super::{Change, Edit, IsAnchor, changes, patch_file};
use crate::base::error::{Diagnostic, DiagnosticKind, Result, ValuePath};
use crate::base::id::{Labels, NodeId};
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::graph::Document;
use crate::model::SAVE_VERSION;

/// The changes that turn one [`Document`] into another.
///
/// It holds the old values too, so it can be inverted, and it refuses a target that it does not fit.
///
/// ```
/// use four_scene::{Document, Patch};
///
/// let mut old = Document::new();
/// let door = old.spawn("door");
/// let mut new = old.clone();
/// new.rename(door, "gate")?;
///
/// let patch = Patch::from_json(&old.diff(&new).to_json())?;
/// new.apply_patch(&patch.inverse())?;
/// assert_eq!(new, old);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub(crate) changes: Vec<Change>,
    /// How the nodes that the changes name are spelled.
    pub(crate) labels: Labels,
}

impl Patch {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The patch that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        let changes = self.changes.iter().cloned().map(Change::inverse).collect();
        Self { changes, labels: self.labels.clone() }
    }

    /// Writes a patch file, as `four-scene diff --json` does.
    pub fn to_json(&self) -> String {
        patch_file::write(self)
    }

    /// Reads a patch file, within the default [`Limits`].
    ///
    /// # Errors
    ///
    /// If the text is not a patch.
    pub fn from_json(text: &str) -> Result<Self> {
        patch_file::read(text, &Limits::new())
    }
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.changes == other.changes
    }
}

impl Eq for Patch {}

/// # Diff and patch
impl Document {
    /// The patch that turns this document into `new`. Nodes match by id.
    pub fn diff(&self, new: &Self) -> Patch {
        self.diff_of_excerpts(new, &|_| false)
    }

    /// As [`Self::diff`], for the same part of two documents.
    pub(crate) fn diff_of_excerpts(&self, new: &Self, is_anchor: IsAnchor<'_>) -> Patch {
        let changes = changes(&self.graph, &new.graph, is_anchor);
        let mut patch = Patch { changes, ..Patch::default() };
        patch.changes.extend(holding_the_save_version(self, &patch.changes));
        for id in patch.changes.iter().flat_map(named_nodes) {
            if let Some(label) =
                new.graph.ledger.labels.get(id).or(self.graph.ledger.labels.get(id))
            {
                patch.labels.learn(id, label.into());
            }
        }
        patch
    }

    /// Makes a patch's changes. The document may have had other edits since the patch was made.
    ///
    /// A patch that states no save version was made at 1, or by four-scene 0.1. If the document is at
    /// a later one, that is added to its [`warnings`](Self::warnings).
    ///
    /// # Errors
    ///
    /// With [`DiagnosticKind::Conflict`](crate::DiagnosticKind::Conflict) for each value or node
    /// that is not as the patch expects. Nothing has changed then.
    pub fn apply_patch(&mut self, patch: &Patch) -> Result<()> {
        let doubt = unchecked_save_version(self, &patch.changes);
        apply(&mut self.graph, patch)?;
        self.warnings.extend(doubt.filter(|it| !self.warnings.contains(it)));
        Ok(())
    }
}

/// The document's save version, if it has been migrated and the changes do not say which they expect.
fn unstated_save_version(document: &Document, changes: &[Change]) -> Option<u32> {
    let path = ValuePath::of_keys(&[META, SAVE_VERSION]);
    let states_it = |change: &Change| matches!(change, Change::Edit { node: None, edit } if path.starts_with(&edit.path));
    let is_unstated = !changes.is_empty() && !changes.iter().any(states_it);
    document.graph.ledger.sections.save_version.filter(|&version| version > 1 && is_unstated)
}

/// It cannot be refused, since a patch of 0.1 states no version even if it was made at this one.
fn unchecked_save_version(document: &Document, changes: &[Change]) -> Option<Diagnostic> {
    let version = unstated_save_version(document, changes)?;
    let message = format!(
        "the patch states no save version, and the scene is at {version}; if it was made at an \
         earlier one, what it sets has missed the migrations since"
    );
    Some(Diagnostic::new(DiagnosticKind::Migration, message))
}

/// An edit that sets `save_version` to itself. No migration reaches what a patch adds, so the patch
/// must not fit a document at another version.
fn holding_the_save_version(old: &Document, changes: &[Change]) -> Option<Change> {
    let version = unstated_save_version(old, changes)?;
    let edit = Edit::holding(&[META, SAVE_VERSION], Json::Number(version.to_string().into()));
    Some(Change::Edit { node: None, edit })
}

fn named_nodes(change: &Change) -> impl Iterator<Item = NodeId> {
    let placements = match *change {
        Change::Add { to: only, .. } | Change::Remove { from: only, .. } => [Some(only), None],
        Change::Move { from, to, .. } => [Some(from), Some(to)],
        Change::Edit { .. } => [None, None],
    };
    let relatives =
        placements.into_iter().flatten().flat_map(|at| [at.parent, at.after, at.before]);
    relatives.flatten().chain(change.node())
}
