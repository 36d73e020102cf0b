//! What every writer shares: which nodes and components go into the file, and the final checks.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::prefab::SharedBases;
use super::{Findings, Site, with_prefabs_expanded};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Place, Result};
use crate::base::id::{NodeId, Slot};
use crate::base::limits::Limits;
use crate::base::prefetch::{DISTANCE, prefetch};
use crate::base::sources::Relocation;
use crate::codec::component::{Column, ComponentInfo, Payload, TypeTable};
use crate::codec::json::Json;
use crate::codec::wire::{Context, Encoder, Fault, Problem, Trace};
use crate::graph::{Graph, Reference, Storage, Typed};
use crate::model::comments::Comments;
use crate::model::node::{LABEL_COST, NODE_COST, Node};
use crate::model::rig::Rigs;
use crate::model::{PATH_KEYED, move_path_keys, save_version_in};

#[derive(Clone, Copy)]
pub(crate) struct SaveRules<'r> {
    /// The types that may be saved. A document has no live components, and needs none.
    pub types: Option<&'r TypeTable>,
    /// The save version of content that was not loaded from a file.
    pub save_version: u32,
    pub skips_unregistered: bool,
    pub subtree: Option<NodeId>,
    pub is_snapshot: bool,
    pub is_strict: bool,
    pub limits: Limits,
    pub context: &'r Context,
}

/// How a scene's prefab instances are saved.
#[derive(Default)]
pub(crate) struct Folded {
    /// By slot, or empty if there are no members. Members have no place in the file.
    pub is_member: Vec<bool>,
    /// How many members a load of the file makes.
    pub eager_members: usize,
    /// The instances that are saved, be they members or not.
    pub instances: Vec<Slot>,
    /// The instances' nodes, with their links as they are to be written.
    pub nodes: HashMap<Slot, Node>,
    /// Those that the members hold.
    pub references: Vec<NodeId>,
    /// How paths change, if the file goes to another folder.
    pub relocation: Option<Relocation>,
    pub shared_bases: SharedBases,
}

impl Folded {
    #[inline]
    pub fn is_member(&self, slot: Slot) -> bool {
        self.is_member.get(slot.index()) == Some(&true)
    }
}

const NOT_SAVED: u32 = u32::MAX;

/// The *places* of a file are numbered from 0, the scene itself, through its nodes depth first.
pub(crate) struct Saver<'s> {
    pub graph: &'s Graph,
    folded: &'s Folded,
    pub limits: Limits,
    pub meta: Option<Json>,
    /// The `state` section of a snapshot, with its key. It is written after the others.
    pub state: Option<(SmolStr, Json)>,
    pub rigs: Rigs,
    /// Those of what is saved. A writer takes the ones that it keeps, and the rest are reported.
    pub comments: Comments,
    /// The slot at each place. Of a subtree's top, at place 0, nothing is saved but its children.
    pub slots: Vec<Slot>,
    /// The place of the parent of each place.
    parents: Vec<u32>,
    /// The place of each slot.
    places: Vec<u32>,
    /// The columns to save, by name.
    pub columns: Vec<&'s Column>,
    pub encoder: Encoder,
    pub findings: Findings,
}

