//! Working out an instance's overrides, by comparing its members with the prefab.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::update::struct_fields;
use super::{Change, Entry, Link, node_keys, pose_keys};
use crate::component::{Codec, Column, Columns, ComponentInfo, Payload, TypeTable, split_key};
use crate::error::{DiagnosticKind, FieldPath, Place};
use crate::format::{Findings, Site};
use crate::host::{Base, Expansion, Host, INSTANCE, Member};
use crate::id::{Labels, NodeId, Scope, Slot};
use crate::json::{Json, Members};
use crate::wire::{Context, DecodeState, Decoder, Problem};

pub(crate) struct Capturer<'c> {
    host: &'c Host,
    /// A component of any other type is left out. `None` takes every type.
    types: Option<&'c TypeTable>,
    pub findings: Findings,
    /// Every reference that the members' live components hold.
    pub references: Vec<NodeId>,
    codec: Codec,
    /// Where a base is decoded, to be compared the way that it would be saved.
    scratch: Columns,
}

/// The instance at hand.
struct Subject<'s> {
    id: NodeId,
    scope: Scope,
    expansion: &'s Expansion,
    decoding: DecodeState,
    /// The slot of each member, unless it has been removed.
    slots: Vec<Option<Slot>>,
    /// The link that a prefab gives it, if it is a placeholder of one.
    inherited: Option<Link>,
}

impl<'c> Capturer<'c> {
    pub fn new(
        host: &'c Host,
        types: Option<&'c TypeTable>,
        context: &Context,
        findings: Findings,
    ) -> Self {
        let codec = Codec::new(context, host.limits.nesting);
        Self { host, types, findings, references: Vec::new(), codec, scratch: Columns::default() }
    }

    /// The link of the node at `slot`, with every edit of its members. `None` if it has none.
    pub fn link(&mut self, slot: Slot) -> Option<Link> {
        let (host, node) = (self.host, self.host.tree.node(slot));
        let link = Link::parse(node.link()?).map_err(|problem| {
            self.findings.error(Site::node(slot), problem.within(&[Place::Key(INSTANCE)]));
        });
        let mut link = link.ok()?;
        let Some(expansion) = host.prefabs.loaded.get(&node.id) else { return Some(link) };
        let (scope, template) = (host.scope(node.id), &*expansion.template);
        let slots = template
            .members
            .iter()
            .map(|member| host.tree.slot(scope.id(member.node.id)))
            .collect();
        let mut subject = Subject {
            id: node.id,
            decoding: template.decoding(&scope, host.limits.nesting),
            scope,
            expansion,
            slots,
            inherited: inherited_link(host, node.id).filter(|it| it.source == link.source),
        };

        link.children = self.children(&subject, slot, &template.roots, &link.children);
        for (index, member) in template.members.iter().enumerate() {
            let mut entry = link.overrides.remove(&member.spelled).unwrap_or_default();
            match subject.slots[index] {
                Some(slot) => entry = self.entry(&mut subject, member, slot, entry),
                // One that went with its parent needs no word of its own.
                None => {
                    entry.is_removed |=
                        member.parent.is_none_or(|parent| subject.slots[parent].is_some());
                    // Those that are still here had left it, and must not go with it on loading.
                    if !entry.is_removed {
                        entry
                            .children
                            .retain(|child| host.tree.slot(NodeId::spelled(child)).is_none());
                    }
                }
            }
            if !entry.is_empty() {
                link.overrides.insert(member.spelled.clone(), entry);
            }
        }
        Some(link)
    }

    /// The children of `holder` from the first that is not where the prefab would put it.
    fn children(
        &self,
        subject: &Subject<'_>,
        holder: Slot,
        base: &[usize],
        before: &[SmolStr],
    ) -> Vec<SmolStr> {
        let (host, tree) = (self.host, &self.host.tree);
        let owner = |slot| host.owner(tree.node(slot).id).map(|(owner, _)| owner);
        let holder_id = tree.node(holder).id;
        let is_instance = holder_id == subject.id;
        // A member that is an instance too accounts for its own members.
        let has_own_members = !is_instance && host.prefabs.loaded.contains_key(&holder_id);
        let live = tree
            .children(holder)
            .filter(|&child| !has_own_members || owner(child) != Some(holder_id));
        let mut in_order = base.iter().map(|&index| subject.slots[index]);
        let mut tail: Vec<_> =
            live.skip_while(|&child| in_order.any(|base| base == Some(child))).collect();
        // The instance's own children follow the members without being listed.
        if is_instance && tail.iter().all(|&child| owner(child) != Some(subject.id)) {
            tail.clear();
        }
        let is_gone = |spelled: &&SmolStr| {
            let member = subject.scope.member(spelled).map(NodeId::spelled);
            member.is_some_and(|id| !subject.expansion.template.index.contains_key(&id))
                && tree.slot(NodeId::spelled(spelled)).is_none()
        };
        let listed = tail.into_iter().map(|child| tree.labels.spell(tree.node(child).id));
        listed.chain(before.iter().filter(is_gone).cloned()).collect()
    }

