//! Editing a host through a copy of it, the *mirror*. Only what has changed there is written back.
//!
//! So patches, reloads and streaming have one implementation, which is that of a `Scene`.

use std::collections::BTreeMap;
use std::mem::take;

use foldhash::HashMap;

use super::carry::Carrier;
use super::changes::{Before, Changes, Edited};
use super::commit::{Arrival, Transfer, order_children, warn_of_shear};
use super::departures::{self, Departure};
use super::gather::{Gatherer, Purpose, slot_of};
use super::kept::{KeptParts, kept_fields_at};
use super::memory::Turn;
use super::relationships::is_order;
use super::{Host, Kept, Part, Spawned, stage};
use crate::base::error::{Diagnostic, Result};
use crate::base::id::{NodeId, Slot};
use crate::edit::reload::ReloadReport;
use crate::format::{Findings, SaveOptions};
use crate::graph::{Graph, Storage};
use crate::hosts::scene::{Reloader, Scene};
use crate::ledger::Instance;

pub(super) fn edit<H: Host, T>(
    turn: &mut Turn<'_, H>,
    change: impl FnOnce(&mut Scene) -> Result<T>,
) -> Result<(T, Vec<Diagnostic>)> {
    let options = SaveOptions::new();
    let mut gatherer = Gatherer::new(turn, &options, Purpose::Edit)?;
    let rows = gatherer.forest.below(&gatherer.census, |_| true);
    gatherer.add(turn, &rows, |_| true);
    let mut mirror = Mirror::new(turn, gatherer)?;
    let result = change(mirror.scene())?;
    let spawned = mirror.write_back(turn, None)?;
    Ok((result, spawned.into_warnings()))
}

pub(super) fn reload<H: Host>(
    turn: &mut Turn<'_, H>,
    reloader: &mut Reloader,
    reload: impl FnOnce(&mut Reloader, &mut Scene) -> Result<ReloadReport>,
) -> Result<ReloadReport> {
    // Or the next reload would not know that the host has missed this one.
    let version = reloader.version();
    // A reload that fails may still have taken note of the world's own save.
    let edited = edit(turn, |scene| Ok(reload(reloader, scene)));
    let (report, warnings) = edited.inspect_err(|_| reloader.go_back_to(version))?;
    report.map(|mut report| {
        report.warnings.extend(warnings);
        report
    })
}

#[cfg(feature = "watch")]
pub(super) fn poll<H: Host>(
    turn: &mut Turn<'_, H>,
    watcher: &mut crate::hosts::scene::Watcher,
) -> Result<Option<ReloadReport>> {
    let home = &mut turn.state.ledger.get_or_insert_default().home;
    let (is_followed, limits) = (watcher.follows(home), turn.state.options.limits);
    watcher.poll_with(is_followed, &limits, |reloader| {
        // A world that cannot be copied must not be tried again in every frame.
        turn.state.ledger.get_or_insert_default().home.trail = Some(reloader.trail.clone());
        reloader.trail.notes().is_incomplete = false;
        turn.leave_memory();
        reload(turn, reloader, Reloader::reload)
    })
}

pub(super) struct Mirror<'m> {
    gatherer: Gatherer<'m>,
    before: Before,
    /// The instances that the host has and the mirror lacks.
    outside: Vec<(NodeId, Instance)>,
}

impl<'m> Mirror<'m> {
    pub fn new(turn: &mut Turn<'_, impl Host>, gatherer: Gatherer<'m>) -> Result<Self> {
        let mut gatherer = gatherer.finish(turn)?;
        let Graph { tree, ledger, .. } = &mut gatherer.scene.graph;
        let outside = ledger.instances().filter(|&(id, _)| tree.slot(id).is_none());
        let outside = Vec::from_iter(outside.map(|(id, instance)| (id, instance.clone())));
        Ok(Self { before: Before::of(&gatherer.scene.graph)?, gatherer, outside })
    }

