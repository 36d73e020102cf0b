//! One run of a merge: from three graphs to one, with every conflict settled for the favoured side.

use std::borrow::Cow;

use foldhash::HashSet;

use super::departures::{former_targets, let_go};
use super::hierarchy::Hierarchy;
use super::links::link_of;
use super::overlaps;
use super::references::{Present, Stakes, Target, targets};
use super::sides::{Conflict, Sides};
use super::survey::Survey;
use super::validation::Validator;
use super::values::Values;
use crate::base::error::{Result, ValuePath};
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::diff::level::Level;
use crate::diff::{changes, order, record};
use crate::graph::{Graph, Storage};
use crate::model::SAVE_VERSION;
use crate::model::node::{INSTANCE, Node};

pub(super) struct Outcome {
    /// It has the limits and the folder of ours.
    pub graph: Graph,
    pub conflicts: Vec<Conflict>,
    /// The nodes that may not be as both sides have them.
    pub edited: HashSet<NodeId>,
    /// The nodes that are no stubs, if any is one.
    pub whole: HashSet<NodeId>,
    /// Every node's parent, if no conflict bears on the hierarchy.
    agreed_parents: Option<IdMap<Option<NodeId>>>,
}

/// Says whether the result needs only the id of a node, which comes with its parent and with whether both
/// sides have it so.
pub(super) type IsStub<'s> = Option<&'s dyn Fn(&Node, Option<NodeId>, bool) -> bool>;

pub(super) fn merge(
    graphs: Sides<&Graph>,
    survey: &Survey,
    validator: &mut Validator<'_>,
    is_stub: IsStub<'_>,
) -> Result<Outcome> {
    let mut hierarchy = Hierarchy::merge(graphs);
    let (present, mut run) =
        (Present::in_each(graphs, survey), Run::new(graphs, survey, validator));
    let mut is_agreed = hierarchy.conflicts.is_empty();
    run.conflicts.append(&mut hierarchy.conflicts);
    let stakes = Stakes { present: present.as_ref(), in_result: &hierarchy.parents };
    let mut graph = run.scene(&stakes)?;
    run.nodes(&stakes, survey.differing.iter().copied())?;
    is_agreed &= run.needed.is_empty();
    run.restore(&mut graph, &mut hierarchy, present.as_ref());
    run.keep_out_members();
    run.limits.check_nodes(hierarchy.parents.len())?;
    let (edited, of_values) = (run.nodes.keys().copied().collect(), run.conflicts.len());
    let whole = run.build_tree(&mut graph, &hierarchy, is_stub);
    let agreed_parents =
        (is_agreed && run.conflicts.len() == of_values).then_some(hierarchy.parents);
    Ok(Outcome { graph, conflicts: run.conflicts, edited, whole, agreed_parents })
}

/// The second run, if it need only merge again the values that conflicted in the `first`.
pub(super) fn merge_values_again(
    graphs: Sides<&Graph>,
    survey: &Survey,
    validator: &mut Validator<'_>,
    first: &Outcome,
) -> Result<Option<Outcome>> {
    let (tree, whole) =
        (&first.graph.tree, HashSet::from_iter(first.conflicts.iter().filter_map(|it| it.node)));
    // A link decides which nodes there are.
    let has_link = |&id: &NodeId| graphs.into_array().iter().any(|it| link_of(it, id).is_some());
    let Some(parents) = first.agreed_parents.as_ref().filter(|_| !whole.iter().any(has_link))
    else {
        return Ok(None);
    };
    let (present, mut run) =
        (Present::in_each(graphs, survey), Run::new(graphs, survey, validator));
    let stakes = Stakes { present: present.as_ref(), in_result: parents };
    let mut graph = run.scene(&stakes)?;
    run.nodes(&stakes, survey.differing.iter().copied().filter(|id| whole.contains(id)))?;
    if !run.needed.is_empty() || run.nodes.len() < whole.len() {
        return Ok(None);
    }
    graph.tree.reserve(tree.len());
    let mut copies = vec![Slot::SCENE; tree.slot_count()];
    for slot in tree.subtree(Slot::SCENE).skip(1) {
        let id = tree.node(slot).id;
        let node = run.nodes.remove(&id).map_or_else(|| Node::new(id, ""), Cow::into_owned);
        copies[slot.index()] = graph.tree.add(node, copies[tree.parent(slot).index()]);
    }
    let (conflicts, edited) = (run.conflicts, HashSet::default());
    Ok(Some(Outcome { graph, conflicts, edited, whole, agreed_parents: None }))
}

