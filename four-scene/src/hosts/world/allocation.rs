//! Finding an entity for each node of a graph, and for each that it refers to.

use foldhash::HashSet;

use super::census::Census;
use super::entity::Bits;
use super::memory::Turn;
use super::references::id_of_unknown;
use super::{Host, HostEntity, stage};
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::graph::{Graph, Storage};

/// The entities that nodes and references are given.
pub(super) struct Allocation<E> {
    /// By slot, with whether it has been spawned for this.
    by_slot: Vec<Option<(E, bool)>>,
    /// New, for members of instances that are not loaded.
    pub vacant: Vec<(E, NodeId)>,
    /// New, for nodes that exist nowhere. They are despawned at once.
    pub dangling: Vec<(E, NodeId)>,
    /// The parents that roots of the graph have in the host, and keep.
    pub attached: IdMap<E>,
    /// The entities that were there with no transform, and need none for the identity.
    pub without_transform: HashSet<E>,
}

impl<E> Default for Allocation<E> {
    fn default() -> Self {
        let (by_slot, vacant, dangling, attached, without_transform) = Default::default();
        Self { by_slot, vacant, dangling, attached, without_transform }
    }
}

impl<E: HostEntity> Allocation<E> {
    #[inline]
    pub fn entity(&self, slot: Slot) -> E {
        self.by_slot[slot.index()].expect("every node has an entity").0
    }

    #[inline]
    pub fn is_new(&self, slot: Slot) -> bool {
        self.by_slot[slot.index()].is_some_and(|(_, is_new)| is_new)
    }

    /// A node goes into the entity that has its id, unless that is one of `barred`.
    pub fn add_nodes<H: Host<Entity = E>>(
        &mut self,
        Turn { host, state, .. }: &mut Turn<'_, H>,
        graph: &Graph,
        slots: impl Iterator<Item = Slot>,
        barred: &HashSet<E>,
    ) {
        self.by_slot.resize(graph.tree.slot_count(), None);
        for slot in slots {
            let holder = || state.ids.holder(&**host, graph.tree.node(slot).id);
            let known = (state.ids.len() > 0).then(holder).flatten();
            let known = known.filter(|entity| !barred.contains(entity));
            self.by_slot[slot.index()] =
                Some((known.unwrap_or_else(|| host.spawn()), known.is_none()));
        }
    }

    /// The entity for each id that a component refers to. `is_beside` says that the host's instances
    /// stay, beside those of the graph.
    pub fn add_references<H: Host<Entity = E>>(
        &mut self,
        turn: &mut Turn<'_, H>,
        graph: &Graph,
        barred: &HashSet<E>,
        is_beside: bool,
    ) -> IdMap<Bits> {
        let placeholder = E::placeholder().map(Bits::of);
        let mut entities = IdMap::from_iter(placeholder.map(|it| (id_of_unknown(it), it)));
        let mut has_searched = !is_beside;
        for id in stage::references(graph) {
            entities.entry(id).or_insert_with(|| {
                if let Some(slot) = graph.tree.slot(id) {
                    return Bits::of(self.entity(slot));
                }
                let may_come =
                    may_come(graph, id) || is_beside && may_come_in_host(turn, graph, id);
                let Turn { host, state, .. } = turn;
                let dead = state.dangling.entity(id).filter(|_| !may_come);
                // The program may have given an entity this id since the last census.
                if dead.is_none()
                    && !may_come
                    && !has_searched
                    && state.ids.holder(&**host, id).is_none()
                {
                    Census::take(&**host, state, |_| ());
                    has_searched = true;
                }
                let known = state.ids.holder(&**host, id).filter(|it| !barred.contains(it));
                known.map(Bits::of).or(dead).unwrap_or_else(|| {
                    let entity = host.spawn();
                    if may_come { &mut self.vacant } else { &mut self.dangling }.push((entity, id));
                    Bits::of(entity)
                })
            });
        }
        entities
    }

    pub fn undo(&self, host: &mut impl Host<Entity = E>) {
        let new = self.by_slot.iter().flatten().filter(|(_, is_new)| *is_new);
        let others = self.vacant.iter().chain(&self.dangling).map(|&(entity, _)| entity);
        new.map(|&(entity, _)| entity).chain(others).for_each(|entity| host.despawn(entity));
    }
}

/// Whether an id may be that of a member of an instance which is not loaded.
pub(super) fn may_come(graph: &Graph, id: NodeId) -> bool {
    graph.ledger.labels.get(id).is_some_and(|label| graph.is_in_unloaded_instance(label))
}

fn may_come_in_host<H: Host>(turn: &Turn<'_, H>, graph: &Graph, id: NodeId) -> bool {
    let Some(ledger) = &turn.state.ledger else { return false };
    let label = graph.ledger.labels.get(id).or_else(|| ledger.labels.get(id));
    Scope::splits(label.unwrap_or_default()).any(|(instance, _)| {
        ledger.instance(instance).is_some_and(|it| it.expansion().is_none())
            && turn.state.ids.node(&*turn.host, instance).is_some()
    })
}
