//! Clearing away what despawned copies of instances leave behind: the labels of their members, and the
//! vacant entities that wait for those. A copy has ids of its own, so nothing will fill them.

use std::mem::take;

use foldhash::HashSet;

use super::Host;
use super::memory::Turn;
use crate::base::id::{NodeId, Scope};

#[derive(Clone, Default)]
pub(super) struct Copies {
    instances: Vec<NodeId>,
    /// How many there have to be for the next search, so that it costs each spawn a constant.
    due: usize,
}

/// Call after a spawn, with the instances that it has given new ids.
pub(super) fn note_and_clear<H: Host>(turn: &mut Turn<'_, H>, new: impl Iterator<Item = NodeId>) {
    let Turn { host, state, .. } = turn;
    state.copies.instances.extend(new);
    let Some(ledger) =
        state.ledger.as_mut().filter(|_| state.copies.instances.len() > state.copies.due)
    else {
        return;
    };
    let is_node = |id: &NodeId| state.ids.node(&**host, *id).is_some();
    let (alive, gone): (Vec<_>, Vec<_>) =
        take(&mut state.copies.instances).into_iter().partition(is_node);
    let gone = HashSet::from_iter(gone);
    // A member that has left its instance still needs its label, and so does what lies in that member.
    let is_left_over = |&(id, label): &(NodeId, &str)| {
        let mut around = Scope::splits(label).map(|(instance, _)| instance);
        Scope::splits(label).any(|(it, _)| gone.contains(&it))
            && !around.any(|it| is_node(&it))
            && !is_node(&id)
    };
    for id in Vec::from_iter(ledger.labels.iter().filter(is_left_over).map(|(id, _)| id)) {
        ledger.labels.forget(id);
        state.ids.holder(&**host, id).inspect(|&vacant| host.despawn(vacant));
    }
    let due = 2 * alive.len() + ledger.labels.iter().count() / 16 + 16;
    state.copies = Copies { instances: alive, due };
}
