//! The hierarchy, and finding a node by its id.
//!
//! Siblings are a linked list, so every edit takes constant time however many there are.

use std::collections::hash_map::Entry;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{Node, Transform};
use crate::error::{DiagnosticKind, Error, NodeDescription, Result, clip};
use crate::id::{IdMap, Labels, Mint, Namesakes, NodeId, Slot};

/// [`Slot::SCENE`] is nobody's child or sibling, so it also stands for "none".
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Links {
    pub parent: Slot,
    pub first_child: Slot,
    last_child: Slot,
    previous: Slot,
    pub next: Slot,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// Apart from the nodes, so that a walk touches little memory.
    pub(super) links: Vec<Links>,
    index: IdMap<Slot>,
    free: Vec<Slot>,
    /// False only if no node has an extra, which spares a load or a save a pass over them all.
    may_have_extra: bool,
    pub labels: Labels,
    pub mint: Mint,
    /// While this is set, new ids are derived and not minted.
    pub deriving: Option<Namesakes>,
    /// Ids that references may name once no node has them. A seeded mint could make them again.
    pub reserved: HashSet<NodeId>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: vec![Node::blank()],
            links: vec![Links::default()],
            index: IdMap::default(),
            free: Vec::new(),
            may_have_extra: false,
            labels: Labels::default(),
            mint: Mint::random(),
            deriving: None,
            reserved: HashSet::default(),
        }
    }
}

impl Tree {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// One more than the highest slot.
    pub fn slot_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn slot(&self, id: NodeId) -> Option<Slot> {
        self.index.get(&id).copied()
    }

    #[inline]
    pub fn existing(&self, id: NodeId) -> Result<Slot> {
        self.slot(id).ok_or_else(|| self.no_such_node(id))
    }

    /// The slot of a node, or for `None` that of the scene.
    pub fn existing_or_scene(&self, id: Option<NodeId>) -> Result<Slot> {
        id.map_or(Ok(Slot::SCENE), |id| self.existing(id))
    }

    #[cold]
    fn no_such_node(&self, id: NodeId) -> Error {
        Error::new(
            DiagnosticKind::NoSuchNode,
            format!("there is no node {}", clip(&self.labels.spell(id))),
        )
    }

    #[inline]
    pub fn node(&self, slot: Slot) -> &Node {
        &self.nodes[slot.index()]
    }

    #[inline]
    pub fn node_mut(&mut self, slot: Slot) -> &mut Node {
        self.may_have_extra = true;
        &mut self.nodes[slot.index()]
    }

    #[inline]
    pub fn transform_mut(&mut self, slot: Slot) -> &mut Transform {
        self.nodes[slot.index()].transform_mut()
    }

    pub fn rename(&mut self, slot: Slot, name: &str) {
        self.nodes[slot.index()].name = name.into();
    }

    /// Fills in a loose node whose extra, if any, has been set already.
    #[inline]
    pub fn complete_loose(&mut self, slot: Slot, id: NodeId, name: SmolStr, transform: Transform) {
        let node = &mut self.nodes[slot.index()];
        (node.id, node.name, node.transform) = (id, name, transform);
    }

    #[inline]
    pub fn parent(&self, slot: Slot) -> Slot {
        self.links[slot.index()].parent
    }

    /// The id of a node's parent. A root has none.
    pub fn parent_id(&self, slot: Slot) -> Option<NodeId> {
        self.parent(slot).as_node().map(|parent| self.node(parent).id)
    }

    #[inline]
    fn links_mut(&mut self, slot: Slot) -> &mut Links {
        &mut self.links[slot.index()]
    }

    /// The slots that hold an [`Extra`](super::Extra), the scene's among them.
    pub fn slots_with_extra(&self) -> impl Iterator<Item = Slot> {
        let nodes =
            self.nodes.iter().enumerate().take(if self.may_have_extra { usize::MAX } else { 0 });
        nodes.filter(|(_, node)| node.extra.is_some()).map(|(index, _)| Slot::new(index))
    }

    pub fn mint_id(&mut self) -> NodeId {
        self.mint_id_for(None, "")
    }

