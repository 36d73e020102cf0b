//! From a graph into a host, in two steps. All that can fail happens in the first.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::allocation::Allocation;
use super::batch::{Cells, Frames};
use super::carry::Carrier;
use super::entity::Bits;
use super::ids::Standing;
use super::memory::Turn;
use super::order::Order;
use super::references::Entering;
use super::relationships::{self, Orders};
use super::stage::{self, Staged};
use super::{Batch, ComponentType, HeldValue, Host, HostEntity, Kept, Spawned, pose};
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::Slot;
use crate::codec::wire::{Problem, Sightings};
use crate::format::{Findings, Site};
use crate::graph::{Graph, Storage};

/// What a graph does to a host.
pub(super) struct Transfer<E> {
    /// The nodes that are written whole, depth first. The entity of any other only gets the components
    /// that the graph has for it.
    pub filled: Vec<Slot>,
    /// What the entities of those are to keep.
    pub kept: HashMap<Slot, Kept>,
    pub order: Option<Order>,
    pub standing: Standing,
    /// Whether the host's instances stay, beside those of the graph.
    pub is_beside: bool,
    /// The entities that lose their ids, which no node or reference may find any more.
    pub barred: HashSet<E>,
    /// The components to take off, each with its holder.
    pub removed: Vec<(&'static ComponentType, Option<E>)>,
    pub allocation: Allocation<E>,
}

impl<E> Transfer<E> {
    /// That of every node of a graph.
    pub fn of_all(graph: &Graph, order: Option<Order>, standing: Standing) -> Self {
        let filled = graph.tree.subtree(Slot::SCENE).skip(1).collect();
        Self { order, standing, ..Self::of(graph, filled) }
    }

