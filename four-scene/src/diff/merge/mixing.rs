//! Where a merge may take a value apart, and where all three versions make it one unit.

use foldhash::HashSet;
use smol_str::SmolStr;

use super::sides::Sides;
use crate::base::error::Step;
use crate::codec::json::Json;
use crate::codec::parts::Parts;
use crate::diff::level::{Level, sets_fields};
use crate::model::link::{ComponentOverride, Fields, SET};

/// A key and its value, if the version has them.
pub(super) type Member<'j> = Option<(&'j SmolStr, &'j Json)>;

/// The parts of which the result may have some from one side and some from the other.
pub(super) fn parts(level: Level, versions: Sides<Member<'_>>) -> Parts {
    const EMPTY: &Json = &Json::Object(Vec::new());
    let mut keys = versions.into_array().into_iter().flatten().map(|(key, _)| key);
    let is_one_version = keys.next().is_some_and(|first| keys.all(|key| key == first));
    let absent = level.is_omitted_when_empty().then_some(EMPTY);
    let values = versions.map(|member| member.map(|(_, value)| value).or(absent));
    let collides = || match level {
        Level::OverriddenComponent(_) => fields_collide(values),
        Level::Skin => joints_collide(values),
        _ => false,
    };
    if !is_one_version || values.favoured.is_none() || values.other.is_none() || collides() {
        return Parts::Whole;
    }
    match level.parts(&Vec::from_iter(values.into_array().into_iter().flatten())) {
        parts if parts == Parts::Members || values.base.is_some() => parts,
        _ => Parts::Whole,
    }
}

/// Where one side reverted all of a component's overridden fields, the other side's override, if
/// its fields may be weighed one by one against that.
pub(super) fn override_beside_revert(level: Level, versions: Sides<Member<'_>>) -> Option<&Json> {
    let ((base_key, base), (key, edited)) =
        versions.base.zip(versions.favoured.xor(versions.other))?;
    let reverted = Json::wrap(SET, Json::Object(Vec::new()));
    let splits = sets_fields(base) && level.parts(&[base, edited, &reverted]) == Parts::Members;
    let values = versions.map(|member| member.map(|(_, value)| value));
    (key == base_key && splits && !fields_collide(values)).then_some(edited)
}

/// Whether one side changed a part that holds one which the other side changed, or their paths are
/// into payloads that differ too much.
fn fields_collide(changes: Sides<Option<&Json>>) -> bool {
    let Sides { base, favoured, other, .. } =
        changes.map(|json| match json.map(ComponentOverride::parse) {
            Some(ComponentOverride::Set { fields, base }) => (fields, base),
            _ => (Fields::default(), None),
        });
    let [before, ours, theirs] = [&base, &favoured, &other].map(|(fields, _)| fields.by_path());
    let paths = || before.keys().chain(ours.keys()).chain(theirs.keys()).copied();
    let [by_us, by_them] = [&ours, &theirs]
        .map(|side| HashSet::from_iter(paths().filter(|path| side.get(path) != before.get(path))));
    let differs = |path: &[Step]| ours.get(path) != theirs.get(path);
    let lies_within = |inner: &HashSet<&[Step]>, outer: &HashSet<&[Step]>| {
        let holds = |path: &[Step], end| outer.contains(&path[..end]) && differs(&path[..end]);
        inner.iter().any(|path| (1..path.len()).any(|end| holds(path, end)))
    };
    let paths_hold = |(fields, own): &(Fields, Option<Json>),
                      (_, other): &(Fields, Option<Json>)| {
        own.as_ref().zip(other.as_ref()).is_none_or(|(own, other)| fields.hold_in(own, other))
    };
    lies_within(&by_us, &by_them)
        || lies_within(&by_them, &by_us)
        || !(paths_hold(&favoured, &other) && paths_hold(&other, &favoured))
}

/// A skin's joints and matrices go together, item by item.
fn joints_collide(skins: Sides<Option<&Json>>) -> bool {
    let Sides { base, favoured, other, .. } = skins.map(|skin| {
        ["joints", "inverse_bind_matrices"].map(|key| skin.and_then(|skin| skin.get(key)))
    });
    base != favoured && base != other && favoured != other
}
