//! Finding the keys that a type skipped out of our sight, by comparing with what it would save.

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smol_str::SmolStr;

use super::describe::describe;
use super::from_json;
use super::part::IntegerKeys;
use crate::base::budget::Budget;
use crate::codec::json::{Json, reserved};

/// Each takes another reading of the value. Beyond this many, a key counts as dropped.
const MOST_ALIASES: usize = 16;

/// How often a key occurs in what was read, and in what would be saved. It does not matter where,
/// since a set may reorder its items.
type Counts<'j> = HashMap<&'j str, [usize; 2]>;

/// A key of `read` that left no trace in `value`.
pub(super) fn dropped_key<T: Serialize + DeserializeOwned>(
    read: &Json,
    value: &T,
    max_nesting: usize,
    budget: &Budget,
) -> Option<SmolStr> {
    let save =
        |value: &T| describe(value, max_nesting, budget).ok()?.to_json(IntegerKeys::InObject).ok();
    let (saved, mut counts) = (save(value)?, Counts::default());
    count(read, 0, &mut counts);
    count(&saved, 1, &mut counts);
    let mut suspects: Vec<_> =
        counts.into_iter().filter(|(_, [read, saved])| read > saved).collect();
    suspects.sort_unstable();
    // An alias is not saved either, but leaving it out makes a difference.
    let matters = |key| {
        let mut reduced = read.clone();
        remove(&mut reduced, key);
        let other = from_json::read::<T>(&reduced, budget).ok();
        other.as_ref().and_then(save).is_none_or(|other| digest(&other) != digest(&saved))
    };
    let mut suspects = suspects.into_iter().enumerate();
    suspects
        .find(|&(tried, (key, [_, saved]))| saved > 0 || tried >= MOST_ALIASES || !matters(key))
        .map(|(_, (key, _))| key.into())
}

fn name(key: &str) -> &str {
    reserved::unescape(key).unwrap_or(key)
}

fn count<'j>(json: &'j Json, side: usize, counts: &mut Counts<'j>) {
    if let Json::Array(items) = json {
        items.iter().for_each(|item| count(item, side, counts));
    }
    for (key, member) in json.as_object().unwrap_or_default() {
        if !matches!(key.as_str(), reserved::NUMBER | reserved::SOME) {
            counts.entry(name(key)).or_default()[side] += 1;
        }
        count(member, side, counts);
    }
}

fn remove(json: &mut Json, unwanted: &str) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| remove(item, unwanted)),
        Json::Object(members) => {
            members.retain(|(key, _)| name(key) != unwanted);
            members.iter_mut().for_each(|(_, member)| remove(member, unwanted));
        }
        _ => {}
    }
}

/// How often each byte occurs in the text, which is the same in whatever order a hash map saves.
fn digest(json: &Json) -> [usize; 256] {
    let mut counts = [0; 256];
    json.to_compact().bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    counts
}
