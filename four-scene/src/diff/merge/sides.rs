//! The three versions of a merge, and a disagreement between two of them.

use std::fmt;

use crate::base::error::{Diagnostic, DiagnosticKind, ValuePath};
use crate::base::id::NodeId;
use crate::codec::wire::Problem;
use crate::diff::record;
use crate::graph::{Graph, Storage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Ours { "ours" } else { "theirs" })
    }
}

/// One thing in each version.
#[derive(Clone, Copy)]
pub(super) struct Sides<T> {
    /// Which side `favoured` is.
    pub side: Side,
    pub base: T,
    pub favoured: T,
    pub other: T,
}

impl<T> Sides<T> {
    pub fn new(side: Side, base: T, ours: T, theirs: T) -> Self {
        let (favoured, other) = if side == Side::Ours { (ours, theirs) } else { (theirs, ours) };
        Self { side, base, favoured, other }
    }

    pub fn map<U>(self, mut map: impl FnMut(T) -> U) -> Sides<U> {
        let Self { side, base, favoured, other } = self;
        Sides { side, base: map(base), favoured: map(favoured), other: map(other) }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { side: self.side, base: &self.base, favoured: &self.favoured, other: &self.other }
    }

    pub fn favouring(self, side: Side) -> Self {
        let Self { base, favoured, other, .. } = self;
        match side == self.side {
            true => Self { side, base, favoured, other },
            false => Self { side, base, favoured: other, other: favoured },
        }
    }

    pub fn into_array(self) -> [T; 3] {
        [self.base, self.favoured, self.other]
    }

    /// Messages go by these, so that both runs word a conflict alike.
    pub fn ours_and_theirs(self) -> [T; 2] {
        match self.side {
            Side::Ours => [self.favoured, self.other],
            Side::Theirs => [self.other, self.favoured],
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Conflict {
    /// `None` for the globals and the sections.
    pub node: Option<NodeId>,
    /// Into its record.
    pub path: ValuePath,
    pub message: String,
}

impl Conflict {
    /// `message` is given what to call the children.
    pub fn among_children(
        parent: Option<NodeId>,
        message: impl FnOnce(&'static str) -> String,
    ) -> Self {
        let children = if parent.is_some() { "its children" } else { "the roots" };
        Self { node: parent, path: ValuePath::default(), message: message(children) }
    }

    /// The node is described as the first of `graphs` to have it knows it.
    pub fn diagnostic(&self, graphs: [&Graph; 3]) -> Diagnostic {
        let knows = |graph: &&Graph| self.node.is_some_and(|id| graph.tree.slot(id).is_some());
        let graph = graphs.into_iter().find(knows).unwrap_or(graphs[0]);
        let problem = Problem::new(DiagnosticKind::Conflict, self.message.clone());
        record::diagnostic(graph, self.node, &self.path, problem)
    }
}
