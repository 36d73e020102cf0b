//! Giving a member its node keys and components, with its overrides applied.

use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::Expander;
use super::expand::in_link;
use super::update::{
    Updated, Updater, Versions, by_precedence, is_spelled_as_today, lost_pin, struct_fields, update,
};
use crate::base::error::{Place, ValuePath, quote};
use crate::base::id::Slot;
use crate::codec::component::{NameUse, Payload};
use crate::codec::json::Json;
use crate::codec::parts::Grain;
use crate::codec::wire::Decoder;
use crate::format::{Loader, Site};
use crate::graph::Storage;
use crate::ledger::Instance;
use crate::model::link::{
    ComponentKey, ComponentOverride, Link, MemberLink, MemberOverride, pose_keys,
};
use crate::model::node::write_node_keys;
use crate::model::{Base, Member};

impl Expander<'_, '_> {
    /// Gives a member its overridden node keys, its link and all of its components.
    pub(super) fn furnish(&mut self, member: &Member, slot: Slot, edits: &mut MemberOverride) {
        let node = self.loader.graph.tree.node_mut(slot);
        for (key, problem) in write_node_keys(node, &edits.keys) {
            let problem = in_link(problem, Some(&member.spelled), &[Place::Key(key)]);
            self.loader.findings.error(Site::node(self.slot), problem);
        }
        if member.node.details().matrix.is_some() {
            node.set_pose(pose_keys::overridden(&member.node.pose(), &edits.keys));
        }
        self.link(member, slot, &mut edits.link);
        self.components(member, slot, edits, &|_| true);
    }

    /// Makes a member a placeholder, if its prefab or the override `outer` gives it a link.
    pub(super) fn link(&mut self, member: &Member, slot: Slot, outer: &mut Option<MemberLink>) {
        let link = match (member.link_in(&self.scope), &mut *outer) {
            (_, Some(MemberLink::Cut)) | (None, None) => return,
            (Some(inner), None) => inner,
            (inner, Some(MemberLink::To(outer))) => {
                let (inner, home) = (inner.unwrap_or_default(), &self.loader.graph.ledger.home);
                // The two can only be combined under the same source, names and versions.
                if member.link.is_some() && home.is_same_file(&outer.source, &inner.source) {
                    outer.source.clone_from(&inner.source);
                    for warning in Updater::of(self.loader.rules).link(outer) {
                        let warning = in_link(warning, Some(&member.spelled), &[]);
                        self.loader.findings.warning(Site::node(self.slot), warning);
                    }
                }
                inner.overlaid(Link::clone(outer))
            }
        };
        let graph = &mut self.loader.graph;
        graph.ledger.set_instance(graph.tree.node(slot).id, Instance::placeholder(link));
        if outer.is_some() {
            self.loader.check_link(slot);
        }
        self.placeholders.push((slot, outer.is_some()));
    }

