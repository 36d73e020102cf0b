//! What a command's output takes, which it holds in memory until it is whole.

use crate::base::id::Slot;
use crate::codec::json::{Json, quoted_size};
use crate::format::Format;
use crate::graph::{Document, Storage};

/// The keys, the pose and the indentation of a node.
const NODE_TEXT: u64 = 128;
/// That of a payload in text.
const INDENT: u64 = 8;

/// The buffer for a document's bytes, which doubles as it grows.
pub(super) fn of_output(document: &Document, format: Format) -> u64 {
    let (tree, sections) = (&document.graph.tree, &document.graph.ledger.sections);
    let is_text = format == Format::Text;
    let json = |json: &Json| if is_text { json.text_size(INDENT, 2) } else { json.text_size(0, 0) };
    // Binary holds each label once, and a name as it is.
    let label = |slot| {
        document
            .graph
            .ledger
            .labels
            .get(tree.node(slot).id)
            .filter(|_| is_text)
            .map_or(0, quoted_size)
    };
    let name = |name: &str| if is_text { quoted_size(name) } else { name.len() as u64 };
    let node = |slot| {
        let node = tree.node(slot);
        let keys = node.details().unknown_keys.iter().map(|(key, value)| (key.as_str(), value));
        let members = keys.chain(node.payloads().map(|(name, payload)| (name, &payload.json)));
        let members: u64 = members.map(|(key, value)| name(key) + json(value)).sum();
        NODE_TEXT + label(slot) + label(tree.parent(slot)) + name(&node.name) + members
    };
    let others = sections.others.iter().map(|(_, section)| section).chain(&sections.meta);
    2 * tree.subtree(Slot::SCENE).map(node).chain(others.map(json)).sum::<u64>()
}

pub(super) fn of_copy(document: &Document) -> u64 {
    let tree = &document.graph.tree;
    tree.subtree(Slot::SCENE).map(|slot| tree.node(slot).cost_of_copy()).sum()
}
