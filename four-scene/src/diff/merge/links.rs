//! What a merge has to know of a prefab link, without its prefab.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::order;
use super::sides::Sides;
use crate::base::id::{NodeId, Scope};
use crate::codec::json::{Json, reserved};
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
pub(super) type Listings<'j> = HashMap<&'j str, Option<&'j str>>;

pub(super) fn listings(link: Option<&Json>) -> Listings<'_> {
    let members = overrides(link).iter().map(|(member, entry)| (Some(member.as_str()), entry));
    let mut listings = Listings::default();
    for (member, entry) in members.chain(link.map(|link| (None, link))) {
        let children = entry.get("children").and_then(listed).unwrap_or_default();
        listings.extend(children.into_iter().map(|child| (child, member)));
    }
    listings
}

/// The spelled ids in a list of references.
fn listed(children: &Json) -> Option<Vec<&str>> {
    let Json::Array(items) = children else { return None };
    items.iter().map(Json::as_node_reference).collect()
}

/// The nodes that are listed otherwise than they were.
pub(super) fn relisted<'j>(before: &Listings<'j>, now: &Listings<'j>) -> Vec<&'j str> {
    let nodes = before.keys().chain(now.keys()).copied();
    nodes.filter(|node| before.get(node) != now.get(node)).collect()
}

/// Whether both sides moved one node, or both moved members. Only the prefab could show that two
/// moves of members form no cycle.
pub(super) fn moves_collide(links: Sides<Option<&Json>>) -> bool {
    let Sides { base, favoured, other, .. } = links.map(listings);
    let disputed = |side| {
        let moved = relisted(&base, side).into_iter();
        moved.filter(|node| favoured.get(node) != other.get(node))
    };
    let moves_members = |side| disputed(side).any(|node| node.contains('/'));
    disputed(&favoured).any(|node| other.get(node) != base.get(node))
        || (moves_members(&favoured) && moves_members(&other))
}

/// Whether one side removed a nested instance, and the other overrode a member of that.
pub(super) fn removal_collides(overrides: Sides<Option<&Json>>) -> bool {
    type Entries<'j> = HashMap<NodeId, (&'j str, &'j Json)>;
    let Sides { base, favoured, other, .. } = overrides.map(|overrides| {
        let entries = overrides.and_then(Json::as_object).unwrap_or_default().iter();
        Entries::from_iter(
            entries.map(|(key, entry)| (NodeId::spelled(key), (key.as_str(), entry))),
        )
    });
    let removes =
        |side: &Entries<'_>, id| side.get(&id).is_some_and(|(_, entry)| is_removal(entry));
    let collides = |remover: &Entries<'_>, editor: &Entries<'_>| {
        let is_own_edit =
            |id, entry| [&base, remover].iter().all(|side| side.get(id) != Some(entry));
        let is_newly_removed =
            |id| removes(remover, id) && !removes(&base, id) && !removes(editor, id);
        editor
            .iter()
            .filter(|&(id, entry)| is_own_edit(id, entry) && !is_removal(entry.1))
            .any(|(_, (member, _))| Scope::splits(member).any(|(outer, _)| is_newly_removed(outer)))
    };
    collides(&favoured, &other) || collides(&other, &favoured)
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
    let order = order::merge(staying.as_ref().map(Vec::as_slice));
    let reference = |id: &str| Json::wrap(reserved::NODE, Json::String(id.into()));
    let items: Vec<_> = order.items.into_iter().map(reference).collect();
    (!order.is_contested).then(|| (!items.is_empty()).then_some(Json::Array(items)))
}
