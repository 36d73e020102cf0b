//! From a host to a graph. The node of the entity in a row is in the slot after that row's number.

use std::sync::Arc;

use foldhash::HashSet;

use super::bindings::{Bindings, Fate, held_for};
use super::census::{Census, Resident};
use super::copier::Copier;
use super::forest::Forest;
use super::holdings::Holdings;
use super::ids::{Standing, UNRANKED};
use super::memory::Turn;
use super::order::Order;
use super::references::Leaving;
use super::{Host, Kept, Part, Selection, relationships, types};
use crate::base::error::{DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::{Problem, Sightings};
use crate::format::{Findings, SaveOptions, Site};
use crate::graph::{Graph, Storage, Tree};
use crate::hosts::scene::Scene;
use crate::model::node::{Node, Transform};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// To be written, for which encoded components will do.
    Write,
    /// To be a user's scene.
    Copy,
    /// To be edited and compared. What has no codec stays in the host, so it is not lost.
    Edit,
    /// As for an edit, but of entities that are about to go, with all that they have.
    Unload,
}

#[inline]
pub(super) fn slot_of(row: usize) -> Slot {
    Slot::new(row + 1)
}

/// All that a save of the selection takes.
pub(super) fn whole<H: Host>(
    turn: &mut Turn<'_, H>,
    selection: Selection,
    options: &SaveOptions,
    purpose: Purpose,
) -> Result<Scene> {
    let mut gatherer = Gatherer::new(turn, options, purpose)?;
    let rows = gatherer.forest.selected(turn.host, &gatherer.bindings, &gatherer.census, selection);
    gatherer.add(turn, &rows, |_| true);
    gatherer.check_parents();
    gatherer.check_reach(turn.host, selection);

    let Gatherer { scene: Scene { graph, .. }, census, leaving, .. } = &mut gatherer;
    if purpose == Purpose::Copy || options.is_snapshot {
        Order::note(graph, census, &leaving.ids, &rows);
    }
    let Graph { tree, ledger, .. } = graph;
    turn.state.forget(ledger, |id| tree.slot(id).is_some());
    gatherer.finish(turn).map(|gatherer| gatherer.scene)
}

pub(super) struct Gatherer<'g> {
    pub bindings: Arc<Bindings>,
    pub census: Census,
    pub forest: Forest,
    /// It has the id that each row has, or will have if it is saved or referred to.
    pub leaving: Leaving,
    pub scene: Scene,
    /// The rows that have any, with what they keep.
    pub kept: Vec<(usize, Kept)>,
    /// By row.
    is_taken: Vec<bool>,
    copier: Copier<'g>,
}

impl<'g> Gatherer<'g> {
    pub fn new<H: Host>(
        turn: &mut Turn<'_, H>,
        options: &'g SaveOptions,
        purpose: Purpose,
    ) -> Result<Self> {
        let Turn { host, state, .. } = turn;
        let own_registry = types::registry(&**host, &state.options.registry)?;
        let registry = options.registry.clone().or_else(|| own_registry.clone());
        let bindings = state.bindings::<H>(&registry)?;

        let (mut tree, mut kept) = (Tree::default(), Vec::new());
        tree.reserve(state.ids.len());
        let census = Census::take(&**host, state, |entry| {
            kept.extend(entry.kept.map(|it| (tree.slot_count() - 1, it.clone())));
            let transform = entry.transform.unwrap_or(Transform::IDENTITY);
            tree.push_loose(Node { transform, ..Node::new(NodeId::from_bits(0), entry.name) });
        });
        let forest = Forest::of(&**host, &census);

        let mut scene = state.skeleton(|id| state.ids.node(&**host, id).is_some());
        scene.options.registry = own_registry;
        let graph = &mut scene.graph;
        let context = options.context.as_ref().unwrap_or(&graph.ledger.context);
        graph.ledger.context = host.context(context.clone());
        graph.ledger.limits = options.limits.unwrap_or(graph.ledger.limits);
        let own_or_new = |it: &Resident| it.id.unwrap_or_else(|| graph.mint_id(None, ""));
        let ids = census.residents.iter().map(own_or_new).collect();
        let leaving = Leaving { rows: census.rows.clone(), ids, dangling: state.dangling.clone() };
        graph.tree = tree;

        let mut codec = graph.ledger.codec();
        codec.encoder.context = leaving.clone().add_to(Sightings::watching(&codec.encoder.context));
        let findings = Findings::new(options.is_strict);
        let copier = Copier { options, purpose, codec, findings, references: Vec::new() };
        let is_taken = vec![false; census.residents.len()];
        Ok(Self { bindings, census, forest, leaving, scene, kept, is_taken, copier })
    }

