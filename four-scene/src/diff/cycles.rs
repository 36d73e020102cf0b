//! Finding the nodes that are their own ancestors, before any tree is built.

use foldhash::HashSet;

use crate::base::id::NodeId;

/// The cycles that climbing from `starts` runs into. Each node is passed once.
pub(crate) fn cycles(
    starts: impl Iterator<Item = NodeId>,
    parent: impl Fn(NodeId) -> Option<NodeId>,
) -> Vec<Vec<NodeId>> {
    let (mut passed, mut found) = (HashSet::default(), Vec::new());
    for start in starts {
        let (mut climb, mut next) = (Vec::new(), Some(start));
        while let Some(id) = next.filter(|&id| passed.insert(id)) {
            climb.push(id);
            next = parent(id);
        }
        let again = climb.iter().position(|&id| Some(id) == next);
        found.extend(again.map(|place| climb.split_off(place)));
    }
    found
}
