//! fourJS documents: a list of root nodes, each with its children nested in it.

mod components;
mod fields;
mod transform;

use super::holder::Holder;
use super::source::Value;
use super::{Draft, plain};
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::{Namesakes, Slot};
use crate::codec::json::Json;
use crate::graph::Storage;
use crate::model::node::Node;

const NAMESPACE: &str = "fourjs";
const DOCUMENT_KEYS: [&str; 2] = ["formatVersion", "nodes"];
const NODE_KEYS: [&str; 13] = [
    "id",
    "name",
    "type",
    "transform",
    "transformAuthority",
    "visible",
    "enabled",
    "opacity",
    "tags",
    "metadata",
    "data",
    "components",
    "children",
];

pub(super) fn read(draft: &mut Draft, top: Value<'_>) -> Result<()> {
    let Some(roots) = document(Holder::new(draft, NAMESPACE, Slot::SCENE, top)) else {
        return Ok(());
    };
    let mut namesakes = Namesakes::default();
    let mut unfinished = vec![(Slot::SCENE, roots.items())];
    while let Some((parent, siblings)) = unfinished.last_mut() {
        let Some(source) = siblings.next() else {
            unfinished.pop();
            continue;
        };
        let mut holder = add_node(draft, source, *parent, &mut namesakes)?;
        let children = holder.object(source).and_then(|_| node(&mut holder));
        unfinished.extend(children.map(|children| (holder.slot, children.items())));
        holder.finish();
    }
    Ok(())
}

/// Reads the top level, and returns the list of roots.
fn document<'s>(mut holder: Holder<'_, 's>) -> Option<Value<'s>> {
    holder.version("formatVersion", 1..=1)?;
    for (key, value) in holder.source.members().filter(|(key, _)| !DOCUMENT_KEYS.contains(key)) {
        holder.keep_member(key, value, &DOCUMENT_KEYS);
    }
    let roots = holder.required(holder.source, "nodes").and_then(|nodes| holder.list(nodes));
    holder.finish();
    roots
}

/// Adds a node with just its id and name, which the messages about the rest of it need.
fn add_node<'d, 's>(
    draft: &'d mut Draft,
    source: Value<'s>,
    parent: Slot,
    namesakes: &mut Namesakes,
) -> Result<Holder<'d, 's>> {
    let graph = &mut draft.graph;
    let name = source.get("name").and_then(Value::string).unwrap_or_default();
    let given = source.get("id").and_then(Value::string).map(|id| graph.ledger.labels.read(&id));
    let id = given.clone().and_then(Result::ok).unwrap_or_else(|| {
        namesakes.next_id(parent.as_node().map(|slot| graph.tree.node(slot).id), &name)
    });
    let clash = graph
        .tree
        .slot(id)
        .map(|first| format!("this id is taken by node {}", graph.describe(first).text));
    let slot = draft.add_node(Node::new(id, &name), parent)?;
    let mut holder = Holder::new(draft, NAMESPACE, slot, source);
    if let Some(message) = given.and_then(Result::err).or(clash) {
        holder.error(source.get("id").unwrap_or(source), DiagnosticKind::Structure, message);
    }
    Ok(holder)
}

/// Reads a node's members, and returns its list of children.
fn node<'s>(holder: &mut Holder<'_, 's>) -> Option<Value<'s>> {
    let is_mesh = holder.type_name(holder.source).is_some_and(|name| name == "render:mesh");
    let mut children = None;
    for (key, value) in holder.source.members() {
        match key {
            "id" | "name" => _ = holder.expect(value, "a string", Value::string),
            "transform" => transform::read(holder, value),
            "visible" => holder.node().details_mut().is_hidden = holder.flag(value) == Some(false),
            "components" => components::read(holder, value),
            "children" => children = holder.list(value),
            "data" if is_mesh => {
                let mut data = holder.plain(value);
                link_bones(&mut data);
                holder.add_extra(key, data);
            }
            _ => holder.keep_member(key, value, &NODE_KEYS),
        }
    }
    children
}

/// A mesh's bones are the only node ids that fourJS itself puts in a node's data.
fn link_bones(data: &mut Json) {
    let bones = data.get_mut("skeleton").and_then(|skeleton| skeleton.get_mut("bones"));
    let Some(Json::Array(bones)) = bones else { return };
    for bone in bones {
        if let Some(id) = bone.as_str().filter(|id| !id.is_empty()) {
            *bone = plain::node_reference(id.into());
        }
    }
}