    fn entry(
        &mut self,
        subject: &mut Subject<'_>,
        member: &Member,
        slot: Slot,
        before: Entry,
    ) -> Entry {
        let node = self.host.tree.node(slot);
        let overridden = |key: &str| {
            let is_overridden = before.has_key(key) || node_keys::differs(node, &member.node, key);
            is_overridden.then(|| (key.into(), node_keys::read(node, key)))
        };
        let mut keys = Members::from_iter(overridden("name"));
        let is_pinned = |key: &str| before.has_key(key);
        keys.extend(pose_keys::differences(&member.node.pose(), &node.pose(), is_pinned));
        keys.extend(overridden("visible"));
        if node.link().is_some() || member.node.link().is_some() {
            keys.extend(self.inner_link(slot).map(|link| (INSTANCE.into(), link)));
        }
        let is_unknown = |key: &str| key != INSTANCE && !node_keys::OVERRIDABLE_KEYS.contains(&key);
        keys.extend(before.keys.iter().filter(|(key, _)| is_unknown(key)).cloned());
        Entry {
            is_removed: false,
            keys,
            children: self.children(subject, slot, &member.children, &before.children),
            components: self.components(subject, member, slot, before.components),
        }
    }

    /// How the link of a member that is an instance itself differs from the prefab's.
    fn inner_link(&mut self, slot: Slot) -> Option<Json> {
        let base = inherited_link(self.host, self.host.tree.node(slot).id);
        match (self.link(slot), base) {
            (None, _) => Some(Json::Null),
            (Some(link), None) => Some(link.to_json()),
            (Some(mut link), Some(base)) => {
                link.respell_as(&base, &self.host.prefabs.home);
                if link.undoes(&base) {
                    let message = "an override that the outer prefab gives this instance has been undone, which cannot be saved; it will apply again on loading";
                    self.findings
                        .warning(Site::node(slot), Problem::new(DiagnosticKind::NotKept, message));
                }
                Some(link.without(&base).to_json())
                    .filter(|difference| *difference != base.clone().without(&base).to_json())
            }
        }
    }

    fn components(
        &mut self,
        subject: &mut Subject<'_>,
        member: &Member,
        slot: Slot,
        before: BTreeMap<SmolStr, Change>,
    ) -> BTreeMap<SmolStr, Change> {
        let is_unapplied = |key: &SmolStr| {
            subject.expansion.unapplied.contains(&(member.spelled.clone(), key.clone()))
        };
        let (mut changes, pinned): (BTreeMap<_, _>, BTreeMap<_, _>) =
            before.into_iter().partition(|(key, _)| is_unapplied(key));
        let pin = |name: &str| pinned.iter().find(|(key, _)| split_key(key).0 == name);
        let (host, mut fresh) = (self.host, Vec::new());
        for (column, row) in host
            .rows(slot)
            .filter(|(column, _)| self.types.is_none_or(|types| types.has(column.info)))
            .collect::<Vec<_>>()
        {
            let (name, base) = (column.info.name(), member.base(column.info.name()));
            if (pin(name).is_some() || !self.is_untouched(subject, base, column, row))
                && let Some((live, lost)) = self.live_payload(column, row)
            {
                let base = base.map(|base| self.base_payload(subject, base));
                let mut change = difference(
                    &live,
                    base.as_ref(),
                    struct_fields(column.info).is_some(),
                    pin(name),
                );
                let inherited = subject.inherited.as_ref();
                let inherited =
                    inherited.and_then(|link| link.change(&member.spelled, &live.key(name)));
                if let Some((change, inherited)) = change.as_mut().zip(inherited) {
                    let context = &subject.expansion.template.context;
                    change.spell_as(inherited, &live.json, |json| {
                        let payload = Payload { version: live.version, json };
                        Some(self.as_saved(column.info, &payload, context)?.json)
                    });
                }
                self.report_lost(slot, name, lost, change.as_ref());
                fresh.extend(change.map(|change| (live.key(name), change)));
            }
        }
        for (name, live) in host.tree.node(slot).payloads() {
            let base = member.base(name).map(|base| base.payload_in(&subject.scope));
            let has_fields = matches!(pin(name), Some((_, Change::Set { .. })));
            fresh.extend(
                difference(live, base.as_ref(), has_fields, pin(name))
                    .map(|change| (live.key(name), change)),
            );
        }
        let removed = member.components.iter().filter(|base| !host.has_component(slot, &base.name));
        fresh.extend(removed.map(|base| (base.name.clone(), Change::Removed)));
        for (key, change) in fresh {
            if changes.insert(key.clone(), change).is_some() {
                let message = "an override of this component that could not be applied is replaced by the new one";
                self.findings.warning(
                    Site::component(slot, &key),
                    Problem::new(DiagnosticKind::NotKept, message),
                );
            }
        }
        changes
    }

