//! Adding a scene to what a host has already, at the cost of that scene.

use std::mem::take;

use foldhash::HashSet;

use super::census::Census;
use super::commit::{Arrival, Transfer};
use super::ids::Standing;
use super::memory::Turn;
use super::order::Order;
use super::{Host, Spawned, globals, leftovers, options, stage, types};
use crate::base::error::{DiagnosticKind, Place, Result};
use crate::base::id::{NodeId, Scope, Slot};
use crate::codec::wire::Problem;
use crate::edit::{self, TakenIds};
use crate::format::{Findings, LoadOptions, Site};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Scene;
use crate::ledger::Ledger;
use crate::model::Sections;
use crate::model::node::Node;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ids {
    MayBeTaken,
    /// They have just been minted.
    AreNew,
}

pub(super) fn spawn<H: Host>(
    turn: &mut Turn<'_, H>,
    mut scene: Scene,
    ids: Ids,
) -> Result<Spawned<H::Entity>> {
    let Turn { host, state, .. } = turn;
    types::revive(&**host, &mut scene)?;
    let (host, bindings) = (&**host, state.bindings::<H>(&scene.options.registry)?);
    let mut findings = Findings::new(scene.options.is_strict);
    let order = Order::take(&mut scene.graph);
    globals::yield_to_host(host, &bindings, &state.globals, &mut scene.graph, &mut findings);

    // Only a census finds the ids that the program has chosen. A large scene can afford one.
    let is_large = |counted: usize| scene.len() > counted.max(state.ids.len()) / 4;
    if state.last_census.is_none_or(|counted| ids == Ids::MayBeTaken && is_large(counted)) {
        Census::take(host, state, |_| ());
    }
    let taken = taken_ids(turn, &scene.graph, ids);
    // A prefab is only a guest, whose options are not the world's.
    if turn.state.ledger.is_none() && taken.is_empty() && ids == Ids::MayBeTaken {
        let spawned = enter(turn, &mut scene, order, findings)?;
        turn.state.adopt(turn.host, scene);
        return Ok(spawned);
    }

    let ledger = turn.state.ledger.get_or_insert_default();
    let sections = Sections { rigs: Default::default(), ..scene.graph.ledger.sections.clone() };
    warn_of_other_sections(&ledger.sections, &sections, &mut findings);
    let mut annex = annex(ledger, &turn.state.options, &taken);
    options::take_on(&mut annex, options::loads_later(ledger), &scene);
    let stubs = Vec::from_iter(annex.graph.tree.children(Slot::SCENE));
    // Appending warns if it has to copy a snapshot.
    scene.graph.ledger.sections.was_snapshot = order.is_some();
    let new_ids = globals::append(&mut annex, scene, TakenIds::Replace)?;
    stubs.into_iter().for_each(|stub| annex.graph.tree.despawn(&[stub]));

    // Its skins and clips get other ids here if theirs are taken, and its assets are checked.
    let brought = Graph::of(annex.graph.ledger.clone());
    let (joining, _) = lent(ledger, |own| edit::append(own, Slot::SCENE, brought, TakenIds::Keep))?;
    let order = order.filter(|_| taken.is_empty());
    let spawned = enter(turn, &mut annex, order, findings)?;

    turn.state.add_anchors(turn.host, &annex.graph.ledger);
    let ledger = turn.state.ledger.get_or_insert_default();
    lent(ledger, |own| joining.commit(own));
    add_missing_sections(&mut ledger.sections, sections);
    let is_copy = |(old, new): &(&NodeId, &NodeId)| ids == Ids::AreNew || old != new;
    let copies = new_ids.iter().filter(is_copy).map(|(_, &new)| new);
    let copies = Vec::from_iter(copies.filter(|&id| annex.graph.ledger.instance(id).is_some()));
    let Ledger { home, context, limits, .. } = annex.graph.ledger;
    (ledger.home, ledger.context, ledger.limits) = (home, context, limits);
    turn.state.options = annex.options;
    leftovers::note_and_clear(turn, copies.into_iter());
    Ok(spawned.by_former_ids(new_ids))
}

fn enter<H: Host>(
    turn: &mut Turn<'_, H>,
    Scene { graph, warnings, .. }: &mut Scene,
    order: Option<Order>,
    mut findings: Findings,
) -> Result<Spawned<H::Entity>> {
    stage::keep_unfit::<H>(graph, &mut findings);
    let has_globals = !graph.component_names(Slot::SCENE).is_empty();
    let kept_globals = has_globals.then(|| globals::kept_with(turn.state.globals.clone(), graph));
    // The entities of a snapshot are those that it was taken of.
    let standing = if order.is_some() { Standing::Saved } else { Standing::Unsaved };
    let transfer = Transfer { is_beside: true, ..Transfer::of_all(graph, order, standing) };
    let mut arrival = Arrival::prepare(turn, graph, transfer, findings, None)?;
    arrival.commit(turn, graph);
    turn.state.globals = kept_globals.unwrap_or_else(|| take(&mut turn.state.globals));
    Ok(arrival.into_spawned(graph, graph.tree.children(Slot::SCENE), None, take(warnings)))
}

