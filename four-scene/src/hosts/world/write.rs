//! Filling entities, once nothing can fail any more.

use std::any::TypeId;
use std::sync::Arc;

use foldhash::HashMap;

use super::allocation::Allocation;
use super::binding::Bindings;
use super::census::Census;
use super::ecs::{Bits, Ecs, Frame};
use super::identity::{Identity, KeptParts};
use super::stage::Stage;
use crate::base::id::{IdMap, Slot};
use crate::host::{Graph, Host};

pub(in crate::hosts) struct Writer<'w, W: Ecs> {
    pub world: &'w mut W,
    pub census: &'w Census,
    pub graph: &'w Graph,
    pub only_rearranges: bool,
    pub attached: &'w IdMap<Bits>,
    pub allocation: &'w Allocation,
    pub bindings: &'w Bindings,
}

/// What is to be done to one entity.
enum Step<'s> {
    Fill(Frame<'s>),
    /// The entity keeps its components, and gets this identity and this parent.
    Rearrange(Identity, Option<Bits>),
}

/// How many entities to prepare at once. Between two insertions, which write all over memory, each
/// read of the scene would miss the cache.
const BATCH: usize = 128;

impl<'w, W: Ecs> Writer<'w, W> {
    /// Depth first, so that no step makes a cycle and new children arrive in their order.
    pub fn write(&mut self, slots: &[Slot], stage: &mut Stage<W::Access>) -> W::Scratch {
        let (graph, mut scratch) = (self.graph, W::Scratch::default());
        self.remove_stale(slots, stage);
        let (mut ranks, mut steps, mut rows) = (self.census.next_rank.., Vec::new(), Vec::new());
        for batch in slots.chunks(BATCH) {
            rows.clear();
            for (&slot, rank) in batch.iter().zip(&mut ranks) {
                let start = rows.len();
                rows.extend(stage.rows.of(slot));
                steps.push((self.entity(slot), self.step(slot, rank, stage), start..rows.len()));
            }
            for (entity, step, own_rows) in steps.drain(..) {
                match step {
                    Step::Fill(frame) => {
                        let rows = rows[own_rows].iter().copied();
                        self.world.write(&mut scratch, entity, frame, &mut stage.columns, rows);
                    }
                    Step::Rearrange(identity, parent) => {
                        self.world.identify(entity, identity);
                        parent.inspect(|&parent| self.world.set_parent(entity, Some(parent)));
                    }
                }
            }
        }
        if self.allocation.by_slot.iter().any(|(_, row)| row.is_some()) {
            for &slot in slots {
                let children: Vec<_> =
                    graph.tree.children(slot).map(|child| self.entity(child)).collect();
                self.world.order_children(self.entity(slot), &children);
            }
        }
        scratch
    }

    fn step(&self, slot: Slot, rank: u64, stage: &mut Stage<W::Access>) -> Step<'w> {
        let graph = self.graph;
        let (node, (entity, row)) = (graph.tree.node(slot), self.allocation.by_slot[slot.index()]);
        let former = row.map(|row| &self.census.residents[row]).filter(|it| !it.is_vacant());
        let parent = graph.tree.parent(slot).as_node().map(|parent| self.entity(parent));
        let mut identity =
            Identity { owner: entity, id: node.id, rank, is_vacant: false, kept: None };
        if let Some(own) = former.and_then(|it| it.own()).filter(|_| self.only_rearranges) {
            identity.kept = KeptParts::relinked(&own.kept, graph, node.id);
            identity.rank = if parent.is_some() { rank } else { own.rank };
            return Step::Rearrange(identity, parent);
        }
        let kept = KeptParts::of(graph, slot, stage.kept_fields.remove(&slot).unwrap_or_default());
        let shown = kept.as_ref().and_then(|kept| kept.pose).map(|[_, shown]| shown);
        identity.kept = kept.map(Arc::new);
        Step::Fill(Frame {
            identity,
            name: &node.name,
            transform: shown.unwrap_or(node.transform),
            parent: parent.or_else(|| self.attached.get(&node.id).copied()),
            is_new: former.is_none(),
        })
    }

    /// Takes the saved components that their nodes lack off the entities that are there.
    fn remove_stale(&mut self, slots: &[Slot], stage: &Stage<W::Access>) {
        let (mut saved_types, mut stale) = (HashMap::default(), Vec::new());
        for &slot in slots.iter().filter(|_| !self.only_rearranges) {
            let (entity, Some(row)) = self.allocation.by_slot[slot.index()] else { continue };
            let types = saved_types
                .entry(self.census.residents[row].archetype)
                .or_insert_with(|| self.bindings.saved::<W>(&self.world.types(entity), false));
            let is_staged = |held: TypeId| {
                stage.rows.of(slot).any(|(column, _)| stage.columns[column].binding.held == held)
            };
            stale.extend(
                types
                    .iter()
                    .filter(|(binding, _)| !is_staged(binding.held))
                    .map(|&(_, access)| (access, entity)),
            );
        }
        // Nothing is removed until all is known, since a hook may change another entity's archetype.
        stale.into_iter().for_each(|(access, entity)| self.world.remove(access, entity));
    }

    fn entity(&self, slot: Slot) -> Bits {
        self.allocation.by_slot[slot.index()].0
    }
}
