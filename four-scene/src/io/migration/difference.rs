//! Reading the new override off a stand-in's migrated variants.

use std::collections::BTreeSet;

use foldhash::HashMap;
use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::stand_in::StandIn;
use super::trial::Family;
use crate::base::error::{Step, ValuePath};
use crate::base::id::{NodeId, Scope};
use crate::codec::component::{NameUse, Payload, TypeTable};
use crate::codec::json::{ByKey, Members, set_members};
use crate::codec::parts::Grain;
use crate::format::prefab::struct_fields;
use crate::model::link::{
    ComponentKey, ComponentOverride, Fields, MemberOverride, Reach, pose_keys,
};
use crate::model::node::{Node, OVERRIDABLE_KEYS, PoseKey, node_key_differs, read_node_key};

/// A node in each variant of a [`StandIn`].
#[derive(Clone, Copy)]
struct Variants<'v> {
    base: &'v Node,
    edited: &'v Node,
    contrast: &'v Node,
}

impl<'v> Variants<'v> {
    fn payloads(self, name: &str) -> [Option<&'v Payload>; 3] {
        [self.base, self.edited, self.contrast].map(|node| node.details().payloads.get(name))
    }

    fn names(self) -> BTreeSet<&'v str> {
        self.base.payloads().chain(self.edited.payloads()).map(|(name, _)| name).collect()
    }
}

/// What a migration has made of one member's override.
#[derive(Default)]
pub(super) struct Migrated {
    pub edits: MemberOverride,
    /// The overrides of the members that it spawns below this one.
    pub spawned: Vec<(SmolStr, MemberOverride)>,
    /// The components that it has changed, added or removed.
    pub changed: Vec<SmolStr>,
    pub lost_pins: Vec<SmolStr>,
}

pub(super) struct Comparison<'c> {
    pub types: &'c TypeTable,
    pub scope: &'c Scope,
    pub member: &'c str,
    pub edits: &'c MemberOverride,
    pub stand_in: &'c StandIn,
    pub base: &'c Family,
    pub edited: &'c Family,
    /// `None` if the stand-in has no such variant, or the migration has failed on it.
    pub contrast: Option<&'c Family>,
}

