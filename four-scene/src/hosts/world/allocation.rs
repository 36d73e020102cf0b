//! Finding an entity for each node of a scene, and for each that it refers to.

use foldhash::HashMap;

use super::census::Census;
use super::ecs::{Bits, Ecs};
use super::references::id_of_unknown;
use super::stage;
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::host::{Graph, Host};

/// The entities that nodes and references are given.
#[derive(Default)]
pub(in crate::hosts) struct Allocation {
    /// The entity for each id that a component refers to.
    pub by_id: IdMap<Bits>,
    /// By slot, with the census's row if it was there already.
    pub by_slot: Vec<(Bits, Option<usize>)>,
    /// New, for members of instances that are not loaded.
    pub vacant: Vec<(Bits, NodeId)>,
    /// New, for nodes that exist nowhere. They are despawned at once.
    pub dangling: Vec<(Bits, NodeId)>,
}

impl Allocation {
    pub fn of_nodes<W: Ecs>(world: &mut W, census: &Census, graph: &Graph, slots: &[Slot]) -> Self {
        let mut by_slot = vec![(W::PLACEHOLDER, None); graph.tree.slot_count()];
        for &slot in slots {
            let row = census.row(graph.tree.node(slot).id);
            by_slot[slot.index()] =
                (row.map_or_else(|| world.spawn_empty(), |row| census.entity(row)), row);
        }
        Self { by_slot, ..Self::default() }
    }

    pub fn add_references<W: Ecs>(
        &mut self,
        world: &mut W,
        graph: &Graph,
        dangling: &HashMap<Bits, NodeId>,
        in_world: impl Fn(NodeId) -> Option<Bits>,
    ) {
        let mut dead: IdMap<_> = dangling.iter().map(|(&entity, &id)| (id, entity)).collect();
        dead.insert(id_of_unknown(W::PLACEHOLDER), W::PLACEHOLDER);
        for id in stage::references(graph) {
            self.by_id.entry(id).or_insert_with(|| {
                let of_node = graph.tree.slot(id).map(|slot| self.by_slot[slot.index()].0);
                let may_come = || {
                    graph.ledger.labels.get(id).is_some_and(|it| graph.is_in_unloaded_instance(it))
                };
                let known = of_node.or_else(|| in_world(id));
                known.or_else(|| dead.get(&id).copied().filter(|_| !may_come())).unwrap_or_else(
                    || {
                        let entity = world.spawn_empty();
                        if may_come() { &mut self.vacant } else { &mut self.dangling }
                            .push((entity, id));
                        entity
                    },
                )
            });
        }
    }

    pub fn undo(&self, world: &mut impl Ecs, slots: &[Slot]) {
        let nodes = slots.iter().map(|slot| self.by_slot[slot.index()]);
        let new = nodes.filter(|(_, row)| row.is_none()).map(|(entity, _)| entity);
        let others = self.vacant.iter().chain(&self.dangling).map(|&(entity, _)| entity);
        new.chain(others).for_each(|entity| world.despawn(entity));
    }
}

/// The vacant entities that no instance is left to fill.
pub(in crate::hosts) fn abandoned_vacancies(
    census: &Census,
    graph: &Graph,
    is_present: impl Fn(NodeId) -> bool,
) -> Vec<usize> {
    let may_come = |id| {
        let spelled = graph.ledger.labels.get(id).unwrap_or_default();
        is_present(id) || Scope::splits(spelled).any(|(instance, _)| is_present(instance))
    };
    let rows = census.residents.iter().enumerate();
    rows.filter(|(_, it)| it.is_vacant() && !it.id.is_some_and(may_come))
        .map(|(row, _)| row)
        .collect()
}
