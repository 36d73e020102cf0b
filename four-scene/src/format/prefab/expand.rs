//! Giving a placeholder its members.

use std::collections::BTreeMap;
use std::iter::zip;
use std::mem::take;
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Updater;
use super::arrange::Placing;
use crate::base::budget::OverBudget;
use crate::base::error::{DiagnosticKind, Place, Result, clip};
use crate::base::id::{NodeId, Scope, Slot, check_label};
use crate::codec::component::NameUse;
use crate::codec::wire::{DecodeState, Problem};
use crate::format::{Loader, Site};
use crate::graph::{Graph, Storage, Taken, Tree};
use crate::ledger::Expansion;
use crate::model::Template;
use crate::model::link::{ComponentKey, Link, MemberOverride};
use crate::model::node::INSTANCE;

/// This many members are made before any is added. Adding one misses the cache in large tables, and
/// those misses overlap only if no other work comes between them.
const BATCH: usize = 16;

/// One instance, while its members are being made.
pub(crate) struct Expander<'e, 'r> {
    pub(super) loader: &'e mut Loader<'r>,
    pub(super) slot: Slot,
    pub(super) scope: Scope,
    pub(super) template: &'e Arc<Template>,
    /// For components as the prefab has them.
    pub(super) decoding: DecodeState,
    pub(super) unapplied: HashSet<(SmolStr, ComponentKey)>,
    /// The members that are placeholders, each with whether an override has a say in its link.
    pub(super) placeholders: Vec<(Slot, bool)>,
    pub(super) scene: Option<&'e Tree>,
}

/// The overrides whose members the prefab has, by the member's index.
pub(super) type Matched = BTreeMap<usize, MemberOverride>;

impl<'e, 'r> Expander<'e, 'r> {
    pub fn new(loader: &'e mut Loader<'r>, slot: Slot, template: &'e Arc<Template>) -> Self {
        let scope = loader.graph.ledger.scope(loader.graph.tree.node(slot).id);
        let decoding = DecodeState {
            budget: loader.rules.budget.without_credit(),
            ..template.decoding(&scope, loader.rules.limits.nesting)
        };
        let (unapplied, placeholders) = Default::default();
        Self { loader, slot, scope, template, decoding, unapplied, placeholders, scene: None }
    }

    /// For a graph that lacks some of the nodes of `scene`, which the link may list as children.
    pub fn into_part_of(self, scene: &'e Tree) -> Self {
        Self { scene: Some(scene), ..self }
    }

    /// Returns the members that are placeholders, each with whether an override has a say in its link.
    pub fn expand(mut self) -> Vec<(Slot, bool)> {
        let id = self.loader.graph.tree.node(self.slot).id;
        let placeholder =
            self.loader.graph.ledger.remove_instance(id).expect("it is a placeholder");
        let instance = placeholder.expanded_by(|link| {
            // The loader reports a budget that has run out.
            self.charge(link).ok()?;
            let mut matched = self.take_matched(link);
            let made = self.make_members(&link.children, &mut matched);
            let spelled = |index: usize| self.template.members[index].spelled.clone();
            link.overrides
                .extend(matched.into_iter().map(|(index, edits)| (spelled(index), edits)));
            if let Err(problem) = made {
                self.loader.findings.error(Site::node(self.slot), problem);
                return None;
            }
            Some(Expansion {
                template: self.template.clone(),
                unapplied: take(&mut self.unapplied),
            })
        });
        self.loader.graph.ledger.set_instance(id, instance);
        self.placeholders
    }

    /// Charges the members, and the copy of the prefab's payload that each override is applied to.
    fn charge(&self, link: &Link) -> Result<(), OverBudget> {
        let (template, rules) = (self.template, &self.loader.rules);
        rules.budget.charge(template.weight(self.scope.spelled()).bytes)?;
        for (spelled, edits) in &link.overrides {
            let Some(&index) = template.index.get(&NodeId::spelled(spelled)) else { continue };
            for name in edits.components.keys().map(ComponentKey::name) {
                let name = match rules.types.and_then(|types| types.get(name)) {
                    Some(NameUse::Type(info)) => info.name(),
                    _ => name,
                };
                let base = template.members[index].base(name).filter(|base| base.packed.is_some());
                rules.budget.charge_content(base.map_or(0, |it| it.payload.json.footprint()))?;
            }
        }
        Ok(())
    }

    /// Takes out the overrides whose members exist. The others stay in the link.
    fn take_matched(&mut self, link: &mut Link) -> Matched {
        let mut matched = Matched::new();
        link.overrides.retain(|spelled, edits| {
            let reason = match self.template.index.get(&NodeId::spelled(spelled)) {
                Some(index) if !matched.contains_key(index) => {
                    matched.insert(*index, take(edits));
                    return false;
                }
                Some(_) => "another override is for the same member",
                None => "the prefab has no such member",
            };
            self.not_applied(Some(spelled), &[], reason);
            true
        });
        matched
    }