    /// `origin` is the new node's parent, or the node that it is a copy of.
    pub fn mint_id_for(&mut self, origin: Option<NodeId>, name: &str) -> NodeId {
        loop {
            let id = match &mut self.deriving {
                Some(namesakes) => namesakes.next_id(origin, &name.into()),
                None => self.mint.next_id(),
            };
            if self.slot(id).is_none() && !self.reserved.contains(&id) {
                return id;
            }
        }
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

    pub fn add_before(&mut self, node: Node, parent: Slot, next: Option<Slot>) -> Slot {
        let (id, slot) = (node.id, self.store(node));
        self.index(id, slot);
        self.attach(slot, parent, next);
        slot
    }

    /// Puts a node in a free slot, for the caller to index and attach.
    #[inline]
    pub fn store(&mut self, node: Node) -> Slot {
        let Some(slot) = self.free.pop() else { return self.push_loose(node) };
        self.may_have_extra |= node.extra.is_some();
        self.nodes[slot.index()] = node;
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
        self.may_have_extra |= node.extra.is_some();
        self.nodes.push(node);
        self.links.push(Links::default());
        Slot::new(self.nodes.len() - 1)
    }

    /// Indexes every loose node. Returns each whose id was taken, with the node that has it.
    pub fn index_loose(&mut self) -> Vec<(Slot, Slot)> {
        self.index.reserve(self.nodes.len() - 1);
        let mut repeats = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            match self.index.entry(node.id) {
                Entry::Vacant(entry) => _ = entry.insert(Slot::new(index)),
                Entry::Occupied(entry) => repeats.push((Slot::new(index), *entry.get())),
            }
        }
        repeats
    }

    /// Makes a loose node a child of `parent`: before the sibling `next`, or else last.
    #[inline]
    pub fn attach(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) {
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

    /// Moves a node under `parent`: before the sibling `next`, or else last.
    pub fn relocate(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) -> Result<()> {
        if self.is_within(parent, slot) {
            let message = format!("node {} cannot be moved under itself", self.describe(slot).text);
            return Err(Error::new(DiagnosticKind::InvalidArgument, message));
        }
        if next != Some(slot) {
            self.move_before(slot, parent, next);
        }
        Ok(())
    }

    /// Moves a node under `parent`: after the sibling `previous`, or else first. Several such moves
    /// may pass through a cycle, so it is for the caller to see that they do not end in one.
    pub fn move_after(&mut self, slot: Slot, parent: Slot, previous: Option<Slot>) {
        self.detach(slot);
        let next = previous.map_or(self.links[parent.index()].first_child, |previous| {
            self.links[previous.index()].next
        });
        self.attach(slot, parent, next.as_node());
    }

    /// As [`Self::move_after`], but before the sibling `next`, or else last.
    pub fn move_before(&mut self, slot: Slot, parent: Slot, next: Option<Slot>) {
        self.detach(slot);
        self.attach(slot, parent, next);
    }

    /// Whether `slot` is `top` or one of its descendants.
    fn is_within(&self, slot: Slot, top: Slot) -> bool {
        // The path up cannot be longer than the subtree is large, and either may be the short one.
        self.ancestry(slot).zip(self.subtree(top)).any(|(ancestor, _)| ancestor == top)
    }

    /// Removes a whole subtree, given top first.
    pub fn remove(&mut self, subtree: &[Slot]) {
        self.detach(subtree[0]);
        for &slot in subtree {
            let node = self.take(slot);
            *self.links_mut(slot) = Links::default();
            self.index.remove(&node.id);
            self.free.push(slot);
        }
    }

    /// Takes a node's content out, for a move to another tree.
    pub(super) fn take(&mut self, slot: Slot) -> Node {
        std::mem::replace(&mut self.nodes[slot.index()], Node::blank())
    }

    /// `"player/camera" (3HD8W0RN5V6FA)`, for a message. The tree may still have a cycle.
    pub fn describe(&self, slot: Slot) -> NodeDescription {
        const MOST_NAMES: usize = 6;
        let node = self.node(slot);
        let spelled = self.labels.spell(node.id);
        let names = self.ancestry(slot).map(|ancestor| clip(&self.node(ancestor).name));
        let mut names: Vec<_> = names.take(MOST_NAMES + 1).collect();
        if let Some(one_too_many) = names.get_mut(MOST_NAMES) {
            *one_too_many = "…".into();
        }
        names.reverse();
        let text = match node.name.is_empty() {
            true => clip(&spelled).into_owned(),
            false => format!("\"{}\" ({})", names.join("/"), clip(&spelled)),
        };
        NodeDescription { id: node.id, text }
    }
}
