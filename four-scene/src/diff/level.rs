//! How far a record may be taken apart. What cannot be is a *unit*: it changes and merges whole.

use super::record::{COMPONENTS, GLOBALS, META};
use crate::base::error::Place;
use crate::codec::component::{NameUse, TypeTable, split_key};
use crate::codec::json::Json;
use crate::codec::parts::{Grain, Parts};
use crate::format::STATE;
use crate::model::asset::{ASSETS, BYTES};
use crate::model::link::{BASE, SET, SET_AT};
use crate::model::node::{INSTANCE, OVERRIDABLE_KEYS};
use crate::model::rig::{Clip, Entry, Skin};

/// What a value in a record is.
#[derive(Clone, Copy)]
pub(crate) enum Level {
    Scene,
    Node,
    /// A node's components, or the globals.
    Components,
    /// A payload, `meta`, unknown data, or a part of those.
    Value(Grain),
    Assets,
    Asset,
    Skins,
    Skin,
    Clips,
    Clip,
    /// A list of units.
    Items,
    State,
    Link,
    Overrides,
    Override,
    OverriddenComponents,
    OverriddenComponent(Grain),
    /// The parts that an override sets.
    Fields(Grain),
    /// The nodes that a link puts under a member.
    Children,
    Unit,
}

impl Level {
    /// That of a payload which has no type.
    pub fn payload() -> Self {
        Self::Value(Grain::of_payload(None, 1))
    }

    /// The level of the member of `object` under `key`.
    pub fn member(self, object: &Json, key: &str, types: Option<&TypeTable>) -> Self {
        let of_component = || {
            let (name, version) = split_key(key);
            match types.and_then(|types| types.get(name)) {
                Some(NameUse::Type(info)) => Grain::of_payload(Some(info), version),
                _ => Grain::of_payload(None, version),
            }
        };
        match (self, key) {
            (Self::Value(grain) | Self::Fields(grain), _) => {
                Self::Value(grain.child(object, Place::Key(key)))
            }
            (Self::Components, _) => Self::Value(of_component()),
            (Self::Scene, META) => Self::payload(),
            (Self::Scene, GLOBALS) | (Self::Node, COMPONENTS) => Self::Components,
            (Self::Scene, ASSETS) => Self::Assets,
            (Self::Scene, Skin::SECTION) => Self::Skins,
            (Self::Scene, Clip::SECTION) => Self::Clips,
            (Self::Scene, STATE) => Self::State,
            (Self::Assets, _) => Self::Asset,
            (Self::Skins, _) => Self::Skin,
            (Self::Clips, _) => Self::Clip,
            (Self::Skin, "nodes") | (Self::Clip, "channels") => Self::Items,
            (Self::Node | Self::Override, INSTANCE) => Self::Link,
            (Self::Link, "overrides") => Self::Overrides,
            (Self::Link | Self::Override, "children") => Self::Children,
            (Self::Overrides, _) => Self::Override,
            (Self::Override, COMPONENTS) => Self::OverriddenComponents,
            (Self::OverriddenComponents, _) => Self::OverriddenComponent(of_component()),
            (Self::OverriddenComponent(grain), SET) => Self::Fields(grain),
            (Self::OverriddenComponent(_), SET_AT) => Self::Fields(Grain::default()),
            (Self::OverriddenComponent(grain), "value") => Self::Value(grain),
            (Self::Node | Self::Override, _) if OVERRIDABLE_KEYS.contains(&key) => Self::Unit,
            (Self::Scene | Self::Node | Self::Override | Self::Asset, _) => {
                Self::Value(Grain::default())
            }
            _ => Self::Unit,
        }
    }

    /// The level of an item of `list`.
    pub fn item(self, list: &Json, index: usize) -> Self {
        match self {
            Self::Value(grain) => Self::Value(grain.child(list, Place::Index(index))),
            _ => Self::Unit,
        }
    }

    /// Whether a graph sorts the members, so that their order in a record says nothing.
    pub fn is_sorted(self) -> bool {
        matches!(self, Self::Components | Self::Assets | Self::Skins | Self::Clips)
    }

    /// Whether a link leaves such an object out when it would be empty.
    pub fn is_omitted_when_empty(self) -> bool {
        matches!(
            self,
            Self::Overrides | Self::Override | Self::OverriddenComponents | Self::Fields(_)
        )
    }

    /// What a key stays known by: a component is the same one at every version.
    pub fn identity(self, key: &str) -> &str {
        match self {
            Self::Components | Self::OverriddenComponents => split_key(key).0,
            _ => key,
        }
    }

    /// The parts in which these versions of a value may be compared.
    pub fn parts(self, versions: &[&Json]) -> Parts {
        let splits =
            |(place, a): (usize, &&Json)| versions[place..].iter().all(|b| self.splits(a, b));
        match self {
            Self::Value(grain) => grain.parts(versions),
            Self::Items if versions.iter().all(|it| it.as_array().is_some()) => Parts::Sequence,
            _ if versions.iter().enumerate().all(splits) => Parts::Members,
            _ => Parts::Whole,
        }
    }

    fn splits(self, a: &Json, b: &Json) -> bool {
        if a.as_object().is_none() || b.as_object().is_none() {
            return false;
        }
        let agree_on = |key| a.get(key) == b.get(key);
        match self {
            Self::Unit | Self::State | Self::Children | Self::Items => false,
            // An asset's value describes its bytes.
            Self::Asset => agree_on(BYTES),
            Self::Link => agree_on("source"),
            Self::Override => agree_on("removed"),
            Self::OverriddenComponent(_) => {
                sets_fields(a) == sets_fields(b)
                    && a.get("value").is_some() == b.get("value").is_some()
                    && base_version(a).zip(base_version(b)).is_none_or(|(a, b)| a == b)
                    && overridden_variant(a) == overridden_variant(b)
            }
            _ => true,
        }
    }
}

pub(crate) fn sets_fields(component: &Json) -> bool {
    component.get(SET).or(component.get(SET_AT)).is_some()
}

/// The version of the value whose fields an override sets.
fn base_version(component: &Json) -> Option<u32> {
    component.get(BASE).map(Json::version)
}

/// The tag that an override sets, if its `base` starts with one.
fn overridden_variant(component: &Json) -> Option<&Json> {
    let (first, _) = component.get(BASE)?.as_object()?.first()?;
    component.get(SET)?.get(first).filter(|_| first == "type")
}
