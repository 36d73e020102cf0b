//! How far a record may be taken apart. What cannot be is a *unit*: it changes and merges whole.

use super::record::{COMPONENTS, GLOBALS, META};
use crate::codec::component::split_key;
use crate::codec::json::{Json, marks, reserved};
use crate::model::asset::ASSETS;
use crate::model::node::INSTANCE;
use crate::model::rig::{Clip, Entry, Skin};

/// What a value in a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Scene,
    Node,
    /// A node's components, or the globals.
    Components,
    /// A component's value, or `meta`.
    Payload,
    /// An object whose members are units.
    Fields,
    Assets,
    Skins,
    Skin,
    Clips,
    State,
    Link,
    Overrides,
    Override,
    OverriddenComponents,
    OverriddenComponent,
    /// The nodes that a link puts under a member.
    Children,
    Unit,
}

impl Level {
    /// The level of the member under `key`.
    pub fn member(self, key: &str) -> Self {
        match (self, key) {
            (Self::Scene, META) | (Self::Components, _) => Self::Payload,
            (Self::Payload, _) if marks::version_in(key).is_some() => Self::Payload,
            (Self::Scene, GLOBALS) | (Self::Node, COMPONENTS) => Self::Components,
            (Self::Scene, ASSETS) => Self::Assets,
            (Self::Scene, Skin::SECTION) => Self::Skins,
            (Self::Scene, Clip::SECTION) => Self::Clips,
            (Self::Scene, "state") => Self::State,
            (Self::Skins, _) => Self::Skin,
            (Self::Clips, _) | (Self::OverriddenComponent, "set") => Self::Fields,
            (Self::Node | Self::Override, INSTANCE) => Self::Link,
            (Self::Link, "overrides") => Self::Overrides,
            (Self::Link | Self::Override, "children") => Self::Children,
            (Self::Overrides, _) => Self::Override,
            (Self::Override, COMPONENTS) => Self::OverriddenComponents,
            (Self::OverriddenComponents, _) => Self::OverriddenComponent,
            (Self::OverriddenComponent, "value") => Self::Payload,
            _ => Self::Unit,
        }
    }

    /// Whether a graph sorts the members, so that their order in a record says nothing.
    pub fn is_sorted(self) -> bool {
        matches!(self, Self::Components | Self::Assets | Self::Skins | Self::Clips)
    }

    /// What a key stays known by: a component is the same one at every version.
    pub fn identity(self, key: &str) -> &str {
        match self {
            Self::Components | Self::OverriddenComponents => split_key(key).0,
            _ => key,
        }
    }

    /// Whether two versions of a value may be compared member by member.
    pub fn splits(self, a: &Json, b: &Json) -> bool {
        if a.as_object().is_none() || b.as_object().is_none() {
            return false;
        }
        let agree_on = |key| a.get(key) == b.get(key);
        let both_or_neither = |key| a.get(key).is_some() == b.get(key).is_some();
        match self {
            Self::Unit | Self::State | Self::Children => false,
            Self::Payload => !may_be_different_variants(a, b),
            Self::Link => agree_on("source"),
            Self::Override => agree_on("removed"),
            Self::OverriddenComponent => {
                both_or_neither("set")
                    && both_or_neither("value")
                    && base_version(a).zip(base_version(b)).is_none_or(|(a, b)| a == b)
                    && overridden_variant(a) == overridden_variant(b)
            }
            _ => true,
        }
    }
}

/// The usual key of a variant's name among its fields.
const TAG: &str = "type";

/// Without the type, this goes by how enums are spelled: as one member, or with a tag. A save writes
/// the tag first, but a person or a tool that sorts keys may not.
fn may_be_different_variants(a: &Json, b: &Json) -> bool {
    if a.as_mark().is_some() || b.as_mark().is_some() {
        return a.version() != b.version();
    }
    if let (Some((key_a, _)), Some((key_b, _))) = (a.sole_member(), b.sole_member()) {
        return key_a != key_b || reserved::is_reserved(key_a);
    }
    let names_differ = |key| {
        let [a, b] = [a, b].map(|value| value.get(key).and_then(Json::as_str));
        a.zip(b).is_some_and(|(a, b)| a != b)
    };
    let firsts = [a, b].map(|value| keys(value).next());
    let has_other_fields = || !keys(a).eq(keys(b));
    let shared_first = firsts[0].filter(|_| firsts[0] == firsts[1]);
    (names_differ(TAG) && (firsts.contains(&Some(TAG)) || has_other_fields()))
        || (shared_first.is_some_and(names_differ) && has_other_fields())
}

fn keys(object: &Json) -> impl Iterator<Item = &str> {
    object.as_object().unwrap_or_default().iter().map(|(key, _)| key.as_str())
}

/// The version of the value whose fields an override sets.
fn base_version(component: &Json) -> Option<u32> {
    component.get("base").map(Json::version)
}

/// The tag that an override sets, if its `base` starts with one.
fn overridden_variant(component: &Json) -> Option<&Json> {
    let is_tagged = keys(component.get("base")?).next() == Some(TAG);
    component.get("set")?.get(TAG).filter(|_| is_tagged)
}
