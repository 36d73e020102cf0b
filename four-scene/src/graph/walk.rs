//! Finding a node by its path, and posing every node. Neither recurses, so depth costs no stack.

use super::{Storage, Tree};
use crate::base::id::Slot;
use crate::model::node::{Matrix, multiply};

impl Tree {
    /// The first node, depth first, that the names in `path` lead to.
    pub fn find(&self, path: &str) -> Option<Slot> {
        let mut matches = vec![Slot::SCENE];
        for name in path.split('/') {
            let children = matches.iter().flat_map(|&parent| self.children(parent));
            matches = children.filter(|&child| self.node(child).name == name).collect();
        }
        matches.first().copied()
    }

    pub fn world_matrices(&self) -> impl Iterator<Item = (Slot, Matrix)> {
        let mut ancestors: Vec<(Slot, Matrix)> = Vec::new();
        self.subtree(Slot::SCENE).skip(1).map(move |slot| {
            while ancestors.pop_if(|(ancestor, _)| *ancestor != self.parent(slot)).is_some() {}
            let local = self.node(slot).local_matrix();
            let world = ancestors.last().map_or(local, |(_, parent)| multiply(parent, &local));
            ancestors.push((slot, world));
            (slot, world)
        })
    }
}
