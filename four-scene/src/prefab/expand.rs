//! Putting an instance's members into the tree with their overrides.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::apply::{Updated, update};
use super::collapse::evict;
use super::link::set_member;
use super::{Change, Entry, Link, node_keys};
use crate::component::{Claim, join_key, split_key};
use crate::error::{DiagnosticKind, Place, clip, quote};
use crate::format::{Loader, Site};
use crate::host::{Base, Expansion, Host, INSTANCE, Member, Template};
use crate::id::{NodeId, Scope, Slot};
use crate::json::Json;
use crate::wire::{DecodeState, Decoder, Problem};

/// One instance, while its members are being made.
pub(crate) struct Instance<'i, 'r> {
    loader: &'i mut Loader<'r>,
    slot: Slot,
    id: NodeId,
    scope: Scope,
    template: &'i Arc<Template>,
    /// For components as the prefab has them.
    decoding: DecodeState,
    unapplied: HashSet<(SmolStr, SmolStr)>,
}

impl<'i, 'r> Instance<'i, 'r> {
    pub fn new(loader: &'i mut Loader<'r>, slot: Slot, template: &'i Arc<Template>) -> Self {
        let id = loader.host.tree.node(slot).id;
        let scope = loader.host.scope(id);
        Self {
            decoding: template.decoding(&scope, loader.rules.limits.nesting),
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
        let Some(slots) = self.spawn_members() else { return Vec::new() };
        self.loader.host.prefabs.loaded.insert(
            self.id,
            Expansion { template: template.clone(), unapplied: HashSet::default(), update: None },
        );
        self.loader.host.sections.rigs.inherit(&template.rigs, self.id, &|id| self.scope.id(id));
        let as_read = self.loader.host.owner(self.id).map(|_| link.to_json());
        let mut entries = self.match_entries(&mut link);
        for (index, (member, &slot)) in template.members.iter().zip(&slots).enumerate() {
            match entries.get_mut(&index) {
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
        host.prefabs.loaded.insert(
            self.id,
            Expansion {
                template: template.clone(),
                unapplied: self.unapplied,
                update: as_read.map(|as_read| [as_read, link.to_json()].into()),
            },
        );
        linked
    }

    /// The members come before any children that the instance has of its own.
    fn spawn_members(&mut self) -> Option<Vec<Slot>> {
        if self.scope.is_too_deep() {
            let problem = Problem::new(
                DiagnosticKind::Limit,
                "its id has too many slashes for it to have members",
            );
            self.loader.findings.error(Site::node(self.slot), in_link(problem, None, &[]));
            return None;
        }
        let (template, host) = (self.template, &mut self.loader.host);
        // A removed member of an outer instance still has a claim on its id.
        let is_taken = |&id: &NodeId| host.tree.slot(id).is_some() || host.owner(id).is_some();
        let taken =
            template.members.iter().map(|member| self.scope.id(member.node.id)).find(is_taken);
        let tree = &mut host.tree;
        if let Some(taken) = taken {
            let message = format!(
                "the id of one of its members is taken: {}",
                clip(&tree.labels.spell(taken))
            );
            self.loader.findings.error(
                Site::node(self.slot),
                in_link(Problem::new(DiagnosticKind::Structure, message), None, &[]),
            );
            return None;
        }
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

    /// Decodes an overridden payload. A key means the prefab's embedded asset before the scene's.
    fn decode(&mut self, slot: Slot, key: &str, payload: Json) {
        let (host, prefab) = (&self.loader.host, self.template.rigs.assets());
        if prefab.is_empty() {
            return self.loader.payload(slot, key, payload);
        }
        let context = Arc::new(host.sections.rigs.assets().under(prefab))
            .scoped(&host.context, host.limits.nesting);
        let usual = std::mem::replace(&mut self.loader.codec.decoding.context, context);
        self.loader.payload(slot, key, payload);
        self.loader.codec.decoding.context = usual;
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

    fn not_applied(&mut self, member: Option<&str>, path: &[Place<'_>], reason: &str) {
        let message = format!("this override is kept but not applied: {reason}");
        let problem = Problem::new(DiagnosticKind::UnappliedOverride, message).about_key();
        self.loader.findings.warning(Site::node(self.slot), in_link(problem, member, path));
    }

    /// Gives a member its overridden node keys and all of its components.
    fn furnish(&mut self, member: &Member, slot: Slot, entry: &mut Entry) {
        for (key, value) in &entry.keys {
            if let Err(problem) = node_keys::write(self.loader.host.tree.node_mut(slot), key, value)
            {
                let problem = in_link(problem, Some(&member.spelled), &[Place::Key(key)]);
                self.loader.findings.error(Site::node(self.slot), problem);
            }
        }
        self.components(member, slot, entry, &|_| true);
    }

    /// Gives a member the components that are `wanted`, and updates their overrides in `entry`.
    fn components(
        &mut self,
        member: &Member,
        slot: Slot,
        entry: &mut Entry,
        wanted: &dyn Fn(&str) -> bool,
    ) {
        let mut settled: HashSet<SmolStr> = HashSet::default();
        // Newest first: an older one beside it is one that was only being kept.
        for (key, change) in std::mem::take(&mut entry.components).into_iter().rev() {
            let name: SmolStr =
                match self.loader.rules.types.and_then(|types| types.get(split_key(&key).0)) {
                    Some(Claim::Retired) => continue,
                    Some(Claim::Type(info)) => info.name().into(),
                    None => split_key(&key).0.into(),
                };
            let outcome = match () {
                () if !wanted(&name) => Ok(Some((key.clone(), change.clone()))),
                () if settled.contains(&name) => {
                    Err("another override is for the same component".to_owned())
                }
                () => self.change(member, slot, &name, split_key(&key).1, &change),
            };
            match outcome {
                Ok(updated) => {
                    settled.insert(name);
                    entry.components.extend(updated);
                }
                Err(reason) => {
                    self.not_applied(
                        Some(&member.spelled),
                        &[Place::Key("components"), Place::Key(&key)],
                        &reason,
                    );
                    self.unapplied.insert((member.spelled.clone(), key.clone()));
                    entry.components.insert(key, change);
                }
            }
        }
        let untouched = member
            .components
            .iter()
            .filter(|base| wanted(&base.name) && !settled.contains(&base.name));
        untouched.for_each(|base| self.copy(base, slot));
    }

    /// Applies one override, and returns it as this build would write it.
    fn change(
        &mut self,
        member: &Member,
        slot: Slot,
        name: &str,
        version: u32,
        change: &Change,
    ) -> Result<Option<(SmolStr, Change)>, String> {
        let gone = || "the prefab's member has no such component".to_owned();
        let (fields, old_base) = match change {
            Change::Unknown(_) => {
                return Err(r#"expected {"set": …}, {"value": …} or {"removed": true}"#.to_owned());
            }
            Change::Removed => {
                return member
                    .base(name)
                    .map(|_| Some((name.into(), Change::Removed)))
                    .ok_or_else(gone);
            }
            Change::Value(value) => {
                self.decode(slot, &join_key(name, version), value.clone());
                return Ok(Some((join_key(name, version), change.clone())));
            }
            Change::Set { fields, base } => (fields, base.as_ref()),
        };
        let base = member.base(name).ok_or_else(gone)?;
        let (key, mut payload) = (base.payload.key(name), base.payload_in(&self.scope).json);
        let updated = match update(
            base,
            version,
            fields,
            old_base,
            self.loader.rules.limits.nesting,
        )? {
            Updated::Whole(value) => {
                payload = value.clone().unwrap_or(payload);
                value.map(Change::Value)
            }
            Updated::Fields { fields, base, lost_pins } => {
                for field in lost_pins {
                    let message = format!(
                        "{} was pinned at the prefab's value, and is not pinned after migration",
                        quote(&field)
                    );
                    let problem = in_link(
                        Problem::new(DiagnosticKind::NotKept, message),
                        Some(&member.spelled),
                        &[],
                    );
                    self.loader.findings.warning(Site::node(self.slot), problem);
                }
                if let Json::Object(members) = &mut payload {
                    fields
                        .iter()
                        .for_each(|(field, value)| set_member(members, field, value.clone()));
                }
                (!fields.is_empty()).then_some(Change::Set { fields, base })
            }
        };
        self.decode(slot, &key, payload);
        Ok(updated.map(|change| (key, change)))
    }

    /// Gives a member a component as the prefab has it. What there is to say of that was said once,
    /// when the prefab was read.
    fn copy(&mut self, base: &Base, slot: Slot) {
        let Loader { host, codec, findings, .. } = &mut *self.loader;
        let Some(info) = base.info else {
            host.tree
                .node_mut(slot)
                .extra_mut()
                .payloads
                .insert(base.name.clone(), base.payload_in(&self.scope));
            return;
        };
        let column = host.columns.get_or_add(info);
        if let Some(packed) = &base.packed {
            let result = column.decode(slot, &mut Decoder::new(packed, &mut self.decoding));
            codec.decoding.references.append(&mut self.decoding.references);
            if result.is_ok() {
                return;
            }
        }
        let result = column.decode_payload(
            slot,
            &base.payload_in(&self.scope),
            codec,
            &mut host.tree.labels,
        );
        result
            .err()
            .into_iter()
            .flatten()
            .for_each(|error| findings.error(Site::component(slot, &base.name), error));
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

    /// Gives a live member one of its components afresh, as `entry` now has it.
    pub fn redo_component(mut self, index: usize, slot: Slot, name: &str, entry: &mut Entry) {
        self.loader.host.remove_component(slot, name);
        self.components(&self.template.members[index], slot, entry, &|other| other == name);
    }

    /// Gives a live member one of its node keys as the prefab has it.
    pub fn reset_key(self, index: usize, slot: Slot, key: &str) -> Result<(), Problem> {
        let (base, node) = (
            self.template.members[index].node_in(&self.scope),
            self.loader.host.tree.node_mut(slot),
        );
        if node_keys::OVERRIDABLE_KEYS.contains(&key) {
            return node_keys::write(node, key, &node_keys::read(&base, key));
        }
        node.set_other_key(key, base.other_key(key).cloned());
        Ok(())
    }
}

fn in_link(problem: Problem, member: Option<&str>, path: &[Place<'_>]) -> Problem {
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
