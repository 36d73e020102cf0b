//! Putting an instance's members into the tree, where its overrides have them.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::collapse::evict;
use super::{Entry, Link};
use crate::budget::OverBudget;
use crate::component::{Claim, split_key};
use crate::error::{DiagnosticKind, Place, clip};
use crate::format::{Loader, Site};
use crate::host::{Expansion, Host, INSTANCE, Template};
use crate::id::{NodeId, Scope, Slot, check_label};
use crate::wire::{DecodeState, Problem};

/// One instance, while its members are being made.
pub(crate) struct Instance<'i, 'r> {
    pub(super) loader: &'i mut Loader<'r>,
    pub(super) slot: Slot,
    id: NodeId,
    pub(super) scope: Scope,
    pub(super) template: &'i Arc<Template>,
    /// For components as the prefab has them.
    pub(super) decoding: DecodeState,
    pub(super) unapplied: HashSet<(SmolStr, SmolStr)>,
}

impl<'i, 'r> Instance<'i, 'r> {
    pub fn new(loader: &'i mut Loader<'r>, slot: Slot, template: &'i Arc<Template>) -> Self {
        let id = loader.host.tree.node(slot).id;
        let (scope, budget) = (loader.host.scope(id), loader.rules.budget.without_credit());
        Self {
            decoding: DecodeState {
                budget,
                ..template.decoding(&scope, loader.rules.limits.nesting)
            },
            loader,
            slot,
            id,
            scope,
            template,
            unapplied: HashSet::default(),
        }
    }

    /// Returns the members to which an override gives a link of their own.
    pub fn expand(mut self, mut link: Link) -> Vec<NodeId> {
        let template = self.template;
        // The loader reports a budget that has run out.
        if self.charge(&link).is_err() {
            return Vec::new();
        }
        let Some(slots) = self.spawn_members() else { return Vec::new() };
        self.loader.host.prefabs.loaded.insert(
            self.id,
            Expansion { template: template.clone(), unapplied: HashSet::default() },
        );
        self.loader.host.sections.rigs.inherit(&template.rigs, self.id, &|id| self.scope.id(id));
        let mut entries = self.match_entries(&mut link);
        for (index, (member, &slot)) in template.members.iter().zip(&slots).enumerate() {
            match entries.get_mut(&index) {
                _ if self.loader.rules.budget.check().is_err() => break,
                Some(entry) => self.furnish(member, slot, entry),
                None => member.components.iter().for_each(|base| self.copy(base, slot)),
            }
        }
        let lists = || entries.iter().filter(|(_, entry)| !entry.is_removed);
        lists().for_each(|(_, entry)| self.lift(&entry.children));
        self.arrange(self.slot, &link.children, None);
        for (&index, entry) in lists() {
            self.arrange(slots[index], &entry.children, Some(&template.members[index].spelled));
        }
        let id_of = |index: usize| self.scope.id(template.members[index].node.id);
        for (&index, _) in entries.iter().filter(|(_, entry)| entry.is_removed) {
            evict(&mut self.loader.host, self.slot, id_of(index));
        }
        let linked = entries
            .iter()
            .filter(|(_, entry)| entry.has_key(INSTANCE))
            .map(|(&index, _)| id_of(index))
            .collect();

        link.overrides.extend(
            entries
                .into_iter()
                .map(|(index, entry)| (template.members[index].spelled.clone(), entry)),
        );
        let host = &mut self.loader.host;
        host.tree.node_mut(self.slot).set_other_key(INSTANCE, Some(link.to_json()));
        host.prefabs
            .loaded
            .insert(self.id, Expansion { template: template.clone(), unapplied: self.unapplied });
        linked
    }

    /// Charges the members, and the copy of the prefab's payload that each override is applied to.
    fn charge(&self, link: &Link) -> Result<(), OverBudget> {
        let (template, rules) = (self.template, &self.loader.rules);
        rules.budget.charge(template.weight(&self.loader.host.tree.labels.spell(self.id)).bytes)?;
        for (spelled, entry) in &link.overrides {
            let Some(&index) = template.index.get(&NodeId::spelled(spelled)) else { continue };
            for name in entry.components.keys().map(|key| split_key(key).0) {
                let name = match rules.types.and_then(|types| types.get(name)) {
                    Some(Claim::Type(info)) => info.name(),
                    _ => name,
                };
                let base = template.members[index].base(name).filter(|base| base.packed.is_some());
                rules.budget.charge_content(base.map_or(0, |it| it.payload.json.footprint()))?;
            }
        }
        Ok(())
    }

