//! The comments of a text file, each with the way to the value that it describes.

use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::id::NodeId;

/// Those of a node that is gone stay, so that undoing its removal brings them back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Comments {
    /// By node, or with `None` for the rest of the file. Each list is in the order of the file.
    pub by_holder: HashMap<Option<NodeId>, Arc<[Comment]>>,
    /// Whether another tool's file had comments. No save can place those.
    pub has_foreign: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comment {
    /// With its `//` or its `/*` and `*/`.
    pub text: SmolStr,
    /// From its node, or from the top of the file. Marks have no step.
    pub way: Vec<Waypoint>,
    pub beside: Beside,
}

/// A step that can be found again after edits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Waypoint {
    Key {
        name: SmolStr,
        /// What a typed save writes, if `name` is an alias.
        current: Option<SmolStr>,
    },
    Item {
        index: usize,
        /// The fingerprint of a list or an object, by which it is followed if it moves.
        content: Option<u64>,
    },
}

/// Where a comment is in relation to its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Beside {
    Above,
    AfterFirstLine,
    AboveLastLine,
    AfterLastLine,
    /// Only the end of the file has such a place.
    Below,
}

impl Comments {
    pub fn is_empty(&self) -> bool {
        self.by_holder.is_empty() && !self.has_foreign
    }

    pub fn of(&self, holder: Option<NodeId>) -> &[Comment] {
        self.by_holder.get(&holder).map_or(&[], |comments| comments)
    }

    /// Those of the nodes for which `new_id` gives one.
    pub fn of_nodes(&self, new_id: impl Fn(NodeId) -> Option<NodeId>) -> Self {
        let moved = |(holder, comments): (&Option<NodeId>, &Arc<_>)| {
            Some((Some(new_id((*holder)?)?), Arc::clone(comments)))
        };
        Self { by_holder: self.by_holder.iter().filter_map(moved).collect(), ..*self }
    }

    /// Takes in those of another scene's nodes.
    pub fn absorb(self: &mut Arc<Self>, other: &Self) {
        if !other.is_empty() {
            let own = Arc::make_mut(self);
            own.by_holder.extend(other.of_nodes(Some).by_holder);
            own.has_foreign |= other.has_foreign;
        }
    }

    /// Makes the changes that lead from `old` to `new`.
    pub fn follow(self: &mut Arc<Self>, old: &Self, new: &Self) {
        if old != new {
            let own = Arc::make_mut(self);
            own.by_holder.retain(|holder, _| !old.by_holder.contains_key(holder));
            own.by_holder.extend(new.by_holder.clone());
            own.has_foreign |= new.has_foreign;
        }
    }
}
