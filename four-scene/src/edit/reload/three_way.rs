//! Making the file's edits of a JSON value to the live version of it. Where both have changed one
//! unit, the file wins.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::codec::json::{Json, Members};
use crate::diff::Level;

/// A value as the file had it, as the scene has it, and as the file has it now.
pub(super) type Versions<'j> = [Option<&'j Json>; 3];

pub(super) fn merged(level: Level, versions @ [old, live, new]: Versions<'_>) -> Option<Json> {
    if old == new {
        return live.cloned();
    }
    if live == old || !splits(level, versions) {
        return new.cloned();
    }
    let members = by_member(level, versions.map(|json| json.and_then(Json::as_object)));
    (new.is_some() || !members.is_empty()).then_some(Json::Object(members))
}

fn splits(level: Level, versions @ [old, live, new]: Versions<'_>) -> bool {
    let present: Vec<_> = versions.into_iter().flatten().collect();
    let are_alike = || present.windows(2).all(|pair| level.splits(pair[0], pair[1]));
    match level {
        // A link leaves out what would be empty, so there an absent object is an empty one.
        Level::Overrides | Level::Override | Level::OverriddenComponents => {
            present.iter().all(|json| json.as_object().is_some())
        }
        Level::OverriddenComponent => are_alike(),
        // Loading renames the fields of an override, and a field must not be set under two names.
        Level::Fields => are_alike() && !lacks_an_edited_member(old, live, new),
        _ => present.len() == 3 && are_alike(),
    }
}

fn lacks_an_edited_member(old: Option<&Json>, live: Option<&Json>, new: Option<&Json>) -> bool {
    let (Some(old), Some(live)) = (old.and_then(Json::as_object), live) else { return false };
    let is_edited = |key, value| new.and_then(|new| new.get(key)) != Some(value);
    old.iter().any(|(key, value)| live.get(key).is_none() && is_edited(key, value))
}

/// The members come in the file's order, and then those that only the scene has.
pub(super) fn by_member(level: Level, versions: [Option<&[(SmolStr, Json)]>; 3]) -> Members {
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
        Some((key.clone(), merged(level.member(key), versions)?))
    };
    new.iter().chain(only_live).filter_map(member).collect()
}
