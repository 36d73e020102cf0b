//! Copying the selected nodes, as a save would write them.

use std::iter::successors;

use foldhash::{HashMap, HashSet};

use super::selection::filed_parent;
use super::{Need, Selection};
use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::Live;
use crate::codec::json::Json;
use crate::codec::wire::Fault;
use crate::format::prefab::Capturer;
use crate::format::{Findings, Registry, Site, unregistered};
use crate::graph::{Graph, Storage, Tree};
use crate::ledger::Instance;
use crate::model::node::Node;

pub(super) fn copy(
    selection: &Selection,
    graph: &Graph,
    registry: &Registry,
    excerpt: &mut Graph,
) -> Result<()> {
    let capturer = Capturer::new(graph, None, &graph.ledger.context, Findings::new(false));
    let mut copier = Copier { selection, graph, registry, capturer };
    if selection.components.contains_key(&None) {
        *excerpt.tree.node_mut(Slot::SCENE) = copier.record(Slot::SCENE, None);
    }
    let (mut families, mut pending) = (copier.families(), vec![(Slot::SCENE, Slot::SCENE)]);
    while let Some((parent, copy)) = pending.pop() {
        let Some(children) = families.remove(&parent) else { continue };
        for slot in copier.in_order(parent, &children) {
            let Node { id, name, .. } = graph.tree.node(slot);
            graph.ledger.labels.get(*id).inspect(|&it| excerpt.ledger.labels.learn(*id, it.into()));
            let node = match selection.has(*id, Need::Keys) {
                true => copier.record(slot, Some(*id)),
                false => Node::new(*id, name),
            };
            pending.push((slot, excerpt.tree.add(node, copy)));
        }
    }
    copier.capturer.findings.finish(graph, None).map(drop)
}

struct Copier<'c> {
    selection: &'c Selection,
    graph: &'c Graph,
    registry: &'c Registry,
    /// It also gathers the errors.
    capturer: Capturer<'c, Tree>,
}

impl Copier<'_> {
    /// The selected nodes that a file has, by their parents. One whose parent is left out is a root.
    fn families(&self) -> HashMap<Slot, HashSet<Slot>> {
        let (graph, mut families) = (self.graph, HashMap::<_, HashSet<_>>::default());
        let slots = self.selection.with(Need::Stub).filter_map(|id| graph.tree.slot(id));
        for slot in slots.filter(|&slot| graph.owner(slot).is_none()) {
            let is_selected = |it: &Slot| self.selection.has(graph.tree.node(*it).id, Need::Stub);
            let parent = filed_parent(graph, slot).as_node().filter(is_selected);
            families.entry(parent.unwrap_or(Slot::SCENE)).or_default().insert(slot);
        }
        families
    }

    /// Siblings that follow each other stay together, and the first and the last keep those places.
    /// To order such runs among themselves would take a walk over all that lies between them.
    fn in_order(&self, parent: Slot, children: &HashSet<Slot>) -> Vec<Slot> {
        let tree = &self.graph.tree;
        if parent.as_node().is_some_and(|it| self.selection.has(tree.node(it).id, Need::Contents)) {
            return self.graph.membership(parent).added;
        }
        let selected = |slot: Option<Slot>| slot.filter(|slot| children.contains(slot));
        let heads = children.iter().filter(|&&it| selected(tree.previous_sibling(it)).is_none());
        let run =
            |&head| Vec::from_iter(successors(Some(head), |&it| selected(tree.next_sibling(it))));
        let mut runs = Vec::from_iter(heads.map(run));
        runs.sort_unstable_by_key(|run| {
            let (head, tail) = (run[0], run[run.len() - 1]);
            (tree.previous_sibling(head).is_some(), tree.next_sibling(tail).is_none(), head)
        });
        runs.concat()
    }

    fn record(&mut self, slot: Slot, id: Option<NodeId>) -> Node {
        let (graph, selection) = (self.graph, self.selection);
        let (mut node, names) = (graph.tree.node(slot).clone(), selection.components.get(&id));
        let is_selected = |live: &Live<'_>| {
            id.is_some_and(|id| selection.has(id, Need::Components))
                || names.is_some_and(|names| live.info.names().any(|name| names.contains(name)))
        };
        let mut encoder = graph.ledger.codec().encoder;
        for live in graph.tree.components(slot).filter(is_selected) {
            let (name, site) = (live.info.name(), Site::component(slot, live.info.name()));
            self.check_registered(slot, live);
            match live.payload(&mut encoder, &graph.ledger.labels) {
                Ok((payload, _)) => {
                    self.check_nesting(site, &payload.json);
                    node.details_mut().payloads.insert(name.into(), payload);
                }
                Err(fault) => self.capturer.findings.error(site, fault),
            }
        }
        if let Some((id, instance)) = id.and_then(|id| Some((id, graph.ledger.instance(id)?)))
            && let Some(link) = self.link(slot, id, instance)
        {
            self.check_nesting(Site::node(slot), &link);
            instance.put_into(&mut node, link);
        }
        node
    }

    fn link(&mut self, slot: Slot, id: NodeId, instance: &Instance) -> Option<Json> {
        let (graph, is_whole) = (self.graph, self.selection.has(id, Need::Link));
        if instance.expansion().is_none() {
            return is_whole.then(|| instance.link_json());
        }
        let (link, members) = if is_whole {
            let membership = graph.membership(slot);
            (self.capturer.link(slot, instance, &membership), Vec::from_iter(membership.all()))
        } else {
            let members = self.selection.overrides.get(&id)?.iter();
            let members = Vec::from_iter(members.filter_map(|&id| graph.tree.slot(id)));
            (self.capturer.partial_link(slot, instance, &members), members)
        };
        if graph.tree.columns.all.iter().any(|column| !self.registry.types.has(column.info)) {
            for member in members {
                graph.tree.components(member).for_each(|live| self.check_registered(member, live));
            }
        }
        Some(link.into_json())
    }

    fn check_registered(&mut self, slot: Slot, live: Live<'_>) {
        if !self.registry.types.has(live.info) {
            let site = Site::component(slot, live.info.name());
            self.capturer.findings.error(site, unregistered(live.info, false));
        }
    }

    fn check_nesting(&mut self, site: Site, json: &Json) {
        let limit = self.graph.ledger.limits.nesting;
        if json.nesting() > limit {
            self.capturer.findings.error(site, Fault::too_deep(limit));
        }
    }
}
