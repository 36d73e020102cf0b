//! Joining a scene with what a world has already: beside it, or in its place.

use std::sync::Arc;

use super::allocation::abandoned_vacancies;
use super::api::{Selection, Spawned};
use super::binding::Bindings;
use super::census::Census;
use super::commit::{Change, commit};
use super::forest::Forest;
use super::world::{Bits, Ecs};
use super::{globals, memory::Memory};
use crate::error::{DiagnosticKind, Place, Result};
use crate::format::{Findings, Site};
use crate::host::{Host, Node, Sections};
use crate::id::{IdMap, NodeId, Slot};
use crate::options::LoadOptions;
use crate::rig::Rigs;
use crate::scene::Scene;
use crate::wire::Problem;

pub(super) fn spawn<W: Ecs>(world: &mut W, mut scene: Scene) -> Result<Spawned<W::Entity>> {
    let (census, memory) = (Census::take(world), world.memory());
    let mut findings = Findings::new(scene.options.is_strict);
    let kept_globals = memory.as_ref().map(|memory| memory.globals.clone()).unwrap_or_default();
    globals::yield_to_world(world, &kept_globals, &mut scene, &mut findings)?;
    let change = Change { globals: kept_globals, ..Change::default() };
    let ids = scene.nodes().take_while(|_| !census.residents.is_empty());
    let taken: Vec<_> = ids.filter(|&id| census.has(id)).collect();
    if memory.is_none() && taken.is_empty() {
        return commit(world, &census, scene, change, findings);
    }

    let mut joined = skeleton_for(memory.as_deref(), &scene, |id| census.has(id));
    add_missing_sections(&mut joined.host.sections, &scene.host.sections, &mut findings);
    // Appending gives new ids in place of those that it finds taken.
    let tree = &mut joined.host.tree;
    let stubs: Vec<_> = taken.iter().map(|&id| tree.add(Node::new(id, ""), Slot::SCENE)).collect();
    let new_ids = globals::append_with(&mut joined, scene)?;
    stubs.into_iter().for_each(|stub| joined.host.tree.remove(&[stub]));
    let mut spawned = commit(world, &census, joined, change, findings)?;
    let by_former_id =
        new_ids.iter().filter_map(|(&old, new)| Some((old, *spawned.entities.get(new)?)));
    spawned.entities = by_former_id.collect();
    Ok(spawned)
}

pub(super) fn replace<W: Ecs>(
    world: &mut W,
    selection: Selection,
    mut scene: Scene,
) -> Result<Spawned<W::Entity>> {
    let (census, bindings) = (Census::take(world), Bindings::new::<W>(&scene.options.registry)?);
    let forest = Forest::of(world, &census);
    let mut findings = Findings::new(scene.options.is_strict);
    globals::warn_of_unreplaced(world, &bindings, &scene.host, &mut findings);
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
            &memory.skeleton(is_present).host,
            is_present,
        ));
        if census.residents.iter().any(|resident| resident.id.is_some_and(stays)) {
            scene = over(skeleton_for(Some(&memory), &scene, stays), scene, selection)?;
        }
    }
    commit(world, &census, scene, Change { attached, despawned, ..Change::default() }, findings)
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

/// What the world remembers, ready to take in `scene`, and to go on as that was loaded.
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
    let home = &mut skeleton.host.prefabs.home;
    *options = options.within(&scene.host.prefabs.home).within(home);
    // The folder stays, since the sources of the world's instances start from it.
    let former = home.clone();
    LoadOptions { folder: None, ..options.clone() }.apply_to(home);
    home.admit(&former);
    skeleton.host.context.extend(&scene.host.context);
    skeleton.host.limits = scene.host.limits;
    skeleton
}

/// `scene`, with what the world remembers of the entities that stay.
fn over(mut joined: Scene, scene: Scene, selection: Selection) -> Result<Scene> {
    let (Host { sections, prefabs, .. }, new) = (&mut joined.host, &scene.host.sections);
    let mut rigs = std::mem::take(&mut sections.rigs);
    make_way(&mut rigs, &new.rigs, selection);
    let mut held_state = new.held_state.clone();
    held_state.components = std::mem::take(&mut sections.held_state.components);
    held_state.components.extend(new.held_state.components.clone());
    *sections = Sections { rigs, held_state, ..new.clone() };
    // The prefabs may have changed too.
    prefabs.templates.clear();
    // A member that was saved without its instance is still that member, and keeps its id.
    let loaded = std::mem::take(&mut prefabs.loaded);
    globals::append_with(&mut joined, scene)?;
    joined.host.prefabs.loaded.extend(loaded);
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