/// A [`Target`] that outlives the record that named it.
enum Needed {
    Node(String),
    Asset(String),
}

impl From<Target<'_>> for Needed {
    fn from(target: Target<'_>) -> Self {
        match target {
            Target::Node(spelled) => Self::Node(spelled.into()),
            Target::Asset(key) => Self::Asset(key.into()),
        }
    }
}

struct Run<'h, 't> {
    graphs: Sides<&'h Graph>,
    survey: &'h Survey,
    validator: &'h mut Validator<'t>,
    limits: Limits,
    /// The content of each node that is not simply as both sides have it.
    nodes: IdMap<Cow<'h, Node>>,
    conflicts: Vec<Conflict>,
    needed: Vec<Needed>,
}

impl<'h, 't> Run<'h, 't> {
    fn new(graphs: Sides<&'h Graph>, survey: &'h Survey, validator: &'h mut Validator<'t>) -> Self {
        let (limits, (nodes, conflicts, needed)) =
            (graphs.ours_and_theirs()[0].ledger.limits, Default::default());
        Self { graphs, survey, validator, limits, nodes, conflicts, needed }
    }

    fn record(&mut self, stakes: &Stakes<'_>, node: Option<NodeId>, records: Sides<Json>) -> Json {
        let has = self.graphs.map(|graph| node.is_none_or(|id| graph.tree.slot(id).is_some()));
        let mut values = Values {
            stakes,
            validator: self.validator,
            node,
            is_added_twice: !has.base && has.favoured && has.other,
            has_whole_link: node.is_some_and(|id| self.survey.whole_links.contains(&id)),
            former_targets: node.map(|id| former_targets(self.graphs, id)).unwrap_or_default(),
            path: ValuePath::default(),
            conflicts: Vec::new(),
            needed: Vec::new(),
        };
        let merged = values.record(records.as_ref());
        self.conflicts.append(&mut values.conflicts);
        self.needed.extend(values.needed.into_iter().map(Needed::from));
        merged
    }

    fn scene(&mut self, stakes: &Stakes<'_>) -> Result<Graph> {
        let Sides { base, favoured, other, .. } = self.graphs;
        let merged = self.record(stakes, None, self.graphs.map(record::of_scene));
        let keeps_invalid = record::keeps_invalid(favoured) || record::keeps_invalid(other);
        let mut graph = record::to_scene(merged, keeps_invalid, self.limits)?;
        // A migration of the whole file has not seen what the side without it has added.
        let versions = self.graphs.map(|graph| graph.ledger.sections.save_version.unwrap_or(1));
        let is_edited = |side| !changes(base, side, &|_| false).is_empty();
        if versions.favoured != versions.other && is_edited(favoured) && is_edited(other) {
            let [ours, theirs] = versions.ours_and_theirs();
            let message =
                format!("ours is at {ours}, and theirs at {theirs}; upgrade both, then merge");
            let path = ValuePath::of_keys(&[record::META, SAVE_VERSION]);
            self.conflicts.retain(|conflict| conflict.node.is_some() || conflict.path != path);
            self.conflicts.push(Conflict { node: None, path, message });
            graph.ledger.sections.save_version = Some(versions.favoured);
            let meta = graph.ledger.sections.meta.take().map(without_save_version);
            graph.ledger.sections.meta = graph
                .ledger
                .sections
                .stamped_meta(meta.as_ref(), 1)?
                .filter(|meta| meta.as_object() != Some(&[]));
        }
        let [ours, theirs] = self.graphs.ours_and_theirs().map(|graph| &graph.ledger);
        [ours, theirs].iter().for_each(|side| graph.ledger.labels.extend(side.labels.clone()));
        graph.ledger.home.clone_from(&ours.home);
        // Once a side has gone over to sharing its bases, the result has too.
        graph.ledger.sections.repeated_bases =
            ours.sections.repeated_bases.min(theirs.sections.repeated_bases);
        Ok(graph)
    }

