//! Turning what a recording has noted into a patch: the diff of two excerpts, then and now.

use std::collections::BTreeMap;
use std::iter::once;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::excerpt::{Need, Selection};
use crate::base::error::{Error, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::json::Json;
use crate::codec::wire::Trace;
use crate::diff::Patch;
use crate::format::Registry;
use crate::graph::{Document, Graph, Storage};

/// Which end of a recording cannot be saved.
pub(crate) enum Unsaved {
    Start(Error),
    Present(Error),
}

/// A slot whose content has changed: one live component by its name, or with `None` the node itself.
type Written = (Slot, Option<&'static str>);

/// The graph must be recording, and goes on with that.
pub(crate) fn recorded(graph: &mut Graph, registry: &Registry) -> Result<Patch, Unsaved> {
    let mut selection = select(graph);
    let mut versions = excerpts(graph, &selection, registry)?;
    // An override that comes or goes has a place among the others, which takes them all.
    let is_partial = |id: &&NodeId| !selection.has(**id, Need::Link);
    let differs = |id: &&NodeId| !overridden(&versions[0], **id).eq(overridden(&versions[1], **id));
    let links =
        Vec::from_iter(selection.overrides.keys().filter(is_partial).filter(differs).copied());
    if !links.is_empty() {
        links.into_iter().for_each(|id| selection.add(id, &[Need::Link]));
        versions = excerpts(graph, &selection, registry)?;
    }
    let [old, new] = versions;
    Ok(old.diff_of_excerpts(&new, &|id| !selection.has(id, Need::Place)))
}

fn at_both_ends<T>(graph: &mut Graph, mut read: impl FnMut(&Graph) -> T) -> [T; 2] {
    let then = read(&graph.rewound());
    [then, read(graph)]
}

fn excerpts(
    graph: &mut Graph,
    selection: &Selection,
    registry: &Registry,
) -> Result<[Document; 2], Unsaved> {
    let [old, new] = at_both_ends(graph, |graph| selection.excerpt(graph, registry));
    Ok([old.map_err(Unsaved::Start)?, new.map_err(Unsaved::Present)?])
}

fn select(graph: &mut Graph) -> Selection {
    let (mut selection, Graph { tree, ledger, .. }) = (Selection::default(), &*graph);
    let mut written: Vec<Written> = tree.edited_nodes().map(|slot| (slot, None)).collect();
    for column in &tree.columns.all {
        written.extend(column.edited().map(|slot| (slot, Some(column.info.name()))));
    }
    tree.placed().for_each(|id| selection.add(id, &[Need::Place]));
    ledger.edited_instances().for_each(|id| selection.add(id, &[Need::Contents]));
    let former = ledger.former_sections().expect("it is recording");
    selection.sections.add_differing(former, &ledger.sections);

    at_both_ends(graph, |graph| written.iter().for_each(|&it| add(&mut selection, graph, it)));
    while at_both_ends(graph, |graph| selection.close(graph)).contains(&true) {}

    // A node that only one end has in its file is added or removed with all that it has.
    let [then, now] = at_both_ends(graph, |graph| {
        let is_filed = |id: &_| graph.tree.slot(*id).is_some_and(|it| graph.owner(it).is_none());
        HashSet::from_iter(selection.with(Need::Place).filter(is_filed))
    });
    for &id in then.symmetric_difference(&now) {
        selection.add(id, &[Need::Keys, Need::Components, Need::Link]);
    }

    let [then, now] = at_both_ends(graph, |graph| {
        let placed = selection.with(Need::Place).filter_map(|id| graph.tree.slot(id));
        let slots = HashSet::from_iter(placed.chain(written.iter().map(|&(slot, _)| slot)));
        let context = &graph.ledger.context;
        BTreeMap::from_iter(graph.borrowed_assets(context, slots.into_iter(), &Trace::default()))
    });
    selection.sections.has_borrowed_assets |= then != now;
    selection
}

fn add(selection: &mut Selection, graph: &Graph, (slot, component): Written) {
    let id = graph.tree.id_at(slot);
    if id.is_none() && slot != Slot::SCENE {
        return;
    }
    // The node may be a member at this end, and an ordinary node at the other.
    selection.add_keys(id).extend(component.map(SmolStr::new_static));
    let enclosing = slot.as_node().into_iter().flat_map(|it| graph.enclosing_instances(it));
    let chain = Vec::from_iter(once(slot).chain(enclosing).map(|it| graph.tree.node(it).id));
    if let [.., member, outermost] = chain[..] {
        selection.add_override(outermost, member);
    }
}

/// The members that an instance's link has overrides for.
fn overridden(excerpt: &Document, instance: NodeId) -> impl Iterator<Item = &SmolStr> {
    let tree = &excerpt.graph.tree;
    let link = tree.slot(instance).and_then(|slot| tree.node(slot).written_link());
    let overrides = link.and_then(|link| link.get("overrides")).and_then(Json::as_object);
    overrides.unwrap_or_default().iter().map(|(member, _)| member)
}
