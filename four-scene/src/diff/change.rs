//! The steps that a patch is made of. Each holds both its ends, so that it can be checked and undone.

use smol_str::SmolStr;

use crate::base::error::{Step, ValuePath};
use crate::base::id::NodeId;
use crate::codec::json::Json;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// `record` is the node as saved. Its children are changes of their own.
    Add {
        node: NodeId,
        to: Placement,
        record: Json,
    },
    Remove {
        node: NodeId,
        from: Placement,
        record: Json,
    },
    /// To another parent, or to another place under the same one.
    Move {
        node: NodeId,
        from: Placement,
        to: Placement,
    },
    /// `node` is `None` for the globals and the sections.
    Edit {
        node: Option<NodeId>,
        edit: Edit,
    },
}

/// Where a node is among its siblings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub parent: Option<NodeId>,
    /// The sibling just before it.
    pub after: Option<NodeId>,
    /// The next sibling that the patch leaves in place, for when `after` is gone.
    pub before: Option<NodeId>,
}

/// A unit of a record that is added, changed or removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edit {
    /// Such as `components`, `map@2`, `tiles`, 5.
    pub path: ValuePath,
    /// The length that each list on the path has before the edit. In another, an index is another item's.
    pub lengths: Vec<usize>,
    /// Whether `old` and `new` are runs of items, which start at the path's last index.
    pub is_splice: bool,
    pub old: Option<Json>,
    pub new: Option<Json>,
    /// For a member that only one end has, the key just before it there.
    pub after: Option<SmolStr>,
}

impl Edit {
    /// One that sets a value to itself, and so only says what a patch expects.
    pub fn holding(keys: &[&str], value: Json) -> Self {
        let (old, new) = (Some(value.clone()), Some(value));
        Self { path: ValuePath::of_keys(keys), old, new, ..Self::default() }
    }

    /// The items that a splice takes out, and those that it puts in.
    pub fn runs(&self) -> [&[Json]; 2] {
        let runs = [&self.old, &self.new].map(|it| it.as_ref().filter(|_| self.is_splice));
        runs.map(|run| run.and_then(Json::as_array).unwrap_or_default())
    }
}

impl Change {
    pub fn inverse(self) -> Self {
        match self {
            Self::Add { node, to, record } => Self::Remove { node, from: to, record },
            Self::Remove { node, from, record } => Self::Add { node, to: from, record },
            Self::Move { node, from, to } => Self::Move { node, from: to, to: from },
            Self::Edit { node, mut edit } => {
                let [removed, added] = edit.runs().map(<[_]>::len);
                if let Some(length) = edit.lengths.last_mut() {
                    *length = length.saturating_add(added).saturating_sub(removed);
                }
                Self::Edit { node, edit: Edit { old: edit.new, new: edit.old, ..edit } }
            }
        }
    }

    pub fn node(&self) -> Option<NodeId> {
        match *self {
            Self::Add { node, .. } | Self::Remove { node, .. } | Self::Move { node, .. } => {
                Some(node)
            }
            Self::Edit { node, .. } => node,
        }
    }

    /// What patch files and listings call this.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Add { .. } => "added",
            Self::Remove { .. } => "removed",
            Self::Move { from, to, .. } if from.parent == to.parent => "reordered",
            Self::Move { .. } => "moved",
            Self::Edit { node: Some(_), edit } if *edit.path == [Step::key("name")] => "renamed",
            Self::Edit { edit, .. } if edit.is_splice => "spliced",
            Self::Edit { .. } => "changed",
        }
    }
}