    /// Whether a component is certainly as the prefab has it. This spares most of them any JSON.
    fn is_untouched(
        &mut self,
        subject: &mut Subject<'_>,
        base: Option<&Base>,
        column: &Column,
        row: usize,
    ) -> bool {
        let Some((base, packed)) = base.and_then(|base| Some((base, base.packed.as_ref()?))) else {
            return false;
        };
        let (encoder, decoding) = (&mut self.codec.encoder, &mut subject.decoding);
        encoder.clear();
        if column.has_residue(column.holders()[row]) || column.encode(row, encoder).is_err() {
            return false;
        }
        self.references.extend(&encoder.references);
        if !base.has_references {
            return encoder.bytes == *packed;
        }
        let (scratch, live_length) = (self.scratch.get_or_add(column.info), encoder.bytes.len());
        let is_encoded = scratch
            .decode(Slot::SCENE, &mut Decoder::new(packed, decoding))
            .and_then(|()| scratch.encode(0, encoder))
            .is_ok();
        scratch.remove(Slot::SCENE);
        is_encoded && encoder.bytes[..live_length] == encoder.bytes[live_length..]
    }

    fn live_payload(&mut self, column: &Column, row: usize) -> Option<(Payload, Vec<FieldPath>)> {
        self.codec.encoder.clear();
        let result = column.payload(row, &mut self.codec.encoder, &self.host.tree.labels);
        self.references.extend(&self.codec.encoder.references);
        let site = || Site::component(column.holders()[row], column.info.name());
        result.map_err(|fault| self.findings.error(site(), fault)).ok()
    }

    /// Sets and maps that are sorted by id come in another order in each instance.
    fn base_payload(&mut self, subject: &Subject<'_>, base: &Base) -> Payload {
        let payload = base.payload_in(&subject.scope);
        let info = base.info.filter(|_| base.has_references);
        let context = &subject.expansion.template.context;
        info.and_then(|info| self.as_saved(info, &payload, context)).unwrap_or(payload)
    }

    /// What loading a payload in `context` and saving it would give.
    fn as_saved(
        &mut self,
        info: &'static ComponentInfo,
        payload: &Payload,
        context: &Context,
    ) -> Option<Payload> {
        self.codec.decoding.context = context.clone();
        let scratch = self.scratch.get_or_add(info);
        let decoded =
            scratch.decode_payload(Slot::SCENE, payload, &mut self.codec, &mut Labels::default());
        let saved = decoded
            .ok()
            .and_then(|_| scratch.payload(0, &mut self.codec.encoder, &self.host.tree.labels).ok());
        scratch.remove(Slot::SCENE);
        saved.map(|(saved, _)| saved)
    }

    fn report_lost(
        &mut self,
        slot: Slot,
        name: &str,
        lost: Vec<FieldPath>,
        change: Option<&Change>,
    ) {
        for path in lost.into_iter().filter(|_| change.is_some()) {
            self.findings.warning(Site::component(slot, name), Problem::not_kept(path));
        }
    }
}

/// The link that a member has from its prefab.
fn inherited_link(host: &Host, member: NodeId) -> Option<Link> {
    let (owner, index) = host.owner(member)?;
    let node = host.prefabs.loaded[&owner].template.members[index].node_in(&host.scope(owner));
    Link::parse(node.link()?).ok()
}

/// The override that turns `base` into `live`, and that keeps what is `pinned` overridden.
fn difference(
    live: &Payload,
    base: Option<&Payload>,
    has_fields: bool,
    pinned: Option<(&SmolStr, &Change)>,
) -> Option<Change> {
    let whole = || Change::Value(live.json.clone());
    let Some(base) = base.filter(|base| base.version == live.version) else { return Some(whole()) };
    let (pins, old_base) = match pinned {
        Some((_, Change::Value(_))) => return Some(whole()),
        Some((key, Change::Set { fields, base })) => {
            (fields.as_slice(), base.as_ref().filter(|_| split_key(key).1 == live.version))
        }
        _ => (&[][..], None),
    };
    let Some(members) = live.json.as_object().filter(|_| has_fields) else {
        return (live != base || !pins.is_empty()).then(whole);
    };
    let is_pinned = |key: &str| pins.iter().any(|(pin, _)| pin == key);
    let overridden =
        members.iter().filter(|(key, value)| is_pinned(key) || base.json.get(key) != Some(value));
    let fields: Members = overridden.cloned().collect();
    // While the same fields are set, the old base serves, and an edit of the prefab changes no line here.
    let old_base = old_base.filter(|_| fields.iter().all(|(key, _)| is_pinned(key)));
    (!fields.is_empty())
        .then(|| Change::Set { base: Some(old_base.unwrap_or(&base.json).clone()), fields })
}
