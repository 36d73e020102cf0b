//! What instances amount to, which is held to the limits before they are made.

use foldhash::HashSet;

use crate::base::budget::{Budget, CREDIT_PER_BYTE, small_string};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::Slot;
use crate::base::limits::Limits;
use crate::codec::component::Columns;
use crate::codec::json::Json;
use crate::codec::wire::{DecodeState, Decoder};
use crate::format::with_prefabs_expanded;
use crate::graph::{Graph, Storage};
use crate::model::node::{LABEL_COST, NODE_COST};
use crate::model::{Demand, Footprint, Template};

/// More levels than real prefabs give an id.
const FREE_LEVELS: u64 = 8;

/// What a file amounts to once its own instances are expanded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weight {
    pub nodes: u64,
    pub bytes: u64,
}

impl Weight {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    pub(crate) fn times(self, copies: u64) -> Self {
        Self { nodes: self.nodes.saturating_mul(copies), bytes: self.bytes.saturating_mul(copies) }
    }

    /// The least that this many members take.
    pub(crate) fn of_members(nodes: usize) -> Self {
        Self { nodes: 1, bytes: NODE_COST + LABEL_COST }.times(nodes as u64)
    }

    /// Refuses what would not fit into the limits and what is left of the budget.
    pub fn check(self, limits: &Limits, budget: &Budget) -> Result<()> {
        limits
            .check_nodes(self.nodes.try_into().unwrap_or(usize::MAX))
            .and_then(|()| Ok(budget.require(self.bytes)?))
            .map_err(with_prefabs_expanded)
    }
}

impl Template {
    /// What [`Demand::components`] bounds, found by decoding them.
    pub(crate) fn cost_of_components(&self, limits: &Limits) -> u64 {
        let (budget, mut scratch) = (Budget::new(limits), Columns::default());
        let mut state = DecodeState::new(self.context.clone(), limits.nesting);
        state.budget = budget.clone();
        for base in self.members.iter().flat_map(|member| &member.components) {
            let Some(info) = base.info else { continue };
            let column = scratch.get_or_add(info);
            let is_decoded = base.packed.as_ref().is_some_and(|packed| {
                column.decode(Slot::SCENE, &mut Decoder::new(packed, &mut state)).is_ok()
            });
            if !is_decoded {
                return self.demand.components;
            }
            column.remove(Slot::SCENE);
        }
        limits.expanded_size - budget.left()
    }

    /// That of an instance whose own id is spelled `instance`.
    pub(crate) fn weight(&self, instance: &str) -> Weight {
        Weight { nodes: self.members.len() as u64, bytes: self.demand.footprint.bytes_as(instance) }
    }
}

impl Demand {
    /// Stands for a prefab that is beyond a limit by itself.
    pub(crate) fn beyond_limits() -> Self {
        Self { nodes: u64::MAX, ..Self::default() }
    }

    /// `graph` is what `template` was made of. The cost of reading the file itself is yet to be added.
    pub(super) fn of(template: &Template, graph: &Graph) -> Self {
        let (footprint, limits) = (Footprint::of(template), graph.ledger.limits);
        let nodes = template.members.len() as u64;
        let mut demand = Self { footprint, nodes, limits, depth: 1, ..Self::default() };
        let columns = &graph.tree.columns.all;
        demand.components =
            columns.iter().map(|it| it.row_cost() * it.holders().len() as u64).sum();
        let owners = HashSet::from_iter(
            columns.iter().filter(|it| it.owns_memory()).map(|it| it.info.name()),
        );
        for base in template.members.iter().flat_map(|member| &member.components) {
            let packed = base.packed.as_ref().filter(|_| owners.contains(&*base.name));
            demand.components += CREDIT_PER_BYTE * packed.map_or(0, Vec::len) as u64;
        }
        let mut files = HashSet::default();
        for (slot, instance) in graph.instances() {
            let Some(inner) = instance.expansion().map(|it| &it.template) else { continue };
            let Self { reading, depth, limits, .. } = inner.demand;
            if files.insert(&inner.file) {
                demand.reading = demand.reading.saturating_add(reading);
                demand.depth = demand.depth.max(depth + 1);
                demand.limits.file_size = demand.limits.file_size.max(limits.file_size);
                demand.limits.nesting = demand.limits.nesting.max(limits.nesting);
            }
            // A load weighs an instance before it knows which members are removed.
            let scope = graph.ledger.scope(graph.tree.node(slot).id);
            let present =
                inner.index.keys().filter(|&&it| template.index.contains_key(&scope.id(it)));
            let absent = inner.demand.nodes - present.count() as u64;
            if absent > 0 {
                demand.nodes = demand.nodes.saturating_add(absent);
                demand.removed =
                    demand.removed.saturating_add(inner.demand.footprint_as(scope.spelled()));
            }
        }
        demand
    }

    /// For an instance whose own id is spelled `instance`.
    pub(crate) fn footprint_as(&self, instance: &str) -> u64 {
        self.footprint.bytes_as(instance).saturating_add(self.removed)
    }
}

impl Footprint {
    fn bytes_as(self, instance: &str) -> u64 {
        let Self { bytes, spellings, spelled_bytes, longest_spelling, most_levels } = self;
        let spelled = match small_string(instance.len() + 1 + longest_spelling) {
            0 => 0,
            longest => spellings * (longest - longest_spelling as u64) + spelled_bytes,
        };
        // Finding the instance that an id lies in hashes each way to split the id.
        let splits = (levels(instance) + most_levels).saturating_sub(FREE_LEVELS).pow(2);
        bytes + spelled + 4 * spellings * splits
    }

    /// Live components are left to their codecs, which charge them as they decode them.
    fn of(template: &Template) -> Self {
        let mut footprint = Self { bytes: template.rigs.footprint(), ..Self::default() };
        for member in &template.members {
            // A live component that holds unknown data is copied by way of its JSON.
            let as_json = member.components.iter().filter(|base| base.packed.is_none());
            footprint.bytes +=
                NODE_COST + LABEL_COST + member.node.footprint(as_json.clone().count());
            footprint.spell(&member.spelled);
            for base in as_json {
                let copies = if base.info.is_some() { 3 } else { 1 };
                footprint.bytes +=
                    small_string(base.name.len()) + copies * base.payload.json.footprint();
                footprint.spell_references(&base.payload.json);
            }
            if let Some(link) = member.link.as_ref().map(|link| link.to_json()) {
                footprint.bytes += 2 * link.footprint();
                footprint.spell_references(&link);
            }
            let keys = &member.node.details().unknown_keys;
            keys.iter().for_each(|(_, json)| footprint.spell_references(json));
        }
        for spelled in template.referenced.values() {
            footprint.bytes += LABEL_COST;
            footprint.spell(spelled);
        }
        footprint
    }

    fn spell(&mut self, id: &str) {
        self.spellings += 1;
        self.spelled_bytes += id.len() as u64;
        self.longest_spelling = self.longest_spelling.max(id.len());
        self.most_levels = self.most_levels.max(levels(id));
    }

    fn spell_references(&mut self, json: &Json) {
        json.visit_references(&mut |_, spelled| self.spell(spelled));
    }
}

fn levels(id: &str) -> u64 {
    id.split('/').count() as u64
}

pub(crate) fn nested_too_deep(limits: &Limits) -> Error {
    let message = format!(
        "prefabs are nested more than {} deep, the limit set by `Limits::max_prefab_depth`",
        limits.prefab_depth
    );
    Error::new(DiagnosticKind::Limit, message)
}