    fn make_members(&mut self, children: &[SmolStr], matched: &mut Matched) -> Result<(), Problem> {
        self.check_spellings()?;
        let (template, mut placing) = (self.template, self.placing(children, matched));
        self.check_ids_are_free(&placing)?;
        self.spawn_members(&mut placing);
        for (index, (member, &slot)) in template.members.iter().zip(&placing.slots).enumerate() {
            match (slot, matched.get_mut(&index)) {
                _ if self.loader.rules.budget.check().is_err() => break,
                (Some(slot), Some(edits)) => self.furnish(member, slot, edits),
                (Some(slot), None) => {
                    member.components.iter().for_each(|base| self.copy(base, slot));
                    self.link(member, slot, &mut None);
                }
                // A later migration must not meet a name whose alias is gone by then.
                (None, Some(edits)) => _ = Updater::of(self.loader.rules).components(edits),
                (None, None) => {}
            }
        }
        self.arrange(&placing, children, matched);
        Ok(())
    }

    /// The members come before any children that the instance has of its own.
    fn spawn_members(&mut self, placing: &mut Placing) {
        let (template, Graph { tree, ledger, .. }) = (self.template, &mut self.loader.graph);
        let others = template.referenced.iter().filter(|(id, _)| !template.index.contains_key(id));
        others.for_each(|(&id, it)| ledger.labels.learn(self.scope.id(id), self.scope.spell(it)));
        let first_own = tree.children(self.slot).next();
        let mut batch = Vec::with_capacity(template.members.len().min(BATCH));
        for (members, ids) in zip(template.members.chunks(BATCH), placing.ids.chunks(BATCH)) {
            batch.extend(zip(members, ids).map(|(member, &id)| {
                (self.scope.spell(&member.spelled), member.node_with_id(id, &self.scope))
            }));
            for (member, (label, node)) in zip(members, batch.drain(..)) {
                ledger.labels.learn(node.id, label);
                let slot = (!placing.is_absent(placing.slots.len())).then(|| {
                    match member.parent.and_then(|parent| placing.slots[parent]) {
                        Some(parent) => tree.add(node, parent),
                        None => tree.add_before(node, self.slot, first_own),
                    }
                });
                placing.slots.push(slot);
            }
        }
    }

    /// Refuses an instance whose members could not be saved, or told from other nodes.
    fn check_spellings(&self) -> Result<(), Problem> {
        let limit = |message| in_link(Problem::new(DiagnosticKind::Limit, message), None, &[]);
        if self.scope.is_too_deep() {
            return Err(limit("its id has too many slashes for it to have members".to_owned()));
        }
        if self.scope.has_room_for(self.template.demand.footprint.longest_spelling) {
            return Ok(());
        }
        let members = self.template.members.iter().map(|member| &member.spelled);
        let longest =
            members.chain(self.template.referenced.values()).max_by_key(|it| (it.len(), *it));
        longest.map_or(Ok(()), |member| check_label(&self.scope.spell(member))).map_err(limit)
    }

    /// A removed member needs no id. A node that has left the instance may have it.
    fn check_ids_are_free(&self, placing: &Placing) -> Result<(), Problem> {
        let graph = &self.loader.graph;
        for (index, &id) in placing.ids.iter().enumerate() {
            if let Some(taken) = graph.taken(id, None).filter(|_| !placing.is_absent(index)) {
                let spelled = self.scope.spell(&self.template.members[index].spelled);
                return Err(member_id_taken(graph, &spelled, taken));
            }
        }
        Ok(())
    }

    pub(super) fn not_applied(&mut self, member: Option<&str>, path: &[Place<'_>], reason: &str) {
        let message = format!("this override is kept but not applied: {reason}");
        let problem = Problem::new(DiagnosticKind::UnappliedOverride, message).about_key();
        self.loader.findings.warning(Site::node(self.slot), in_link(problem, member, path));
    }
}

/// Why an instance cannot have the member `spelled`.
pub(crate) fn member_id_taken(graph: &Graph<impl Storage>, spelled: &str, taken: Taken) -> Problem {
    let holder = match taken {
        Taken::Node(slot) => format!("node {}", graph.describe(slot).text),
        _ => "a removed member of an outer instance".into(),
    };
    let message = format!("the id of its member {} is taken by {holder}", clip(spelled));
    in_link(Problem::new(DiagnosticKind::Structure, message), None, &[])
}

pub(super) fn in_link(problem: Problem, member: Option<&str>, path: &[Place<'_>]) -> Problem {
    let edits = member.map(|member| [Place::Key("overrides"), Place::Key(member)]);
    problem.within(path).within(edits.as_slice().as_flattened()).within(&[Place::Key(INSTANCE)])
}
