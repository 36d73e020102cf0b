//! What a scene remembers of the snapshot that it was loaded from.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::component::Payload;
use crate::id::NodeId;
use crate::json::Json;

/// The state of the components that were kept without being understood. Those never run, so their
/// state stays true, and goes into the next snapshot.
#[derive(Clone, Debug, Default)]
pub(crate) struct HeldState {
    /// By the component's node, or `None` for a global, and then by its name.
    pub components: BTreeMap<Option<NodeId>, BTreeMap<SmolStr, Payload>>,
    /// The order of each type's rows, by its name.
    pub orders: BTreeMap<SmolStr, Json>,
}

impl HeldState {
    /// Takes in that of another scene's nodes.
    pub fn absorb(&mut self, other: Self) {
        self.components.extend(other.components.into_iter().filter(|(node, _)| node.is_some()));
    }
}