    /// Merges the content of those of these nodes that are in the result, before any is restored.
    fn nodes(&mut self, stakes: &Stakes<'_>, ids: impl Iterator<Item = NodeId>) -> Result<()> {
        for id in ids.filter(|id| stakes.in_result.contains_key(id)) {
            let versions =
                self.graphs.map(|graph| graph.tree.slot(id).map(|slot| graph.tree.node(slot)));
            let same = |a: &Node, b: Option<&Node>| b.is_some_and(|b| a.says_the_same(b));
            let plain = match (versions.favoured, versions.other) {
                (Some(_), None) if versions.base.is_some() => continue,
                (Some(edited), Some(left)) if same(left, versions.base) => Some(edited),
                (Some(left), Some(edited)) if same(left, versions.base) => Some(edited),
                (Some(_), Some(_)) => None,
                (favoured, other) => favoured.or(other),
            };
            let node = match plain
                .filter(|node| !values_of(node).any(|value| stakes.are_in(Level::Unit, value)))
            {
                Some(node) => Cow::Borrowed(node),
                None => Cow::Owned(self.mixed(stakes, id, versions)?),
            };
            self.nodes.insert(id, node);
        }
        Ok(())
    }

    fn mixed(
        &mut self,
        stakes: &Stakes<'_>,
        id: NodeId,
        versions: Sides<Option<&Node>>,
    ) -> Result<Node> {
        let (blank, aligned) = (Node::blank(), overlaps::aligned(versions));
        let versions = aligned.as_ref().map_or(versions, |[base, favoured, other]| {
            Sides { side: versions.side, base, favoured, other }.map(Some)
        });
        let records = versions.map(|node| record::of_node(node.unwrap_or(&blank)));
        let merged = self.record(stakes, Some(id), records);
        record::to_node(id, merged, &self.limits).map_err(|problem| {
            let graph =
                if versions.favoured.is_some() { self.graphs.favoured } else { self.graphs.other };
            record::diagnostic(graph, Some(id), &[], problem).into()
        })
    }

    /// Brings back what the favoured side needs, and what that needs in turn.
    fn restore(
        &mut self,
        graph: &mut Graph,
        hierarchy: &mut Hierarchy<'_>,
        present: Sides<&Present<'_>>,
    ) {
        let favoured = self.graphs.favoured;
        let node_of = |id| favoured.tree.slot(id).map(|slot| favoured.tree.node(slot));
        let stakes = Stakes { present, in_result: &IdMap::default() };
        let needs_of = |value: &Json| -> Vec<Needed> {
            let found = targets(Level::Unit, value, |target| stakes.is_deleted_by_other(target));
            found.into_iter().map(Needed::from).collect()
        };
        // A link cannot come back where ordinary nodes have the ids of its members.
        let labels =
            hierarchy.parents.keys().filter_map(|&id| self.graphs.other.ledger.labels.get(id));
        let unpacked: HashSet<_> = labels.flat_map(Scope::splits).map(|(outer, _)| outer).collect();
        loop {
            for node in hierarchy.restored.drain(..).filter_map(node_of) {
                self.nodes.insert(node.id, Cow::Borrowed(node));
                self.needed.extend(values_of(node).flat_map(needs_of));
            }
            match self.needed.pop() {
                None => return,
                Some(Needed::Asset(key)) => {
                    let asset = &favoured.ledger.sections.rigs.assets().own[key.as_str()];
                    let own = &mut graph.ledger.sections.rigs.assets_mut().own;
                    if own.insert(key.into(), asset.clone()).is_none() {
                        self.needed
                            .extend(asset.members.iter().flat_map(|(_, value)| needs_of(value)));
                    }
                }
                Some(Needed::Node(spelled)) => {
                    let Some(own) = present.favoured.node_for(&spelled).and_then(node_of) else {
                        continue;
                    };
                    match self.nodes.get_mut(&own.id) {
                        None if hierarchy.parents.contains_key(&own.id) => {}
                        None => hierarchy.restore(own.id),
                        // A member, which the other side's link removes or lacks.
                        Some(merged)
                            if own.id != NodeId::spelled(&spelled)
                                && !unpacked.contains(&own.id)
                                && merged.written_link() != own.written_link() =>
                        {
                            merged.to_mut().set_other_key(INSTANCE, own.written_link().cloned());
                            self.needed.extend(own.written_link().into_iter().flat_map(needs_of));
                        }
                        Some(_) => {}
                    }
                }
            }
        }
    }

