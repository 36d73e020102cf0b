//! Giving an edited `serde_json::Value` back the key order and the digits that it was read with.
//!
//! An edit may move a value anywhere, so each part looks for a *model* in the original: a value that
//! is equal, or else the one in its place. A model only lends its spelling, never its content.

use std::hash::BuildHasher;
use std::ptr::from_ref;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use serde_json::{Map, Value};
use smol_str::SmolStr;

use super::Json;

impl Json {
    /// What `edited` says, spelled as in `self` wherever the two agree, so that an edit disturbs
    /// neither the order of keys nor the digits of other numbers. New keys come last, sorted.
    ///
    /// `None` if it nests more than `max_nesting` levels.
    pub fn updated(&self, edited: &Value, max_nesting: usize) -> Option<Self> {
        if !nests_within(edited, max_nesting) {
            return None;
        }
        let mut original = Original::default();
        original.index(self, &self.to_value());
        Some(original.respell(edited, self))
    }
}

#[derive(Default)]
struct Original<'j> {
    hasher: RandomState,
    /// The first value of each content.
    by_content: HashMap<u64, &'j Json>,
    contents: HashMap<*const Json, u64>,
    /// The first object that has each key.
    by_key: HashMap<&'j str, &'j Json>,
    /// Each object's members, with their places.
    members: HashMap<(*const Json, &'j str), (usize, &'j Json)>,
}

impl<'j> Original<'j> {
    fn index(&mut self, json: &'j Json, value: &Value) {
        let content = self.hasher.hash_one(value);
        self.by_content.entry(content).or_insert(json);
        self.contents.insert(json, content);
        if let Json::Array(items) = json {
            items.iter().enumerate().for_each(|(at, item)| self.index(item, &value[at]));
        }
        for (at, (key, member)) in json.as_object().unwrap_or_default().iter().enumerate() {
            self.by_key.entry(key).or_insert(json);
            self.members.insert((json, key), (at, member));
            self.index(member, &value[key.as_str()]);
        }
    }

    fn respell(&self, edited: &Value, in_place: &'j Json) -> Json {
        let content = self.hasher.hash_one(edited);
        let equal = match self.contents.get(&from_ref(in_place)) == Some(&content) {
            true => Some(in_place),
            false => self.by_content.get(&content).copied(),
        };
        match edited {
            Value::Array(items) => {
                let model = equal.unwrap_or(in_place);
                let before = if let Json::Array(before) = model { &before[..] } else { &[] };
                let respelled =
                    |(at, item)| self.respell(item, before.get(at).unwrap_or(&Json::Null));
                Json::Array(items.iter().enumerate().map(respelled).collect())
            }
            Value::Object(members) => {
                self.object(members, equal.unwrap_or_else(|| self.most_like(members, in_place)))
            }
            _ => {
                // Compared as text, since `Value` holds 0.0 and -0.0 equal.
                let plain = Json::scalar(edited);
                let agrees = |it: &&Json| it.is_scalar() && Json::scalar(&it.to_value()) == plain;
                equal.filter(agrees).cloned().unwrap_or(plain)
            }
        }
    }

    fn object(&self, edited: &Map<String, Value>, model: &'j Json) -> Json {
        let with_place = |(key, value): (&String, _)| {
            let found = self.members.get(&(from_ref(model), key.as_str())).copied();
            let (at, before) = found.unwrap_or((usize::MAX, &Json::Null));
            (at, key.into(), self.respell(value, before))
        };
        let mut members: Vec<(_, SmolStr, _)> = edited.iter().map(with_place).collect();
        members.sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        Json::Object(members.into_iter().map(|(_, key, value)| (key, value)).collect())
    }

    /// For an object that has been edited and may have moved: the one that has most of its keys.
    fn most_like(&self, edited: &Map<String, Value>, in_place: &'j Json) -> &'j Json {
        let shared = |model: &Json| {
            let has = |key: &&String| self.members.contains_key(&(from_ref(model), key.as_str()));
            edited.keys().filter(has).count()
        };
        let mut keys: Vec<_> = edited.keys().collect();
        keys.sort_unstable();
        let holders = keys.into_iter().filter_map(|key| self.by_key.get(key.as_str()).copied());
        // Of equals the last wins. A few keys are enough to find it, and keep the time linear.
        let candidates = holders.take(8).chain([in_place]);
        candidates.max_by_key(|model| shared(model)).unwrap_or(in_place)
    }
}

fn nests_within(value: &Value, levels: usize) -> bool {
    let fits = |inner| nests_within(inner, levels - 1);
    match value {
        Value::Array(items) => levels > 0 && items.iter().all(fits),
        Value::Object(members) => levels > 0 && members.values().all(fits),
        _ => true,
    }
}
