//! Putting a scene in the place of what a host has: a quickload.

use std::mem::take;
use std::sync::Arc;

use super::census::{Census, Resident};
use super::commit::{Arrival, Transfer};
use super::forest::Forest;
use super::holdings::Holdings;
use super::ids::{Ids, Standing};
use super::kept::KeptParts;
use super::memory::Turn;
use super::order::Order;
use super::ties::Ties;
use super::{ComponentType, Host, HostEntity, Selection, Spawned, globals, options, stage, types};
use crate::base::error::Result;
use crate::base::id::{IdMap, NodeId, Scope, Slot};
use crate::edit::TakenIds;
use crate::format::Findings;
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Scene;
use crate::model::Sections;
use crate::model::rig::Rigs;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Stays,
    /// It becomes the scene's node of its id.
    Refilled,
    Despawned,
    /// It stays, under another id.
    Renamed,
}

pub(super) fn replace<H: Host>(
    turn: &mut Turn<'_, H>,
    selection: Selection,
    mut scene: Scene,
) -> Result<Spawned<H::Entity>> {
    let Turn { host, state, .. } = turn;
    types::revive(&**host, &mut scene)?;
    let (host, bindings) = (&**host, state.bindings::<H>(&scene.options.registry)?);
    let mut findings = Findings::new(scene.options.is_strict);
    let order = Order::take(&mut scene.graph);
    globals::warn_of_unreplaced(host, &bindings, &scene.graph, &mut findings);

    let census = Census::take(host, state, |_| ());
    let forest = Forest::of(host, &census);
    let selected = forest.selected(host, &bindings, &census, selection);
    let mut outcomes = outcomes::<H>(&state.ids, &census, &forest, selected, &scene);
    let attached = outside_parents(&state.ids, &census, &forest, &outcomes, &scene);
    let outcome = |id| Some(outcomes[census.row(state.ids.node(host, id)?)?]);
    let stays = |id| outcome(id) == Some(Outcome::Stays);
    let mut abandoned = Vec::new();
    if state.ledger.is_some() {
        let is_present = |id| stays(id) || scene.contains(id);
        abandoned = abandoned_vacancies(&census, &state.skeleton(is_present).graph, is_present);
        if census.residents.iter().any(|resident| resident.id.is_some_and(stays)) {
            let mut skeleton = state.skeleton(stays);
            let loads_later = skeleton.graph.ledger.has_instances();
            options::take_on(&mut skeleton, loads_later, &scene);
            scene = over(skeleton, scene, selection, &stays)?;
        }
    }
    abandoned.into_iter().for_each(|row| outcomes[row] = Outcome::Despawned);

    let graph = &mut scene.graph;
    stage::keep_unfit::<H>(graph, &mut findings);
    let entities = |outcome| {
        let rows = outcomes.iter().enumerate().filter(move |(_, it)| **it == outcome);
        rows.map(|(row, _)| census.entity::<H::Entity>(row))
    };
    let mut transfer = Transfer::of_all(graph, order, Standing::Saved);
    transfer.barred.extend(entities(Outcome::Despawned).chain(entities(Outcome::Renamed)));
    transfer.removed = stale(Holdings::of(host, &bindings), &census, &outcomes, graph);
    transfer.allocation.attached = attached;
    for (resident, _) in
        census.residents.iter().zip(&outcomes).filter(|it| *it.1 == Outcome::Refilled)
    {
        let is_plain = !resident.has_transform && !resident.is_vacant;
        transfer
            .allocation
            .without_transform
            .extend(is_plain.then(|| resident.entity.entity::<H::Entity>()));
    }
    let has_despawns = entities(Outcome::Despawned).next().is_some();
    let ties =
        has_despawns.then(|| Ties::find(host, &bindings, &census, &forest, &outcomes, graph));
    let kept_globals = globals::kept_with(KeptParts::default(), graph);
    let mut arrival = Arrival::prepare(turn, graph, transfer, findings, None)?;

    entities(Outcome::Renamed).for_each(|entity| turn.give_new_id(entity, graph));
    // Despawns come first, since they move other entities in the engine's queries, and run its hooks.
    ties.into_iter().for_each(|ties| ties.cut(turn.host));
    entities(Outcome::Despawned).for_each(|entity| turn.host.despawn(entity));
    arrival.commit(turn, graph);

    let roots = graph.tree.children(Slot::SCENE);
    let spawned = arrival.into_spawned(graph, roots, None, take(&mut scene.warnings));
    turn.state.globals = kept_globals;
    turn.state.adopt(turn.host, scene);
    Ok(spawned)
}

