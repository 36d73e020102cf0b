//! Which nodes an excerpt has, and how much of each.

use std::collections::BTreeSet;
use std::iter::successors;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::SectionParts;
use crate::base::id::{IdMap, NodeId, Slot};
use crate::graph::{Graph, MOST_NAMES, Storage};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Its id and its name.
    Stub,
    /// Its node keys, and the components that are not live.
    Keys,
    Components,
    /// Its link, with every override.
    Link,
    /// Its true place, which takes the siblings on either side.
    Place,
    /// Its link, and the places of all its children and members.
    Contents,
}

#[derive(Default)]
pub(crate) struct Selection {
    needs: HashSet<(NodeId, Need)>,
    /// Single components by their names, for each node, or with `None` among the globals.
    pub components: HashMap<Option<NodeId>, HashSet<SmolStr>>,
    /// For a loaded instance whose whole link is not needed, the members whose overrides are.
    pub overrides: IdMap<BTreeSet<NodeId>>,
    pub sections: SectionParts,
}

impl Selection {
    pub fn add(&mut self, id: NodeId, needs: &[Need]) {
        self.needs.extend(needs.iter().map(|&need| (id, need)));
    }

    /// Adds [`Need::Keys`], which the scene itself can have too. Returns the holder's single components.
    pub fn add_keys(&mut self, holder: Option<NodeId>) -> &mut HashSet<SmolStr> {
        self.needs.extend(holder.map(|id| (id, Need::Keys)));
        self.components.entry(holder).or_default()
    }

    pub fn add_component(&mut self, holder: Option<NodeId>, name: &str) {
        self.add_keys(holder).insert(name.into());
    }

    pub fn add_override(&mut self, instance: NodeId, member: NodeId) {
        self.add(instance, &[Need::Keys]);
        self.overrides.entry(instance).or_default().insert(member);
    }

    pub fn has(&self, id: NodeId, need: Need) -> bool {
        self.needs.contains(&(id, need))
    }

    /// In no particular order.
    pub fn with(&self, need: Need) -> impl Iterator<Item = NodeId> {
        self.needs.iter().filter(move |(_, other)| *other == need).map(|&(id, _)| id)
    }

    /// Adds all that the needs so far take in `graph`. Says whether there was any more.
    pub fn close(&mut self, graph: &Graph) -> bool {
        let (count, mut pending) = (self.needs.len(), Vec::from_iter(self.needs.iter().copied()));
        let places_nodes = self.with(Need::Place).chain(self.with(Need::Contents)).next().is_some();
        while let Some((id, need)) = pending.pop() {
            implied(graph, id, need, places_nodes, &mut |id, need| {
                pending.extend(self.needs.insert((id, need)).then_some((id, need)));
            });
        }
        self.needs.len() > count
    }
}

/// The parent that a file gives a node which is no member. What is added to a member is written under
/// the outermost instance.
pub(super) fn filed_parent(graph: &Graph, slot: Slot) -> Slot {
    let parent = graph.tree.parent(slot);
    parent.as_node().and_then(|it| graph.enclosing_instances(it).last()).unwrap_or(parent)
}

fn implied(
    graph: &Graph,
    id: NodeId,
    need: Need,
    places_nodes: bool,
    add: &mut dyn FnMut(NodeId, Need),
) {
    let (tree, ledger) = (&graph.tree, &graph.ledger);
    let id_at = |slot| tree.node(slot).id;
    add(id, Need::Stub);
    // Where a node with a member's id is decides what its instance's link says.
    if let (Need::Place | Need::Contents, Some(claim)) = (need, ledger.claim(id)) {
        add(claim.instance, Need::Contents);
    }
    let Some(slot) = tree.slot(id).filter(|&slot| graph.owner(slot).is_none()) else { return };
    let parent = |&slot: &Slot| filed_parent(graph, slot).as_node();
    match need {
        // Finding a cycle takes every ancestor, and a message only the nearest.
        Need::Stub if places_nodes => parent(&slot).into_iter().for_each(|it| add(id_at(it), need)),
        Need::Keys => successors(parent(&slot), parent)
            .take(MOST_NAMES)
            .for_each(|ancestor| add(id_at(ancestor), Need::Stub)),
        Need::Stub => {}
        Need::Components | Need::Link => add(id, Need::Keys),
        Need::Place => match parent(&slot).map(id_at).filter(|&it| ledger.is_loaded(it)) {
            Some(instance) => add(instance, Need::Contents),
            None => [tree.previous_sibling(slot), tree.next_sibling(slot)]
                .into_iter()
                .flatten()
                .for_each(|sibling| add(id_at(sibling), Need::Stub)),
        },
        Need::Contents => {
            add(id, Need::Link);
            let membership = graph.membership(slot);
            let inside = membership.all().chain(membership.added.iter().copied());
            inside.for_each(|inner| add(id_at(inner), Need::Place));
        }
    }
}
