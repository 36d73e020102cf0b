//! The sections that a graph holds as plain JSON: `$schema`, unknown ones, and a document's `state`.

use super::Loader;
use super::state::STATE;
use crate::codec::json::Json;
use crate::graph::Graph;

/// The key that points an editor at a JSON Schema.
pub(super) const SCHEMA: &str = "$schema";

impl Graph {
    /// Puts `$schema` first, where editors look for it, and `state` last, where a scene writes it.
    pub fn order_sections(&mut self) {
        self.ledger.sections.others.sort_by_key(|(key, _)| (key != SCHEMA, key == STATE));
    }
}

impl Loader<'_> {
    /// Takes a section that has a meaning from among the others, where a reader has put it.
    pub(super) fn take_section(&mut self, name: &str) -> Option<Json> {
        let others = &mut self.graph.ledger.sections.others;
        others.iter().position(|(key, _)| key == name).map(|place| others.remove(place).1)
    }
}
