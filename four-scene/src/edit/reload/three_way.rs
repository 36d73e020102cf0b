//! Making the file's edits of a JSON value to the live version of it. Where both have changed one
//! unit, the file wins.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::codec::json::{Json, Members};
use crate::codec::parts::Parts;
use crate::diff::{Item, Level, items, sets_fields};

/// A value as the file had it, as the scene has it, and as the file has it now.
pub(super) type Versions<'j> = [Option<&'j Json>; 3];

pub(super) fn merged(level: Level, versions @ [old, live, new]: Versions<'_>) -> Option<Json> {
    if old == new {
        return live.cloned();
    }
    let Some(holder) = new.or(live).filter(|_| live != old) else { return new.cloned() };
    match parts(level, versions) {
        Parts::Whole => new.cloned(),
        Parts::Members => {
            let members = by_member(level, holder, versions.map(|json| json?.as_object()));
            let merged = Json::Object(members);
            let is_left_out = match level {
                Level::Fields(_) => merged.as_object() == Some(&[]),
                Level::OverriddenComponent(_) if sets_fields(holder) => !sets_fields(&merged),
                _ => new.is_none() && merged.as_object() == Some(&[]),
            };
            (!is_left_out).then_some(merged)
        }
        parts => {
            let lists = [old, new, live].map(|it| it.and_then(Json::as_array).unwrap_or_default());
            let decided = |item| match item {
                Item::One(index, [old, new, live]) => {
                    Vec::from_iter(merged(level.item(holder, index), [old, live, new]))
                }
                Item::Disputed(_, [new, _]) => new.to_vec(),
            };
            Some(Json::Array(items(parts, lists).into_iter().flat_map(decided).collect()))
        }
    }
}

fn parts(level: Level, versions @ [old, live, new]: Versions<'_>) -> Parts {
    let present: Vec<_> = versions.into_iter().flatten().collect();
    match level {
        // Loading renames the fields of an override, and a field must not be set under two names.
        Level::Fields(_) if lacks_an_edited_member(old, live, new) => Parts::Whole,
        // A link leaves out what would be empty, so there an absent object is an empty one.
        _ if level.is_omitted_when_empty() && present.iter().all(|it| it.as_object().is_some()) => {
            Parts::Members
        }
        Level::OverriddenComponent(_) => level.parts(&present),
        _ if present.len() == 3 => level.parts(&present),
        _ => Parts::Whole,
    }
}

fn lacks_an_edited_member(old: Option<&Json>, live: Option<&Json>, new: Option<&Json>) -> bool {
    let (Some(old), Some(live)) = (old.and_then(Json::as_object), live) else { return false };
    let is_edited = |key, value| new.and_then(|new| new.get(key)) != Some(value);
    old.iter().any(|(key, value)| live.get(key).is_none() && is_edited(key, value))
}

/// The members come in the file's order, and then those that only the scene has. `holder` is any version.
pub(super) fn by_member(
    level: Level,
    holder: &Json,
    versions: [Option<&[(SmolStr, Json)]>; 3],
) -> Members {
    let [old, live, new] = versions.map(Option::unwrap_or_default);
    let by_key = [old, live, new]
        .map(|members| members.iter().map(|(key, value)| (key, value)).collect::<HashMap<_, _>>());
    let [in_old, _, in_new] = &by_key;
    let is_edited = |key: &&_| in_old.get(key) != in_new.get(key);
    let edited: HashSet<_> = (old.iter().chain(new).map(|(key, _)| key))
        .filter(is_edited)
        .map(|key| level.identity(key))
        .collect();
    // The file's edit of a component replaces what loading has made of it at another version.
    let is_superseded =
        |key: &SmolStr| !in_old.contains_key(&key) && edited.contains(level.identity(key));
    let only_live = live.iter().filter(|(key, _)| !in_new.contains_key(key) && !is_superseded(key));
    let member = |(key, _): &(SmolStr, Json)| {
        let versions = by_key.each_ref().map(|members| members.get(key).copied());
        Some((key.clone(), merged(level.member(holder, key, None), versions)?))
    };
    new.iter().chain(only_live).filter_map(member).collect()
}
