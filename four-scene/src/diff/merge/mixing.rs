//! Where a merge may take a value apart, and where all three versions make it one unit.

use smol_str::SmolStr;

use super::links::{moves_collide, removal_collides};
use super::sides::Sides;
use crate::codec::json::Json;
use crate::diff::level::Level;

/// The key of the fields that an override sets.
pub(super) const SET: &str = "set";

/// A key and its value, if the version has them.
pub(super) type Member<'j> = Option<(&'j SmolStr, &'j Json)>;

pub(super) fn is_omitted_when_empty(level: Level) -> bool {
    matches!(level, Level::Overrides | Level::Override | Level::OverriddenComponents)
}

/// Whether the result may have some members from one side and some from the other.
pub(super) fn mixes(level: Level, versions: Sides<Member<'_>>) -> bool {
    const EMPTY: &Json = &Json::Object(Vec::new());
    let keys = [versions.base, versions.favoured, versions.other].into_iter().flatten();
    let mut keys = keys.map(|(key, _)| key);
    let is_one_version = keys.next().is_some_and(|first| keys.all(|key| key == first));
    let absent = is_omitted_when_empty(level).then_some(EMPTY);
    let values = versions.map(|member| member.map(|(_, value)| value).or(absent));
    let Sides { base, favoured: Some(favoured), other: Some(other), .. } = values else {
        return false;
    };
    let splits = level.splits(favoured, other)
        && base.is_none_or(|base| level.splits(base, favoured) && level.splits(base, other));
    is_one_version
        && splits
        && match level {
            Level::Link => !moves_collide(values),
            Level::Overrides => !removal_collides(values),
            Level::Skin => !joints_collide(values),
            _ => true,
        }
}

/// Where one side reverted all of a component's overridden fields, the other side's override, if
/// its fields may be weighed one by one against that.
pub(super) fn override_beside_revert(versions: Sides<Member<'_>>) -> Option<&Json> {
    let ((base_key, base), (key, edited)) =
        versions.base.zip(versions.favoured.xor(versions.other))?;
    let reverted = Json::wrap(SET, Json::Object(Vec::new()));
    let splits = |json: &Json| {
        json.get(SET).is_some_and(|fields| fields.as_object().is_some())
            && Level::OverriddenComponent.splits(json, &reverted)
    };
    (key == base_key && splits(base) && splits(edited)).then_some(edited)
}

/// An override that sets no field, which a save leaves out.
pub(super) fn sets_nothing(component: &Json) -> bool {
    component.get(SET).and_then(Json::as_object).is_some_and(<[_]>::is_empty)
}

/// A skin's joints and matrices go together, item by item.
fn joints_collide(skins: Sides<Option<&Json>>) -> bool {
    let Sides { base, favoured, other, .. } = skins.map(|skin| {
        ["joints", "inverse_bind_matrices"].map(|key| skin.and_then(|skin| skin.get(key)))
    });
    base != favoured && base != other && favoured != other
}
