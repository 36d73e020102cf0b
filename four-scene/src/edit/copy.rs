//! Copying nodes under new ids, within a graph or from another.
//!
//! A component is copied by saving and loading it. That needs no `Clone`, resets transient fields,
//! and finds every reference.

use foldhash::{HashMap, HashSet};

use super::remap::{Minter, Remap};
use super::{Step, Transaction, copy_rigs};
use crate::base::error::{Diagnostic, Result};
use crate::base::id::{IdMap, Labels, NodeId, Scope, Slot};
use crate::codec::component::{Codec, Live};
use crate::codec::wire::{Decoder, Problem, Sightings};
use crate::graph::{Graph, Storage};
use crate::model::node::Node;

/// What appending does with a node whose id is taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TakenIds {
    Replace,
    /// The caller has seen to it that no node has one. A member may come back without its instance.
    #[cfg_attr(
        not(feature = "host"),
        expect(dead_code, reason = "only a world replaces a part of itself")
    )]
    Keep,
}

/// Copies a node and its descendants to just after that node. Also returns the id of the copy.
pub(crate) fn duplicate(graph: &Graph<impl Storage>, top: Slot) -> Result<(Transaction, NodeId)> {
    let (tree, mut minter) = (&graph.tree, Minter::new(graph));
    let slots: Vec<_> = tree.subtree(top).collect();
    let remap =
        Remap::new(graph, &slots, slots.iter().map(|&slot| tree.node(slot).id), &mut minter)?;
    let mut draft = copy(graph, &slots, &remap)?;
    draft.ledger.sections.rigs = copy_rigs::duplicate(graph, top, &remap, &mut minter);
    let (onto, next) = (tree.parent(top), tree.next_sibling(top));
    let mut transaction = Transaction::from(minter.into_step());
    transaction.push(Step::Graft { draft: draft.into(), top: Slot::SCENE, onto, next });
    Ok((transaction, remap.id(tree.node(top).id)))
}

/// Moves the nodes of `other` under `parent`. Also returns the id that each of them gets.
pub(crate) fn append(
    graph: &Graph<impl Storage>,
    parent: Slot,
    mut other: Graph,
    taken_ids: TakenIds,
) -> Result<(Transaction, IdMap<NodeId>)> {
    let mut minter = Minter::new(graph);
    // Seeded alike, this mint could make an id that `other` has, or dangles at.
    if graph.ledger.mint.is_seeded {
        other.reserve_known_ids();
        minter.avoided.clone_from(&other.ledger.reserved);
    }
    let slots: Vec<_> = other.tree.subtree(Slot::SCENE).skip(1).collect();
    let ids = || slots.iter().map(|&slot| other.tree.node(slot).id);
    let taken = if taken_ids == TakenIds::Replace {
        taken(graph, &other, ids())
    } else {
        HashSet::default()
    };
    let remap = Remap::new(&other, &slots, ids().filter(|id| taken.contains(id)), &mut minter)?;
    let all_ids = ids().map(|id| (id, remap.id(id))).collect();
    let rigs = copy_rigs::append(graph, parent, &other.ledger.sections.rigs, &remap, &mut minter)?;
    if !taken.is_empty() {
        let mut draft = copy(&other, &slots, &remap)?;
        // A file that is spawned again and again does not pile up its comments.
        let [ours, theirs] = [&graph.ledger, &other.ledger].map(|it| &it.sections.comments);
        let is_new = |id: &NodeId| ours.of(Some(*id)) != theirs.of(Some(*id));
        draft.ledger.sections.comments =
            theirs.of_nodes(|id| Some(id).filter(is_new).map(|id| remap.id(id))).into();
        draft.ledger.labels.extend(other.ledger.labels);
        draft.ledger.reserved = other.ledger.reserved;
        other = draft;
    }
    other.ledger.sections.rigs = rigs;
    let mut transaction = Transaction::from(minter.into_step());
    transaction.push(Step::Graft {
        draft: other.into(),
        top: Slot::SCENE,
        onto: parent,
        next: None,
    });
    Ok((transaction, all_ids))
}

/// A graph with a copy of each node of `source`, and the new id that each of them has there.
#[cfg(feature = "host")]
pub(crate) fn with_new_ids(source: &Graph) -> Result<(Graph, IdMap<NodeId>)> {
    let (mut graph, own) = (Graph::default(), &source.ledger);
    let ledger = &mut graph.ledger;
    (ledger.home, ledger.context, ledger.limits) =
        (own.home.clone(), own.context.clone(), own.limits);
    let mut minter = Minter::new(&graph);
    let slots: Vec<_> = source.tree.subtree(Slot::SCENE).skip(1).collect();
    let ids = slots.iter().map(|&slot| source.tree.node(slot).id);
    let remap = Remap::new(source, &slots, ids, &mut minter)?;
    let mut draft = copy(source, &slots, &remap)?;
    draft.ledger.labels.extend(own.labels.clone());
    draft.ledger.sections.rigs =
        copy_rigs::append(&graph, Slot::SCENE, &own.sections.rigs, &remap, &mut minter)?;
    let graft =
        Step::Graft { draft: draft.into(), top: Slot::SCENE, onto: Slot::SCENE, next: None };
    Transaction::from(graft).commit(&mut graph);
    Ok((graph, remap.ids))
}

