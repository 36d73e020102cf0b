//! Building the `state` section from a live scene.

use std::collections::BTreeMap;

use smol_str::{SmolStr, ToSmolStr};

use super::{COMPONENTS, GLOBALS, ID, MINT, NODES, ORDER, RESERVED, STATE};
use crate::base::error::{DiagnosticKind, Place, ValuePath};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::component::{Column, Payload, StateCodec};
use crate::codec::json::{Json, Members};
use crate::codec::wire::{Encoder, Fault, Layout, Problem};
use crate::format::saver::warn_of_dangling;
use crate::format::{Saver, Site};
use crate::graph::{Graph, Reference, Storage};

/// How many lists and objects of the section enclose the state of a node's component.
const DEPTH: usize = 4;

/// The state of one holder's components, by name.
type States<'s> = BTreeMap<&'s str, Payload>;

impl<'s> Saver<'s> {
    /// Notes an error for each component whose state cannot be saved.
    pub(in crate::format) fn gather_state(&mut self) {
        let holders = self.state_holders();
        let mut ranks = vec![None; self.graph.tree.slot_count()];
        holders.iter().enumerate().for_each(|(rank, slot)| ranks[slot.index()] = Some(rank));

        let mut section = if self.slots[0] == Slot::SCENE { mint(self.graph) } else { Vec::new() };
        section.extend(super::residency::gather(self.graph, &holders));
        let orders = self.orders(&ranks);
        section.extend((!orders.is_empty()).then(|| (ORDER.into(), Json::Object(orders))));
        let mut nodes = Vec::new();
        for (slot, states) in self.states(&holders) {
            let states = states.into_iter().map(|(name, state)| (state.key(name), state.json));
            let states = Json::Object(states.collect());
            match slot.as_node() {
                None => section.push((GLOBALS.into(), states)),
                Some(_) => nodes.push(Json::Object(vec![
                    (ID.into(), spelled(self.graph, slot)),
                    (COMPONENTS.into(), states),
                ])),
            }
        }
        nodes.extend(self.waiting_state());
        section.extend((!nodes.is_empty()).then(|| (NODES.into(), Json::Array(nodes))));

        let section = Json::Object(section);
        if section.nesting() > self.limits.nesting && !self.findings.has_errors() {
            self.findings.error(Site::default(), in_state(Fault::too_deep(self.limits.nesting)));
        }
        self.state = Some((STATE.into(), section));
    }

    /// The entries that still wait for a member of an instance which is saved.
    fn waiting_state(&self) -> impl Iterator<Item = Json> {
        let Graph { tree, ledger, .. } = self.graph;
        let is_awaited = |(id, _): (NodeId, &str)| {
            ledger.instance(id).is_some_and(|instance| instance.expansion().is_none())
                && tree.slot(id).is_some_and(|slot| self.is_included(slot))
        };
        let waits = move |entry: &&Json| {
            Scope::splits(entry.get(ID).and_then(Json::as_str).unwrap_or_default()).any(is_awaited)
        };
        ledger.sections.held_state.waiting.values().filter(waits).cloned()
    }

    /// A plain save leaves state out by design. But the state of a component that this build does not
    /// understand may be more than transient, so losing it is reported.
    pub(in crate::format) fn warn_of_held_state(&mut self) {
        if self.graph.ledger.sections.held_state.components.is_empty() {
            return;
        }
        for slot in self.state_holders() {
            for (name, _) in held(self.graph, slot) {
                let message =
                    "the loaded file had state for this component, which only a snapshot saves";
                let problem = Problem::new(DiagnosticKind::NotKept, message);
                self.findings.warning(Site::component(slot, name), problem);
            }
        }
    }

    /// Depth first. Unlike the places of the file, these include the members of prefab instances.
    fn state_holders(&self) -> Vec<Slot> {
        let top = self.slots[0];
        self.graph.tree.subtree(top).skip(usize::from(top != Slot::SCENE)).collect()
    }

