//! The edits between two versions of a record.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::Edit;
use super::level::Level;
use crate::base::error::{Step, ValuePath, clip};
use crate::codec::json::Json;
use crate::codec::parts::{Parts, SHORT_LIST, are_many};

/// They go by the values alone, so that every build makes the same patch.
pub(super) fn edits(level: Level, old: &Json, new: &Json) -> Vec<Edit> {
    let mut search = Search::default();
    search.compare(level, old, new);
    search.found
}

#[derive(Default)]
struct Search {
    path: ValuePath,
    lengths: Vec<usize>,
    found: Vec<Edit>,
}

impl Search {
    fn here(&self) -> Edit {
        Edit { path: self.path.clone(), lengths: self.lengths.clone(), ..Edit::default() }
    }

    fn compare(&mut self, level: Level, old: &Json, new: &Json) {
        if old == new {
            return;
        }
        let is_split = match (level.parts(&[old, new]), old, new) {
            (Parts::Members, ..) => self.members(level, old, new),
            (parts, Json::Array(before), Json::Array(now)) if before.len() == now.len() => {
                parts != Parts::Whole && self.items(level, old, before, now)
            }
            (parts, Json::Array(before), Json::Array(now)) => {
                let is_long =
                    matches!(level, Level::Value(_)) && before.len().max(now.len()) > SHORT_LIST;
                (parts != Parts::Whole || is_long) && self.splice(before, now)
            }
            _ => false,
        };
        if !is_split {
            self.found.push(Edit { old: Some(old.clone()), new: Some(new.clone()), ..self.here() });
        }
    }

    /// These three say whether they could give the difference in parts.
    fn members(&mut self, level: Level, old: &Json, new: &Json) -> bool {
        let [before, now] = [old, new].map(|object| object.as_object().unwrap_or_default());
        let (in_before, in_now) = (index(before), index(now));
        if !now.iter().filter_map(|(key, _)| in_before.get(key.as_str())).is_sorted() {
            return false;
        }
        let one_sided = |search: &Self, members: &[(SmolStr, Json)], place: usize| Edit {
            path: search.path.joined(Step::Key(members[place].0.clone())),
            after: members[..place].last().filter(|_| !level.is_sorted()).map(|it| it.0.clone()),
            ..search.here()
        };
        for (place, (key, value)) in before.iter().enumerate() {
            if !in_now.contains_key(key.as_str()) {
                self.found
                    .push(Edit { old: Some(value.clone()), ..one_sided(self, before, place) });
            }
        }
        for (place, (key, value)) in now.iter().enumerate() {
            let Some(&former) = in_before.get(key.as_str()) else {
                self.found.push(Edit { new: Some(value.clone()), ..one_sided(self, now, place) });
                continue;
            };
            self.path.0.push(Step::Key(key.clone()));
            self.compare(level.member(new, key, None), &before[former].1, value);
            self.path.0.pop();
        }
        true
    }

    fn items(&mut self, level: Level, list: &Json, before: &[Json], now: &[Json]) -> bool {
        let changed = Vec::from_iter((0..now.len()).filter(|&index| before[index] != now[index]));
        if are_many(changed.len(), now.len()) {
            return false;
        }
        self.lengths.push(now.len());
        for index in changed {
            self.path.0.push(Step::Index(index));
            self.compare(level.item(list, index), &before[index], &now[index]);
            self.path.0.pop();
        }
        self.lengths.pop();
        true
    }

    /// One run covers all that differs, so that no edit shifts the index of another.
    fn splice(&mut self, before: &[Json], now: &[Json]) -> bool {
        let head = before.iter().zip(now).take_while(|(a, b)| a == b).count();
        let from_the_end = before[head..].iter().rev().zip(now[head..].iter().rev());
        let tail = from_the_end.take_while(|(a, b)| a == b).count();
        if head + tail == 0 {
            return false;
        }
        let [old, new] =
            [before, now].map(|it| Some(Json::Array(it[head..it.len() - tail].to_vec())));
        let (path, lengths) =
            (self.path.joined(Step::Index(head)), [&self.lengths[..], &[before.len()]].concat());
        self.found.push(Edit { path, lengths, is_splice: true, old, new, after: None });
        true
    }
}

/// The place of each key.
fn index(members: &[(SmolStr, Json)]) -> HashMap<&str, usize> {
    members.iter().enumerate().map(|(place, (key, _))| (key.as_str(), place)).collect()
}

/// A value for a message.
pub(crate) fn brief(value: Option<&Json>) -> String {
    value.map_or("nothing".to_owned(), |value| clip(&value.to_compact()).into_owned())
}