/// What becomes of the entity in each row.
fn outcomes<H: Host>(
    ids: &Ids,
    census: &Census,
    forest: &Forest,
    selected: Vec<usize>,
    scene: &Scene,
) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::Stays; census.residents.len()];
    selected.into_iter().for_each(|it| outcomes[it] = Outcome::Despawned);
    let mut is_transient = vec![false; outcomes.len()];
    for &row in &forest.order {
        let resident = &census.residents[row];
        is_transient[row] =
            resident.is_transient || forest.parent(row).is_some_and(|it| is_transient[it]);
        // A preview that was spawned from the same file as a saved node is not that node.
        let is_unsaved = || {
            let record = ids.record(census.entity::<H::Entity>(row));
            record.is_some_and(|record| record.standing == Standing::Unsaved)
        };
        let is_preview = is_transient[row] && is_unsaved();
        let parent_is_renamed =
            || forest.parent(row).is_some_and(|it| outcomes[it] == Outcome::Renamed);
        match resident.id.map(|id| scene.contains(id)) {
            Some(is_in_scene) if is_preview && (is_in_scene || parent_is_renamed()) => {
                outcomes[row] = Outcome::Renamed;
            }
            Some(true) => outcomes[row] = Outcome::Refilled,
            _ => {}
        }
    }
    outcomes
}

/// The parents, outside all that is replaced, that the scene's roots have in the host. Below a
/// transient one a root would not be saved again, and one of the engine's own may be about to go.
fn outside_parents<E: HostEntity>(
    ids: &Ids,
    census: &Census,
    forest: &Forest,
    outcomes: &[Outcome],
    scene: &Scene,
) -> IdMap<E> {
    let detaches = |row: usize| {
        let Resident { is_transient, is_engines, .. } = census.residents[row];
        outcomes[row] != Outcome::Stays || is_transient || is_engines
    };
    let parent = |id| {
        let row = census.row(ids.last_holder::<E>(id)?)?;
        let stays_below =
            outcomes[row] == Outcome::Refilled && !forest.ancestors(row).any(detaches);
        Some((id, census.entity(forest.parent(row).filter(|_| stays_below)?)))
    };
    scene.roots().filter_map(parent).collect()
}

/// The vacant entities that no instance is left to fill.
fn abandoned_vacancies(
    census: &Census,
    graph: &Graph,
    is_present: impl Fn(NodeId) -> bool,
) -> Vec<usize> {
    let may_come = |id| {
        let spelled = graph.ledger.labels.get(id).unwrap_or_default();
        is_present(id) || Scope::splits(spelled).any(|(instance, _)| is_present(instance))
    };
    let rows = census.residents.iter().enumerate();
    rows.filter(|(_, it)| it.is_vacant && !it.id.is_some_and(may_come))
        .map(|(row, _)| row)
        .collect()
}

/// The saved components that entities have and their nodes lack.
fn stale<E: HostEntity>(
    holdings: Holdings<E>,
    census: &Census,
    outcomes: &[Outcome],
    graph: &Graph,
) -> Vec<(&'static ComponentType, Option<E>)> {
    let slot = |(resident, outcome): (&Resident, &Outcome)| {
        graph.tree.slot(resident.id.filter(|_| *outcome == Outcome::Refilled)?)
    };
    let slots = Vec::from_iter(census.residents.iter().zip(outcomes).map(slot));
    let mut stale = Vec::new();
    for (of, holders) in holdings.saved {
        let column = graph.tree.columns.get(of.info.rust_type());
        let is_stale = |entity: &E| {
            let slot = census.row(*entity).and_then(|row| slots[row]);
            slot.is_some_and(|slot| column.and_then(|column| column.row(slot)).is_none())
        };
        stale.extend(holders.entities.into_iter().filter(is_stale).map(|it| (of, Some(it))));
    }
    stale
}

/// `scene`, with what the world remembers of the entities that stay.
fn over(
    mut joined: Scene,
    scene: Scene,
    selection: Selection,
    stays: &dyn Fn(NodeId) -> bool,
) -> Result<Scene> {
    let (sections, new) = (&mut joined.graph.ledger.sections, &scene.graph.ledger.sections);
    let mut rigs = take(&mut sections.rigs);
    make_way(&mut rigs, &new.rigs, selection, stays);
    let mut held_state = new.held_state.clone();
    held_state.components = take(&mut sections.held_state.components);
    held_state.waiting = take(&mut sections.held_state.waiting);
    held_state.components.extend(new.held_state.components.clone());
    *sections = Sections { rigs, held_state, ..new.clone() };
    // The prefabs may have changed too.
    joined.graph.ledger.clear_templates();
    globals::append(&mut joined, scene, TakenIds::Keep)?;
    Ok(joined)
}

/// Drops the skins, clips and embedded assets that `new` replaces.
fn make_way(rigs: &mut Rigs, new: &Rigs, selection: Selection, stays: &dyn Fn(NodeId) -> bool) {
    let is_partial = selection.marker.is_some();
    Arc::make_mut(&mut rigs.skins).own.retain(|&id, skin| {
        (is_partial || skin.nodes.iter().chain(&skin.joints).any(|&it| stays(it)))
            && !new.skins.is_taken(id)
    });
    Arc::make_mut(&mut rigs.skins).invalid.retain(|&id, _| is_partial && !new.skins.is_taken(id));
    Arc::make_mut(&mut rigs.clips).own.retain(|&id, clip| {
        (is_partial || clip.root.is_some_and(stays)) && !new.clips.is_taken(id)
    });
    Arc::make_mut(&mut rigs.clips).invalid.retain(|&id, _| is_partial && !new.clips.is_taken(id));
    rigs.assets_mut().own.retain(|key, _| is_partial && !new.assets().own.contains_key(key));
}