    pub fn scene(&mut self) -> &mut Scene {
        &mut self.gatherer.scene
    }

    /// The result lists `top` and all that is below it. Nothing has changed if this fails.
    pub fn write_back<H: Host>(
        mut self,
        turn: &mut Turn<'_, H>,
        top: Option<NodeId>,
    ) -> Result<Spawned<H::Entity>> {
        let mut scene = take(&mut self.gatherer.scene);
        let (graph, mut findings) = (&mut scene.graph, Findings::new(scene.options.is_strict));
        graph.stop_recording();
        stage::keep_unfit::<H>(graph, &mut findings);
        let mut changes = Changes::between(&self.before, graph, &turn.state.dangling)?;
        changes.removed_components.retain(|(of, _)| !is_order::<H>(of.id()));
        let posed = changes.edited.iter().filter(|it| it.transform.is_some()).map(|it| it.slot);
        warn_of_shear(graph, &Vec::from_iter(posed), &mut findings);

        let (departures, referrers) =
            departures::find(turn, &self.gatherer, &self.before.tree, graph, &changes);
        let (kept, kept_globals) = self.kept(graph, &changes, &turn.state.globals);
        let mut transfer = Transfer::of(graph, changes.added.clone());
        let despawned = departures.iter().filter(|(.., fate)| *fate != Departure::Vacated);
        transfer.barred.extend(despawned.map(|&(entity, ..)| entity));
        // These are transient, or the mirror would have had them.
        let added = changes.added.iter().map(|&slot| graph.tree.node(slot).id);
        let namesakes = Vec::from_iter(added.filter_map(|id| turn.state.ids.node(&*turn.host, id)));
        transfer.barred.extend(&namesakes);
        // A save that has an instance has its members too.
        let instance =
            top.and_then(|id| turn.state.ids.record(turn.state.ids.node(&*turn.host, id)?));
        transfer.standing = instance.map_or(transfer.standing, |record| record.standing);
        transfer.removed.extend(changes.removed_components.iter().map(|&(of, slot)| {
            (of, changes.former(slot).and_then(Slot::as_node).map(|it| self.entity(it)))
        }));
        changes.drop_unchanged(graph);

        let is_edited = |slot| changes.former(slot).is_some();
        let (Changes { changed_assets, states, .. }, leaving) = (&changes, &self.gatherer.leaving);
        let carrier = Carrier { leaving, changed_assets, states, is_edited: &is_edited };
        let mut arrival = Arrival::prepare(turn, graph, transfer, findings, Some(&carrier))?;

        namesakes.into_iter().for_each(|entity| turn.give_new_id(entity, graph));
        arrival.commit(turn, graph);
        rearrange(turn, graph, &changes, &arrival);
        arrival.insert_singly(turn.host, |slot| slot != Slot::SCENE && is_edited(slot));
        // The sources that were there before have only now been given their relationships.
        arrival.orders.apply(turn, graph);
        for (slot, kept) in kept {
            turn.host.set(arrival.transfer.allocation.entity(slot), Part::Kept(kept));
        }
        finish_edits(turn.host, &changes, &arrival);
        departures::carry_out(turn, &departures);
        arrival.warnings.extend(departures::losses(turn, graph, &changes, referrers));

        let top = top.and_then(|id| graph.tree.slot(id));
        let below = top.into_iter().flat_map(|top| graph.tree.subtree(top)).collect();
        let spawned =
            arrival.into_spawned(graph, top.into_iter(), Some(below), take(&mut scene.warnings));
        // The edit may have been given a scene with a ledger of its own.
        for (id, instance) in self.outside {
            if graph.tree.slot(id).is_none() && graph.ledger.instance(id).is_none() {
                graph.ledger.set_instance(id, instance);
            }
        }
        turn.state.globals = kept_globals.unwrap_or_else(|| take(&mut turn.state.globals));
        turn.state.adopt(turn.host, scene);
        Ok(spawned)
    }

