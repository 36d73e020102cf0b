//! The value of the node key `instance`. `docs/text-format.md` specifies it.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::pose_keys;
use crate::error::Place;
use crate::json::{Json, Members, reserved};
use crate::wire::Problem;

const LAZY: &str = "lazy";

#[derive(Clone, Default)]
pub(crate) struct Link {
    pub source: SmolStr,
    pub is_lazy: bool,
    /// As [`Entry::children`], for the instance's own node.
    pub children: Vec<SmolStr>,
    /// By the member's id in the prefab.
    pub overrides: BTreeMap<SmolStr, Entry>,
    unknown: Members,
}

/// How one member differs from the prefab.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Entry {
    pub is_removed: bool,
    /// Node keys, such as `position`.
    pub keys: Members,
    /// The nodes that follow the member's other children, in order: added, moved or reordered ones.
    pub children: Vec<SmolStr>,
    /// By `name` or `name@version`.
    pub components: BTreeMap<SmolStr, Change>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Change {
    Removed,
    /// A component that is added, or whose payload has no fields to set.
    Value(Json),
    /// `base` is the prefab's whole payload from when this was made, since migrations need one.
    Set {
        fields: Members,
        base: Option<Json>,
    },
    /// A newer build's, kept as it is.
    Unknown(Json),
}