impl Comparison<'_> {
    /// The error says why no override can express the difference.
    pub fn migrated(&self) -> Result<Migrated, String> {
        let mut migrated = Migrated { edits: self.edits.clone(), ..Migrated::default() };
        let (base, edited) = match (self.base.nodes.first(), self.edited.nodes.first()) {
            (Some(base), Some(edited)) => (base, edited),
            (None, Some(_)) => return Err("it removes the member from the prefab".into()),
            (base, None) => {
                migrated.edits.is_removed |= base.is_some();
                return Ok(migrated);
            }
        };
        let contrast = self.contrast.and_then(|it| it.nodes.first());
        let StandIn { base: old_base, edited: old_edited, contrast: old_contrast, .. } =
            self.stand_in;
        let old_contrast = old_contrast.as_ref().filter(|_| contrast.is_some());
        let before = Variants {
            base: old_base,
            edited: old_edited,
            contrast: old_contrast.unwrap_or(old_edited),
        };
        let after = Variants { base, edited, contrast: contrast.unwrap_or(edited) };
        migrated.edits.keys = node_keys(Some(before), after, &self.edits.keys);
        self.components(before, after, &mut migrated)?;
        self.spawned(&mut migrated)?;
        Ok(migrated)
    }

    fn components(
        &self,
        before: Variants<'_>,
        after: Variants<'_>,
        migrated: &mut Migrated,
    ) -> Result<(), String> {
        let mut names = before.names();
        names.extend(after.names());
        names.retain(|name| before.payloads(name) != after.payloads(name));
        if let Some(name) = self
            .stand_in
            .borrowed
            .iter()
            .find(|it| names.contains(it.as_str()))
            .filter(|name| before.payloads(name)[0] != after.payloads(name)[0])
        {
            return Err(format!("it needs the member's `{name}` as that was before"));
        }
        let pins = self.plain_pins(before, after, &names, &mut migrated.lost_pins);
        let components = &mut migrated.edits.components;
        let outdated = self.stand_in.used.iter().filter(|key| names.contains(key.name()));
        outdated.for_each(|key| _ = components.remove(key));
        let has_base = self.stand_in.baseless.is_empty();
        for &name in &names {
            let pins = pins.iter().filter(|(component, _)| *component == name);
            let pins = Vec::from_iter(pins.map(|(_, path)| &path[..]));
            if let Some((key, change)) = self.component(name, after, &pins, has_base)
                && components.insert(key, change).is_some()
            {
                return Err(format!("an override of `{name}` that is being kept is in the way"));
            }
        }
        names.retain(|name| before.payloads(name)[1] != after.payloads(name)[1]);
        migrated.changed = names.into_iter().map(SmolStr::new).collect();
        Ok(())
    }

    /// Finds the pins that the contrast does not show: in the same field, or else by their value.
    fn plain_pins<'v>(
        &'v self,
        before: Variants<'v>,
        after: Variants<'v>,
        changed: &BTreeSet<&'v str>,
        lost: &mut Vec<SmolStr>,
    ) -> BTreeSet<(&'v str, ValuePath)> {
        let fields = |node: &'v Node, name: &'v str| {
            let payload = node.details().payloads.get(name);
            let members = payload.and_then(|it| it.json.unmarked().as_object());
            members.unwrap_or_default().iter().map(move |(field, it)| ((name, field.as_str()), it))
        };
        let of = |node| HashMap::from_iter(changed.iter().flat_map(|name| fields(node, name)));
        let (old_base, old, new) = (of(before.base), of(before.edited), of(after.edited));
        let mut by_value = HashMap::default();
        for (&place, &value) in new.iter().filter(|(place, it)| old.get(place) != Some(it)) {
            by_value.entry(value).and_modify(|only| *only = None).or_insert(Some(place));
        }
        let is_shown = self.contrast.is_some();
        let plain = BTreeSet::from_iter(self.stand_in.plain_pins.iter().map(|(a, b)| (&**a, b)));
        let mut found = BTreeSet::new();
        for key in self.stand_in.used.iter().filter(|key| changed.contains(key.name())) {
            let ComponentOverride::Set { fields, .. } = &self.edits.components[key] else {
                continue;
            };
            for (path, value) in fields.iter() {
                let name = key.name();
                let [was_there, is_there] =
                    [(before.base, &old_base), (after.edited, &new)].map(|(node, top_level)| {
                        match &path[..] {
                            [Step::Key(field)] => top_level.get(&(name, field.as_str())).copied(),
                            _ => node.details().payloads.get(name)?.json.field(path),
                        }
                    });
                if was_there != Some(value) || is_shown && !plain.contains(&(name, path)) {
                    continue;
                }
                let by_value = by_value.get(value).copied().flatten();
                let by_value = by_value.map(|(name, field)| (name, ValuePath::of_keys(&[field])));
                match by_value.or(is_there.map(|_| (name, path.clone()))) {
                    Some(place) => _ = found.insert(place),
                    None => lost.push(path.spelled().into()),
                }
            }
        }
        found
    }

    fn component(
        &self,
        name: &str,
        after: Variants<'_>,
        pins: &[&[Step]],
        has_base: bool,
    ) -> Option<(ComponentKey, ComponentOverride)> {
        let [base, edited, contrast] = after.payloads(name);
        let Some(edited) = edited else {
            return base.map(|_| (ComponentKey::new(name, 1), ComponentOverride::Removed));
        };
        let key = ComponentKey::new(name, edited.version);
        let whole = || Some((key.clone(), ComponentOverride::Value(edited.json.clone())));
        let Some((base, contrast)) = base.zip(contrast) else { return whole() };
        let info = match self.types.get(name) {
            Some(NameUse::Type(info)) if info.version() == edited.version => Some(info),
            _ => None,
        };
        let in_edited = ByKey::of(edited.json.unmarked());
        let keeps_fields = |old: &[(SmolStr, _)]| old.iter().all(|(field, _)| in_edited.has(field));
        let has_fields = info.is_none_or(|info| struct_fields(info).is_some())
            && edited.json.unmarked().as_object().is_some()
            && base.json.unmarked().as_object().is_some_and(keeps_fields);
        // A field that was overridden whole stays so, wherever it goes.
        let is_deep =
            |it: &_| matches!(it, ComponentOverride::Set { fields, .. } if fields.is_deep());
        let reach = match (has_fields, self.edits.components.values().any(is_deep)) {
            (true, true) => Some(Reach::BelowFields),
            (true, false) => Some(Reach::TopLevel),
            (false, is_deep) => is_deep.then_some(Reach::Grain),
        };
        let versions = |it: &Payload| (it.version, it.json.version());
        match reach.filter(|_| versions(base) == versions(edited)) {
            Some(reach) => {
                let grain = Grain::of_payload(info, edited.version);
                let shown =
                    Fields::between([&contrast.json, &edited.json], [].into_iter(), grain, reach);
                let pins = pins.iter().copied().chain(shown.paths());
                let fields = Fields::between([&base.json, &edited.json], pins, grain, reach);
                let change = ComponentOverride::of(fields, || has_base.then(|| base.json.clone()));
                change.map(|change| (key, change))
            }
            _ if [base, contrast] == [edited; 2] => None,
            _ => whole(),
        }
    }

    /// A node that is made of a stand-in is one that the prefab's own migration gives the member.
    fn spawned(&self, migrated: &mut Migrated) -> Result<(), String> {
        let by_id = |family: &'_ Family| -> HashMap<NodeId, usize> {
            family.nodes.iter().map(|node| node.id).zip(0..).collect()
        };
        let (in_base, in_edited) = (by_id(self.base), by_id(self.edited));
        if self.edited.nodes.iter().any(|node| !in_base.contains_key(&node.id)) {
            return Err("it makes a node of the override, which the prefab does not have".into());
        }
        let in_contrast = self.contrast.map(by_id).unwrap_or_default();
        let (prefix, own) = self.member.split_at(self.member.rfind('/').map_or(0, |at| at + 1));
        let mut ids = vec![NodeId::spelled(own)];
        let mut spellings = HashMap::default();
        for (base, (origin, name, number)) in self.base.nodes[1..].iter().zip(&self.base.origins) {
            let id = NodeId::derived(Some(ids[*origin]), name, *number);
            ids.push(id);
            let member = format_smolstr!("{prefix}{id}");
            spellings.insert(base.id.to_smolstr(), self.scope.spell(&member));
            let mut edits = MemberOverride::default();
            match in_edited.get(&base.id).map(|&at| &self.edited.nodes[at]) {
                None => edits.is_removed = true,
                Some(edited) => {
                    let contrast = self.contrast.zip(in_contrast.get(&base.id));
                    let contrast = contrast.map_or(edited, |(family, &at)| &family.nodes[at]);
                    let after = Variants { base, edited, contrast };
                    edits.keys = node_keys(None, after, &Members::new());
                    let names = after.names().into_iter();
                    edits.components =
                        names.filter_map(|it| self.component(it, after, &[], true)).collect();
                }
            }
            migrated.spawned.extend((!edits.is_empty()).then_some((member, edits)));
        }
        if !spellings.is_empty() {
            let spawned = migrated.spawned.iter_mut().map(|(_, edits)| edits);
            let changes =
                spawned.chain([&mut migrated.edits]).flat_map(|it| it.components.values_mut());
            for json in changes.flat_map(ComponentOverride::json_mut) {
                json.redirect_references(&|spelled| spellings.get(spelled).cloned());
            }
        }
        Ok(())
    }
}

