//! The storage of a `Scene` or a `Document`: arrays of nodes, and a column for each type of component.
//!
//! Siblings are a linked list, so every edit takes constant time however many there are.

use std::any::TypeId;
use std::collections::hash_map::Entry;
use std::iter::successors;

use smol_str::SmolStr;

use super::Storage;
use crate::base::id::{NodeId, Slot};
use crate::base::journal::{Journal, JournaledMap, JournaledVec, Journaling};
use crate::codec::component::{Column, Columns, Live};
use crate::codec::wire::Context;
use crate::model::node::{Node, PLACE_IN_TREE, Transform};

/// [`Slot::SCENE`] is nobody's child or sibling, so it also stands for "none".
#[derive(Clone, Copy, Debug, Default)]
struct Links {
    parent: Slot,
    first_child: Slot,
    last_child: Slot,
    previous: Slot,
    next: Slot,
}

const _: () = assert!(size_of::<Links>() == PLACE_IN_TREE);

pub(crate) struct Tree {
    nodes: JournaledVec<Node>,
    /// Apart from the nodes, so that a walk touches little memory.
    links: JournaledVec<Links>,
    index: JournaledMap<Slot>,
    /// The nodes that have been attached to a parent during a recording.
    attached: Journal<Slot, ()>,
    free: Vec<Slot>,
    /// False only if no node has details, which spares a load or a save a pass over them all.
    may_have_details: bool,
    /// A document has none: all of its components are payloads in its nodes.
    pub columns: Columns,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: vec![Node::blank()].into(),
            links: vec![Links::default()].into(),
            index: JournaledMap::default(),
            attached: Journal::default(),
            free: Vec::new(),
            may_have_details: false,
            columns: Columns::default(),
        }
    }
}

impl Tree {
    pub fn without_columns(&self) -> Self {
        Self {
            nodes: self.nodes.to_vec().into(),
            links: self.links.to_vec().into(),
            index: self.index.clone(),
            free: self.free.clone(),
            may_have_details: self.may_have_details,
            ..Self::default()
        }
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn transform_mut(&mut self, slot: Slot) -> &mut Transform {
        self.nodes.edit(slot.index()).transform_mut()
    }

    /// The nodes that have a `T`, each with it.
    pub fn rows_mut<T: 'static>(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        let nodes = &self.nodes;
        rows_mut(&mut self.columns).map(|(slot, value)| (nodes[slot.index()].id, value))
    }