fn object<'j>(json: &'j Json, path: &[Place<'_>]) -> Result<&'j [(SmolStr, Json)], Problem> {
    json.as_object().ok_or_else(|| Problem::mismatch("an object", json).within(path))
}

fn flag(json: &Json, key: &str) -> Result<bool, Problem> {
    match json {
        Json::Bool(flag) => Ok(*flag),
        other => Err(Problem::mismatch("true or false", other).within(&[Place::Key(key)])),
    }
}

fn references(json: &Json) -> Result<Vec<SmolStr>, Problem> {
    let spelled = |item: &Json| item.as_node_reference().map(SmolStr::new);
    let items =
        if let Json::Array(items) = json { items.iter().map(spelled).collect() } else { None };
    items.ok_or_else(|| {
        Problem::mismatch("a list of node references", json).within(&[Place::Key("children")])
    })
}

fn put_references(members: &mut Members, children: &[SmolStr]) {
    if !children.is_empty() {
        let items = children.iter().map(|id| Json::wrap(reserved::NODE, Json::String(id.clone())));
        members.push(("children".into(), Json::Array(items.collect())));
    }
}

impl Link {
    pub fn new(source: &str, is_lazy: bool) -> Self {
        Self { source: source.into(), is_lazy, ..Self::default() }
    }

    pub fn parse(json: &Json) -> Result<Self, Problem> {
        let mut link = Self::default();
        for (key, value) in object(json, &[])? {
            match (key.as_str(), value) {
                ("source", Json::String(source)) if !source.is_empty() => {
                    link.source = source.clone()
                }
                ("source", _) => {
                    return Err(Problem::mismatch("a path", value).within(&[Place::Key(key)]));
                }
                (LAZY, _) => link.is_lazy = flag(value, key)?,
                ("children", _) => link.children = references(value)?,
                ("overrides", _) => {
                    for (member, entry) in object(value, &[Place::Key(key)])? {
                        let entry = Entry::parse(entry).map_err(|problem| {
                            problem.within(&[Place::Key(key), Place::Key(member)])
                        })?;
                        link.overrides.insert(member.clone(), entry);
                    }
                }
                _ => link.unknown.push((key.clone(), value.clone())),
            }
        }
        if link.source.is_empty() {
            return Err(Problem::missing("source"));
        }
        Ok(link)
    }

    /// Whether a link is lazy, without parsing the rest of it.
    pub fn is_lazy_in(json: &Json) -> bool {
        json.get(LAZY) == Some(&Json::Bool(true))
    }

    pub fn change(&self, member: &str, key: &str) -> Option<&Change> {
        self.overrides.get(member)?.components.get(key)
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        self.unknown.iter().map(|(key, _)| key.as_str())
    }

    /// The keys of its overrides that no node has, each after its member.
    pub fn unknown_override_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        let keys = self.overrides.iter().flat_map(|(member, entry)| {
            entry.keys.iter().map(move |(key, _)| (member.as_str(), key.as_str()))
        });
        keys.filter(|(_, key)| {
            *key != crate::host::INSTANCE && !super::OVERRIDABLE_KEYS.contains(key)
        })
    }

    pub fn to_json(&self) -> Json {
        let mut members: Members = vec![("source".into(), Json::String(self.source.clone()))];
        members.extend(self.is_lazy.then(|| (LAZY.into(), Json::Bool(true))));
        put_references(&mut members, &self.children);
        let entries = self.overrides.iter().filter(|(_, entry)| !entry.is_empty());
        let entries: Members =
            entries.map(|(member, entry)| (member.clone(), entry.to_json())).collect();
        members.extend((!entries.is_empty()).then(|| ("overrides".into(), Json::Object(entries))));
        members.extend(self.unknown.iter().cloned());
        Json::Object(members)
    }

    /// The link of a placeholder within a prefab, with what an outer file says of it on top.
    pub fn overlaid(mut self, outer: Self) -> Self {
        if self.source != outer.source {
            return outer;
        }
        for (member, outer) in outer.overrides {
            let entry = self.overrides.entry(member).or_default();
            entry.is_removed |= outer.is_removed;
            pose_keys::overlay(&mut entry.keys, outer.keys);
            if !outer.children.is_empty() {
                entry.children = outer.children;
            }
            for (key, change) in outer.components {
                let change = change.over(entry.components.remove(&key));
                entry.components.insert(key, change);
            }
        }
        let children = if outer.children.is_empty() { self.children } else { outer.children };
        Self { children, overrides: self.overrides, ..outer }
    }

    /// Whether this lacks an override that `inner` has, which no overlay can express. Components
    /// and fields are only counted, since loading may have renamed them.
    pub fn undoes(&self, inner: &Self) -> bool {
        let nothing = Entry::default();
        let undoes_entry = |(member, inner): (&SmolStr, &Entry)| {
            let entry = self.overrides.get(member).unwrap_or(&nothing);
            let lacks_a_field =
                |(key, inner): (&SmolStr, &Change)| match (entry.components.get(key), inner) {
                    (Some(Change::Set { fields, .. }), Change::Set { fields: inner, .. }) => {
                        fields.len() < inner.len()
                    }
                    _ => false,
                };
            !entry.is_removed
                && (inner.is_removed
                    || inner.keys.iter().any(|(key, _)| !entry.has_key(key))
                    || entry.children.is_empty() && !inner.children.is_empty()
                    || entry.components.len() < inner.components.len()
                    || inner.components.iter().any(lacks_a_field))
        };
        self.source == inner.source
            && (self.children.is_empty() && !inner.children.is_empty()
                || inner.overrides.iter().any(undoes_entry))
    }

    /// What has to be overlaid on `inner` to give this.
    pub fn without(mut self, inner: &Self) -> Self {
        if self.source != inner.source {
            return self;
        }
        if self.children == inner.children {
            self.children.clear();
        }
        for (member, entry) in &mut self.overrides {
            let Some(inner) = inner.overrides.get(member) else { continue };
            entry.is_removed &= !inner.is_removed;
            pose_keys::subtract(&mut entry.keys, &inner.keys);
            if entry.children == inner.children {
                entry.children.clear();
            }
            entry.components.retain(|key, change| match (change, inner.components.get(key)) {
                (Change::Set { fields, .. }, Some(Change::Set { fields: inner, .. })) => {
                    fields.retain(|field| !inner.contains(field));
                    !fields.is_empty()
                }
                (change, inner) => Some(&*change) != inner,
            });
        }
        self
    }
}

/// Replaces the member of this key, or adds it.
pub(crate) fn set_member(members: &mut Members, key: &str, value: Json) {
    match members.iter_mut().find(|(name, _)| name == key) {
        Some((_, old)) => *old = value,
        None => members.push((key.into(), value)),
    }
}

