//! What a value looks like, for where no type says what it is.

use foldhash::HashSet;

use super::{SHORT_LIST, fingerprint};
use crate::codec::json::{Json, reserved};

/// The usual key of a variant's name among its fields.
const TAG: &str = "type";

/// The keys of vectors, quaternions, colours, times and ranges. Any may have an alpha beside them.
const COMPOUNDS: [&[&str]; 16] = [
    &["x", "y"],
    &["x", "y", "z"],
    &["x", "y", "z", "w"],
    &["r", "g", "b"],
    &["h", "s", "l"],
    &["h", "s", "v"],
    &["red", "green", "blue"],
    &["hue", "saturation", "lightness"],
    &["hue", "saturation", "value"],
    &["hue", "whiteness", "blackness"],
    &["lightness", "chroma", "hue"],
    &["lightness", "a", "b"],
    &["secs", "nanos"],
    &["secs_since_epoch", "nanos_since_epoch"],
    &["start", "end"],
    &["min", "max"],
];

/// Whether an object's numbers only mean something together.
pub(super) fn is_compound(object: &Json) -> bool {
    let members = object.as_object().unwrap_or_default();
    let has_keys = |keys: &&[&str]| {
        let others = members.iter().filter(|(key, _)| !keys.contains(&key.as_str()));
        members.len() <= keys.len() + 1
            && keys.iter().all(|key| object.get(key).is_some())
            && others.into_iter().all(|(key, _)| key == "a" || key == "alpha")
    };
    COMPOUNDS.iter().any(has_keys) && members.iter().all(|(_, it)| matches!(it, Json::Number(_)))
}

/// Whether these are the columns of a square matrix.
pub(super) fn is_matrix(items: &[Json]) -> bool {
    let is_column = |item: &Json| {
        item.as_array().is_some_and(|column| {
            column.len() == items.len() && column.iter().all(|it| matches!(it, Json::Number(_)))
        })
    };
    (2..=4).contains(&items.len()) && items.iter().all(is_column)
}

/// Whether these are the rows of a grid, which are known by their places. Short ones that all differ
/// may be points.
pub(super) fn is_grid(items: &[Json]) -> bool {
    let width = items.first().and_then(Json::as_array).map(<[_]>::len);
    let is_row = |item: &Json| item.as_array().map(<[_]>::len) == width;
    width.is_some() && items.iter().all(is_row) && (width > Some(SHORT_LIST) || has_repeats(items))
}

pub(super) fn has_repeats(items: &[Json]) -> bool {
    let mut seen = HashSet::default();
    !items.iter().all(|item| seen.insert(fingerprint(item)))
}

/// Whether these are slot maps with different keys, of which neither could take an entry of the other.
pub(super) fn are_unlike_slot_maps(a: &Json, b: &Json) -> bool {
    let is_slot_map = |value| keys(value).eq(["entries", "free"]);
    let [entries_a, entries_b] =
        [a, b].map(|value| value.get("entries").into_iter().flat_map(keys));
    is_slot_map(a) && is_slot_map(b) && !(entries_a.eq(entries_b) && a.get("free") == b.get("free"))
}

/// Whether these are strings of which none is repeated, so that each can be told from the others.
pub(super) fn are_names(items: &[Json]) -> bool {
    let mut seen = HashSet::default();
    items.iter().all(|item| item.as_str().is_some_and(|name| seen.insert(name)))
}

/// This goes by how enums are spelled: as one member, or with a tag. A save writes the tag first, but a
/// person or a tool that sorts keys may not.
pub(super) fn may_be_different_variants(a: &Json, b: &Json) -> bool {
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