impl<'s> Saver<'s> {
    /// `findings` are those of the folding.
    pub fn new(
        graph: &'s Graph,
        rules: SaveRules<'_>,
        folded: &'s Folded,
        findings: Findings,
    ) -> Result<Self> {
        let top = graph.existing_or_scene(rules.subtree)?;
        let expected = if top == Slot::SCENE { graph.tree.len() + 1 } else { 0 };
        let (mut slots, mut parents) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
        let mut places = vec![NOT_SAVED; graph.tree.slot_count()];
        for slot in graph.tree.subtree(top) {
            let parent = places[graph.tree.parent(slot).index()];
            // A node that was added to a member is written under the instance.
            if folded.is_member(slot) {
                places[slot.index()] = parent;
                continue;
            }
            parents.push(parent);
            places[slot.index()] = slots.len() as u32;
            slots.push(slot);
        }
        for (place, _) in
            places.iter_mut().zip(&folded.is_member).filter(|&(_, &is_member)| is_member)
        {
            *place = NOT_SAVED;
        }
        rules.limits.check_nodes(slots.len() - 1)?;
        rules
            .limits
            .check_nodes(slots.len() - 1 + folded.eager_members)
            .map_err(with_prefabs_expanded)?;
        if top != Slot::SCENE {
            places[top.index()] = NOT_SAVED;
        }
        let own_meta = graph.ledger.sections.meta.as_ref().filter(|_| top == Slot::SCENE);
        let mut saver = Self {
            graph,
            folded,
            limits: rules.limits,
            meta: graph.ledger.sections.stamped_meta(own_meta, rules.save_version)?,
            state: None,
            rigs: graph
                .saved_rigs(&|slot| places[slot.index()] != NOT_SAVED || folded.is_member(slot)),
            comments: Comments::default(),
            slots,
            parents,
            places,
            columns: Vec::new(),
            encoder: Encoder::new(rules.context.clone(), rules.limits.nesting),
            findings,
        };
        let comments = &graph.ledger.sections.comments;
        saver.comments = comments.of_nodes(|id| saver.is_saved(id).then_some(id));
        let of_scene = comments.by_holder.get(&None).filter(|_| top == Slot::SCENE);
        saver.comments.by_holder.extend(of_scene.map(|it| (None, it.clone())));
        saver.choose_columns(rules);
        saver.check_untyped_nesting();
        let in_state = Trace::default();
        match rules.is_snapshot && rules.types.is_some() {
            true => {
                saver.encoder.context = rules.context.clone().with(in_state.clone());
                saver.gather_state();
                saver.encoder.context = rules.context.clone();
            }
            false => saver.warn_of_held_state(),
        }
        let included = graph.tree.subtree(top).filter(|&slot| saver.is_included(slot));
        let borrowed = graph.borrowed_assets(rules.context, included, &in_state);
        if !borrowed.is_empty() {
            saver.rigs.assets_mut().make_own(borrowed);
        }
        saver.check_rigs();
        // Nothing is written, not even in part, for a scene that is known not to fit.
        if saver.findings.has_errors() {
            return Err(saver.findings.into_error(graph, None));
        }
        Ok(saver)
    }

    fn choose_columns(&mut self, rules: SaveRules<'_>) {
        for column in &self.graph.tree.columns.all {
            if rules.types.is_some_and(|types| types.has(column.info)) {
                self.columns.push(column);
                continue;
            }
            for &slot in column.holders().iter().filter(|&&slot| {
                self.places[slot.index()] != NOT_SAVED || self.folded.is_member(slot)
            }) {
                let site = Site::component(slot, column.info.name());
                let problem = unregistered(column.info, rules.skips_unregistered);
                match rules.skips_unregistered {
                    true => self.findings.warning(site, problem),
                    false => self.findings.error(site, problem),
                }
            }
        }
        self.columns.sort_unstable_by_key(|column| column.info.name());
    }

    /// The limit may be lower than that of the load which let these values in.
    fn check_untyped_nesting(&mut self) {
        let limit = self.limits.nesting;
        let mut check = |site: &dyn Fn() -> Site, key: Option<&str>, json: &Json| {
            if json.nesting() > limit {
                self.findings
                    .error(site(), Fault::too_deep(limit).within(key.map(Place::Key).as_slice()));
            }
        };
        self.meta.iter().for_each(|meta| check(&Site::default, Some("meta"), meta));
        self.graph
            .ledger
            .sections
            .others
            .iter()
            .for_each(|(key, json)| check(&Site::default, Some(key), json));
        for slot in self
            .graph
            .tree
            .slots_with_details()
            .filter(|slot| self.places[slot.index()] != NOT_SAVED)
        {
            let node = self.graph.tree.node(slot);
            let (details, digits) = (node.details(), node.pose().carried_digits());
            details
                .unknown_keys
                .iter()
                .chain(&digits)
                .for_each(|(key, json)| check(&|| Site::node(slot), Some(key), json));
            for (name, payload) in details.payloads.iter() {
                check(&|| Site::component(slot, name), None, &payload.json);
            }
        }
    }

