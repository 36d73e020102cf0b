//! From a world to a scene.
//!
//! Components stay where they are. Each is copied by encoding and decoding it, as a duplicate's is.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::api::Selection;
use super::binding::{Binding, Bindings, Fate};
use super::census::Census;
use super::forest::Forest;
use super::kept::Kept;
use super::memory::Memory;
use super::references::Leaving;
use super::world::{Bits, Ecs, HeldType, Resident};
use crate::component::{Codec, Copied};
use crate::error::{Diagnostic, DiagnosticKind, Result};
use crate::format::{Findings, Site};
use crate::host::Host;
use crate::id::{NodeId, Slot};
use crate::io::SaveReport;
use crate::options::SaveOptions;
use crate::scene::Scene;
use crate::wire::Problem;

pub(super) fn save<W: Ecs>(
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

pub(super) fn to_scene<W: Ecs>(
    world: &mut W,
    selection: Selection,
    options: &SaveOptions,
) -> Result<Scene> {
    let mut gatherer = Gatherer::new(world, options)?;
    let Gatherer { world, census, forest, bindings, .. } = &gatherer;
    let rows = forest.selected(&**world, census, bindings, selection);
    gatherer.add_nodes(&rows, |_, _| true);
    gatherer.check_parents();
    gatherer.add_globals();
    gatherer.memory.forget(&mut gatherer.scene.host, |host, id| host.tree.slot(id).is_none());
    gatherer.finish().map(|(scene, _)| scene)
}

/// What becomes of the types that one archetype has.
struct Plan<A> {
    /// Each with its place among the scene's columns.
    saved: Vec<(Binding, A, usize)>,
    unclaimed: Vec<String>,
}

pub(super) struct Gatherer<'g, W: Ecs> {
    pub world: &'g mut W,
    options: &'g SaveOptions,
    pub memory: Arc<Memory>,
    pub bindings: Bindings,
    pub census: Census,
    pub forest: Forest,
    /// By row: the id that it has, or will have if it is saved or referred to.
    pub ids: Arc<[NodeId]>,
    /// By row.
    slots: Vec<Option<Slot>>,
    pub scene: Scene,
    pub codec: Codec,
    findings: Findings,
}

impl<'g, W: Ecs> Gatherer<'g, W> {
    pub fn new(world: &'g mut W, options: &'g SaveOptions) -> Result<Self> {
        let memory = world.memory().unwrap_or_default();
        let registry = options.registry.clone().or_else(|| memory.options.registry.clone());
        let bindings = Bindings::new::<W>(&registry)?;
        let census = Census::take(world);
        let forest = Forest::of(world, &census);
        let mut scene = memory.skeleton(|id| census.has(id));
        let host = &mut scene.host;
        host.context = options.context.clone().unwrap_or_else(|| host.context.clone());
        host.limits = options.limits.unwrap_or(host.limits);
        let ids: Arc<[_]> = settle_ids(&census, &forest, host).into();
        let mut codec = host.codec();
        let (rows, dangling) = (forest.rows.clone(), memory.dangling.clone());
        codec.encoder.context =
            codec.encoder.context.with(Leaving { rows, ids: ids.clone(), dangling });
        let (slots, findings) = (vec![None; ids.len()], Findings::new(options.is_strict));
        Ok(Self {
            world,
            options,
            memory,
            bindings,
            census,
            forest,
            ids,
            slots,
            scene,
            codec,
            findings,
        })
    }

    /// `rows` are depth first. Those that do not `need_components` are only given their place.
    pub fn add_nodes(&mut self, rows: &[usize], need_components: impl Fn(&Host, NodeId) -> bool) {
        self.add_tree(rows);
        let mut plans: HashMap<usize, Plan<W::Access>> = HashMap::default();
        for row in 0..self.slots.len() {
            let Some(slot) = self.slots[row] else { continue };
            let (entity, id) = (self.census.entity(row), self.ids[row]);
            if need_components(&self.scene.host, id) {
                let plan = plans
                    .entry(self.census.residents[row].archetype)
                    .or_insert_with(|| self.plan(entity, &self.world.types(entity), false));
                self.add_components(plan, entity, slot);
            }
            if let Some(Kept { rest: Some(rest), .. }) = &self.census.residents[row].kept {
                rest.restore(&mut self.scene.host, slot);
            }
        }
    }

    /// Stores the nodes in the world's own order: depth first, nearly every read would miss the cache.
    fn add_tree(&mut self, rows: &[usize]) {
        let (tree, slots) = (&mut self.scene.host.tree, &mut self.slots);
        tree.reserve(rows.len());
        rows.iter().for_each(|&row| slots[row] = Some(Slot::SCENE));
        for (row, slot) in slots.iter_mut().enumerate() {
            if let Some(slot) = slot {
                *slot = tree.add_loose(self.world.node(self.census.entity(row), self.ids[row]));
            }
        }
        for &row in rows {
            let parent = self.forest.parent(row).and_then(|parent| slots[parent]);
            let slot = slots[row].expect("it has just been given one");
            tree.attach(slot, parent.unwrap_or(Slot::SCENE), None);
        }
    }

    fn add_globals(&mut self) {
        for (holder, held) in self.world.globals() {
            let plan = self.plan(holder, &[held], true);
            self.add_components(&plan, holder, Slot::SCENE);
        }
        self.memory.globals.restore(&mut self.scene.host, Slot::SCENE);
    }

