//! The ids of the nodes that a file gives without one, and of those that a migration adds.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::NodeId;

/// How many nodes without an id there have been, for each parent and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Namesakes(HashMap<(Option<NodeId>, SmolStr), u64>);

impl Namesakes {
    /// Goes on from the count that `earlier` has for this parent and name.
    pub fn resume(&mut self, earlier: &Self, parent: Option<NodeId>, name: &SmolStr) {
        let key = (parent, name.clone());
        if let Some(&count) = earlier.0.get(&key) {
            self.0.entry(key).or_insert(count);
        }
    }

    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// The parent, the name and the number that each id so far was derived from.
    pub fn origins(&self) -> impl Iterator<Item = (Option<NodeId>, &SmolStr, u64)> {
        let each = self.0.iter();
        each.flat_map(|((parent, name), &count)| (0..count).map(move |at| (*parent, name, at)))
    }

    pub fn next_id(&mut self, parent: Option<NodeId>, name: &SmolStr) -> NodeId {
        let count = self.0.entry((parent, name.clone())).or_default();
        *count += 1;
        NodeId::derived(parent, name, *count - 1)
    }
}