/// The ids that `graph` needs and the host has a use for.
fn taken_ids<H: Host>(turn: &mut Turn<'_, H>, graph: &Graph, ids: Ids) -> HashSet<NodeId> {
    let Turn { host, state, .. } = turn;
    if state.ids.len() == 0 && state.ledger.is_none() {
        return HashSet::default();
    }
    let (host, labels) = (&**host, &graph.ledger.labels);
    let own =
        Vec::from_iter(graph.tree.subtree(Slot::SCENE).skip(1).map(|it| graph.tree.node(it).id));
    let around = |&id: &NodeId| Scope::splits(labels.get(id).unwrap_or_default()).map(|(it, _)| it);
    state.forget_despawned(
        host,
        &Vec::from_iter(own.iter().flat_map(around).chain(own.iter().copied())),
    );
    if ids == Ids::AreNew {
        return HashSet::default();
    }

    let is_node = |id| state.ids.node(host, id).is_some();
    let mut taken = HashSet::from_iter(own.iter().copied().filter(|&id| is_node(id)));
    let Some(ledger) = &mut state.ledger else { return taken };
    // An instance also needs the ids of its absent members, which only a node with a label can have.
    let is_free = |id| !taken.contains(&id) && !around(&id).any(|it| taken.contains(&it));
    if graph.ledger.instances().any(|(id, _)| is_free(id)) {
        let is_inside =
            |label| Scope::splits(label).any(|(it, _)| graph.ledger.instance(it).is_some());
        let inside = ledger.labels.iter().filter(|&(id, label)| is_inside(label) && is_node(id));
        taken.extend(inside.map(|(id, _)| id));
    }
    lent(ledger, |host| {
        taken.extend(own.iter().filter(|&&id| host.taken(id, labels.get(id)).is_some()))
    });
    taken
}

/// A scene that lies where the host's does, for another to be appended to. Of the host's nodes it has
/// only a stub for each of `taken`, so that appending gives new ids in their place.
fn annex(ledger: &Ledger, options: &LoadOptions, taken: &HashSet<NodeId>) -> Scene {
    let mut graph = Graph::default();
    (graph.ledger.home, graph.ledger.context) = (ledger.home.clone(), ledger.context.clone());
    for &id in taken {
        ledger.labels.get(id).inspect(|&label| graph.ledger.labels.learn(id, label.into()));
        graph.tree.add(Node::new(id, ""), Slot::SCENE);
    }
    Scene { graph, options: options.clone(), ..Scene::default() }
}

/// Lends out a ledger as a graph with no nodes. `call` runs none of a user's code.
fn lent<T>(ledger: &mut Ledger, call: impl FnOnce(&mut Graph) -> T) -> T {
    let mut graph = Graph::of(take(ledger));
    let result = call(&mut graph);
    *ledger = graph.ledger;
    result
}

/// A world has one of each section, so the first scene to bring one has the last word.
fn warn_of_other_sections(sections: &Sections, new: &Sections, findings: &mut Findings) {
    let metas = sections.meta.as_ref().zip(new.meta.as_ref());
    let differs = |(key, json): &&(_, _)| {
        key != "$schema" && sections.others.iter().any(|(known, own)| known == key && own != json)
    };
    let others = new.others.iter().filter(differs).map(|(key, _)| key.as_str());
    for key in metas.filter(|(own, new)| own != new).map(|_| "meta").into_iter().chain(others) {
        let message = "the world has this section from another scene, and keeps that one";
        let problem = Problem::new(DiagnosticKind::NotKept, message).within(&[Place::Key(key)]);
        findings.warning(Site::default(), problem);
    }
}

fn add_missing_sections(sections: &mut Sections, new: Sections) {
    sections.meta = sections.meta.take().or(new.meta);
    for path in new.lost_from_meta {
        if !sections.lost_from_meta.contains(&path) {
            sections.lost_from_meta.push(path);
        }
    }
    for (key, json) in new.others {
        if sections.others.iter().all(|(known, _)| *known != key) {
            sections.others.push((key, json));
        }
    }
    sections.save_version = sections.save_version.max(new.save_version);
}
