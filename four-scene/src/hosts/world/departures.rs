//! The entities whose nodes an edit has removed.

use std::sync::Arc;

use foldhash::HashSet;

use super::allocation::may_come;
use super::changes::Changes;
use super::entity::Bits;
use super::gather::Gatherer;
use super::ids::Standing;
use super::memory::Turn;
use super::{ComponentType, Host, stage};
use crate::base::error::{Diagnostic, DiagnosticKind};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::graph::{Graph, Storage, Tree};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Departure {
    Despawned,
    /// It is despawned, and what refers to it goes on naming its node.
    Missed,
    /// It is left empty for the sake of what refers to it, until its instance is loaded.
    Vacated,
}

/// Children come first.
type Departures<E> = Vec<(E, NodeId, Departure)>;
/// The components that refer to what departs, each with its holder.
type Referrers<E> = Vec<(&'static ComponentType, E)>;

pub(super) fn find<H: Host>(
    turn: &Turn<'_, H>,
    Gatherer { census, leaving, bindings, .. }: &Gatherer<'_>,
    before: &Tree,
    graph: &Graph,
    changes: &Changes,
) -> (Departures<H::Entity>, Referrers<H::Entity>) {
    if changes.removed.is_empty() {
        return Default::default();
    }
    let entity = |slot: Slot| census.entity::<H::Entity>(slot.index() - 1);
    let gone = HashSet::from_iter(changes.removed.iter().map(|&slot| entity(slot)));
    let is_removed = |id| before.slot(id).is_some() && graph.tree.slot(id).is_none();
    let (mut referenced, mut referrers) = (HashSet::default(), Vec::new());
    let stays = |entity: H::Entity| !gone.contains(&entity);
    leaving.visit_references(&*turn.host, bindings, &graph.ledger, stays, |of, holder, targets| {
        let mut removed = targets.iter().copied().filter(|&id| is_removed(id)).peekable();
        referrers.extend(holder.filter(|_| removed.peek().is_some()).map(|holder| (of, holder)));
        referenced.extend(removed);
    });
    let departure = |&slot: &Slot| {
        let id = before.node(slot).id;
        let fate = match referenced.contains(&id) {
            true if may_come(graph, id) => Departure::Vacated,
            true => Departure::Missed,
            false => Departure::Despawned,
        };
        (entity(slot), id, fate)
    };
    (changes.removed.iter().map(departure).collect(), referrers)
}

/// This comes last, since a despawn may take along whatever is still attached to an entity.
pub(super) fn carry_out<H: Host>(turn: &mut Turn<'_, H>, departures: &Departures<H::Entity>) {
    let Turn { host, state, .. } = turn;
    for &(entity, id, fate) in departures {
        if fate == Departure::Vacated {
            host.clear(entity);
            state.ids.set(entity, id, 0, Standing::Vacant);
            continue;
        }
        host.despawn(entity);
        if fate == Departure::Missed {
            Arc::make_mut(&mut state.dangling).insert(Bits::of(entity), id);
        }
    }
}

/// A warning for each component that the engine has taken away with its target. No undo brings it back.
pub(super) fn losses<H: Host>(
    Turn { host, state, .. }: &Turn<'_, H>,
    graph: &Graph,
    changes: &Changes,
    referrers: Referrers<H::Entity>,
) -> Vec<Diagnostic> {
    let removed =
        HashSet::from_iter(changes.removed_components.iter().map(|(of, slot)| (of.id(), *slot)));
    let loss = |(of, holder): (&'static ComponentType, H::Entity)| {
        let (slot, mut is_there) = (graph.tree.slot(state.ids.record(holder)?.id)?, false);
        host.get(stage::access::<H>(of, false), Some(holder), |_| is_there = true);
        let message = "the engine has removed it along with the node that it referred to";
        let problem = Problem::new(DiagnosticKind::NotKept, message);
        (!is_there && !removed.contains(&(of.id(), slot)))
            .then(|| graph.diagnostic(Some(slot), Some(of.info.name()), problem))
    };
    referrers.into_iter().filter_map(loss).collect()
}
