//! What instances amount to, which is held to the limits before they are made.

use crate::base::budget::{Budget, small_string};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::format::with_prefabs_expanded;
use crate::model::node::{LABEL_COST, NODE_COST};
use crate::model::{Footprint, Template};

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
    /// That of an instance whose own id is spelled `instance`.
    pub(crate) fn weight(&self, instance: &str) -> Weight {
        let Footprint { bytes, spellings, spelled_bytes, longest_spelling, most_levels } =
            self.footprint;
        let spelled = match small_string(instance.len() + 1 + longest_spelling) {
            0 => 0,
            longest => spellings * (longest - longest_spelling as u64) + spelled_bytes,
        };
        // Finding the instance that an id lies in hashes each way to split the id.
        let splits = (levels(instance) + most_levels).saturating_sub(FREE_LEVELS).pow(2);
        Weight { nodes: self.members.len() as u64, bytes: bytes + spelled + 4 * spellings * splits }
    }
}

impl Footprint {
    /// Live components are left to their codecs, which charge them as they decode them.
    pub(crate) fn of(template: &Template) -> Self {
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