    fn plan(&mut self, holder: Bits, types: &[HeldType], is_global: bool) -> Plan<W::Access> {
        let columns = &mut self.scene.host.columns;
        let saved = self.bindings.saved::<W>(types, is_global).into_iter();
        let saved =
            saved.map(|(binding, access)| (binding, access, columns.index_of(binding.info)));
        let unclaimed =
            types.iter().filter(|held| matches!(self.bindings.fate::<W>(held), Fate::Unclaimed));
        let mut unclaimed: Vec<_> =
            unclaimed.map(|held| self.world.describe(holder, held)).collect();
        unclaimed.sort_unstable();
        Plan { saved: saved.collect(), unclaimed }
    }

    fn add_components(&mut self, plan: &Plan<W::Access>, entity: Bits, slot: Slot) {
        let Host { columns, context, .. } = &mut self.scene.host;
        for &(ref binding, access, column) in &plan.saved {
            let mut copied = Ok(Copied::Whole);
            let viewed = self.world.read(access, entity, |held| {
                (binding.view)(held, context, &mut |value| {
                    copied = columns.all[column].copy_in(slot, value, &mut self.codec);
                })
            });
            let site = || Site::component(slot, binding.info.name());
            match viewed.unwrap_or(Ok(())).and(copied) {
                Ok(Copied::Whole) => {}
                Ok(Copied::WithoutState(fault)) if !self.options.is_snapshot => {
                    self.findings.warning(site(), Problem::from(fault).defaulted());
                }
                Ok(Copied::WithoutState(fault)) | Err(fault) => self.findings.error(site(), fault),
            }
        }
        plan.unclaimed.iter().for_each(|held| self.report_unclaimed(slot, held));
    }

    fn report_unclaimed(&mut self, slot: Slot, held: &str) {
        let problem =
            |rest| Problem::new(DiagnosticKind::Registry, format!("no codec claims {held}{rest}"));
        let advice = "; derive `SceneComponent` on it, give it a `stand_in!`, \
                      or mark it as run-time only with `transient!`";
        match self.options.skips_unregistered {
            true => self.findings.warning(Site::node(slot), problem(", so it is left out")),
            false => self.findings.error(Site::node(slot), problem(advice)),
        }
    }

    fn check_parents(&mut self) {
        let site = |row: usize| Site { slot: self.slots[row], ..Site::default() };
        let is_orphan = |&row: &usize| {
            self.slots[row].is_some()
                && self.census.residents[row].parent.is_some()
                && self.forest.parent(row).and_then(|parent| self.slots[parent]).is_none()
        };
        for row in (0..self.slots.len()).filter(is_orphan) {
            if self.forest.cyclic.contains(&row) {
                let message = "its parents go round in a circle";
                self.findings.error(site(row), Problem::new(DiagnosticKind::Structure, message));
            } else {
                let message = "its parent is not saved, so it is saved as a root";
                self.findings
                    .warning(site(row), Problem::new(DiagnosticKind::DanglingReference, message));
            }
        }
    }

    /// Unless there is an error, gives their ids to the entities that are saved or referred to.
    pub fn finish(mut self) -> Result<(Scene, Census)> {
        self.scene.warnings = self.findings.finish(&self.scene.host, None)?;
        let is_settled = |(resident, &id): (&Resident, _)| {
            resident.id == Some(id) && resident.own().is_some_and(|kept| kept.id == id)
        };
        let settled: Vec<_> = self.census.residents.iter().zip(&*self.ids).map(is_settled).collect();
        let unsettled: Vec<_> =
            self.forest.order.iter().copied().filter(|&row| !settled[row]).collect();
        let referenced =
            self.codec.decoding.references.iter().take_while(|_| !unsettled.is_empty());
        let referenced: HashSet<_> = referenced.collect();
        for row in unsettled {
            let (resident, id) = (&self.census.residents[row], self.ids[row]);
            if self.slots[row].is_some() || referenced.contains(&id) {
                let rank = resident.own().map_or(self.census.next_rank, |kept| kept.rank);
                let rest = resident.kept.as_ref().and_then(|kept| kept.rest.clone());
                let kept = Kept { owner: resident.entity, id, rank, is_vacant: false, rest };
                self.world.identify(resident.entity, kept.clone());
                self.census.identify(row, kept);
            }
        }
        Ok((self.scene, self.census))
    }
}

/// The id of each row. A member that has been moved out of its instance gets a new one: a file can
/// only say that the member is removed, and that there is another node.
fn settle_ids(census: &Census, forest: &Forest, host: &mut Host) -> Vec<NodeId> {
    let own_or_new = |resident: &Resident| resident.id.unwrap_or_else(|| host.tree.mint_id());
    let mut ids: Vec<_> = census.residents.iter().map(own_or_new).collect();
    if host.prefabs.loaded.is_empty() {
        return ids;
    }
    for &row in &forest.order {
        let (resident, parent) =
            (&census.residents[row], forest.parent(row).map(|parent| ids[parent]));
        let instance_of = |id| host.owner(id).map(|(instance, _)| instance);
        if let Some(instance) = instance_of(ids[row]).filter(|_| !resident.is_vacant())
            && parent != Some(instance)
            && parent.and_then(instance_of) != Some(instance)
        {
            ids[row] = host.tree.mint_id();
        }
    }
    ids
}