    /// A link that has won a conflict may bring back a member whose id an ordinary node now has.
    fn keep_out_members(&mut self) {
        let sides = [self.graphs.favoured, self.graphs.other];
        let holder = |&id: &NodeId| sides.into_iter().find(|it| it.tree.slot(id).is_some());
        let labelled = self
            .nodes
            .keys()
            .filter_map(|id| Some((holder(id)?.ledger.labels.get(*id)?, holder(id)?)));
        let mut labelled = Vec::from_iter(labelled);
        labelled.sort_by_key(|(label, _)| *label);
        for (label, side) in labelled {
            for (instance, member) in Scope::splits(label) {
                let own = side.tree.slot(instance).map(|slot| side.tree.node(slot));
                if let Some((merged, own)) = self.nodes.get_mut(&instance).zip(own) {
                    let_go(merged, own, member);
                }
            }
        }
    }

    /// Returns the nodes that are no stubs, if it has been asked for any.
    fn build_tree(
        &mut self,
        graph: &mut Graph,
        hierarchy: &Hierarchy<'_>,
        is_stub: IsStub<'_>,
    ) -> HashSet<NodeId> {
        graph.tree.reserve(hierarchy.parents.len());
        let (mut pending, mut whole) = (vec![(None, Slot::SCENE)], HashSet::default());
        let favoured = &self.graphs.favoured.tree;
        while let Some((parent, slot)) = pending.pop() {
            let children = |graph: &Graph| {
                let tree = &graph.tree;
                let parent_slot = parent.map_or(Some(Slot::SCENE), |id| tree.slot(id));
                let children = parent_slot.into_iter().flat_map(|slot| tree.children(slot));
                let ids = children.map(|child| tree.node(child).id);
                Vec::from_iter(ids.filter(|id| hierarchy.parents.get(id) == Some(&parent)))
            };
            let [mut ids, others] = [self.graphs.favoured, self.graphs.other].map(children);
            if ids != others {
                let order = order::merge([&children(self.graphs.base), &ids, &others]);
                if order.is_contested {
                    let message = |children| format!("both sides changed the order of {children}");
                    self.conflicts.push(Conflict::among_children(parent, message));
                }
                ids = order.items;
            }
            for id in ids {
                let edited = self.nodes.remove(&id);
                let is_untouched = edited.is_none();
                let node = edited.unwrap_or_else(|| {
                    Cow::Borrowed(favoured.node(favoured.slot(id).expect("both sides have it")))
                });
                let node = match is_stub {
                    Some(is_stub) if is_stub(&node, parent, is_untouched) => Node::new(id, ""),
                    _ => {
                        whole.extend(is_stub.map(|_| id));
                        node.into_owned()
                    }
                };
                pending.push((Some(id), graph.tree.add(node, slot)));
            }
        }
        whole
    }
}

fn values_of(node: &Node) -> impl Iterator<Item = &Json> {
    let keys = node.details().unknown_keys.iter().map(|(_, value)| value);
    keys.chain(node.payloads().map(|(_, payload)| &payload.json))
}

fn without_save_version(mut meta: Json) -> Json {
    if let Json::Object(members) = &mut meta {
        members.retain(|(key, _)| key != SAVE_VERSION);
    }
    meta
}
