//! The document's `nodes`, and the links that lead from one to another.

use foldhash::HashMap;

use super::id::LocalId;
use super::{items, present};
use crate::import::holder::Holder;
use crate::import::source::Value;

pub(super) struct Pool<'s> {
    /// In the order of the file.
    pub nodes: Vec<(LocalId, Value<'s>)>,
    indices: HashMap<LocalId, usize>,
    /// For each attached node, the offset of the last link that attaches it. That one holds.
    attached: HashMap<usize, usize>,
}

impl<'s> Pool<'s> {
    pub fn read(document: &mut Holder<'_, 's>) -> Self {
        let nodes = document.pool("nodes");
        let indices = nodes.iter().enumerate().map(|(index, &(id, _))| (id, index)).collect();
        let mut pool = Self { nodes, indices, attached: HashMap::default() };
        let links = (0..pool.nodes.len()).flat_map(|node| pool.attachments(node));
        pool.attached = links.filter_map(|link| Some((pool.find(link)?, link.offset()))).collect();
        pool
    }

    /// The node that a link names.
    pub fn find(&self, link: Value<'s>) -> Option<usize> {
        self.indices.get(&LocalId::of(link)?).copied()
    }

    /// A node's `children`, and then the nodes that are attached to its instance.
    pub fn links(&self, node: usize) -> impl Iterator<Item = Value<'s>> {
        let links = items(self.nodes[node].1, "children").chain(self.attachments(node));
        links.filter(|&link| self.holds(link))
    }

    /// Attaching a node takes it from wherever else it is listed.
    pub fn holds(&self, link: Value<'s>) -> bool {
        let attachment = self.find(link).and_then(|node| self.attached.get(&node));
        attachment.is_none_or(|&offset| offset == link.offset())
    }

    fn attachments(&self, node: usize) -> impl Iterator<Item = Value<'s>> + use<'s> {
        let instance = present(self.nodes[node].1, "instance").into_iter();
        instance.flat_map(|it| items(it, "attachments")).filter_map(|it| it.get("node"))
    }
}
