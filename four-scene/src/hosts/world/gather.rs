//! From a world to a scene.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::api::Selection;
use super::binding::{Binding, Bindings, Fate};
use super::census::Census;
use super::copier::Copier;
use super::ecs::{Bits, Ecs, Resident};
use super::forest::Forest;
use super::identity::Identity;
use super::memory::Memory;
use super::references::Leaving;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Problem;
use crate::format::{Findings, SaveOptions, Site};
use crate::host::{Graph, Host};
use crate::hosts::scene::Scene;
use crate::io::SaveReport;

pub(in crate::hosts) fn save<W: Ecs>(
    world: &mut W,
    path: &Path,
    selection: Selection,
    options: &SaveOptions,
) -> Result<SaveReport> {
    let mut scene = to_scene(world, selection, options).map_err(|error| error.in_file(path))?;
    let registry = options.registry.clone().or_else(|| scene.options.registry.clone());
    let mut report = scene.save_with(path, &SaveOptions { registry, ..options.clone() })?;
    Diagnostic::name_file(&mut scene.warnings, path);
    report.warnings.splice(..0, scene.warnings);
    Ok(report)
}

pub(in crate::hosts) fn to_scene<W: Ecs>(
    world: &mut W,
    selection: Selection,
    options: &SaveOptions,
) -> Result<Scene> {
    let mut gatherer = Gatherer::new(world, options)?;
    let Gatherer { world, census, forest, bindings, .. } = &gatherer;
    let rows = forest.selected(&**world, census, bindings, selection);
    gatherer.add_nodes(&rows, |_| true);
    gatherer.check_parents();
    gatherer.check_own_entities(selection);
    gatherer.add_globals();
    let Graph { tree, ledger, .. } = &mut gatherer.copier.scene.graph;
    gatherer.memory.forget(ledger, |id| tree.slot(id).is_some());
    gatherer.finish().map(|(scene, _)| scene)
}

pub(in crate::hosts) struct Gatherer<'g, W: Ecs> {
    pub world: &'g mut W,
    pub memory: Arc<Memory>,
    pub bindings: Bindings,
    pub census: Census,
    pub forest: Forest,
    /// By row: the id that it has, or will have if it is saved or referred to.
    pub ids: Arc<[NodeId]>,
    /// By row.
    slots: Vec<Option<Slot>>,
    pub copier: Copier<'g>,
}

impl<'g, W: Ecs> Gatherer<'g, W> {
    pub fn new(world: &'g mut W, options: &'g SaveOptions) -> Result<Self> {
        let memory = world.memory().unwrap_or_default();
        let registry = options.registry.clone().or_else(|| memory.options.registry.clone());
        let bindings = Bindings::new::<W>(&registry)?;
        let census = Census::take(world);
        let forest = Forest::of(world, &census);
        let mut scene = memory.skeleton(|id| census.has(id));
        let graph = &mut scene.graph;
        graph.ledger.context =
            options.context.clone().unwrap_or_else(|| graph.ledger.context.clone());
        graph.ledger.limits = options.limits.unwrap_or(graph.ledger.limits);
        let own_or_new = |it: &Resident| it.id.unwrap_or_else(|| graph.mint_id(None, ""));
        let ids: Arc<[_]> = census.residents.iter().map(own_or_new).collect();
        let mut codec = graph.ledger.codec();
        let (rows, dangling) = (forest.rows.clone(), memory.dangling.clone());
        let leaving = Leaving { rows, ids: ids.clone(), dangling };
        codec.encoder.context = codec.encoder.context.with(leaving.is_entity::<W>()).with(leaving);
        let findings = Findings::new(options.is_strict);
        let (slots, copier) = (
            vec![None; ids.len()],
            Copier { options, scene, codec, findings, type_names: Default::default() },
        );
        Ok(Self { world, memory, bindings, census, forest, ids, slots, copier })
    }

    /// `rows` are depth first. Those that do not `need_components` are only given their place.
    pub fn add_nodes(&mut self, rows: &[usize], need_components: impl Fn(usize) -> bool) {
        let Self { world, bindings, census, ids, slots, copier, .. } = self;
        copier.scene.graph.tree.reserve(rows.len());
        let mut is_taken = vec![false; slots.len()];
        rows.iter().for_each(|&row| is_taken[row] = true);
        let mut plans = BTreeMap::new();
        let mut next_row = 0;
        for_each_view(&**world, |entity, view| {
            let row = next_row;
            let Some(resident) = census.residents.get(row).filter(|it| it.entity == entity) else {
                return;
            };
            next_row += 1;
            if !is_taken[row] {
                return;
            }
            let slot = *slots[row].insert(copier.scene.graph.tree.store(W::node(view, ids[row])));
            if need_components(row) {
                let plan = plans
                    .entry(resident.archetype)
                    .or_insert_with(|| copier.plan::<W>(bindings, world.types(entity), false));
                copier.copy::<W>(plan, view, slot);
            }
            if let Some(Identity { kept: Some(kept), .. }) = &resident.identity {
                kept.restore(&mut copier.scene.graph, slot);
            }
        });
        plans.values().for_each(|plan| copier.report_unclaimed(*world, plan));
        self.link(rows);
    }