    /// The place of a slot whose components are saved.
    #[inline]
    pub fn place(&self, slot: Slot) -> Option<usize> {
        Some(self.places[slot.index()])
            .filter(|&place| place != NOT_SAVED)
            .map(|place| place as usize)
    }

    #[inline]
    pub fn parent_place(&self, place: usize) -> usize {
        self.parents[place] as usize
    }

    /// Call at each place, in order.
    #[inline]
    pub fn prefetch_after(&self, place: usize) {
        if let Some(&slot) = self.slots.get(place + DISTANCE) {
            prefetch(self.graph.tree.node(slot));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn node(&self, place: usize) -> &'s Node {
        let (slot, node) = (self.slots[place], self.graph.tree.node(self.slots[place]));
        self.folded.nodes.get(&slot).unwrap_or(node)
    }

    /// The components at a place that are not live.
    pub fn kept_payloads(
        &self,
        place: usize,
    ) -> impl Iterator<Item = (&'s str, &'s Payload)> + use<'s> {
        let is_saved = self.place(self.slots[place]).is_some();
        self.node(place).payloads().filter(move |_| is_saved)
    }

    /// The instances that are saved, be they members or not.
    pub fn instances(&self) -> &[Slot] {
        &self.folded.instances
    }

    /// The section of the bases that several overrides share, with its key.
    pub fn bases(&self) -> Option<&'s (SmolStr, Json)> {
        self.folded.shared_bases.section.as_ref()
    }

    /// What a load takes to give each override its copy of those.
    pub fn cost_of_bases(&self) -> u64 {
        self.folded.shared_bases.cost_of_copies
    }

    /// At most the memory that the file's nodes and the rows of their components take once loaded.
    pub fn fixed_cost(&self) -> u64 {
        let rows = |column: &&Column| {
            column.holders().len().min(self.slots.len()) as u64 * column.row_cost()
        };
        NODE_COST * self.slots.len() as u64 + self.columns.iter().map(rows).sum::<u64>()
    }

    /// Whether a node has a place in the file.
    pub fn is_saved(&self, id: NodeId) -> bool {
        self.graph.tree.slot(id).and_then(|slot| self.place(slot)).is_some()
    }

    /// Whether a slot is saved, be it as a member of an instance.
    pub fn is_included(&self, slot: Slot) -> bool {
        self.slots[0] == Slot::SCENE || self.place(slot).is_some() || self.folded.is_member(slot)
    }

    #[cold]
    pub fn failed(&mut self, column: &Column, row: usize, fault: Fault) {
        self.findings.error(Site::component(column.holders()[row], column.info.name()), fault);
    }

    /// Whether some of a column's components have to be written by way of [`Self::payload`].
    #[inline]
    pub fn has_untyped_rows(&self, column: &Column) -> bool {
        column.has_any_kept_fields() || self.relocation_of(column).is_some()
    }

    /// Whether this is such a component: it has unknown data, or a path that has to be rewritten.
    #[inline]
    pub fn is_untyped_row(&self, column: &Column, row: usize) -> bool {
        (column.has_any_kept_fields() && column.has_kept_fields(column.holders()[row]))
            || self.relocation_of(column).is_some()
    }

    #[inline]
    fn relocation_of(&self, column: &Column) -> Option<&'s Relocation> {
        self.folded.relocation.as_ref().filter(|_| column.info.name() == PATH_KEYED)
    }

    /// A live component as a payload, with the unknown data that it was loaded with.
    pub fn payload(&mut self, column: &Column, row: usize) -> Option<Payload> {
        let result = column.live(row).payload(&mut self.encoder, &self.graph.ledger.labels);
        let (mut payload, lost) = result.map_err(|fault| self.failed(column, row, fault)).ok()?;
        if let Some(relocation) = self.relocation_of(column) {
            move_path_keys(&mut payload.json, &|source| relocation.apply(source));
        }
        if payload.json.nesting() > self.limits.nesting {
            self.failed(column, row, Fault::too_deep(self.limits.nesting));
        }
        for path in lost {
            let problem = Problem::not_kept(path);
            self.findings
                .warning(Site::component(column.holders()[row], column.info.name()), problem);
        }
        Some(payload)
    }

    /// Returns the warnings, once every component has been encoded.
    pub fn finish(mut self) -> Result<Vec<Diagnostic>> {
        let references = std::mem::take(&mut self.encoder.references);
        let mut findings = std::mem::replace(&mut self.findings, Findings::new(false));
        let is_missing = |id| !self.graph.tree.slot(id).is_some_and(|slot| self.is_included(slot));
        let typed = match references.iter().chain(&self.folded.references).any(|&id| is_missing(id))
        {
            true => Typed::Search,
            false => Typed::AreSound,
        };
        let mut encoder = Encoder::new(self.encoder.context.clone(), self.limits.nesting);
        let included = |slot| self.is_included(slot);
        let note = &mut |reference| warn_of_dangling(self.graph, &mut findings, reference);
        self.graph.visit_dangling(typed, &mut encoder, included, is_missing, note);
        self.findings = findings;
        self.graph.meta_losses().for_each(|loss| self.findings.warning(Site::default(), loss));
        if !self.comments.is_empty() {
            let message = "the loaded file had comments, which are not saved";
            self.findings.warning(Site::default(), Problem::new(DiagnosticKind::NotKept, message));
        }
        self.findings.finish(self.graph, None)
    }

    /// The graph that loading the file as a document would give, made without any text.
    pub fn into_untyped(mut self, budget: &Budget) -> Result<(Graph, Vec<Diagnostic>)> {
        let mut untyped = Graph::default();
        untyped.ledger.limits = self.limits;
        let copies =
            (0..self.slots.len()).map(|place| self.node(place).cost_of_copy() + LABEL_COST);
        budget.charge_content(copies.sum())?;
        self.encoder.budget = budget.clone();
        untyped.tree.reserve(self.slots.len());
        for place in 1..self.slots.len() {
            untyped.tree.add(self.node(place).clone(), Slot::new(self.parent_place(place)));
        }
        if self.slots[0] == Slot::SCENE {
            untyped.tree.node_mut(Slot::SCENE).clone_from(self.node(0));
        }
        for column in self.columns.clone() {
            for (row, &slot) in column.holders().iter().enumerate() {
                budget.check()?;
                if let Some(place) = self.place(slot)
                    && let Some(payload) = self.payload(column, row)
                {
                    let node = untyped.tree.node_mut(Slot::new(place));
                    budget.charge_content(node.cost_of_another_payload())?;
                    node.details_mut().payloads.insert(column.info.name().into(), payload);
                }
            }
        }
        untyped.ledger.home.clone_from(&self.graph.ledger.home);
        untyped.ledger.home.trail = None;
        untyped.ledger.labels.clone_from(&self.graph.ledger.labels);
        untyped.ledger.sections.meta.clone_from(&self.meta);
        untyped.ledger.sections.rigs.clone_from(&self.rigs);
        untyped.ledger.sections.others.clone_from(&self.graph.ledger.sections.others);
        untyped.ledger.sections.others.extend(self.state.take());
        untyped.ledger.sections.comments = std::mem::take(&mut self.comments).into();
        untyped.ledger.sections.repeated_bases = self.graph.ledger.sections.repeated_bases;
        untyped.ledger.sections.save_version = save_version_in(self.meta.as_ref());
        Ok((untyped, self.finish()?))
    }
}

pub(crate) fn unregistered(info: &ComponentInfo, is_skipped: bool) -> Problem {
    let outcome = match is_skipped {
        true => "it is left out",
        false => "it would not load; add it with `Registry::register`",
    };
    let message = format!("`{}` is not in the registry, so {outcome}", info.type_name());
    Problem::new(DiagnosticKind::Registry, message)
}

pub(super) fn warn_of_dangling(graph: &Graph, findings: &mut Findings, reference: Reference) {
    let exists = graph.tree.slot(reference.target).is_some();
    let absent = if exists { "outside the saved subtree" } else { "not in the scene" };
    findings.dangling(reference, absent);
}
