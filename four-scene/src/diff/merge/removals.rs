//! The edits of one side that the other's removal of members would leave without effect.

use super::arrangement::{Arrangement, Fate, MemberPath, Override};
use super::departures::Departure;
use super::disputes::{Cause, Dispute};
use super::sides::{Conflict, Sides};
use crate::base::error::{ValuePath, clip};
use crate::base::id::{NodeId, Scope};
use crate::graph::{Graph, Storage};
use crate::model::node::INSTANCE;

/// What the other side has done to a member.
enum Edit<'a> {
    Override(&'a MemberPath),
    Move,
}

/// The favoured side is the one that removes, and `departure` is what it has kept of the removed.
pub(super) fn dead_edits(
    graphs: Sides<&Graph>,
    instance: NodeId,
    arrangements: Sides<&Arrangement>,
    departure: &Departure,
) -> Vec<Dispute> {
    let Sides { side: remover, base, favoured, other } = arrangements;
    let is_new = |id: &&NodeId| !base.removed.contains(id) && !other.removed.contains(id);
    let new_removals = favoured.removed.iter().filter(is_new);
    let mut removals = Vec::from_iter(new_removals.filter_map(|id| favoured.overrides.get(id)));
    removals.sort_by_key(|it| &it.label);

    let dispute = |(label, edit): (&str, Edit<'_>)| {
        let id = NodeId::spelled(label);
        let (is_certain, causes) = match (favoured.fate(label), other.fate(label), &edit) {
            (Fate::Present, ..) | (_, Fate::Removed(_), _) => return None,
            // The two overrides of this member conflict by themselves.
            (Fate::Removed(gone), _, Edit::Override(_)) if gone == id && !departure.holds(id) => {
                return None;
            }
            (Fate::Removed(gone), ..) => (true, favoured.removals_above(gone).collect()),
            (Fate::Unknown, ..) => (false, removals.clone()),
        };
        let (verb, edited, moved) = match edit {
            Edit::Override(path) => ("edits", vec![path.clone()], None),
            Edit::Move => ("moves", Vec::new(), Some(id)),
        };
        let (member, removed) = (clip(label), clip(&causes.first()?.label));
        let clash = match is_certain {
            _ if departure.holds(id) => format!("and {remover} moved it out of the instance"),
            true if member == removed => format!("and {remover} removed it"),
            true => format!("which lies under {removed}, and {remover} removed that"),
            false => format!(
                "which may lie under {removed}, and {remover} removed that; only the prefab could tell, \
                 and it is not at hand"
            ),
        };
        let message = format!("{} {verb} member {member}, {clash}", remover.opposite());
        let departure = departure.if_among(causes.iter().map(|it| NodeId::spelled(&it.label)));
        let removals =
            causes.iter().map(|it| it.path.clone()).chain(departure.paths(favoured)).collect();
        let path = ValuePath::of_keys(&[INSTANCE, "overrides"]);
        Some(Dispute {
            conflict: Conflict { node: Some(instance), path, message },
            cause: Cause::Removal { instance, remover, removals, edited, moved, departure },
        })
    };

    let mut overridden =
        Vec::from_iter(other.overrides.iter().filter(|&(id, Override { edits, .. })| {
            let differs =
                |it: &Arrangement| it.overrides.get(id).is_none_or(|it| it.edits != *edits);
            !(edits.is_removed || edits.is_empty()) && differs(base) && differs(favoured)
        }));
    let is_reverted = |(id, it): &(&NodeId, &Override)| {
        let is_kept = favoured.overrides.contains_key(*id);
        !(it.edits.is_removed || it.edits.is_empty())
            && is_kept
            && !other.overrides.contains_key(*id)
    };
    overridden.extend(base.overrides.iter().filter(is_reverted));
    overridden.sort_by_key(|(_, it)| &it.label);
    let is_member = |label: &str| {
        let is_ordinary = |graph: &Graph| graph.tree.slot(NodeId::spelled(label)).is_some();
        Scope::splits(label).any(|(outer, _)| outer == instance)
            && !is_ordinary(graphs.base)
            && !is_ordinary(graphs.other)
    };
    let moved = other.moved_since(base).into_iter().filter(|label| is_member(label));
    let edits = overridden.into_iter().map(|(_, it)| (it.label.as_str(), Edit::Override(&it.path)));
    edits.chain(moved.map(|label| (label.as_str(), Edit::Move))).filter_map(dispute).collect()
}
