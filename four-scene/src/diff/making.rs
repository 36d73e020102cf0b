//! Making edits to a record, and saying why one does not fit.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Edit;
use super::edits::brief;
use crate::base::error::Step;
use crate::codec::json::{Json, Members};
use crate::codec::parts::{is_same, is_same_or_absent};

/// Where an edit does not fit, and why.
pub(super) type Misfit<'e> = (&'e [Step], String);

/// Makes the edits that fit, and returns the misfits. No path may lead through another.
pub(super) fn make<'e>(record: &mut Json, edits: &[&'e Edit]) -> Vec<Misfit<'e>> {
    let (mut value, mut misfits) = (Some(std::mem::take(record)), Vec::new());
    apply_at(&mut value, edits, 0, &mut misfits);
    *record = value.unwrap_or_default();
    misfits
}

/// The paths of `edits` agree in their first `depth` steps, which lead to `value`.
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
        (_, Some(Json::Object(members)))
            if edits.iter().all(|it| it.path.key_at(depth).is_some()) =>
        {
            apply_to_members(members, edits, depth, misfits)
        }
        (_, Some(Json::Array(items))) if edits.iter().all(|it| it.path.key_at(depth).is_none()) => {
            if let Err(message) = apply_to_items(items, edits, depth, misfits) {
                misfits.push((here, message));
            }
        }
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
    let mut groups: HashMap<&str, &[&Edit]> = (edits
        .chunk_by(|a, b| a.path[depth] == b.path[depth]))
    .map(|group| (group[0].path.key_at(depth).unwrap_or_default(), group))
    .collect();
    let mut kept = Members::new();
    for (key, value) in members.drain(..) {
        let mut value = Some(value);
        apply_at(&mut value, groups.remove(key.as_str()).unwrap_or_default(), depth + 1, misfits);
        kept.extend(value.map(|value| (key, value)));
    }
    let mut added = Vec::new();
    for edit in &edits {
        let (key, mut value) = (edit.path.key_at(depth).unwrap_or_default(), None);
        apply_at(&mut value, groups.remove(key).unwrap_or_default(), depth + 1, misfits);
        added.extend(value.map(|value| (edit.after.as_ref(), (key.into(), value))));
    }
    *members = with_added(kept, added);
}

/// The error says why the list itself does not fit.
fn apply_to_items<'e>(
    items: &mut Vec<Json>,
    edits: &[&'e Edit],
    depth: usize,
    misfits: &mut Vec<Misfit<'e>>,
) -> Result<(), String> {
    let outer_lists = edits[0].path[..depth].iter().filter(|step| step.as_key().is_none()).count();
    let mut lengths = edits.iter().map(|edit| edit.lengths[outer_lists]);
    if let Some(length) = lengths.find(|&length| length != items.len()) {
        return Err(format!("the patch expects {length} items, but found {}", items.len()));
    }
    let mut edits = edits.to_vec();
    edits.sort_by_key(|edit| &edit.path[depth]);
    for group in edits.chunk_by(|a, b| a.path[depth] == b.path[depth]) {
        let Step::Index(index) = group[0].path[depth] else { unreachable!("all are indices") };
        match group.iter().find(|edit| edit.is_splice && edit.path.len() == depth + 1) {
            Some(_) if edits.len() > 1 => return Err("the patch changes this twice".to_owned()),
            Some(splice) => {
                let [old, new] = splice.runs();
                let run = index..index.saturating_add(old.len());
                let is_expected =
                    |found: &[Json]| found.iter().zip(old).all(|(a, b)| is_same(a, b));
                if !items.get(run.clone()).is_some_and(is_expected) {
                    return Err(format!(
                        "from item {index} the patch expects {}",
                        brief(splice.old.as_ref())
                    ));
                }
                items.splice(run, new.iter().cloned());
            }
            None => {
                let item = items.get_mut(index).ok_or_else(|| format!("it has no item {index}"))?;
                let mut value = Some(std::mem::take(item));
                apply_at(&mut value, group, depth + 1, misfits);
                *item = value.unwrap_or_default();
            }
        }
    }
    Ok(())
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
