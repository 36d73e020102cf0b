//! Ids that never depend on an index, and so hold when a model is exported again.
//!
//! Overrides are saved under these ids, so how they derive is as fixed as the file format.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::hierarchy::Hierarchy;
use super::model::{Model, name_of};
use super::parts::Parts;
use crate::base::error::DiagnosticKind;
use crate::base::id::NodeId;
use crate::codec::json::number::Float;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::node::Transform;

/// The custom property that gives a node an id, which then also survives renaming and moving.
pub(super) const GIVEN_ID: &str = "four:id";

/// A hash of what something is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Print(u64);

impl Print {
    pub fn text(self, text: &str) -> Self {
        Self(NodeId::derived(Some(NodeId::from_bits(self.0)), text, 0).to_bits())
    }

    pub fn number(self, number: u64) -> Self {
        Self(NodeId::derived(Some(NodeId::from_bits(self.0)), "", number).to_bits())
    }

    pub fn then(self, next: Self) -> Self {
        self.number(next.0)
    }

    /// Takes in one of several whose order does not count.
    pub fn among(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    pub fn floats(self, floats: impl IntoIterator<Item = f32>) -> Self {
        // Adding zero takes the sign off -0.
        floats.into_iter().fold(self, |print, float| print.number((float + 0.0).to_bits().into()))
    }

    /// Takes in a list of numbers, however they are spelled.
    pub fn list(self, list: Option<Value<'_>>) -> Self {
        self.floats(numbers(list))
    }
}

fn numbers(list: Option<Value<'_>>) -> impl Iterator<Item = f32> {
    let items = list.into_iter().flat_map(Value::items);
    items.filter_map(|item| f32::from_json(&item.scalar()?).ok())
}

/// One of several things that have to be told apart: siblings, skins or clips.
pub(super) struct Candidate {
    pub name: SmolStr,
    /// Counts if the name is empty or shared.
    pub own: Print,
    /// What is below it, if anything. Counts only among those with something, and all else the same.
    pub below: Option<Print>,
}

/// The id of each. Only those that are alike in everything are told apart by their order.
pub(super) fn derive(parent: Option<NodeId>, candidates: &[Candidate]) -> Vec<NodeId> {
    let (mut namesakes, mut lookalikes) = (HashMap::default(), HashMap::default());
    for Candidate { name, own, below } in candidates {
        *namesakes.entry(name).or_insert(0) += 1;
        *lookalikes.entry((name, own)).or_insert(0) += usize::from(below.is_some());
    }
    let mut twins = HashMap::default();
    let id = |Candidate { name, own, below }: &'_ Candidate| {
        if !name.is_empty() && namesakes[name] == 1 {
            return NodeId::derived(parent, name, 0);
        }
        let is_leaf_beside_branch = below.is_none() && lookalikes[&(name, own)] > 0;
        let print = match below {
            Some(below) if lookalikes[&(name, own)] > 1 => own.then(*below),
            _ if is_leaf_beside_branch => own.text("leaf"),
            _ => *own,
        };
        let earlier: &mut u64 = twins.entry((name.clone(), print)).or_default();
        *earlier += 1;
        NodeId::derived(parent, name, print.number(*earlier).0)
    };
    candidates.iter().map(id).collect()
}

pub(super) fn of_nodes<'s>(
    document: &mut Holder<'_, 's>,
    model: &Model<'s>,
    hierarchy: &Hierarchy,
    parts: &Parts,
) -> Vec<NodeId> {
    let nodes = &model.nodes.items;
    let own: Vec<_> = nodes.iter().map(|&node| print_of(node, model, parts)).collect();
    let mut below = vec![None; nodes.len()];
    for &node in hierarchy.order.iter().rev() {
        let whole = own[node].text(&name_of(nodes[node])).then(below[node].unwrap_or_default());
        if let Some(parent) = hierarchy.parents[node] {
            below[parent] = Some(whole.among(below[parent].unwrap_or_default()));
        }
    }
    let mut ids: Vec<_> = nodes.iter().map(|&node| given_id(document, node)).collect();
    for parent in [None].into_iter().chain(hierarchy.order.iter().copied().map(Some)) {
        let siblings = parent.map_or(&hierarchy.roots, |parent| &hierarchy.children[parent]);
        let siblings: Vec<_> = siblings.iter().copied().filter(|&it| ids[it].is_none()).collect();
        let candidate =
            |&it: &usize| Candidate { name: name_of(nodes[it]), own: own[it], below: below[it] };
        let candidates: Vec<_> = siblings.iter().map(candidate).collect();
        let derived = derive(parent.and_then(|parent| ids[parent]), &candidates);
        siblings.into_iter().zip(derived).for_each(|(node, id)| ids[node] = Some(id));
    }
    let ids: Vec<_> = ids.into_iter().flatten().collect();
    let mut owners = HashMap::default();
    for (node, &id) in ids.iter().enumerate() {
        if let Some(other) = owners.insert(id, node) {
            let message = format!("node {other} has this id too; give each its own \"{GIVEN_ID}\"");
            document.error(nodes[node], DiagnosticKind::Structure, message);
        }
    }
    ids
}

fn given_id<'s>(document: &mut Holder<'_, 's>, node: Value<'s>) -> Option<NodeId> {
    let given = node.get("extras")?.get(GIVEN_ID)?;
    let label = document.expect(given, "a string", Value::string)?;
    let id = document.draft.graph.ledger.labels.read(&label);
    id.map_err(|message| document.error(given, DiagnosticKind::Structure, message)).ok()
}

/// What a node holds, and where it is. An exporter may write a default or leave it out.
fn print_of(node: Value<'_>, model: &Model<'_>, parts: &Parts) -> Print {
    let identity = Transform::IDENTITY;
    let defaults: [(_, &[f32]); 4] = [
        ("translation", &identity.position),
        ("rotation", &identity.rotation),
        ("scale", &identity.scale),
        ("matrix", &identity.to_matrix([0.0; 3])),
    ];
    defaults.into_iter().fold(parts.print_of(node, model), |print, (key, default)| {
        match node.get(key) {
            None => print.floats(default.iter().copied()),
            given => print.list(given),
        }
    })
}