/// The overridden node keys. Those of `old` stay overridden, and keep their digits if they can.
fn node_keys(before: Option<Variants<'_>>, after: Variants<'_>, old: &Members) -> Members {
    let (old_keys, mut new) = (ByKey::new(old), Members::new());
    let is_changed = |key: &str| {
        before.is_none_or(|it| {
            node_key_differs(it.base, after.base, key)
                || node_key_differs(it.edited, after.edited, key)
                || node_key_differs(it.contrast, after.contrast, key)
        })
    };
    let is_pinned =
        |key: &str| old_keys.has(key) || node_key_differs(after.edited, after.contrast, key);
    for key in ["name", "visible"] {
        if is_changed(key) && (is_pinned(key) || node_key_differs(after.base, after.edited, key)) {
            new.push((key.into(), read_node_key(after.edited, key)));
        }
    }
    if PoseKey::ALL.iter().any(|key| is_changed(key.name())) {
        new.extend(pose_keys::differences(&after.base.pose(), &after.edited.pose(), is_pinned));
    }
    let mut keys = old.clone();
    set_members(&mut keys, new);
    if keys.len() > old.len() {
        let place = |key: &str| OVERRIDABLE_KEYS.iter().position(|it| *it == key);
        keys.sort_by_key(|(key, _)| place(key).unwrap_or(usize::MAX));
    }
    keys
}
