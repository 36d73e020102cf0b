//! The order in which an engine iterates its entities, as a snapshot has it.
//!
//! Many engines group entities by the types that they have. So an entity that had no id or no transform
//! in its host comes back without, or it would be in another group.

use foldhash::HashSet;

use super::census::{Census, Resident};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::graph::{Graph, Storage, Tree};

// These stand among the orders of the types, where a reader without hosts keeps them.
const ENTITIES: &str = "four:entity";
const WITHOUT_ID: &str = "four:without-id";
const WITHOUT_TRANSFORM: &str = "four:without-transform";

pub(super) struct Order {
    /// Empty for depth first.
    entities: Vec<NodeId>,
    pub without_id: HashSet<NodeId>,
    pub without_transform: HashSet<NodeId>,
}

impl Order {
    /// Leaves in a graph what its snapshot has to say of the entities in `rows`, which are depth first.
    pub fn note(graph: &mut Graph, census: &Census, ids: &[NodeId], rows: &[usize]) {
        let lacking = |has: fn(&Resident) -> bool| {
            rows.iter().filter(|&&row| !has(&census.residents[row])).map(|&row| ids[row]).collect()
        };
        let mut in_storage = if rows.is_sorted() { Vec::new() } else { rows.to_vec() };
        in_storage.sort_unstable();
        graph.ledger.sections.held_state.host_orders = vec![
            (ENTITIES, in_storage.into_iter().map(|row| ids[row]).collect()),
            (WITHOUT_ID, lacking(|it| it.shows_id)),
            (WITHOUT_TRANSFORM, lacking(|it| it.has_transform)),
        ];
    }

    /// `None` unless the graph has been loaded from a snapshot.
    pub fn take(graph: &mut Graph) -> Option<Self> {
        let sections = &mut graph.ledger.sections;
        sections.held_state.host_orders.clear();
        let mut ids = |key| match sections.held_state.orders.remove(key) {
            Some(Json::Array(ids)) => {
                ids.iter().filter_map(Json::as_str).map(NodeId::spelled).collect()
            }
            _ => Vec::new(),
        };
        let order = Self {
            entities: ids(ENTITIES),
            without_id: ids(WITHOUT_ID).into_iter().collect(),
            without_transform: ids(WITHOUT_TRANSFORM).into_iter().collect(),
        };
        std::mem::take(&mut sections.was_snapshot).then_some(order)
    }

    /// The listed nodes in their order, and then the others.
    pub fn arrange(&self, tree: &Tree, depth_first: &[Slot]) -> Vec<Slot> {
        let mut is_pending = vec![false; tree.slot_count()];
        depth_first.iter().for_each(|slot| is_pending[slot.index()] = true);
        let listed = self.entities.iter().filter_map(|&id| tree.slot(id));
        let all = listed.chain(depth_first.iter().copied());
        all.filter(|slot| std::mem::take(&mut is_pending[slot.index()])).collect()
    }
}