    /// Gives a member the components that are `wanted`, and updates their overrides in `edits`.
    fn components(
        &mut self,
        member: &Member,
        slot: Slot,
        edits: &mut MemberOverride,
        wanted: &dyn Fn(&str) -> bool,
    ) {
        let mut settled: HashSet<SmolStr> = HashSet::default();
        let changes = std::mem::take(&mut edits.components);
        for (key, change) in by_precedence(changes, self.loader.rules.types) {
            let name: SmolStr =
                match self.loader.rules.types.and_then(|types| types.get(key.name())) {
                    Some(NameUse::Retired) if change.save_version().is_none() => continue,
                    Some(NameUse::Type(info)) => info.name().into(),
                    _ => key.name().into(),
                };
            let outcome = match () {
                () if !wanted(&name) => Ok(Some((key.clone(), change.clone()))),
                () if settled.contains(&name) => {
                    Err("another override is for the same component".to_owned())
                }
                () => self.change(member, slot, &name, key.version, &change),
            };
            match outcome {
                Ok(updated) => {
                    settled.insert(name);
                    edits.components.extend(updated);
                }
                Err(reason) => {
                    self.not_applied(
                        Some(&member.spelled),
                        &[Place::Key("components"), Place::Key(&key)],
                        &reason,
                    );
                    self.unapplied.insert((member.spelled.clone(), key.clone()));
                    edits.components.insert(key, change);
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
        change: &ComponentOverride,
    ) -> Result<Option<(ComponentKey, ComponentOverride)>, String> {
        let gone = || "the prefab's member has no such component".to_owned();
        let (fields, old_base) = match change {
            ComponentOverride::Unknown(_) => {
                return Err(match change.save_version() {
                    Some(version) => {
                        format!("it could not be migrated from save version {version}")
                    }
                    None => {
                        r#"expected {"set": …}, {"set_at": …}, {"value": …} or {"removed": true}"#
                            .to_owned()
                    }
                });
            }
            ComponentOverride::Removed => {
                return member
                    .base(name)
                    .map(|_| Some((ComponentKey::new(name, 1), ComponentOverride::Removed)))
                    .ok_or_else(gone);
            }
            ComponentOverride::Value(value) => {
                self.decode(slot, &ComponentKey::new(name, version), value.clone());
                return Ok(Some((ComponentKey::new(name, version), change.clone())));
            }
            ComponentOverride::Set { fields, base } => (fields, base.as_ref()),
        };
        let base = member.base(name).ok_or_else(gone)?;
        let (key, mut payload) =
            (ComponentKey::new(name, base.payload.version), base.payload_in(&self.scope).json);
        let max_nesting = self.loader.rules.limits.nesting;
        let versions = [Versions::of(version, old_base), Versions::of(key.version, Some(&payload))];
        if versions[0] == versions[1]
            && !fields.is_deep()
            && payload.unmarked().as_object().is_none()
        {
            return Err("the prefab's component has no fields to set".to_owned());
        }
        let former = base.former.as_ref().filter(|former| former.version == version);
        let former = former.map(|it| &it.json).or(old_base.filter(|_| version < key.version));
        if let Some((info, former)) = base.info.filter(|it| it.state.is_some()).zip(former) {
            let former = Payload { version, json: fields.applied_to(former) };
            self.loader.former_payloads.insert((slot, info.name()), former);
        }
        let updated = match update(base.info, versions, fields, old_base, max_nesting)? {
            Updated::Whole(value) => {
                payload = value.clone().unwrap_or(payload);
                value.map(ComponentOverride::Value)
            }
            Updated::Fields { fields, base: old_base, lost_pins } => {
                for field in lost_pins {
                    let problem = in_link(lost_pin(&field), Some(&member.spelled), &[]);
                    self.loader.findings.warning(Site::node(self.slot), problem);
                }
                let grain = Grain::of_payload(base.info, key.version);
                let rebased = (fields.is_deep()
                    || base.info.is_some_and(|it| struct_fields(it).is_none()))
                .then(|| fields.rebased(old_base.as_ref(), &payload, grain))
                .transpose()
                .map_err(|path| no_such_part(&path))?;
                let has_moved = rebased.as_ref().is_some_and(|it| it.by_path() != fields.by_path());
                let fields = rebased.filter(|_| has_moved).unwrap_or(fields);
                let base = old_base.map(|old_base| match base.info {
                    _ if has_moved => payload.clone(),
                    // A later migration must not meet a name whose alias is gone by then.
                    Some(info) if !is_spelled_as_today(info, &old_base, max_nesting) => {
                        payload.clone()
                    }
                    _ => old_base,
                });
                fields.apply(&mut payload);
                ComponentOverride::of(fields, || base)
            }
        };
        self.decode(slot, &key, payload);
        Ok(updated.map(|change| (key, change)))
    }

    /// Gives a member a component as the prefab has it. What there is to say of that was said once,
    /// when the prefab was read.
    pub(super) fn copy(&mut self, base: &Base, slot: Slot) {
        let Loader { graph, codec, findings, former_payloads, .. } = &mut *self.loader;
        let Some(info) = base.info else {
            graph
                .tree
                .node_mut(slot)
                .details_mut()
                .payloads
                .insert(base.name.clone(), base.payload_in(&self.scope));
            return;
        };
        former_payloads.extend(base.former.as_deref().map(|it| ((slot, info.name()), it.clone())));
        let column = graph.tree.columns.get_or_add(info);
        if let Some(packed) = &base.packed {
            let result = column.decode(slot, &mut Decoder::new(packed, &mut self.decoding));
            codec.decoding.references.append(&mut self.decoding.references);
            if result.is_ok() {
                return;
            }
        }
        let payload = base.payload_in(&self.scope);
        if let Err(errors) = column.decode_payload(slot, &payload, codec, &mut graph.ledger.labels)
        {
            let site = || Site::component(slot, &base.name);
            errors.into_iter().for_each(|error| findings.error(site(), error));
            // A reload goes on past errors in its old version, which has to show what the member had.
            graph.tree.node_mut(slot).details_mut().payloads.insert(base.name.clone(), payload);
        }
    }

    /// Decodes an overridden payload. A key means the prefab's embedded asset before the scene's.
    fn decode(&mut self, slot: Slot, key: &str, payload: Json) {
        let (loader, prefab) = (&mut *self.loader, self.template.rigs.assets());
        if prefab.is_empty() {
            return loader.payload(slot, key, payload);
        }
        let context =
            loader.override_contexts.entry(self.template.file.clone()).or_insert_with(|| {
                let ledger = &loader.graph.ledger;
                // Sharing the ledger's would make each later instance copy what the others inherited.
                let own = || Arc::new(ledger.sections.rigs.assets().only_own());
                let scene = loader.scene_assets.get_or_insert_with(own);
                prefab.scoped_over(scene, &ledger.context, ledger.limits)
            });
        let usual = std::mem::replace(&mut loader.codec.decoding.context, context.clone());
        loader.payload(slot, key, payload);
        loader.codec.decoding.context = usual;
    }

    /// Gives the node at `slot` one component of a member, as `edits` have it.
    pub fn one_component(
        mut self,
        index: usize,
        slot: Slot,
        name: &str,
        edits: &mut MemberOverride,
    ) {
        self.components(&self.template.members[index], slot, edits, &|other| other == name);
    }
}

fn no_such_part(within: &ValuePath) -> String {
    let value = if within.is_empty() { "component".to_owned() } else { quote(&within.spelled()) };
    format!("the prefab's {value} has no such part, and there is no `base` to take it from")
}
