//! A small graph in which new nodes and components are made, apart from the scene that they are for.
//!
//! The scene's nodes appear in it as *stubs*, which have only an id, a name and a place.

use crate::base::id::Slot;
use crate::graph::{Graph, MOST_NAMES, Storage};
use crate::model::node::Node;

/// A draft with a stub of the node at `slot`, and the slot of that stub. It also has as many of the
/// node's ancestors as a message names.
pub(super) fn around(graph: &Graph<impl Storage>, slot: Slot) -> (Graph, Slot) {
    let mut draft = Graph::default();
    let path = Vec::from_iter(graph.tree.ancestry(slot).take(MOST_NAMES + 1));
    let stub = add_path(&mut draft, graph, path, Slot::SCENE);
    (draft, stub)
}

/// Adds a stub of each node in `path` under that of the next, and of the last under `top`. Returns the
/// first one's.
pub(super) fn add_path(
    draft: &mut Graph,
    graph: &Graph<impl Storage>,
    path: Vec<Slot>,
    top: Slot,
) -> Slot {
    path.into_iter().rfold(top, |parent, slot| add_stub(draft, graph, slot, parent))
}

pub(super) fn add_stub(
    draft: &mut Graph,
    graph: &Graph<impl Storage>,
    slot: Slot,
    parent: Slot,
) -> Slot {
    let Node { id, name, .. } = graph.tree.node(slot);
    if let Some(label) = graph.ledger.labels.get(*id) {
        draft.ledger.labels.learn(*id, label.into());
    }
    draft.tree.add(Node::new(*id, name), parent)
}
