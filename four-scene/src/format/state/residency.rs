//! Which instances a snapshot has loaded, where their links alone would say otherwise.

use super::{LOADED, STATE, UNLOADED};
use crate::base::id::{IdMap, NodeId, Slot};
use crate::codec::json::{Json, Members};
use crate::graph::{Graph, Storage};
use crate::model::Sections;

/// Whether an instance is to be loaded, by its id. Any other goes by its link.
#[derive(Default)]
pub(crate) struct Residency(pub IdMap<bool>);

impl Residency {
    /// That of a file which has just been read. Restoring its state reports what is malformed.
    pub fn of(sections: &Sections) -> Self {
        let state = sections.others.iter().find(|(key, _)| key == STATE).map(|(_, state)| state);
        let mut residency = Self::default();
        for (key, is_loaded) in [(LOADED, true), (UNLOADED, false)] {
            if let Some(Json::Array(ids)) = state.and_then(|state| state.get(key)) {
                let ids = ids.iter().filter_map(Json::as_str).map(NodeId::spelled);
                residency.0.extend(ids.map(|id| (id, is_loaded)));
            }
        }
        residency
    }

    pub fn wants(&self, instance: NodeId) -> Option<bool> {
        self.0.get(&instance).copied()
    }
}

/// The lists of the lazy instances among `slots` that are loaded, and of the eager ones that are not.
pub(super) fn gather(graph: &Graph, slots: &[Slot]) -> Members {
    let (mut loaded, mut unloaded) = (Vec::new(), Vec::new());
    for id in slots.iter().map(|&slot| graph.tree.node(slot).id) {
        let Some(instance) = graph.ledger.instance(id) else { continue };
        let list = match (instance.link().is_lazy, instance.expansion()) {
            (true, Some(_)) => &mut loaded,
            (false, None) => &mut unloaded,
            _ => continue,
        };
        list.push(Json::String(graph.ledger.labels.spell(id)));
    }
    let lists =
        [(LOADED, loaded), (UNLOADED, unloaded)].into_iter().filter(|(_, it)| !it.is_empty());
    lists.map(|(key, ids)| (key.into(), Json::Array(ids))).collect()
}
