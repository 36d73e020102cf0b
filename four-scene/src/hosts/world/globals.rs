//! A world has one global of each type, however many scenes are in it.

use std::collections::HashMap;

use super::Host;
use super::bindings::{Bindings, Fate};
use super::kept::KeptParts;
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::edit::TakenIds;
use crate::format::{Findings, Site};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::Scene;

/// The saved names of the host's live globals, in order.
fn names(host: &impl Host, bindings: &Bindings) -> Vec<&'static str> {
    let mut names = Vec::new();
    host.globals(|held| {
        if let Fate::Saved(of) = bindings.fate(held) {
            names.push(of.info.name());
        }
    });
    names.sort_unstable();
    names
}

fn warn(findings: &mut Findings, name: &str, message: &str) {
    findings.warning(
        Site::component(Slot::SCENE, name),
        Problem::new(DiagnosticKind::NotKept, message),
    );
}

/// Drops the scene's globals that the world has too: spawning a room must not reset the score.
pub(super) fn yield_to_host(
    host: &impl Host,
    bindings: &Bindings,
    kept: &KeptParts,
    graph: &mut Graph,
    findings: &mut Findings,
) {
    if graph.component_names(Slot::SCENE).is_empty() {
        return;
    }
    let payloads = kept.details.iter().flat_map(|details| details.payloads.keys());
    let mut present = names(host, bindings);
    present.extend(payloads.map(|name| name.as_str()));
    for name in present.into_iter().filter(|name| graph.remove_component(Slot::SCENE, name)) {
        warn(findings, name, "the world has this global already, and keeps its own");
    }
}

/// A global is never removed, since the systems that need it would fail after an older save.
pub(super) fn warn_of_unreplaced(
    host: &impl Host,
    bindings: &Bindings,
    graph: &Graph,
    findings: &mut Findings,
) {
    let names = names(host, bindings).into_iter();
    for name in names.filter(|name| !graph.has_component(Slot::SCENE, name)) {
        warn(findings, name, "the scene has no such global, so the world keeps its own");
    }
}

/// `kept`, with what the graph's globals have that the host has no place for.
pub(super) fn kept_with(mut kept: KeptParts, graph: &Graph) -> KeptParts {
    kept.kept_fields.extend(super::kept::kept_fields_at(graph, Slot::SCENE));
    kept.keep_payloads(graph.tree.node(Slot::SCENE));
    kept
}

/// As [`Scene::append`], but with the globals, whose references follow as a node's do.
pub(super) fn append(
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

/// Gives a host copies of the scene's globals whose types are `wanted`, ahead of the scene itself.
#[cfg(feature = "bevy-0_20")]
pub(in crate::hosts) fn set_early<H: Host>(
    host: &mut H,
    scene: &Scene,
    wanted: impl Fn(&super::ComponentType) -> bool,
) -> Result<()> {
    use super::commit::{Arrival, Transfer};

    let (graph, mut codec) = (&mut Graph::default(), scene.graph.ledger.codec());
    graph.ledger.context = scene.graph.ledger.context.clone();
    for column in
        scene.graph.tree.columns.all.iter().filter(|it| wanted(super::bindings::held_for(it.info)))
    {
        if let Some(row) = column.row(Slot::SCENE) {
            let copy = graph.tree.columns.get_or_add(column.info);
            copy.copy_in(Slot::SCENE, column.value(row), &mut codec)?;
        }
    }
    let (turn, transfer) = (&mut super::memory::Turn::take(host)?, Transfer::of(graph, Vec::new()));
    Arrival::prepare(turn, graph, transfer, Findings::new(false), None)
        .map(|mut it| it.commit(turn, graph))
}

fn move_components(graph: &mut Graph, from: Slot, to: Slot) {
    graph.tree.node_mut(to).details = graph.tree.node_mut(from).details.take();
    for column in graph.tree.columns.all.iter_mut().filter(|column| column.row(from).is_some()) {
        let empty = column.empty_like();
        let former = std::mem::replace(column, empty);
        column.absorb(former, |slot| if slot == from { to } else { slot });
    }
}
