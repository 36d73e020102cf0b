//! The edits between two versions of a record, and making them.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Edit;
use super::level::Level;
use super::sameness::is_same_or_absent;
use crate::base::error::clip;
use crate::codec::json::{Json, Members};

pub(super) fn edits(level: Level, old: &Json, new: &Json) -> Vec<Edit> {
    let mut found = Vec::new();
    compare(level, old, new, &mut Vec::new(), &mut found);
    found
}

/// The place of each key.
pub(super) fn index(members: &[(SmolStr, Json)]) -> HashMap<&str, usize> {
    members.iter().enumerate().map(|(place, (key, _))| (key.as_str(), place)).collect()
}

fn compare(level: Level, old: &Json, new: &Json, path: &mut Vec<SmolStr>, found: &mut Vec<Edit>) {
    if old == new {
        return;
    }
    let (before, now) = (old.as_object().unwrap_or_default(), new.as_object().unwrap_or_default());
    let (in_before, in_now) = (index(before), index(now));
    let keeps_order = now.iter().filter_map(|(key, _)| in_before.get(key.as_str())).is_sorted();
    if !(level.splits(old, new) && keeps_order) {
        let (old, new) = (Some(old.clone()), Some(new.clone()));
        return found.push(Edit { path: path.clone(), old, new, after: None });
    }
    let one_sided = |path: &[SmolStr], members: &[(SmolStr, Json)], place: usize| Edit {
        path: [path, &[members[place].0.clone()]].concat(),
        old: None,
        new: None,
        after: members[..place].last().filter(|_| !level.is_sorted()).map(|(key, _)| key.clone()),
    };
    for (place, (key, value)) in before.iter().enumerate() {
        if !in_now.contains_key(key.as_str()) {
            found.push(Edit { old: Some(value.clone()), ..one_sided(path, before, place) });
        }
    }
    for (place, (key, value)) in now.iter().enumerate() {
        let Some(&former) = in_before.get(key.as_str()) else {
            found.push(Edit { new: Some(value.clone()), ..one_sided(path, now, place) });
            continue;
        };
        path.push(key.clone());
        compare(level.member(key), &before[former].1, value, path, found);
        path.pop();
    }
}

/// Where an edit does not fit, and why.
pub(super) type Misfit<'e> = (&'e [SmolStr], String);

/// Makes the edits that fit, and returns the misfits. No path may lead through another.
pub(super) fn apply<'e>(record: &mut Json, edits: &[&'e Edit]) -> Vec<Misfit<'e>> {
    let (mut value, mut misfits) = (Some(std::mem::take(record)), Vec::new());
    apply_at(&mut value, edits, 0, &mut misfits);
    *record = value.unwrap_or_default();
    misfits
}

/// The paths of `edits` agree in their first `depth` keys, which lead to `value`.
fn apply_at<'e>(
    value: &mut Option<Json>,
    edits: &[&'e Edit],
    depth: usize,
    misfits: &mut Vec<Misfit<'e>>,
) {
    let Some(here) = edits.first().map(|edit| &edit.path[..depth]) else { return };
    match (edits, &mut *value) {
        ([edit], _) if edit.path.len() == depth => {
            match is_same_or_absent(edit.old.as_ref(), value.as_ref()) {
                true => value.clone_from(&edit.new),
                false => misfits.push((here, unexpected(edit, value.as_ref()))),
            }
        }
        _ if edits.iter().any(|edit| edit.path.len() == depth) => {
            misfits.push((here, "the patch changes this twice".to_owned()))
        }
        (_, Some(Json::Object(members))) => apply_to_members(members, edits, depth, misfits),
        (_, other) => {
            let message =
                format!("the patch edits within this, but found {}", brief(other.as_ref()));
            misfits.push((here, message));
        }
    }
}

fn apply_to_members<'e>(
    members: &mut Members,
    edits: &[&'e Edit],
    depth: usize,
    misfits: &mut Vec<Misfit<'e>>,
) {
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| &edit.path[depth]);
    let mut groups: HashMap<&SmolStr, &[&Edit]> = (edits
        .chunk_by(|a, b| a.path[depth] == b.path[depth]))
    .map(|group| (&group[0].path[depth], group))
    .collect();
    let mut kept = Members::new();
    for (key, value) in members.drain(..) {
        let mut value = Some(value);
        apply_at(&mut value, groups.remove(&key).unwrap_or_default(), depth + 1, misfits);
        kept.extend(value.map(|value| (key, value)));
    }
    let mut added = Vec::new();
    for edit in &edits {
        let (key, mut value) = (&edit.path[depth], None);
        apply_at(&mut value, groups.remove(key).unwrap_or_default(), depth + 1, misfits);
        added.extend(value.map(|value| (edit.after.as_ref(), (key.clone(), value))));
    }
    *members = with_added(kept, added);
}

/// Puts each added member after the key that it names, or last if there is no such key.
fn with_added(kept: Members, added: Vec<(Option<&SmolStr>, (SmolStr, Json))>) -> Members {
    let anchors: Vec<_> = added.iter().map(|(after, _)| after.cloned()).collect();
    let mut followers: HashMap<Option<SmolStr>, Members> = HashMap::default();
    for (after, member) in added.into_iter().rev() {
        followers.entry(after.cloned()).or_default().push(member);
    }
    let mut pending: Members = kept.into_iter().rev().collect();
    let mut members = Members::new();
    for anchor in [None].into_iter().chain(anchors) {
        pending.extend(followers.remove(&anchor).unwrap_or_default());
        while let Some(member) = pending.pop() {
            pending.extend(followers.remove(&Some(member.0.clone())).unwrap_or_default());
            members.push(member);
        }
    }
    members
}

fn unexpected(edit: &Edit, found: Option<&Json>) -> String {
    if is_same_or_absent(edit.new.as_ref(), found) {
        return "this is already as the patch would leave it".to_owned();
    }
    format!("the patch expects {}, but found {}", brief(edit.old.as_ref()), brief(found))
}

/// A value for a message.
pub(crate) fn brief(value: Option<&Json>) -> String {
    value.map_or("nothing".to_owned(), |value| clip(&value.to_compact()).into_owned())
}