    /// Indexes and attaches the nodes. Each of the loops is short enough for its cache misses to overlap.
    fn link(&mut self, rows: &[usize]) {
        let tree = &mut self.copier.scene.graph.tree;
        for (slot, &id) in self.slots.iter().zip(&*self.ids) {
            slot.inspect(|&slot| tree.index(id, slot));
        }
        for &row in rows {
            let parent = self.forest.parent(row).and_then(|parent| self.slots[parent]);
            let slot = self.slots[row].expect("the residents are in the order of the views");
            tree.attach(slot, parent.unwrap_or(Slot::SCENE), None);
        }
    }

    fn add_globals(&mut self) {
        let Self { world, bindings, memory, copier, .. } = self;
        for (holder, held) in world.globals() {
            let mut plan = copier.plan::<W>(bindings, vec![held], true);
            world.view(holder).inspect(|&view| copier.copy::<W>(&mut plan, view, Slot::SCENE));
            copier.report_unclaimed(*world, &plan);
        }
        for held in world.non_send_data() {
            if let Fate::Saved(Binding { held_name, .. }) = bindings.fate::<W>(&held) {
                let message = format!(
                    "`{held_name}` is left out, since it is non-send data; make it a resource"
                );
                let problem = Problem::new(DiagnosticKind::NotKept, message);
                copier.findings.warning(Site::default(), problem);
            }
        }
        memory.globals.restore(&mut copier.scene.graph, Slot::SCENE);
    }

    fn check_parents(&mut self) {
        let site = |row: usize| Site { slot: self.slots[row], ..Site::default() };
        let is_orphan = |&row: &usize| {
            self.slots[row].is_some()
                && self.forest.parent(row).and_then(|parent| self.slots[parent]).is_none()
                && self.census.residents[row].parent.is_some()
        };
        for row in (0..self.slots.len()).filter(is_orphan) {
            if self.forest.cyclic.contains(&row) {
                let message = "its parents go round in a circle";
                self.copier
                    .findings
                    .error(site(row), Problem::new(DiagnosticKind::Structure, message));
            } else {
                let message = "its parent is not saved, so it is saved as a root";
                self.copier
                    .findings
                    .warning(site(row), Problem::new(DiagnosticKind::DanglingReference, message));
            }
        }
    }

    /// Warns of what would be saved, if it were not on an entity that the ECS uses for itself.
    fn check_own_entities(&mut self, selection: Selection) {
        let marker = selection.marker.map(|marker| self.bindings.of(marker).held);
        let all = self.world.own_entities().into_iter().map(|entity| self.world.types(entity));
        for types in all.filter(|it| marker.is_none() || it.iter().any(|held| held.id == marker)) {
            for (binding, _) in self.bindings.saved::<W>(&types, false) {
                let message = format!(
                    "`{}` is left out, since it is on the entity of a resource, an observer, a \
                     system or a device; move it to another, or give that one `Transient`",
                    binding.held_name
                );
                let problem = Problem::new(DiagnosticKind::NotKept, message);
                self.copier.findings.warning(Site::default(), problem);
            }
        }
    }

    /// Gives each entity that is saved or referred to its id. After an error the world is left as it is.
    pub fn finish(mut self) -> Result<(Scene, Census)> {
        let Copier { mut scene, codec, findings, .. } = self.copier;
        scene.warnings = findings.finish(&scene.graph, None)?;
        let is_settled = |(resident, &id): (&Resident, _)| {
            resident.id == Some(id) && resident.own().is_some_and(|identity| identity.id == id)
        };
        let settled: Vec<_> =
            self.census.residents.iter().zip(&*self.ids).map(is_settled).collect();
        let unsettled: Vec<_> =
            self.forest.order.iter().copied().filter(|&row| !settled[row]).collect();
        let referenced = codec.decoding.references.iter().take_while(|_| !unsettled.is_empty());
        let referenced: HashSet<_> = referenced.collect();
        for row in unsettled {
            let (resident, id) = (&self.census.residents[row], self.ids[row]);
            if self.slots[row].is_some() || referenced.contains(&id) {
                let rank = resident.own().map_or(self.census.next_rank, |identity| identity.rank);
                let kept = resident.identity.as_ref().and_then(|identity| identity.kept.clone());
                let identity =
                    Identity { owner: resident.entity, id, rank, is_vacant: false, kept };
                self.world.identify(resident.entity, identity.clone());
                self.census.identify(row, identity);
            }
        }
        Ok((scene, self.census))
    }
}

/// Visits entities in the order of storage. In depth-first order nearly every read would miss the cache.
fn for_each_view<'w, W: Ecs>(world: &'w W, mut visit: impl FnMut(Bits, W::View<'w>)) {
    const BATCH: usize = 64;
    let (mut views, mut batch) = (world.views().peekable(), Vec::with_capacity(BATCH));
    while views.peek().is_some() {
        batch.extend(views.by_ref().take(BATCH));
        batch.iter().for_each(|&(_, view)| W::prefetch_name(view));
        batch.drain(..).for_each(|(entity, view)| visit(entity, view));
    }
}
