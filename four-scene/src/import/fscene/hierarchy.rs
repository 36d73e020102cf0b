//! Making a tree of `roots` and `children`, which in a file may form any graph.
//!
//! A node goes under the first parent that reaches it, depth first. Nodes are named by their index
//! in the pool, and the document by `None`.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::pool::Pool;
use crate::base::error::{DiagnosticKind, quote};
use crate::import::holder::Holder;
use crate::import::source::Value;

#[derive(Default)]
pub(super) struct Hierarchy<'s> {
    /// Each node with its parent, depth first.
    pub order: Vec<(usize, Option<usize>)>,
    /// The nodes that had to become roots, since no root leads to them.
    pub orphans: BTreeSet<usize>,
    /// The items of `children` and `roots` that a tree has no room for.
    unused_links: HashMap<Option<usize>, Vec<(Value<'s>, Flaw)>>,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
enum Flaw {
    Missing,
    Cycle,
    Shared,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Due,
    /// Its descendants are being visited.
    Open,
    Done,
}

impl<'s> Hierarchy<'s> {
    pub fn of(pool: &Pool<'s>, roots: Option<Value<'s>>) -> Self {
        let mut hierarchy = Self { visits: vec![Visit::Due; pool.nodes.len()], ..Self::default() };
        for link in roots.into_iter().flat_map(Value::items).filter(|&link| pool.holds(link)) {
            if let Some(root) = hierarchy.follow(pool, None, link) {
                hierarchy.add_root(pool, root);
            }
        }
        if hierarchy.order.len() < pool.nodes.len() {
            hierarchy.add_orphans(pool);
        }
        hierarchy
    }

    /// The one node that `roots` leads to, unless there are more or none.
    pub fn only_root(&self) -> Option<usize> {
        let roots = self.order.iter().filter(|(_, parent)| parent.is_none()).map(|&(node, _)| node);
        let mut roots = roots.filter(|root| !self.orphans.contains(root));
        roots.next().filter(|_| roots.next().is_none())
    }

    fn add_root(&mut self, pool: &Pool<'s>, root: usize) {
        self.open(root, None);
        let mut unfinished = vec![(root, pool.links(root))];
        while let Some(&mut (parent, ref mut links)) = unfinished.last_mut() {
            let Some(link) = links.next() else {
                self.visits[parent] = Visit::Done;
                unfinished.pop();
                continue;
            };
            if let Some(child) = self.follow(pool, Some(parent), link) {
                self.open(child, Some(parent));
                unfinished.push((child, pool.links(child)));
            }
        }
    }

    fn open(&mut self, node: usize, parent: Option<usize>) {
        self.visits[node] = Visit::Open;
        self.order.push((node, parent));
    }

    /// The node that a link names, if that is still to be placed.
    fn follow(&mut self, pool: &Pool<'s>, from: Option<usize>, link: Value<'s>) -> Option<usize> {
        let flaw = match pool.find(link).map(|node| (node, self.visits[node])) {
            Some((node, Visit::Due)) => return Some(node),
            Some((_, Visit::Open)) => Flaw::Cycle,
            Some((_, Visit::Done)) => Flaw::Shared,
            None => Flaw::Missing,
        };
        self.unused_links.entry(from).or_default().push((link, flaw));
        None
    }

    /// Makes roots of the topmost of the nodes that are left, so that the others keep their parents.
    fn add_orphans(&mut self, pool: &Pool<'s>) {
        let count = pool.nodes.len();
        let mut parents = vec![None; count];
        for parent in 0..count {
            for child in pool.links(parent).filter_map(|link| pool.find(link)) {
                parents[child].get_or_insert(parent);
            }
        }
        for node in 0..count {
            if self.visits[node] != Visit::Due {
                continue;
            }
            let mut top = node;
            // Using up each link ends the climb in a cycle too.
            while let Some(parent) = parents[top].take() {
                top = parent;
            }
            self.orphans.insert(top);
            self.add_root(pool, top);
        }
    }

    pub fn report_unused_links(&self, holder: &mut Holder<'_, 's>, from: Option<usize>) {
        for &(link, flaw) in self.unused_links.get(&from).into_iter().flatten() {
            let Some(id) = holder.id(link) else { continue };
            let (kind, flaw) = match flaw {
                Flaw::Missing => (DiagnosticKind::DanglingReference, "names no node"),
                Flaw::Cycle => (DiagnosticKind::Structure, "would close a cycle"),
                Flaw::Shared => (DiagnosticKind::Structure, "would give that node a second place"),
            };
            holder.set_aside(link, kind, &format!("the link to {} {flaw}", quote(&id.label())));
        }
    }
}