impl Entry {
    fn parse(json: &Json) -> Result<Self, Problem> {
        let mut entry = Self::default();
        for (key, value) in object(json, &[])? {
            match key.as_str() {
                "removed" => entry.is_removed = flag(value, key)?,
                "children" => entry.children = references(value)?,
                "components" => {
                    let changes = object(value, &[Place::Key(key)])?.iter();
                    entry.components =
                        changes.map(|(key, change)| (key.clone(), Change::parse(change))).collect();
                }
                _ => entry.keys.push((key.clone(), value.clone())),
            }
        }
        Ok(entry)
    }

    pub fn is_empty(&self) -> bool {
        !self.is_removed
            && self.keys.is_empty()
            && self.children.is_empty()
            && self.components.is_empty()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|(name, _)| name == key)
    }

    pub fn set_key(&mut self, key: &str, value: Json) {
        set_member(&mut self.keys, key, value);
    }

    fn to_json(&self) -> Json {
        let mut members =
            Members::from_iter(self.is_removed.then(|| ("removed".into(), Json::Bool(true))));
        members.extend(self.keys.iter().cloned());
        put_references(&mut members, &self.children);
        if !self.components.is_empty() {
            let changes =
                self.components.iter().map(|(key, change)| (key.clone(), change.to_json()));
            members.push(("components".into(), Json::Object(changes.collect())));
        }
        Json::Object(members)
    }
}

impl Change {
    fn parse(json: &Json) -> Self {
        let count = json.as_object().map_or(0, <[_]>::len);
        match (json.sole_member(), json.get("set"), json.get("base")) {
            (Some(("removed", Json::Bool(true))), ..) => Self::Removed,
            (Some(("value", value)), ..) => Self::Value(value.clone()),
            (_, Some(Json::Object(fields)), base) if count == 1 + usize::from(base.is_some()) => {
                Self::Set { fields: fields.clone(), base: base.cloned() }
            }
            _ => Self::Unknown(json.clone()),
        }
    }

    fn to_json(&self) -> Json {
        match self {
            Self::Removed => Json::wrap("removed", Json::Bool(true)),
            Self::Value(value) => Json::wrap("value", value.clone()),
            Self::Set { fields, base } => {
                let base = base.iter().map(|base| ("base".into(), base.clone()));
                Json::Object(
                    [("set".into(), Json::Object(fields.clone()))]
                        .into_iter()
                        .chain(base)
                        .collect(),
                )
            }
            Self::Unknown(json) => json.clone(),
        }
    }

    /// Takes the spelling of `inherited` for each value that is still what that says, so that it does
    /// not pass for an edit. `live` is the whole payload, and `as_saved` loads and saves another.
    pub(super) fn spell_as(
        &mut self,
        inherited: &Self,
        live: &Json,
        as_saved: impl FnOnce(Json) -> Option<Json>,
    ) {
        match (self, inherited, live) {
            (Self::Value(value), Self::Value(theirs), _) => {
                let is_same = value == theirs || as_saved(theirs.clone()).as_ref() == Some(value);
                if is_same {
                    value.clone_from(theirs);
                }
            }
            (Self::Set { fields, .. }, Self::Set { fields: theirs, .. }, Json::Object(live)) => {
                let mut whole = live.clone();
                theirs.iter().for_each(|(key, value)| set_member(&mut whole, key, value.clone()));
                let Some(saved) = (whole != *live).then(|| as_saved(Json::Object(whole))).flatten()
                else {
                    return;
                };
                for (key, value) in fields.iter_mut().filter(|(key, it)| saved.get(key) == Some(it))
                {
                    if let Some((_, spelled)) = theirs.iter().find(|(other, _)| other == key) {
                        value.clone_from(spelled);
                    }
                }
            }
            _ => {}
        }
    }

    /// This change after an `inner` one of the same component.
    fn over(self, inner: Option<Self>) -> Self {
        match (self, inner) {
            (Self::Set { fields: outer, base }, Some(Self::Set { mut fields, .. })) => {
                outer.into_iter().for_each(|(key, value)| set_member(&mut fields, &key, value));
                Self::Set { fields, base }
            }
            (outer, _) => outer,
        }
    }
}
