//! The ids of the nodes that a file gives without one, and of those that a migration adds.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::NodeId;

/// How many nodes without an id there have been, for each parent and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Namesakes(HashMap<(Option<NodeId>, SmolStr), u64>);

impl Namesakes {
    pub fn next_id(&mut self, parent: Option<NodeId>, name: &SmolStr) -> NodeId {
        let count = self.0.entry((parent, name.clone())).or_default();
        *count += 1;
        NodeId::derived(parent, name, *count - 1)
    }
}