    /// The members come before any children that the instance has of its own.
    fn spawn_members(&mut self) -> Option<Vec<Slot>> {
        if let Err(problem) = self.check_spellings().and_then(|()| self.check_ids_are_free()) {
            self.loader.findings.error(Site::node(self.slot), in_link(problem, None, &[]));
            return None;
        }
        let (template, tree) = (self.template, &mut self.loader.host.tree);
        for (&id, spelled) in
            template.referenced.iter().filter(|(id, _)| !template.index.contains_key(id))
        {
            tree.labels.learn(self.scope.id(id), self.scope.spell(spelled));
        }
        let first_own = tree.children(self.slot).next();
        let mut slots = Vec::with_capacity(template.members.len());
        for member in &template.members {
            let node = member.node_in(&self.scope);
            tree.labels.learn(node.id, self.scope.spell(&member.spelled));
            slots.push(match member.parent {
                Some(parent) => tree.add(node, slots[parent]),
                None => tree.add_before(node, self.slot, first_own),
            });
        }
        Some(slots)
    }

    /// Refuses an instance whose members could not be saved, or told from other nodes.
    fn check_spellings(&self) -> Result<(), Problem> {
        let limit = |message| Problem::new(DiagnosticKind::Limit, message);
        if self.scope.is_too_deep() {
            return Err(limit("its id has too many slashes for it to have members".to_owned()));
        }
        let members = self.template.members.iter().map(|member| &member.spelled);
        let longest =
            members.chain(self.template.referenced.values()).max_by_key(|it| (it.len(), *it));
        longest.map_or(Ok(()), |member| check_label(&self.scope.spell(member))).map_err(limit)
    }

    fn check_ids_are_free(&self) -> Result<(), Problem> {
        let host = &self.loader.host;
        for member in &self.template.members {
            let id = self.scope.id(member.node.id);
            let holder = match host.tree.slot(id) {
                Some(slot) => format!("node {}", host.tree.describe(slot).text),
                None if host.owner(id).is_some() => "a removed member of an outer instance".into(),
                None => continue,
            };
            let spelled = self.scope.spell(&member.spelled);
            let message = format!("the id of its member {} is taken by {holder}", clip(&spelled));
            return Err(Problem::new(DiagnosticKind::Structure, message));
        }
        Ok(())
    }

    /// Takes out the entries whose members exist. The others stay in the link.
    fn match_entries(&mut self, link: &mut Link) -> BTreeMap<usize, Entry> {
        let mut matched = BTreeMap::new();
        link.overrides.retain(|spelled, entry| {
            let reason = match self.template.index.get(&NodeId::spelled(spelled)) {
                Some(index) if !matched.contains_key(index) => {
                    matched.insert(*index, std::mem::take(entry));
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

    pub(super) fn not_applied(&mut self, member: Option<&str>, path: &[Place<'_>], reason: &str) {
        let message = format!("this override is kept but not applied: {reason}");
        let problem = Problem::new(DiagnosticKind::UnappliedOverride, message).about_key();
        self.loader.findings.warning(Site::node(self.slot), in_link(problem, member, path));
    }

    /// Parks members under the instance before any is arranged, since a parent may be about to move
    /// under what is now its child.
    fn lift(&mut self, children: &[SmolStr]) {
        let host = &mut self.loader.host;
        for id in children.iter().map(|spelled| NodeId::spelled(spelled)) {
            if let Some(child) = host
                .tree
                .slot(id)
                .filter(|_| host.owner(id).is_some_and(|(owner, _)| owner == self.id))
            {
                host.tree
                    .relocate(child, self.slot, None)
                    .expect("an instance is not below its own members");
            }
        }
    }

    /// Moves the listed nodes, in order, to the end of `parent`'s children.
    fn arrange(&mut self, parent: Slot, children: &[SmolStr], member: Option<&str>) {
        for (index, spelled) in children.iter().enumerate() {
            let (host, id) = (&mut self.loader.host, NodeId::spelled(spelled));
            let reason = match host.tree.slot(id) {
                None if self.scope.member(spelled).is_none() => continue,
                None => "the prefab has no such member",
                // An added node that has been moved away while the instance was not loaded.
                Some(child) if !may_join(host, child, self.id) => continue,
                Some(child) if host.tree.relocate(child, parent, None).is_ok() => continue,
                Some(_) => "it would move a node under itself",
            };
            self.not_applied(member, &[Place::Key("children"), Place::Index(index)], reason);
        }
    }
}

pub(super) fn in_link(problem: Problem, member: Option<&str>, path: &[Place<'_>]) -> Problem {
    let entry = member.map(|member| [Place::Key("overrides"), Place::Key(member)]);
    problem.within(path).within(entry.as_slice().as_flattened()).within(&[Place::Key(INSTANCE)])
}

/// Whether a node is a member of `instance`, or waits where a file puts the nodes that are added to
/// one: under it, or under an instance that it is a member of.
fn may_join(host: &Host, child: Slot, instance: NodeId) -> bool {
    let owner = |id| host.owner(id).map(|(owner, _)| owner);
    let parent = Some(host.tree.parent(child));
    owner(host.tree.node(child).id) == Some(instance)
        || std::iter::successors(Some(instance), |&inner| owner(inner))
            .any(|holder| host.tree.slot(holder) == parent)
}
