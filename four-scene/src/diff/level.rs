//! How far a record may be taken apart. What cannot be is a *unit*: it changes and merges whole.

use smol_str::SmolStr;

use super::record::{COMPONENTS, GLOBALS, META};
use crate::asset::ASSETS;
use crate::component::split_key;
use crate::host::INSTANCE;
use crate::json::{Json, reserved};
use crate::rig::{Clip, Entry, Skin};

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

    /// Whether a host sorts the members, so that their order in a record says nothing.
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
        let (Some(members_a), Some(members_b)) = (a.as_object(), b.as_object()) else {
            return false;
        };
        let agree_on = |key| a.get(key) == b.get(key);
        let both_or_neither = |key| a.get(key).is_some() == b.get(key).is_some();
        match self {
            Self::Unit | Self::State | Self::Children => false,
            Self::Payload => !may_be_different_variants(members_a, members_b),
            Self::Link => agree_on("source"),
            Self::Override => agree_on("removed"),
            Self::OverriddenComponent => both_or_neither("set") && both_or_neither("value"),
            _ => true,
        }
    }
}

/// Without the type, this goes by how enums are spelled: as one member, or with a tag that is first.
fn may_be_different_variants(a: &[(SmolStr, Json)], b: &[(SmolStr, Json)]) -> bool {
    match (a, b) {
        ([(key_a, _)], [(key_b, _)]) => key_a != key_b || reserved::is_reserved(key_a),
        ([(tag, Json::String(name_a)), ..], [(tag_b, Json::String(name_b)), ..]) => {
            let has_same_fields = a.iter().map(|(key, _)| key).eq(b.iter().map(|(key, _)| key));
            tag == tag_b && name_a != name_b && (tag == "type" || !has_same_fields)
        }
        _ => false,
    }
}
