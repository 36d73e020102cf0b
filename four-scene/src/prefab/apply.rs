//! Giving a member its node keys and components, with its overrides applied.

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::expand::in_link;
use super::link::set_member;
use super::update::{Updated, Updater, by_precedence, is_spelled_as_today, lost_pin, update};
use super::{Change, Entry, Instance, Link, node_keys, pose_keys};
use crate::component::{Claim, join_key, split_key};
use crate::error::Place;
use crate::format::{Loader, Site};
use crate::host::{Base, INSTANCE, Member, PoseKey};
use crate::id::Slot;
use crate::json::Json;
use crate::wire::{Decoder, Problem};

impl Instance<'_, '_> {
    /// Gives a member its overridden node keys and all of its components.
    pub(super) fn furnish(&mut self, member: &Member, slot: Slot, entry: &mut Entry) {
        for (key, value) in &mut entry.keys {
            if key == INSTANCE {
                self.prepare_overlay(member, value);
            }
            if let Err(problem) = node_keys::write(self.loader.host.tree.node_mut(slot), key, value)
            {
                let problem = in_link(problem, Some(&member.spelled), &[Place::Key(key)]);
                self.loader.findings.error(Site::node(self.slot), problem);
            }
        }
        if member.node.extra().matrix.is_some() {
            self.pose(member, slot, entry);
        }
        self.components(member, slot, entry, &|_| true);
    }

    fn pose(&mut self, member: &Member, slot: Slot, entry: &Entry) {
        let pose = pose_keys::overridden(&member.node.pose(), &entry.keys);
        self.loader.host.tree.node_mut(slot).set_pose(pose);
    }

    /// Makes an override of a placeholder's link go by the same names as the prefab's link does.
    fn prepare_overlay(&mut self, member: &Member, json: &mut Json) {
        let (Some(Ok(inner)), Ok(mut outer)) =
            (member.node.link().map(Link::parse), Link::parse(json))
        else {
            return;
        };
        if outer.respell_as(&inner, &self.loader.host.prefabs.home) {
            for warning in Updater::of(self.loader.rules).link(&mut outer) {
                let warning = in_link(warning, Some(&member.spelled), &[]);
                self.loader.findings.warning(Site::node(self.slot), warning);
            }
            *json = outer.to_json();
        }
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
        let changes = std::mem::take(&mut entry.components);
        for (key, change) in by_precedence(changes, self.loader.rules.types) {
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
        let max_nesting = self.loader.rules.limits.nesting;
        if version == base.payload.version && payload.as_object().is_none() {
            return Err("the prefab's component has no fields to set".to_owned());
        }
        let versions = [version, base.payload.version];
        let updated = match update(base.info, versions, fields, old_base, max_nesting)? {
            Updated::Whole(value) => {
                payload = value.clone().unwrap_or(payload);
                value.map(Change::Value)
            }
            Updated::Fields { fields, base: old_base, lost_pins } => {
                for field in lost_pins {
                    let problem = in_link(lost_pin(&field), Some(&member.spelled), &[]);
                    self.loader.findings.warning(Site::node(self.slot), problem);
                }
                // A later migration must not meet a name whose alias is gone by then.
                let base = old_base.map(|old_base| match base.info {
                    Some(info) if !is_spelled_as_today(info, &old_base, max_nesting) => {
                        payload.clone()
                    }
                    _ => old_base,
                });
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
    pub(super) fn copy(&mut self, base: &Base, slot: Slot) {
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

    /// Decodes an overridden payload. A key means the prefab's embedded asset before the scene's.
    fn decode(&mut self, slot: Slot, key: &str, payload: Json) {
        let (host, prefab) = (&self.loader.host, self.template.rigs.assets());
        if prefab.is_empty() {
            return self.loader.payload(slot, key, payload);
        }
        let context =
            Arc::new(host.sections.rigs.assets().under(prefab)).scoped(&host.context, host.limits);
        let usual = std::mem::replace(&mut self.loader.codec.decoding.context, context);
        self.loader.payload(slot, key, payload);
        self.loader.codec.decoding.context = usual;
    }

    /// Gives a live member one of its components afresh, as `entry` now has it.
    pub fn redo_component(mut self, index: usize, slot: Slot, name: &str, entry: &mut Entry) {
        self.loader.host.remove_component(slot, name);
        self.components(&self.template.members[index], slot, entry, &|other| other == name);
    }

    /// Gives a live member one of its node keys as the prefab has it. `entry` has its other edits.
    pub fn reset_key(
        mut self,
        index: usize,
        slot: Slot,
        key: &str,
        entry: &Entry,
    ) -> Result<(), Problem> {
        if PoseKey::named(key).is_some() {
            self.pose(&self.template.members[index], slot, entry);
            return Ok(());
        }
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
