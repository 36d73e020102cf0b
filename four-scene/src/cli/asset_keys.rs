//! The assets that a file refers to.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::codec::json::Json;
use crate::graph::{Document, Storage};

/// The key of every `{"$asset": …}`, in any component, node key or section.
pub(super) fn referenced_by(document: &Document) -> BTreeSet<SmolStr> {
    let (graph, mut keys) = (&document.graph, BTreeSet::new());
    let mut search = |json: &Json| json.collect_asset_keys(&mut keys);
    graph.ledger.sections.meta.iter().for_each(&mut search);
    graph
        .rig_sections()
        .iter()
        .chain(&graph.ledger.sections.others)
        .for_each(|(_, json)| search(json));
    for slot in graph.tree.slots_with_details() {
        let details = graph.tree.node(slot).details();
        details.unknown_keys.iter().for_each(|(_, json)| search(json));
        details
            .payloads
            .iter()
            .map(|(_, payload)| payload)
            .for_each(|payload| search(&payload.json));
    }
    keys
}

#[cfg(test)]
mod tests {
    use crate::graph::Document;

    #[test]
    fn every_part_of_a_file_is_searched() {
        let text = r#"{"format": "four-scene", "version": 1, "meta": {"$asset": "a"},
            "globals": {"sky": [{"$asset": "b"}]},
            "nodes": [{"future": {"$asset": "c"}, "components": {"look": {"$asset": "d"}}}],
            "assets": {"unused": {"value": {"$asset": "e"}}},
            "skins": {"body": {"joints": [], "future": {"$asset": "f"}}},
            "future": {"$asset": "g"}}"#;
        let keys = super::referenced_by(&Document::from_json(text).unwrap());
        assert_eq!(Vec::from_iter(keys), ["a", "b", "c", "d", "e", "f", "g"]);
    }
}
