//! What a command's output takes, which it holds in memory until it is whole.

use crate::document::Document;
use crate::host::Node;
use crate::id::Slot;
use crate::json::{Json, quoted_size};

/// The keys, the pose and the indentation of a node.
const NODE_TEXT: u64 = 128;
/// How many lists and objects are around a payload.
const PAYLOAD_LEVEL: usize = 4;

/// The buffer for a document's text, which doubles as it grows. Binary takes no more.
pub(super) fn of_output(document: &Document) -> u64 {
    let (tree, sections) = (&document.host.tree, &document.host.sections);
    let label = |slot: Slot| tree.labels.get(tree.node(slot).id).map_or(0, quoted_size);
    let node = |slot| label(slot) + label(tree.parent(slot)) + text_of(tree.node(slot));
    let others = sections.others.iter().map(|(_, json)| json).chain(&sections.meta);
    2 * (tree.subtree(Slot::SCENE).map(node).sum::<u64>()
        + others.map(|json| json.text_size(1)).sum::<u64>())
}

fn text_of(node: &Node) -> u64 {
    let member = |key: &str, json: &Json| quoted_size(key) + json.text_size(PAYLOAD_LEVEL);
    let keys = node.extra().unknown_keys.iter().map(|(key, json)| member(key, json));
    let payloads = node.payloads().map(|(name, payload)| member(name, &payload.json));
    NODE_TEXT + quoted_size(&node.name) + keys.chain(payloads).sum::<u64>()
}

pub(super) fn of_copy(document: &Document) -> u64 {
    let tree = &document.host.tree;
    tree.subtree(Slot::SCENE).map(|slot| tree.node(slot).cost_of_copy()).sum()
}