    pub fn of(graph: &Graph, filled: Vec<Slot>) -> Self {
        Self {
            filled,
            kept: super::kept::kept_of_all(graph),
            order: None,
            standing: Standing::Unsaved,
            is_beside: false,
            barred: HashSet::default(),
            removed: Vec::new(),
            allocation: Allocation::default(),
        }
    }
}

/// A transfer that cannot fail any more.
pub(super) struct Arrival<H: Host> {
    pub transfer: Transfer<H::Entity>,
    /// The filled nodes in the order of a snapshot, if there is one.
    arranged: Option<Vec<Slot>>,
    columns: Vec<Staged<H::Access>>,
    pub orders: Orders,
    pub warnings: Vec<Diagnostic>,
}

impl<H: Host> Arrival<H> {
    /// Takes the columns out of `graph`, which has only what the host can hold. If this fails or panics,
    /// nothing has changed.
    pub fn prepare(
        turn: &mut Turn<'_, H>,
        graph: &mut Graph,
        mut transfer: Transfer<H::Entity>,
        mut findings: Findings,
        carrier: Option<&Carrier<'_>>,
    ) -> Result<Self> {
        let Transfer { filled, order, barred, allocation, is_beside, .. } = &mut transfer;
        warn_of_shear(graph, filled, &mut findings);
        let orders = Orders::take::<H>(graph);
        let arranged = order.as_ref().map(|order| order.arrange(&graph.tree, filled));
        let is_whole = filled.len() == graph.tree.len();
        match arranged.as_deref().or(is_whole.then_some(filled)) {
            Some(slots) => allocation.add_nodes(turn, graph, slots.iter().copied(), barred),
            None => {
                allocation.add_nodes(turn, graph, graph.tree.subtree(Slot::SCENE).skip(1), barred)
            }
        }

        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let entering = Entering(allocation.add_references(turn, graph, barred, *is_beside));
            let mut codec = graph.ledger.codec();
            codec.decoding.context = turn.host.context(codec.decoding.context.with(entering));
            codec.encoder.context = Sightings::watching(&codec.encoder.context);
            let mut columns = stage::stage::<H>(graph, &mut codec, &mut findings);
            let mut warnings = findings.finish(graph, None)?;
            if let Some(carrier) = carrier {
                carrier.carry_all(turn.host, graph, allocation, &mut columns)?;
                let mut findings = Findings::new(false);
                carrier.restore_states(&mut columns, &mut codec.decoding, &mut findings);
                warnings.extend(findings.finish(graph, None).unwrap_or_default());
            }
            Result::<_>::Ok((columns, warnings))
        }));
        if !matches!(outcome, Ok(Ok(_))) {
            allocation.undo(turn.host);
        }
        let (columns, warnings) = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok(Self { transfer, arranged, columns, orders, warnings })
    }

    pub fn commit(&mut self, turn: &mut Turn<'_, H>, graph: &Graph) {
        turn.leave_memory();
        self.note_ids(turn, graph);
        let host = &mut *turn.host;
        for &(of, holder) in &self.transfer.removed {
            host.remove(stage::access::<H>(of, holder.is_none()), holder);
        }
        // The globals are set first, so that hooks and observers find them.
        self.insert_singly(host, |slot| slot == Slot::SCENE);
        self.fill(host, graph);
        self.orders.apply(turn, graph);
    }

    /// Gives the `wanted` slots their components, which no batch has.
    pub fn insert_singly(&mut self, host: &mut H, wanted: impl Fn(Slot) -> bool) {
        for Staged { of, holders, values, .. } in &mut self.columns {
            for (row, slot) in holders.iter().enumerate().filter(|(_, slot)| wanted(**slot)) {
                let holder = slot.as_node().map(|slot| self.transfer.allocation.entity(slot));
                let value = HeldValue { values: &mut **values, row };
                host.insert(stage::access::<H>(of, holder.is_none()), holder, value);
            }
        }
    }

    fn note_ids(&self, Turn { host, state, .. }: &mut Turn<'_, H>, graph: &Graph) {
        let Transfer { filled, allocation, standing, .. } = &self.transfer;
        for &(entity, id) in &allocation.dangling {
            host.despawn(entity);
            Arc::make_mut(&mut state.dangling).insert(Bits::of(entity), id);
        }
        for &(entity, id) in &allocation.vacant {
            state.ids.set(entity, id, 0, Standing::Vacant);
        }
        state.ids.reserve(filled.len().saturating_sub(state.ids.len()));
        for &slot in filled {
            let rank = state.ids.new_rank();
            state.ids.set(allocation.entity(slot), graph.tree.node(slot).id, rank, *standing);
        }
    }

    fn fill(&mut self, host: &mut H, graph: &Graph) {
        let (Transfer { filled, kept, order, allocation, .. }, tree) =
            (&self.transfer, &graph.tree);
        let slots = self.arranged.as_ref().unwrap_or(filled);
        let frames =
            Frames { tree, slots, depth_first: filled, allocation, kept, order: order.as_ref() };
        let cells = Cells::new(slots, tree.slot_count(), &self.columns);
        let mut batch = Batch { frames, columns: &mut self.columns, cells, refusals: Vec::new() };
        if !batch.is_empty() {
            host.fill(&mut batch);
        }

        // These are warnings even in a strict load, since the host has changed by now.
        let mut findings = Findings::new(false);
        for (slot, column, reason) in batch.refusals {
            let site = Site::component(slot, self.columns[column].of.info.name());
            findings.warning(site, Problem::new(DiagnosticKind::NotKept, reason));
        }
        self.warnings.extend(findings.finish(graph, None).unwrap_or_default());

        if order.is_some() {
            relationships::order_depth_first(host, filled.iter().map(|&it| allocation.entity(it)));
        }
        // New children that come depth first are in their order already.
        if order.is_some() || filled.iter().any(|&slot| !allocation.is_new(slot)) {
            filled.iter().for_each(|&slot| order_children(host, graph, allocation, slot));
        }
    }

    /// `slots` are the nodes to list, and `warnings` come before its own.
    pub fn into_spawned(
        self,
        graph: &Graph,
        roots: impl Iterator<Item = Slot>,
        slots: Option<Vec<Slot>>,
        mut warnings: Vec<Diagnostic>,
    ) -> Spawned<H::Entity> {
        let Transfer { filled, allocation, .. } = self.transfer;
        drop(self.columns);
        let entry = |slot| (graph.tree.node(slot).id, allocation.entity(slot));
        let entities = slots.unwrap_or(filled).into_iter().map(entry).collect();
        warnings.extend(self.warnings);
        Spawned::new(entities, roots.map(|slot| allocation.entity(slot)).collect(), warnings)
    }
}

pub(super) fn order_children<E: HostEntity>(
    host: &mut impl Host<Entity = E>,
    graph: &Graph,
    allocation: &Allocation<E>,
    parent: Slot,
) {
    if graph.tree.last_child(parent).is_some() {
        let children = Vec::from_iter(graph.tree.children(parent).map(|it| allocation.entity(it)));
        host.order_children(allocation.entity(parent), &children);
    }
}

pub(super) fn warn_of_shear(graph: &Graph, slots: &[Slot], findings: &mut Findings) {
    let has_any = graph.tree.slots_with_details().next().is_some();
    for &slot in slots.iter().take_while(|_| has_any) {
        if pose::is_sheared(graph.tree.node(slot)) {
            let message = "its matrix shears, which a transform cannot show; \
                           the shear is kept for saving";
            findings.warning(Site::node(slot), Problem::new(DiagnosticKind::NotKept, message));
        }
    }
}
