//! Linking nodes that were read in any order into a tree.

use crate::base::error::{DiagnosticKind, Place, clip, suggestion};
use crate::base::id::{Labels, NodeId, Slot};
use crate::codec::wire::Problem;
use crate::format::{Loader, Site};
use crate::graph::{Graph, Storage, Tree};

/// Beyond this many, a missing parent gets no hint, since each hint looks at every label.
const MOST_HINTS: usize = 20;
const MOST_LINKS_SHOWN: usize = 8;

/// `parents` has the parent that each node names, in the order of their slots.
pub(super) fn link(loader: &mut Loader<'_>, parents: &[Option<NodeId>]) {
    loader.index_nodes();
    let Graph { tree, ledger, .. } = &mut loader.graph;
    let (mut last_lookup, mut orphans, mut may_have_cycle) =
        ((None, Some(Slot::SCENE)), Vec::new(), false);
    for (index, &parent) in parents.iter().enumerate() {
        let slot = Slot::new(index + 1);
        // Siblings tend to follow each other.
        if last_lookup.0 != parent {
            last_lookup = (parent, parent.map_or(Some(Slot::SCENE), |id| tree.slot(id)));
        }
        orphans.extend(parent.filter(|_| last_lookup.1.is_none()).map(|id| (slot, id)));
        let parent = last_lookup.1.unwrap_or(Slot::SCENE);
        may_have_cycle |= parent >= slot;
        tree.attach(slot, parent, None);
    }
    let mut problems: Vec<_> = (orphans.iter().enumerate())
        .map(|(count, &(slot, parent))| {
            (slot, missing_parent(tree, &ledger.labels, parent, count < MOST_HINTS))
        })
        .collect();
    if may_have_cycle {
        problems
            .extend(cycles(tree).into_iter().map(|slot| (slot, cycle(tree, &ledger.labels, slot))));
    }
    for (slot, message) in problems {
        let problem =
            Problem::new(DiagnosticKind::Structure, message).within(&[Place::Key("parent")]);
        loader.findings.error(Site::node(slot), problem);
    }
}

fn missing_parent(tree: &Tree, labels: &Labels, parent: NodeId, wants_hint: bool) -> String {
    let spelled = labels.spell(parent);
    let is_named_so =
        || (1..tree.slot_count()).any(|slot| tree.node(Slot::new(slot)).name == spelled);
    let hint = match wants_hint {
        true if is_named_so() => " (that is a node's name; a parent is given by its id)".to_owned(),
        true => {
            let labels = labels.iter().filter(|&(id, _)| tree.slot(id).is_some());
            suggestion(&spelled, labels.map(|(_, label)| label))
        }
        false => String::new(),
    };
    format!("no node has the id \"{}\"{hint}", clip(&spelled))
}

/// One node of each cycle.
fn cycles(tree: &Tree) -> Vec<Slot> {
    // For each node, the node from which a climb first passed it.
    let mut climbers = vec![Slot::SCENE; tree.slot_count()];
    let climb = |start: Slot| {
        let passed = tree.ancestry(start).find(|slot| match climbers[slot.index()] {
            Slot::SCENE => {
                climbers[slot.index()] = start;
                false
            }
            _ => true,
        })?;
        (climbers[passed.index()] == start).then_some(passed)
    };
    (1..tree.slot_count()).map(Slot::new).filter_map(climb).collect()
}

fn cycle(tree: &Tree, labels: &Labels, start: Slot) -> String {
    let spell = |slot| clip(&labels.spell(tree.node(slot).id)).into_owned();
    let others = tree.ancestry(start).skip(1).take_while(|&slot| slot != start);
    let mut chain: Vec<_> =
        [start].into_iter().chain(others).take(MOST_LINKS_SHOWN + 1).map(spell).collect();
    if let Some(one_too_many) = chain.get_mut(MOST_LINKS_SHOWN) {
        *one_too_many = "…".to_owned();
    }
    format!("the parents form a cycle: {} -> {}", chain.join(" -> "), spell(start))
}
