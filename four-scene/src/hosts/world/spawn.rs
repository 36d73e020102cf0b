//! Joining a scene with what a world has already: beside it, or in its place.

use std::sync::Arc;

use foldhash::HashSet;

use super::allocation::abandoned_vacancies;
use super::api::{Selection, Spawned};
use super::binding::Bindings;
use super::census::Census;
use super::commit::{Transfer, commit};
use super::ecs::{Bits, Ecs};
use super::forest::Forest;
use super::{globals, memory::Memory};
use crate::base::error::{DiagnosticKind, Place, Result};
use crate::base::id::{IdMap, NodeId, Slot};
use crate::codec::wire::Problem;
use crate::edit::TakenIds;
use crate::format::{Findings, LoadOptions, Site};
use crate::host::{Graph, Host};
use crate::hosts::scene::Scene;
use crate::model::Sections;
use crate::model::node::Node;
use crate::model::rig::Rigs;

pub(in crate::hosts) fn spawn<W: Ecs>(
    world: &mut W,
    mut scene: Scene,
) -> Result<Spawned<W::Entity>> {
    let (census, memory) = (Census::take(world), world.memory());
    let mut findings = Findings::new(scene.options.is_strict);
    let kept_globals = memory.as_ref().map(|memory| memory.globals.clone()).unwrap_or_default();
    globals::yield_to_world(world, &kept_globals, &mut scene, &mut findings)?;
    let transfer = Transfer { globals: kept_globals, ..Transfer::default() };
    let ids = scene.nodes().take_while(|_| !census.residents.is_empty());
    let taken: Vec<_> = ids.filter(|&id| census.has(id)).collect();
    if memory.is_none() && taken.is_empty() {
        return commit(world, &census, scene, transfer, findings);
    }

    let mut joined = skeleton_for(memory.as_deref(), &scene, |id| census.has(id));
    add_missing_sections(
        &mut joined.graph.ledger.sections,
        &scene.graph.ledger.sections,
        &mut findings,
    );
    // Appending gives new ids in place of those that it finds taken.
    let Graph { tree, ledger, .. } = &mut joined.graph;
    let mut taken = HashSet::from_iter(taken);
    // An instance also needs the ids of its absent members, which only a node with a label can have.
    if scene.graph.ledger.has_instances() {
        taken.extend(ledger.labels.iter().map(|(id, _)| id).filter(|&id| census.has(id)));
    }
    let stubs: Vec<_> = taken.iter().map(|&id| tree.add(Node::new(id, ""), Slot::SCENE)).collect();
    let new_ids = globals::append(&mut joined, scene, TakenIds::Replace)?;
    stubs.into_iter().for_each(|stub| joined.graph.tree.despawn(&[stub]));
    let mut spawned = commit(world, &census, joined, transfer, findings)?;
    let by_former_id =
        new_ids.iter().filter_map(|(&old, new)| Some((old, *spawned.entities.get(new)?)));
    spawned.entities = by_former_id.collect();
    Ok(spawned)
}

pub(in crate::hosts) fn replace<W: Ecs>(
    world: &mut W,
    selection: Selection,
    mut scene: Scene,
) -> Result<Spawned<W::Entity>> {
    let (census, bindings) = (Census::take(world), Bindings::new::<W>(&scene.options.registry)?);
    let forest = Forest::of(world, &census);
    let mut findings = Findings::new(scene.options.is_strict);
    globals::warn_of_unreplaced(world, &bindings, &scene.graph, &mut findings);
    let is_in_scene = |row: usize| census.residents[row].id.is_some_and(|id| scene.contains(id));
    let mut is_replaced: Vec<_> = (0..census.residents.len()).map(is_in_scene).collect();
    let mut despawned = forest.selected(world, &census, &bindings, selection);
    despawned.retain(|&row| !std::mem::replace(&mut is_replaced[row], true));
    let stays = |id| census.has(id) && census.row(id).is_some_and(|row| !is_replaced[row]);
    let attached = outside_parents(&census, &forest, &is_replaced, &scene);

    if let Some(memory) = world.memory() {
        let is_present = |id| stays(id) || scene.contains(id);
        despawned.extend(abandoned_vacancies(
            &census,
            &memory.skeleton(is_present).graph,
            is_present,
        ));
        if census.residents.iter().any(|resident| resident.id.is_some_and(stays)) {
            scene = over(skeleton_for(Some(&memory), &scene, stays), scene, selection)?;
        }
    }
    commit(world, &census, scene, Transfer { attached, despawned, ..Transfer::default() }, findings)
}

