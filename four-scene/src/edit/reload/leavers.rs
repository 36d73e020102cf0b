//! The members that the game has moved out of their instances. They no longer follow the prefab.

use foldhash::HashSet;

use crate::base::id::{NodeId, Scope};
use crate::diff::Change;
use crate::graph::{Graph, Storage};
use crate::model::link::{Link, MemberLink};

/// Whether a node has left its instance in the scene, and in neither version of the file.
pub(super) fn has_left(live: &Graph, versions: [&Graph; 2], id: NodeId) -> bool {
    let is_outside =
        |graph: &Graph| graph.tree.slot(id).is_some_and(|it| graph.owner(it).is_none());
    let has_instance = || {
        live.ledger.claim(id).is_some()
            || live.ledger.labels.get(id).is_some_and(|it| live.is_in_unloaded_instance(it))
    };
    is_outside(live) && has_instance() && !versions.into_iter().any(is_outside)
}

/// Drops the changes to those that have `left`, and those that put the prefab's members under one.
pub(super) fn spare(left: impl Fn(NodeId) -> bool, new: &Graph, changes: &mut Vec<Change>) {
    let mut not_added = HashSet::default();
    changes.retain(|change| {
        let Some(id) = change.node() else { return true };
        let parent = match change {
            Change::Add { to, .. } | Change::Move { to, .. } => to.parent,
            _ => None,
        };
        // One that is an instance itself does get the members of its own prefab.
        let goes_outside = parent.zip(new.owner_of(id)).is_some_and(|(parent, claim)| {
            not_added.contains(&parent) || left(parent) && parent != claim.instance
        });
        let has_left = left(id);
        if goes_outside && !has_left && matches!(change, Change::Add { .. }) {
            not_added.insert(id);
        }
        !goes_outside && !has_left
    });
}

/// Only a placeholder's link knows which members have left. This marks those that `stay` as removed in
/// the link that replaces the `live` one, or else their ids would be taken when it loads.
pub(super) fn keep_out(link: &mut Link, live: &Link, scope: &Scope, stay: &dyn Fn(NodeId) -> bool) {
    for (member, ours) in &live.overrides {
        let (spelled, edits) =
            (scope.spell(member), link.overrides.entry(member.clone()).or_default());
        edits.is_removed |= ours.is_removed && stay(NodeId::spelled(&spelled));
        let Some(inner) = ours.inner_link() else { continue };
        let bare = Link::new(&inner.source, inner.is_lazy);
        let mut marked = edits.inner_link().unwrap_or(&bare).clone();
        keep_out(&mut marked, inner, &Scope::new(spelled), stay);
        if edits.inner_link().is_some() || edits.link.is_none() && marked != bare {
            edits.link = Some(MemberLink::To(marked.into()));
        }
    }
    link.overrides.retain(|_, edits| !edits.is_empty());
}
