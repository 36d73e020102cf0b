//! Which nodes a step leaves alone, as fourJS does: disabled ones, and those of other systems.

use std::any::TypeId;

use foldhash::HashSet;

use crate::SceneComponent;
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::graph::{Graph, Storage};

/// Where the import puts a node's `enabled` and `transformAuthority`.
const EXTRAS: &str = "fourjs:node";
/// The authority that motion and commands write as.
const KINEMATIC: &str = "kinematic";

/// The nodes with a `T` that are not to be moved.
pub(super) fn frozen<T: SceneComponent>(graph: &Graph) -> HashSet<NodeId> {
    // An application may have claimed the name with a type of its own.
    let is_typed = graph.tree.columns.all.iter().any(|column| column.info.name() == EXTRAS);
    let is_frozen = |&slot: &Slot| match graph.tree.node(slot).details().payloads.get(EXTRAS) {
        Some(payload) => forbids(&payload.json),
        None if is_typed => {
            matches!(graph.payload(slot, EXTRAS), Ok(Some(it)) if forbids(&it.json))
        }
        None => false,
    };
    let holders = graph.tree.columns.get(TypeId::of::<T>()).into_iter().flat_map(|it| it.holders());
    holders.copied().filter(is_frozen).map(|slot| graph.tree.node(slot).id).collect()
}

fn forbids(extras: &Json) -> bool {
    let authority = extras.get("transformAuthority").and_then(Json::as_str);
    extras.get("enabled") == Some(&Json::Bool(false)) || authority.is_some_and(|it| it != KINEMATIC)
}
