//! What a merge has to know of a prefab link.

use foldhash::HashSet;
use smol_str::{SmolStr, format_smolstr};

use super::sides::Sides;
use crate::base::id::{IdMap, NodeId, Scope};
use crate::codec::json::{Json, reserved};
use crate::diff::order;
use crate::graph::{Graph, Storage};
use crate::model::node::{INSTANCE, Node};

pub(super) fn instances(graph: &Graph) -> impl Iterator<Item = (NodeId, &Json)> {
    let nodes = graph.tree.slots_with_details().map(|slot| graph.tree.node(slot));
    nodes.filter_map(|node| Some((node.id, node.written_link()?)))
}

pub(super) fn link_of(graph: &Graph, id: NodeId) -> Option<&Json> {
    graph.tree.slot(id).map(|slot| graph.tree.node(slot)).and_then(Node::written_link)
}

fn overrides(link: Option<&Json>) -> &[(SmolStr, Json)] {
    link.and_then(|link| link.get("overrides")?.as_object()).unwrap_or_default()
}

fn is_removal(entry: &Json) -> bool {
    entry.get("removed") == Some(&Json::Bool(true))
}

/// Notes the members that a link removes, also through the links that it gives to members.
pub(super) fn note_removed(scope: &Scope, link: &Json, removed: &mut HashSet<NodeId>) {
    for (member, entry) in overrides(Some(link)) {
        if is_removal(entry) {
            removed.insert(scope.id(NodeId::spelled(member)));
        } else if let Some(inner) = entry.get(INSTANCE) {
            note_removed(&Scope::new(scope.spell(member)), inner, removed);
        }
    }
}

/// For each node that a link lists as a child, the member that it goes under, or `None` for the
/// instance.
pub(super) type Listings = IdMap<Option<SmolStr>>;

pub(super) fn listings(link: Option<&Json>) -> Listings {
    let under = |holder: &Json, member: Option<&SmolStr>| {
        let children = holder.get("children").and_then(listed).unwrap_or_default();
        Vec::from_iter(children.into_iter().map(|child| (NodeId::spelled(child), member.cloned())))
    };
    let mut all = Listings::from_iter(link.into_iter().flat_map(|link| under(link, None)));
    for (member, entry) in overrides(link) {
        all.extend(under(entry, Some(member)));
        let inner = listings(entry.get(INSTANCE)).into_iter();
        let spelled = |inner: Option<SmolStr>| {
            inner.map_or(member.clone(), |it| format_smolstr!("{member}/{it}"))
        };
        all.extend(inner.map(|(child, inner)| (child, Some(spelled(inner)))));
    }
    all
}

/// The spelled ids in a list of references.
fn listed(children: &Json) -> Option<Vec<&str>> {
    let Json::Array(items) = children else { return None };
    items.iter().map(Json::as_node_reference).collect()
}

/// The nodes that are listed otherwise than they were.
pub(super) fn relisted(before: &Listings, now: &Listings) -> Vec<NodeId> {
    let nodes = before.keys().chain(now.keys()).copied();
    nodes.filter(|node| before.get(node) != now.get(node)).collect()
}

/// How the moves that both sides have made within one instance relate.
#[derive(PartialEq)]
pub(super) enum Moves {
    Independent,
    /// Both moved members. Only the prefab can show that this forms no cycle.
    OfMembers,
    OfOneNode,
}

pub(super) fn moves(graphs: Sides<&Graph>, instance: NodeId) -> Moves {
    let Sides { base, favoured, other, .. } =
        graphs.map(|graph| listings(link_of(graph, instance)));
    let disputed = |side| {
        let moved = relisted(&base, side).into_iter();
        moved.filter(|node| favoured.get(node) != other.get(node))
    };
    let is_member = |node| graphs.into_array().iter().all(|graph| graph.tree.slot(node).is_none());
    match () {
        () if disputed(&favoured).any(|node| other.get(&node) != base.get(&node)) => {
            Moves::OfOneNode
        }
        () if disputed(&favoured).any(is_member) && disputed(&other).any(is_member) => {
            Moves::OfMembers
        }
        () => Moves::Independent,
    }
}

/// Merges a link's list of children, which is left out when it is empty. `None` is a conflict.
pub(super) fn merge_children(lists: Sides<Option<&Json>>) -> Option<Option<Json>> {
    let lists = lists.map(|list| list.map_or(Some(Vec::new()), listed));
    let lists = Sides {
        side: lists.side,
        base: lists.base?,
        favoured: lists.favoured?,
        other: lists.other?,
    };
    let has = lists.as_ref().map(|list| HashSet::from_iter(list.iter().copied()));
    let stays =
        |id: &&str| !has.base.contains(id) || (has.favoured.contains(id) && has.other.contains(id));
    let staying = lists.as_ref().map(|list| Vec::from_iter(list.iter().copied().filter(stays)));
    let order = order::merge(staying.as_ref().map(Vec::as_slice).into_array());
    let reference = |id: &str| Json::wrap(reserved::NODE, Json::String(id.into()));
    let items: Vec<_> = order.items.into_iter().map(reference).collect();
    (!order.is_contested).then(|| (!items.is_empty()).then_some(Json::Array(items)))
}