    /// As [`Self::rows_mut`], with each node's transform too.
    pub fn for_each_with_transform<T: 'static>(
        &mut self,
        mut update: impl FnMut(NodeId, &mut T, &mut Transform),
    ) {
        for (slot, value) in rows_mut(&mut self.columns) {
            let node = self.nodes.edit(slot.index());
            update(node.id, value, node.transform_mut());
        }
    }

    pub fn rename(&mut self, slot: Slot, name: &str) {
        self.nodes.edit(slot.index()).name = name.into();
    }

    /// Fills in a loose node whose details, if any, have been set already.
    #[inline]
    pub fn complete_loose(&mut self, slot: Slot, id: NodeId, name: SmolStr, transform: Transform) {
        let node = self.nodes.edit(slot.index());
        (node.id, node.name, node.transform) = (id, name, transform);
    }

    #[inline]
    fn links_mut(&mut self, slot: Slot) -> &mut Links {
        self.links.edit(slot.index())
    }

    /// The slots that hold an [`Details`](crate::model::node::Details), the scene's among them.
    pub fn slots_with_details(&self) -> impl Iterator<Item = Slot> {
        let nodes =
            self.nodes.iter().enumerate().take(if self.may_have_details { usize::MAX } else { 0 });
        nodes.filter(|(_, node)| node.details.is_some()).map(|(index, _)| Slot::new(index))
    }

    pub fn reserve(&mut self, additional: usize) {
        self.nodes.reserve(additional);
        self.links.reserve(additional);
        self.index.reserve(additional);
    }

    /// Adds a node as the last child of `parent`. Its id must be free.
    pub fn add(&mut self, node: Node, parent: Slot) -> Slot {
        self.add_before(node, parent, None)
    }

    /// Puts a node in a free slot, for the caller to index and attach.
    #[inline]
    pub fn store(&mut self, node: Node) -> Slot {
        let Some(slot) = self.free.pop() else { return self.push_loose(node) };
        self.may_have_details |= node.details.is_some();
        *self.nodes.edit(slot.index()) = node;
        slot
    }

    /// The id must be free.
    #[inline]
    pub fn index(&mut self, id: NodeId, slot: Slot) {
        self.index.insert(id, slot);
    }

    /// Stores a node in the next slot, for a reader to index and attach later.
    #[inline]
    pub fn push_loose(&mut self, node: Node) -> Slot {
        self.may_have_details |= node.details.is_some();
        self.nodes.push(node);
        self.links.push(Links::default());
        Slot::new(self.nodes.len() - 1)
    }

    /// As [`Self::push_loose`], and makes the node the last child of `parent`.
    #[inline]
    pub fn push_child(&mut self, node: Node, parent: Slot) -> Slot {
        let (slot, above) = (Slot::new(self.nodes.len()), self.links_mut(parent));
        let previous = std::mem::replace(&mut above.last_child, slot);
        match previous.as_node() {
            Some(previous) => self.links_mut(previous).next = slot,
            None => above.first_child = slot,
        }
        self.may_have_details |= node.details.is_some();
        self.nodes.push(node);
        self.links.push(Links { parent, previous, ..Links::default() });
        slot
    }

    /// Indexes every loose node. Returns each whose id was taken, with the node that has it.
    pub fn index_loose(&mut self) -> Vec<(Slot, Slot)> {
        // A file is read into a graph of its own, which has no journal to slow this loop down.
        let (mut slots, mut repeats) = (std::mem::take(&mut self.index).into_entries(), Vec::new());
        slots.reserve(self.nodes.len() - 1);
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            match slots.entry(node.id) {
                Entry::Vacant(entry) => _ = entry.insert(Slot::new(index)),
                Entry::Occupied(entry) => repeats.push((Slot::new(index), *entry.get())),
            }
        }
        self.index = slots.into();
        repeats
    }

    /// Gives each loose node in turn its id, which must be free, or with `None` frees its slot.
    #[cfg(feature = "host")]
    pub fn settle_loose(&mut self, ids: impl Iterator<Item = Option<NodeId>>) {
        let mut slots = std::mem::take(&mut self.index).into_entries();
        for (index, id) in (1..).zip(ids) {
            match id {
                Some(id) => {
                    self.nodes.edit(index).id = id;
                    slots.insert(id, Slot::new(index));
                }
                None => self.free.push(Slot::new(index)),
            }
        }
        self.index = slots.into();
    }

    /// Makes a loose node a child of `parent`: before the sibling `next`, or else last.
    #[inline]
    pub fn attach(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) {
        self.attached.note(slot, || ());
        let previous = match next {
            Some(next) => std::mem::replace(&mut self.links_mut(next).previous, slot),
            None => std::mem::replace(&mut self.links_mut(parent).last_child, slot),
        };
        match previous.as_node() {
            Some(previous) => self.links_mut(previous).next = slot,
            None => self.links_mut(parent).first_child = slot,
        }
        let links = self.links_mut(slot);
        (links.parent, links.previous, links.next) =
            (parent, previous, next.unwrap_or(Slot::SCENE));
    }

    fn detach(&mut self, slot: Slot) {
        let Links { parent, previous, next, .. } = self.links[slot.index()];
        match previous.as_node() {
            Some(previous) => self.links_mut(previous).next = next,
            None => self.links_mut(parent).first_child = next,
        }
        match next.as_node() {
            Some(next) => self.links_mut(next).previous = previous,
            None => self.links_mut(parent).last_child = previous,
        }
    }

    pub fn previous_sibling(&self, slot: Slot) -> Option<Slot> {
        self.links[slot.index()].previous.as_node()
    }

    pub fn last_child(&self, parent: Slot) -> Option<Slot> {
        self.links[parent.index()].last_child.as_node()
    }

    /// Takes a node's content out, for a move to another tree.
    pub fn take(&mut self, slot: Slot) -> Node {
        std::mem::replace(self.nodes.edit(slot.index()), Node::blank())
    }
}