    fn entity<E: super::HostEntity>(&self, former: Slot) -> E {
        self.gatherer.census.entity(former.index() - 1)
    }

    /// What the entities that stay have to keep from now on, where that may differ; and the globals.
    fn kept(
        &self,
        graph: &Graph,
        changes: &Changes,
        globals: &KeptParts,
    ) -> (Vec<(Slot, Option<Kept>)>, Option<KeptParts>) {
        let formers = self.gatherer.kept.iter().map(|(row, kept)| (slot_of(*row), &*kept.0));
        let formers = HashMap::from_iter(formers.chain([(Slot::SCENE, globals)]));
        let renewed = |slot: Slot| {
            let was_at = changes.former(slot)?;
            let former = formers.get(&was_at).copied();
            if !changes.touched.contains(&slot) {
                return KeptParts::relinked(former, graph, graph.tree.node(slot).id);
            }
            // The mirror need not have had the node's components.
            let is_unseen = |(held, _): &&(_, _)| {
                self.before.tree.columns.get(*held).and_then(|it| it.row(was_at)).is_none()
            };
            let unseen = former.into_iter().flat_map(|it| &it.kept_fields).filter(is_unseen);
            let fields = unseen.cloned().chain(kept_fields_at(graph, slot)).collect();
            Some(KeptParts::of(graph, slot, fields))
        };
        let differs = |(slot, kept): &(Slot, Option<Kept>)| {
            kept.is_some() || changes.former(*slot).is_some_and(|it| formers.contains_key(&it))
        };
        let nodes = graph.tree.subtree(Slot::SCENE).skip(1);
        let kept = nodes.filter_map(|slot| Some((slot, renewed(slot)?.into_kept())));
        let is_touched = changes.touched.contains(&Slot::SCENE);
        (kept.filter(differs).collect(), is_touched.then(|| renewed(Slot::SCENE)).flatten())
    }
}

fn finish_edits<H: Host>(host: &mut H, changes: &Changes, arrival: &Arrival<H>) {
    let edited = changes.touched.iter().copied().chain(changes.edited.iter().map(|it| it.slot));
    let mut removed =
        BTreeMap::from_iter(edited.filter_map(|it| Some((it.as_node()?, Vec::new()))));
    for (of, slot) in &changes.removed_components {
        removed.entry(*slot).and_modify(|it| it.push(stage::access::<H>(of, false)));
    }
    for (slot, removed) in removed {
        host.finish_edit(arrival.transfer.allocation.entity(slot), &removed);
    }
}

/// Moves are made depth first, so that none makes a cycle.
fn rearrange<H: Host>(
    turn: &mut Turn<'_, H>,
    graph: &Graph,
    changes: &Changes,
    arrival: &Arrival<H>,
) {
    let (Turn { host, state, .. }, allocation) = (turn, &arrival.transfer.allocation);
    for &Edited { slot, has_new_name, has_new_parent, transform, is_visible } in &changes.edited {
        let parent = graph.tree.parent(slot).as_node().map(|parent| allocation.entity(parent));
        let parts = [
            has_new_name.then(|| Part::Name(&graph.tree.node(slot).name)),
            transform.map(Part::Transform),
            has_new_parent.then_some(Part::Parent(parent)),
        ];
        parts.into_iter().flatten().for_each(|part| host.set(allocation.entity(slot), part));
        is_visible.inspect(|&is_visible| host.set_visible(allocation.entity(slot), is_visible));
    }
    for &parent in &changes.families {
        for child in graph.tree.children(parent) {
            let rank = state.ids.new_rank();
            if let Some(record) = state.ids.record_mut(allocation.entity(child)) {
                record.rank = rank;
            }
        }
        parent.as_node().inspect(|&parent| order_children(&mut **host, graph, allocation, parent));
    }
}
