//! An instance's link: its source, and how its members differ from the prefab.

mod fields;
mod json;
mod overlay;
pub(crate) mod pose_keys;
mod sources;

use std::collections::BTreeMap;
use std::ops::Deref;

use smol_str::SmolStr;

pub(crate) use fields::{BASE, Fields, Reach, SET, SET_AT};
pub(crate) use json::{has_deep_overrides, redirect_children, visit_changes, visit_changes_mut};
pub(crate) use sources::{AnyLink, rewrite_sources};

use crate::codec::component::{join_key, split_key};
use crate::codec::json::{Json, Members};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Link {
    pub source: SmolStr,
    pub is_lazy: bool,
    /// Whether it takes the place of the link that a prefab gives the node, and does not go on top.
    pub replaces: bool,
    /// As [`MemberOverride::children`], for the instance's own node.
    pub children: Vec<SmolStr>,
    /// By the member's id in the prefab.
    pub overrides: BTreeMap<SmolStr, MemberOverride>,
    pub unknown_keys: Members,
}

/// How one member differs from the prefab.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MemberOverride {
    pub is_removed: bool,
    /// As [`Link::replaces`], for this member alone.
    pub replaces: bool,
    /// Node keys, such as `position`.
    pub keys: Members,
    pub link: Option<MemberLink>,
    /// The nodes that follow the member's other children, in order: added, moved or reordered ones.
    pub children: Vec<SmolStr>,
    pub components: BTreeMap<ComponentKey, ComponentOverride>,
}

/// What an override says of a member as an instance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MemberLink {
    /// The prefab has it as a placeholder, and here it is an ordinary member.
    Cut,
    To(Box<Link>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ComponentOverride {
    Removed,
    /// A component that is added, or whose payload has no fields to set.
    Value(Json),
    /// `base` is the prefab's whole payload from when this was made, since migrations need one.
    Set {
        fields: Fields,
        base: Option<Json>,
    },
    /// A newer build's, or one that could not be migrated. It is kept as it is.
    Unknown(Json),
}

/// `name` or `name@version`. Keys sort as they are spelled, which is their order in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ComponentKey {
    spelled: SmolStr,
    name_length: usize,
    pub version: u32,
}

impl ComponentKey {
    pub fn new(name: &str, version: u32) -> Self {
        Self { spelled: join_key(name, version), name_length: name.len(), version }
    }

    pub fn parse(spelled: &SmolStr) -> Self {
        let (name, version) = split_key(spelled);
        Self { spelled: spelled.clone(), name_length: name.len(), version }
    }

    pub fn name(&self) -> &str {
        &self.spelled[..self.name_length]
    }
}

impl Deref for ComponentKey {
    type Target = str;

    fn deref(&self) -> &str {
        &self.spelled
    }
}

impl Link {
    pub fn new(source: &str, is_lazy: bool) -> Self {
        Self { source: source.into(), is_lazy, ..Self::default() }
    }

    pub fn component(&self, member: &str, key: &ComponentKey) -> Option<&ComponentOverride> {
        self.overrides.get(member)?.components.get(key)
    }

    /// The links that its overrides give to members, each after its member.
    pub fn inner_links(&self) -> impl Iterator<Item = (&SmolStr, &Self)> {
        self.overrides.iter().filter_map(|(member, edits)| Some((member, edits.inner_link()?)))
    }

    /// Gives `visit` the spelling of each node that it refers to, at any depth.
    pub fn visit_references(&self, visit: &mut dyn FnMut(&str)) {
        self.children.iter().for_each(|child| visit(child));
        for edits in self.overrides.values() {
            edits.children.iter().for_each(|child| visit(child));
            edits.inner_link().inspect(|inner| inner.visit_references(visit));
        }
        let mut search = |json: &Json| json.visit_references(&mut |_, spelled| visit(spelled));
        self.unknown_keys.iter().for_each(|(_, json)| search(json));
        for edits in self.overrides.values() {
            edits.keys.iter().for_each(|(_, json)| search(json));
            for component in edits.components.values() {
                match component {
                    ComponentOverride::Removed => {}
                    ComponentOverride::Value(json) | ComponentOverride::Unknown(json) => {
                        search(json)
                    }
                    ComponentOverride::Set { fields, base } => {
                        fields.iter().map(|(_, json)| json).chain(base).for_each(&mut search);
                    }
                }
            }
        }
    }

    /// As [`Json::redirect_references`].
    pub fn redirect_references(&mut self, redirect: &dyn Fn(&str) -> Option<SmolStr>) {
        let mut has_references = false;
        self.visit_references(&mut |_| has_references = true);
        if has_references {
            let mut json = self.to_json();
            json.redirect_references(redirect);
            *self = Self::parse(&json).expect("a reference stays a reference");
        }
    }
}

impl ComponentOverride {
    /// The override that sets `fields`, unless there are none.
    pub fn of(fields: Fields, base: impl FnOnce() -> Option<Json>) -> Option<Self> {
        match fields.whole() {
            Some(whole) => Some(Self::Value(whole)),
            None => (!fields.is_empty()).then(|| Self::Set { fields, base: base() }),
        }
    }

    pub fn json_mut(&mut self) -> Vec<&mut Json> {
        match self {
            Self::Removed => Vec::new(),
            Self::Value(json) | Self::Unknown(json) => vec![json],
            Self::Set { fields, base } => fields.iter_mut().map(|(_, it)| it).chain(base).collect(),
        }
    }
}

impl MemberOverride {
    pub fn is_empty(&self) -> bool {
        !(self.is_removed || self.replaces)
            && self.keys.is_empty()
            && self.link.is_none()
            && self.children.is_empty()
            && self.components.is_empty()
    }

    pub fn inner_link(&self) -> Option<&Link> {
        match self.link.as_ref()? {
            MemberLink::To(link) => Some(link),
            MemberLink::Cut => None,
        }
    }
}
