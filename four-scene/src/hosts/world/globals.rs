//! A world has one global of each type, however many scenes are in it.

use std::collections::HashMap;

use super::binding::Bindings;
use super::ecs::Ecs;
use super::identity::KeptParts;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::edit::TakenIds;
use crate::format::{Findings, Site};
use crate::host::{Graph, Host};
use crate::hosts::scene::Scene;

/// The saved names of the world's live globals.
fn names<W: Ecs>(world: &W, bindings: &Bindings) -> Vec<&'static str> {
    let types: Vec<_> = world.globals().into_iter().map(|(_, held)| held).collect();
    bindings.saved::<W>(&types, true).iter().map(|(binding, _)| binding.info.name()).collect()
}

fn warn(findings: &mut Findings, name: &str, message: &str) {
    findings.warning(
        Site::component(Slot::SCENE, name),
        Problem::new(DiagnosticKind::NotKept, message),
    );
}

/// Drops the scene's globals that the world has too: spawning a room must not reset the score.
pub(in crate::hosts) fn yield_to_world<W: Ecs>(
    world: &W,
    kept: &KeptParts,
    scene: &mut Scene,
    findings: &mut Findings,
) -> Result<()> {
    if scene.graph.component_names(Slot::SCENE).is_empty() {
        return Ok(());
    }
    let mut present = names(world, &Bindings::new::<W>(&scene.options.registry)?);
    present.extend(
        kept.details.iter().flat_map(|details| details.payloads.keys()).map(|name| name.as_str()),
    );
    for name in present.into_iter().filter(|name| scene.graph.remove_component(Slot::SCENE, name)) {
        warn(findings, name, "the world has this global already, and keeps its own");
    }
    Ok(())
}

/// A global is never removed, since the systems that need it would fail after an older save.
pub(in crate::hosts) fn warn_of_unreplaced<W: Ecs>(
    world: &W,
    bindings: &Bindings,
    graph: &Graph,
    findings: &mut Findings,
) {
    for name in
        names(world, bindings).into_iter().filter(|name| !graph.has_component(Slot::SCENE, name))
    {
        warn(findings, name, "the scene has no such global, so the world keeps its own");
    }
}

/// As [`Scene::append`], but with the globals, whose references follow as a node's do.
pub(in crate::hosts) fn append(
    joined: &mut Scene,
    mut scene: Scene,
    taken_ids: TakenIds,
) -> Result<HashMap<NodeId, NodeId>> {
    if scene.graph.component_names(Slot::SCENE).is_empty() {
        return joined.append_with(None, scene, taken_ids);
    }
    let carrier = scene.spawn("");
    let slot = scene.graph.existing(carrier)?;
    move_components(&mut scene.graph, Slot::SCENE, slot);
    let ids = joined.append_with(None, scene, taken_ids)?;
    let slot = joined.graph.existing(ids[&carrier])?;
    move_components(&mut joined.graph, slot, Slot::SCENE);
    joined.graph.tree.despawn(&[slot]);
    Ok(ids)
}

fn move_components(graph: &mut Graph, from: Slot, to: Slot) {
    graph.tree.node_mut(to).details = graph.tree.node_mut(from).details.take();
    for column in graph.tree.columns.all.iter_mut().filter(|column| column.row(from).is_some()) {
        let empty = column.empty_like();
        let former = std::mem::replace(column, empty);
        column.absorb(former, |slot| if slot == from { to } else { slot });
    }
}