    /// Makes `rows`, which are depth first, the scene's nodes. The slots that do not `need_components`
    /// are only given their place.
    pub fn add<H: Host>(
        &mut self,
        turn: &mut Turn<'_, H>,
        rows: &[usize],
        need_components: impl Fn(Slot) -> bool,
    ) {
        rows.iter().for_each(|&row| self.is_taken[row] = true);
        self.link(rows);

        let Self { scene: Scene { graph, .. }, census, is_taken, .. } = self;
        let is_wanted = |slot: Slot| {
            slot.index().checked_sub(1).is_none_or(|row| is_taken[row]) && need_components(slot)
        };
        let holdings = Holdings::of(turn.host, &self.bindings);
        self.copier.copy(turn.host, graph, census, holdings, is_wanted);
        self.bindings.unbound::<H>().into_iter().for_each(|of| self.copier.report_unbound(of));
        for (row, kept) in self.kept.iter().filter(|(row, _)| is_taken[*row]) {
            kept.0.restore(graph, slot_of(*row));
        }
        turn.state.globals.restore(graph, Slot::SCENE);
        relationships::note_orders(turn.host, &self.bindings, census, rows, graph);
        turn.host.hidden().inspect(|hidden| self.hide_only(hidden));
    }

    fn hide_only(&mut self, hidden: &[impl super::HostEntity]) {
        let formerly = self.kept.iter().map(|&(row, _)| (row, false));
        let now = hidden.iter().filter_map(|&it| Some((self.census.row(it)?, true)));
        for (row, is_hidden) in formerly.chain(now).filter(|&(row, _)| self.is_taken[row]) {
            let node = self.scene.graph.tree.node_mut(slot_of(row));
            node.edit_details(|details| details.is_hidden = is_hidden);
        }
    }

    /// Each of the loops is short enough for its cache misses to overlap.
    fn link(&mut self, rows: &[usize]) {
        let tree = &mut self.scene.graph.tree;
        tree.settle_loose(
            self.leaving.ids.iter().zip(&self.is_taken).map(|(&id, it)| it.then_some(id)),
        );
        for &row in rows {
            let parent = self.forest.parent(row).filter(|&parent| self.is_taken[parent]);
            tree.attach(slot_of(row), parent.map_or(Slot::SCENE, slot_of), None);
        }
    }

    fn check_parents(&mut self) {
        let is_orphan = |&row: &usize| {
            self.is_taken[row]
                && self.forest.parent(row).is_none_or(|parent| !self.is_taken[parent])
                && self.census.residents[row].parent.is_some()
        };
        let findings = &mut self.copier.findings;
        for row in (0..self.is_taken.len()).filter(is_orphan) {
            let site = Site::node(slot_of(row));
            if self.forest.cyclic.contains(&row) {
                let message = "its parents go round in a circle";
                findings.error(site, Problem::new(DiagnosticKind::Structure, message));
            } else {
                let message = "its parent is not saved, so it is saved as a root";
                findings.warning(site, Problem::new(DiagnosticKind::DanglingReference, message));
            }
        }
    }

    /// Warns of what would be saved, if the engine did not hold it out of reach.
    fn check_reach(&mut self, host: &impl Host, selection: Selection) {
        let marker = selection.marker.map(|marker| held_for(marker).id());
        host.out_of_reach(|types, is_global, reason| {
            let is_selected = is_global || marker.is_none_or(|marker| types.contains(&marker));
            for &held in types.iter().filter(|_| is_selected) {
                if let Fate::Saved(of) = self.bindings.fate(held.into()) {
                    let message = format!("`{}` is left out, since {reason}", of.name());
                    let problem = Problem::new(DiagnosticKind::NotKept, message);
                    self.copier.findings.warning(Site::default(), problem);
                }
            }
        });
    }

    /// Notes the id of each entity that is taken or referred to.
    pub fn finish<H: Host>(mut self, turn: &mut Turn<'_, H>) -> Result<Self> {
        let findings = std::mem::replace(&mut self.copier.findings, Findings::new(false));
        self.scene.warnings = findings.finish(&self.scene.graph, None)?;
        turn.leave_memory();

        let (Copier { codec, references, purpose, .. }, ids) = (&self.copier, &mut turn.state.ids);
        let standing = match purpose {
            Purpose::Write | Purpose::Copy => Standing::Saved,
            Purpose::Edit | Purpose::Unload => Standing::Unsaved,
        };
        let residents = &self.census.residents;
        for (resident, &is_taken) in residents.iter().zip(&self.is_taken) {
            if is_taken
                && !resident.is_saved
                && standing == Standing::Saved
                && let Some(record) = ids.record_mut(resident.entity.entity::<H::Entity>())
            {
                record.standing = standing;
            }
        }

        let is_unsettled = |it: &Resident| it.id.is_none() || it.rank >= UNRANKED;
        let mut referenced: Option<HashSet<_>> = None;
        let mut is_referenced = |id| {
            let all = || references.iter().chain(&codec.decoding.references).collect();
            referenced.get_or_insert_with(all).contains(&id)
        };
        let count = residents.iter().filter(|it| is_unsettled(it)).count();
        ids.reserve(count);
        for &row in self.forest.order.iter().take_while(|_| count > 0) {
            let (resident, id) = (&residents[row], &self.leaving.ids[row]);
            if is_unsettled(resident) && (self.is_taken[row] || is_referenced(id)) {
                let entity = resident.entity.entity();
                let rank = if resident.rank < UNRANKED { resident.rank } else { ids.new_rank() };
                let standing = if resident.id.is_some() { Standing::Saved } else { standing };
                ids.set(entity, *id, rank, standing);
                // A clone shows its original's id. It has the component, so it does not move.
                if resident.shows_id && resident.id.is_none() {
                    turn.host.set(entity, Part::Id(*id));
                }
            }
        }
        Ok(self)
    }
}