/// What has been written during a recording.
impl Tree {
    pub(super) fn journal(
        &mut self,
        journaling: Journaling,
        context: &Context,
        max_nesting: usize,
    ) {
        self.nodes.journal(journaling);
        self.links.journal(journaling);
        self.index.journal(journaling);
        self.attached.run(journaling, |_, ()| {});
        self.columns.journal(journaling, context, max_nesting);
    }

    /// The nodes that have been added, moved or removed. One may come twice.
    pub fn placed(&self) -> impl Iterator<Item = NodeId> {
        self.attached.iter().filter_map(|(slot, ())| self.id_at(slot)).chain(self.index.edited())
    }

    /// The slots whose node keys or kept components have changed.
    pub fn edited_nodes(&self) -> impl Iterator<Item = Slot> {
        let changed = self.nodes.edited().filter(|(at, was)| !was.says_the_same(&self.nodes[*at]));
        changed.map(|(index, _)| Slot::new(index))
    }

    /// `None` if the slot is free, or the scene's.
    pub fn id_at(&self, slot: Slot) -> Option<NodeId> {
        Some(self.node(slot).id).filter(|&id| self.slot(id) == Some(slot))
    }
}

fn rows_mut<T: 'static>(columns: &mut Columns) -> impl Iterator<Item = (Slot, &mut T)> {
    let column = columns.get_mut(TypeId::of::<T>()).map(|column| column.holders_and_values_mut());
    let rows = column.into_iter().flat_map(|(holders, values)| holders.iter().zip(values));
    rows.filter_map(|(slot, value)| Some((slot.as_node()?, value)))
}

impl Storage for Tree {
    fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    fn slot(&self, id: NodeId) -> Option<Slot> {
        self.index.get(&id).copied()
    }

    #[inline]
    fn node(&self, slot: Slot) -> &Node {
        &self.nodes[slot.index()]
    }

    #[inline]
    fn parent(&self, slot: Slot) -> Slot {
        self.links[slot.index()].parent
    }

    fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        let first = self.links[parent.index()].first_child.as_node();
        successors(first, |child| self.links[child.index()].next.as_node())
    }

    fn components(&self, slot: Slot) -> impl Iterator<Item = Live<'_>> {
        self.columns.all.iter().filter_map(move |column| column.get(slot))
    }

    fn add_before(&mut self, node: Node, parent: Slot, next: Option<Slot>) -> Slot {
        let (id, slot) = (node.id, self.store(node));
        self.index(id, slot);
        self.attach(slot, parent, next);
        slot
    }

    fn move_before(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) {
        self.detach(slot);
        self.attach(slot, parent, next);
    }

    #[inline]
    fn node_mut(&mut self, slot: Slot) -> &mut Node {
        self.may_have_details = true;
        self.nodes.edit(slot.index())
    }

    fn write(&mut self, batch: Column, slot_of: impl Fn(Slot) -> Slot) {
        self.columns.get_or_add(batch.info).write(batch, slot_of);
    }

    fn remove_live(&mut self, slot: Slot, name: &str) -> bool {
        let mut named = self.columns.all.iter_mut().filter(|column| column.info.name() == name);
        named.any(|column| column.remove(slot))
    }

    fn despawn(&mut self, subtree: &[Slot]) {
        for column in &mut self.columns.all {
            subtree.iter().for_each(|&slot| _ = column.remove(slot));
        }
        self.detach(subtree[0]);
        for &slot in subtree {
            let node = self.take(slot);
            *self.links_mut(slot) = Links::default();
            self.index.remove(node.id);
            self.free.push(slot);
        }
    }

    fn next_sibling(&self, slot: Slot) -> Option<Slot> {
        self.links[slot.index()].next.as_node()
    }

    /// It follows the links, and so allocates nothing.
    #[inline]
    fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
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
}