/// Those of the `ids` of `other` that its nodes cannot have in `graph`.
fn taken(
    graph: &Graph<impl Storage>,
    other: &Graph,
    ids: impl Iterator<Item = NodeId>,
) -> HashSet<NodeId> {
    let (mut taken, labels) = (HashSet::default(), &other.ledger.labels);
    // A member's id can only change with its instance's.
    let instances_around = |label| {
        Scope::splits(label).map(|(instance, _)| instance).filter(|&it| other.link(it).is_some())
    };
    for id in ids.filter(|&id| graph.taken(id, labels.get(id)).is_some()) {
        taken.extend(instances_around(labels.get(id).unwrap_or_default()).chain([id]));
    }
    // An instance also needs the ids of the members that it does not have now.
    let instances = other.ledger.instances().filter(|(id, _)| !taken.contains(id));
    let instances = HashSet::from_iter(instances.map(|(id, _)| labels.spell(id)));
    for (id, label) in graph.ledger.labels.iter().take_while(|_| !instances.is_empty()) {
        let mut starts = label.match_indices('/').map(|(slash, _)| &label[..slash]);
        if starts.any(|start| instances.contains(start)) && graph.tree.slot(id).is_some() {
            taken.extend(instances_around(label));
        }
    }
    taken
}

/// A warning for each piece of unknown data that edits have left no place for. A copy lacks those.
pub(crate) fn displaced_data(graph: &Graph) -> Vec<Diagnostic> {
    let (mut encoder, mut warnings) = (graph.ledger.codec().encoder, Vec::new());
    for column in graph.tree.columns.all.iter().filter(|column| column.has_any_kept_fields()) {
        for (row, &slot) in column.holders().iter().enumerate() {
            if slot != Slot::SCENE
                && column.has_kept_fields(slot)
                && let Ok((_, lost)) = column.live(row).payload(&mut encoder, &graph.ledger.labels)
            {
                let name = Some(column.info.name());
                let warning = |path| graph.diagnostic(Some(slot), name, Problem::not_kept(path));
                warnings.extend(lost.into_iter().map(warning));
            }
        }
    }
    warnings
}

/// A draft with copies of `slots`, which are whole subtrees in depth-first order.
pub(super) fn copy(graph: &Graph<impl Storage>, slots: &[Slot], remap: &Remap) -> Result<Graph> {
    let (mut draft, mut codec) = (Graph::default(), graph.ledger.codec());
    draft.ledger.labels.clone_from(&remap.labels);
    codec.encoder.context = Sightings::watching(&codec.encoder.context);
    codec.decoding.redirects.clone_from(&remap.ids);
    let mut copies: HashMap<Slot, Slot> = HashMap::default();
    for &slot in slots {
        let original = graph.tree.node(slot);
        let mut node = Node { id: remap.id(original.id), ..original.clone() };
        node.json_mut().for_each(|json| remap.apply_to(json));
        if let Some(label) = graph.ledger.labels.get(node.id) {
            draft.ledger.labels.learn(node.id, label.into());
        }
        if let Some(instance) = graph.ledger.instance(original.id) {
            draft.ledger.set_instance(
                node.id,
                instance.with_edited_json(|link| remap.apply_to_link(graph, link)),
            );
            // A `revert` can bring back a reference that no component has now.
            draft.ledger.learn_labels_of(node.id);
        }
        let parent = copies.get(&graph.tree.parent(slot)).copied().unwrap_or(Slot::SCENE);
        let copy = *copies.entry(slot).insert_entry(draft.tree.add(node, parent)).get();
        for live in graph.tree.components(slot) {
            copy_component(live, &graph.ledger.labels, remap, &mut draft, copy, &mut codec)
                .map_err(|problem| graph.error(slot, live.info.name(), problem))?;
        }
    }
    Ok(draft)
}

fn copy_component(
    live: Live<'_>,
    labels: &Labels,
    remap: &Remap,
    draft: &mut Graph,
    slot: Slot,
    codec: &mut Codec,
) -> Result<(), Problem> {
    let column = draft.tree.columns.get_or_add(live.info);
    codec.encoder.clear();
    if live.kept_fields.is_none() {
        live.encode(&mut codec.encoder)?;
        if column.decode(slot, &mut Decoder::new(&codec.encoder.bytes, &mut codec.decoding)).is_ok()
        {
            return Ok(());
        }
    }
    let (mut payload, _) = live.payload(&mut codec.encoder, labels)?;
    remap.apply_to(&mut payload.json);
    let decoded = column.decode_payload(slot, &payload, codec, &mut draft.ledger.labels);
    decoded.map(drop).map_err(|mut problems| problems.swap_remove(0))
}
