//! What a merge has to know of a prefab link, without its prefab.

use foldhash::HashMap;

use super::sides::Sides;
use crate::json::Json;

/// For each node that a link lists as a child, the member that it goes under, or `None` for the
/// instance.
pub(super) type Listings<'j> = HashMap<&'j str, Option<&'j str>>;

pub(super) fn listings(link: Option<&Json>) -> Listings<'_> {
    let overrides = link.and_then(|link| link.get("overrides")?.as_object()).unwrap_or_default();
    let members = overrides.iter().map(|(member, entry)| (Some(member.as_str()), entry));
    let mut listings = Listings::default();
    for (member, entry) in members.chain(link.map(|link| (None, link))) {
        let children = entry.get("children").and_then(listed).unwrap_or_default();
        listings.extend(children.into_iter().map(|child| (child, member)));
    }
    listings
}

/// The spelled ids in a list of references.
pub(super) fn listed(children: &Json) -> Option<Vec<&str>> {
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