    /// The holders of each type whose rows are not in depth-first order. Queries follow the rows, so
    /// what a game spawns or sums up depends on them.
    fn orders(&self, ranks: &[Option<usize>]) -> Members {
        let mut orders = self.graph.ledger.sections.held_state.orders.clone();
        for column in &self.columns {
            let saved = column.holders().iter().filter(|slot| ranks[slot.index()].is_some());
            if !saved.clone().is_sorted_by_key(|slot| ranks[slot.index()]) {
                let ids = saved.map(|&slot| spelled(self.graph, slot));
                orders.insert(column.info.name().into(), Json::Array(ids.collect()));
            }
        }
        for (key, ids) in &self.graph.ledger.sections.held_state.host_orders {
            let slots = ids.iter().filter_map(|&id| self.graph.tree.slot(id));
            let saved = slots.filter(|slot| ranks[slot.index()].is_some());
            let ids = Vec::from_iter(saved.map(|slot| spelled(self.graph, slot)));
            orders.extend((!ids.is_empty()).then(|| ((*key).into(), Json::Array(ids))));
        }
        orders.into_iter().collect()
    }

    fn states(&mut self, holders: &[Slot]) -> Vec<(Slot, States<'s>)> {
        let stateful = |&column: &&'s Column| {
            let codec: &StateCodec = column.info.state?;
            Some((column, codec, Layout::of((codec.shape)())))
        };
        let columns: Vec<_> = self.columns.iter().filter_map(stateful).collect();
        let mut encoder = Encoder::new(self.encoder.context.clone(), self.limits.nesting);
        let mut all = Vec::new();
        for &slot in holders {
            let mut states: States<'s> =
                held(self.graph, slot).map(|(name, state)| (name, state.clone())).collect();
            for (column, codec, layout) in &columns {
                let (info, Some(row)) = (column.info, column.row(slot)) else { continue };
                match codec.save(column, row, layout, &mut encoder, &self.graph.ledger.labels) {
                    Ok(json) => {
                        states.insert(info.name(), Payload { version: info.version(), json });
                    }
                    Err(fault) => {
                        self.findings.error(Site::component(slot, info.name()), in_state(fault));
                    }
                }
            }
            states.iter().for_each(|(name, state)| self.check_state(slot, name, &state.json));
            all.extend((!states.is_empty()).then_some((slot, states)));
        }
        all
    }

    fn check_state(&mut self, slot: Slot, name: &str, state: &Json) {
        if state.nesting() + DEPTH > self.limits.nesting {
            let fault = Fault::too_deep(self.limits.nesting);
            self.findings.error(Site::component(slot, name), in_state(fault));
        }
        state.visit_references(&mut |path, spelled| {
            let target = NodeId::spelled(spelled);
            if self.graph.tree.slot(target).is_some_and(|slot| self.is_included(slot)) {
                return;
            }
            let mut path = ValuePath::of(path);
            path.prefix(&[Place::Key(STATE)]);
            let (holder, component) = (Some(slot), Some(name.into()));
            warn_of_dangling(
                self.graph,
                &mut self.findings,
                Reference {
                    holder,
                    component,
                    path,
                    target,
                    spelled: spelled.into(),
                    may_exist: self.graph.is_in_unloaded_instance(spelled),
                },
            );
        });
    }
}

/// A random mint is left out, or every load of the snapshot would make the same ids.
fn mint(graph: &Graph) -> Members {
    let mint = &graph.ledger.mint;
    if !mint.is_seeded {
        return Vec::new();
    }
    let digits = |id: NodeId| Json::String(id.to_smolstr());
    let mut members = vec![(MINT.into(), digits(NodeId::from_bits(mint.seed())))];
    // Seeding reserves every id in the scene, of which the mint would hardly ever make one.
    let mut reserved: Vec<_> =
        graph.ledger.reserved.iter().copied().filter(|&id| mint.will_reach(id)).collect();
    reserved.sort_unstable();
    if !reserved.is_empty() {
        members.push((RESERVED.into(), Json::Array(reserved.into_iter().map(digits).collect())));
    }
    members
}

/// The state that is held for a slot's components. It goes when its component is removed or replaced.
fn held(graph: &Graph, slot: Slot) -> impl Iterator<Item = (&str, &Payload)> {
    let node = graph.tree.node(slot);
    let held = graph.ledger.sections.held_state.components.get(&slot.as_node().map(|_| node.id));
    let is_kept = |(name, _): &(&SmolStr, _)| node.details().payloads.contains_key(name);
    held.into_iter().flatten().filter(is_kept).map(|(name, state)| (name.as_str(), state))
}

/// A node's id, or `null` for the scene itself.
fn spelled(graph: &Graph, slot: Slot) -> Json {
    let id = |slot| Json::String(graph.ledger.labels.spell(graph.tree.node(slot).id));
    slot.as_node().map_or(Json::Null, id)
}

fn in_state(fault: Fault) -> Problem {
    Problem::from(fault).within(&[Place::Key(STATE)])
}
