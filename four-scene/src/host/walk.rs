//! Ways through the tree. None recurses, so depth costs no stack.

use std::iter::successors;

use super::Tree;
use super::transform::{Matrix, multiply};
use crate::id::Slot;

impl Tree {
    pub fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        let first = self.links[parent.index()].first_child.as_node();
        successors(first, |child| self.links[child.index()].next.as_node())
    }

    /// A node, its parent, and so on up to a root.
    pub fn ancestry(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        successors(slot.as_node(), |&child| self.parent(child).as_node())
    }

    /// `top`, then its descendants, depth first.
    #[inline]
    pub fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
        successors(Some(top), move |&slot| {
            let mut links = &self.links[slot.index()];
            if let Some(child) = links.first_child.as_node() {
                return Some(child);
            }
            let mut finished = slot;
            while finished != top {
                if let Some(sibling) = links.next.as_node() {
                    return Some(sibling);
                }
                finished = links.parent;
                links = &self.links[finished.index()];
            }
            None
        })
    }

    /// The first node, depth first, that the names in `path` lead to.
    pub fn find(&self, path: &str) -> Option<Slot> {
        let mut matches = vec![Slot::SCENE];
        for name in path.split('/') {
            let children = matches.iter().flat_map(|&parent| self.children(parent));
            matches = children.filter(|&child| self.node(child).name == name).collect();
        }
        matches.first().copied()
    }

    pub fn world_matrix(&self, slot: Slot) -> Option<Matrix> {
        // From the root down, to round as `world_matrices` does.
        let ancestry: Vec<_> = self.ancestry(slot).collect();
        let locals = ancestry.iter().rev().map(|&ancestor| self.node(ancestor).local_matrix());
        locals.reduce(|parent, child| multiply(&parent, &child))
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