/// The parents, outside all that is replaced, that the scene's roots have in the world. Below a
/// transient one a root could not have been saved, and would not be again.
fn outside_parents(
    census: &Census,
    forest: &Forest,
    is_replaced: &[bool],
    scene: &Scene,
) -> IdMap<Bits> {
    let detaches =
        |ancestor: usize| is_replaced[ancestor] || census.residents[ancestor].is_transient;
    let parent = |id| {
        let row = census.row(id).filter(|&row| !forest.ancestors(row).any(detaches))?;
        Some((id, census.entity(forest.parent(row)?)))
    };
    scene.roots().filter_map(parent).collect()
}

/// An empty scene with the world's ledger, for `scene` to be appended to. It takes on the options of `scene`.
fn skeleton_for(
    memory: Option<&Memory>,
    scene: &Scene,
    is_present: impl Fn(NodeId) -> bool,
) -> Scene {
    let mut skeleton = memory.map_or_else(Scene::new, |memory| memory.skeleton(is_present));
    let former = std::mem::replace(&mut skeleton.options, scene.options.clone());
    let options = &mut skeleton.options;
    options.registry = options.registry.take().or(former.registry);
    options.resolver = options.resolver.take().or(former.resolver);
    let home = &mut skeleton.graph.ledger.home;
    *options = options.within(&scene.graph.ledger.home).within(home);
    // The folder stays, since the sources of the world's instances start from it.
    let former = home.clone();
    LoadOptions { folder: None, ..options.clone() }.apply_to(home);
    home.admit(&former);
    skeleton.graph.ledger.context.extend(&scene.graph.ledger.context);
    skeleton.graph.ledger.limits = scene.graph.ledger.limits;
    skeleton
}

/// `scene`, with what the world remembers of the entities that stay.
fn over(mut joined: Scene, scene: Scene, selection: Selection) -> Result<Scene> {
    let (sections, new) = (&mut joined.graph.ledger.sections, &scene.graph.ledger.sections);
    let mut rigs = std::mem::take(&mut sections.rigs);
    make_way(&mut rigs, &new.rigs, selection);
    let mut held_state = new.held_state.clone();
    held_state.components = std::mem::take(&mut sections.held_state.components);
    held_state.waiting = std::mem::take(&mut sections.held_state.waiting);
    held_state.components.extend(new.held_state.components.clone());
    *sections = Sections { rigs, held_state, ..new.clone() };
    // The prefabs may have changed too.
    joined.graph.ledger.clear_templates();
    globals::append(&mut joined, scene, TakenIds::Keep)?;
    Ok(joined)
}

/// Drops the skins, clips and embedded assets that `new` replaces.
fn make_way(rigs: &mut Rigs, new: &Rigs, selection: Selection) {
    let is_partial = selection.marker.is_some();
    Arc::make_mut(&mut rigs.skins).own.retain(|&id, _| is_partial && !new.skins.is_taken(id));
    Arc::make_mut(&mut rigs.skins).invalid.retain(|&id, _| is_partial && !new.skins.is_taken(id));
    Arc::make_mut(&mut rigs.clips).own.retain(|&id, _| is_partial && !new.clips.is_taken(id));
    Arc::make_mut(&mut rigs.clips).invalid.retain(|&id, _| is_partial && !new.clips.is_taken(id));
    rigs.assets_mut().own.retain(|key, _| is_partial && !new.assets().own.contains_key(key));
}

/// A world has one of each section, so the first scene to bring one has the last word.
fn add_missing_sections(sections: &mut Sections, new: &Sections, findings: &mut Findings) {
    let mut differs = |key: &str| {
        let message = "the world has this section from another scene, and keeps that one";
        let problem = Problem::new(DiagnosticKind::NotKept, message).within(&[Place::Key(key)]);
        findings.warning(Site::default(), problem);
    };
    if new
        .meta
        .as_ref()
        .is_some_and(|meta| sections.meta.get_or_insert_with(|| meta.clone()) != meta)
    {
        differs("meta");
    }
    for path in &new.lost_from_meta {
        if !sections.lost_from_meta.contains(path) {
            sections.lost_from_meta.push(path.clone());
        }
    }
    for (key, json) in &new.others {
        match sections.others.iter().find(|(known, _)| known == key) {
            Some((_, known)) if known != json && key != "$schema" => differs(key),
            Some(_) => {}
            None => sections.others.push((key.clone(), json.clone())),
        }
    }
    sections.save_version = sections.save_version.max(new.save_version);
    sections.had_comments |= new.had_comments;
}
