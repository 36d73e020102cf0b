//! A world has one global of each type, however many scenes are in it.

use std::collections::HashMap;

use super::binding::Bindings;
use super::kept::Rest;
use super::world::Ecs;
use crate::error::{DiagnosticKind, Result};
use crate::format::{Findings, Site};
use crate::host::Host;
use crate::id::{NodeId, Slot};
use crate::scene::Scene;
use crate::wire::Problem;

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
pub(super) fn yield_to_world<W: Ecs>(
    world: &W,
    kept: &Rest,
    scene: &mut Scene,
    findings: &mut Findings,
) -> Result<()> {
    if scene.host.component_names(Slot::SCENE).is_empty() {
        return Ok(());
    }
    let mut present = names(world, &Bindings::new::<W>(&scene.options.registry)?);
    present.extend(
        kept.extra.iter().flat_map(|extra| extra.payloads.keys()).map(|name| name.as_str()),
    );
    for name in present.into_iter().filter(|name| scene.host.remove_component(Slot::SCENE, name)) {
        warn(findings, name, "the world has this global already, and keeps its own");
    }
    Ok(())
}

/// A global is never removed, since the systems that need it would fail after an older save.
pub(super) fn warn_of_unreplaced<W: Ecs>(
    world: &W,
    bindings: &Bindings,
    host: &Host,
    findings: &mut Findings,
) {
    for name in
        names(world, bindings).into_iter().filter(|name| !host.has_component(Slot::SCENE, name))
    {
        warn(findings, name, "the scene has no such global, so the world keeps its own");
    }
}

/// As [`Scene::append`], but with the globals, whose references follow as a node's do.
pub(super) fn append_with(joined: &mut Scene, mut scene: Scene) -> Result<HashMap<NodeId, NodeId>> {
    if scene.host.component_names(Slot::SCENE).is_empty() {
        return joined.append(None, scene);
    }
    let carrier = scene.spawn("");
    let slot = scene.host.tree.existing(carrier)?;
    move_components(&mut scene.host, Slot::SCENE, slot);
    let ids = joined.append(None, scene)?;
    let slot = joined.host.tree.existing(ids[&carrier])?;
    move_components(&mut joined.host, slot, Slot::SCENE);
    joined.host.tree.remove(&[slot]);
    Ok(ids)
}

fn move_components(host: &mut Host, from: Slot, to: Slot) {
    host.tree.node_mut(to).extra = host.tree.node_mut(from).extra.take();
    for column in host.columns.all.iter_mut().filter(|column| column.row(from).is_some()) {
        let empty = column.empty_like();
        let former = std::mem::replace(column, empty);
        column.absorb(former, |slot| if slot == from { to } else { slot });
    }
}
