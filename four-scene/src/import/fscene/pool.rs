//! The document's `nodes`, by id.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{id, present};
use crate::error::{DiagnosticKind, quote};
use crate::id::NodeId;
use crate::import::holder::Holder;
use crate::import::source::Value;

#[derive(Default)]
pub(super) struct Pool<'s> {
    /// In the order of the file.
    pub nodes: Vec<Entry<'s>>,
    indices: HashMap<SmolStr, usize>,
}

pub(super) struct Entry<'s> {
    pub id: NodeId,
    pub label: SmolStr,
    pub source: Value<'s>,
}

impl<'s> Pool<'s> {
    pub fn read(document: &mut Holder<'_, 's>) -> Self {
        let mut pool = Self::default();
        let nodes = present(document.source, "nodes").and_then(|nodes| document.object(nodes));
        for (key, source) in nodes.into_iter().flat_map(Value::members) {
            if let Err(message) = pool.add(document, key, source) {
                document.error(source, DiagnosticKind::Structure, message);
            }
        }
        pool
    }

    fn add(
        &mut self,
        document: &mut Holder<'_, 's>,
        key: &str,
        source: Value<'s>,
    ) -> Result<(), String> {
        let label = id::label(key)
            .ok_or_else(|| format!("expected {}, found the key {}", id::EXPECTED, quote(key)))?;
        let id = document.draft.host.tree.labels.read(&label)?;
        let index = *self.indices.entry(label.clone()).or_insert(self.nodes.len());
        match self.nodes.get_mut(index) {
            Some(earlier) => {
                earlier.source = source;
                let message =
                    format!("the id {} is repeated; its last node is used", quote(&label));
                document.warning(source, DiagnosticKind::Structure, message);
            }
            None => self.nodes.push(Entry { id, label, source }),
        }
        Ok(())
    }

    /// The node that an item of `roots` or `children` names.
    pub fn find(&self, link: Value<'s>) -> Option<usize> {
        self.indices.get(&id::label_in(link)?).copied()
    }

    /// The items of a node's `children`.
    pub fn links(&self, node: usize) -> impl Iterator<Item = Value<'s>> + use<'s> {
        self.nodes[node].source.get("children").into_iter().flat_map(Value::items)
    }
}
