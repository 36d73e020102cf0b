//! What a scene remembers of the snapshot that it was loaded from.

use std::collections::BTreeMap;

use foldhash::HashMap;
use smol_str::SmolStr;

use crate::base::id::{NodeId, Slot};
use crate::codec::component::Payload;
use crate::codec::json::Json;

/// The payloads that components with `snapshot` fields were migrated from, by holder and current name.
/// The state of such a component migrates together with its payload.
pub(crate) type FormerPayloads = HashMap<(Slot, &'static str), Payload>;

/// The state of what is not running: components that were kept without being understood, and members
/// that are not loaded. It stays true, so it goes into the next snapshot.
#[derive(Clone, Debug, Default)]
pub(crate) struct HeldState {
    /// By the component's node, or `None` for a global, and then by its name.
    pub components: BTreeMap<Option<NodeId>, BTreeMap<SmolStr, Payload>>,
    /// The order of each type's rows, by its name.
    pub orders: BTreeMap<SmolStr, Json>,
    /// What the host that the scene was copied from has to say of its entities, beside those orders.
    pub host_orders: Vec<(&'static str, Vec<NodeId>)>,
    /// The entries of the `state` section that wait for a member of an instance to be loaded.
    pub waiting: BTreeMap<NodeId, Json>,
    /// Only a prefab keeps these beyond its load, for the state of its members.
    pub former_payloads: FormerPayloads,
}

impl HeldState {
    /// Takes in that of another scene's nodes.
    pub fn absorb(&mut self, other: Self) {
        self.components.extend(other.components.into_iter().filter(|(node, _)| node.is_some()));
        self.waiting.extend(other.waiting);
    }
}
