//! Giving an edited `serde_json::Value` back the key order and the digits that it was read with.
//!
//! An edit may move a value anywhere, so each part looks for a *model* among what was read: a value
//! that is equal, or else the one in its place. A model only lends its spelling, never its content.

use std::hash::{BuildHasher, Hash, Hasher};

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
        Spellings::default().updated(self, edited, max_nesting)
    }
}

/// The spelling of every value that has been lent out as a `Value`.
#[derive(Default)]
pub(crate) struct Spellings {
    hasher: RandomState,
    /// Each value comes after its parts.
    models: Vec<Model>,
    /// The first model of each content, in the latest value that has one.
    by_content: HashMap<u64, usize>,
    /// Likewise, the first object that has each key.
    by_key: HashMap<SmolStr, usize>,
    /// Each object's members: their places in it, and their models.
    members: HashMap<(usize, SmolStr), (usize, usize)>,
    /// Whether a moved object had equal models that differ in the order of their keys.
    pub has_guessed_an_order: bool,
}

struct Model {
    content: u64,
    /// A hash of the order of its keys, at every depth.
    order: u64,
    /// Whether the same value held an equal one in another order.
    has_rival: bool,
    digits: Option<SmolStr>,
    items: Box<[usize]>,
}

impl Spellings {
    /// `json` as a `Value`, whose parts can later be put anywhere and keep their spelling.
    pub fn lend(&mut self, json: &Json) -> Value {
        let value = json.to_value();
        self.learn(json, &value, self.models.len());
        value
    }

    /// As [`Json::updated`], where `edited` may also hold parts of what was lent.
    pub fn updated(&mut self, former: &Json, edited: &Value, max_nesting: usize) -> Option<Json> {
        nests_within(edited, max_nesting).then(|| {
            let in_place = self.learn(former, &former.to_value(), self.models.len());
            self.respell(edited, Some(in_place))
        })
    }

    /// Adds the models of a value, and returns its own. Those before `first` are of earlier values.
    fn learn(&mut self, json: &Json, value: &Value, first: usize) -> usize {
        let items = if let Json::Array(items) = json { &items[..] } else { &[] };
        let items: Box<[_]> = items
            .iter()
            .enumerate()
            .map(|(at, item)| self.learn(item, &value[at], first))
            .collect();
        let members = json.as_object().unwrap_or_default().iter();
        let members: Vec<_> =
            members.map(|(key, it)| (key, self.learn(it, &value[key.as_str()], first))).collect();

        let (model, content) = (self.models.len(), self.hasher.hash_one(value));
        let mut order = self.hasher.build_hasher();
        items.iter().for_each(|&item| self.models[item].order.hash(&mut order));
        for (at, (key, member)) in members.into_iter().enumerate() {
            (key, self.models[member].order).hash(&mut order);
            self.members.insert((model, key.clone()), (at, member));
            prefer_latest(self.by_key.entry(key.clone()).or_insert(model), model, first);
        }
        let digits = if let Json::Number(digits) = json { Some(digits.clone()) } else { None };
        let order = order.finish();
        self.models.push(Model { content, order, has_rival: false, digits, items });
        let chosen = prefer_latest(self.by_content.entry(content).or_insert(model), model, first);
        self.models[chosen].has_rival |= self.models[chosen].order != order;
        model
    }

    fn respell(&mut self, edited: &Value, in_place: Option<usize>) -> Json {
        let content = self.hasher.hash_one(edited);
        let equal = in_place.filter(|&model| self.models[model].content == content).or_else(|| {
            let moved = *self.by_content.get(&content)?;
            self.has_guessed_an_order |= self.models[moved].has_rival;
            Some(moved)
        });
        match edited {
            Value::Array(items) => {
                let model = equal.or(in_place);
                let respelled = |(at, item)| {
                    let before =
                        model.and_then(|model| self.models[model].items.get::<usize>(at).copied());
                    self.respell(item, before)
                };
                Json::Array(items.iter().enumerate().map(respelled).collect())
            }
            Value::Object(members) => {
                self.object(members, equal.or_else(|| self.most_like(members, in_place)))
            }
            _ => {
                // Compared as text, since `Value` holds 0.0 and -0.0 equal.
                let plain = Json::scalar(edited);
                let digits = equal.and_then(|model| self.models[model].digits.clone());
                let agrees = |number: &Json| Json::scalar(&number.to_value()) == plain;
                digits.map(Json::Number).filter(agrees).unwrap_or(plain)
            }
        }
    }

    fn member(&self, model: Option<usize>, key: &str) -> Option<(usize, usize)> {
        self.members.get(&(model?, key.into())).copied()
    }

    fn object(&mut self, edited: &Map<String, Value>, model: Option<usize>) -> Json {
        let with_place = |(key, value): (&String, _)| {
            let (at, before) = self.member(model, key).unzip();
            (at.unwrap_or(usize::MAX), key.into(), self.respell(value, before))
        };
        let mut members: Vec<(_, SmolStr, _)> = edited.iter().map(with_place).collect();
        members.sort_unstable_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        Json::Object(members.into_iter().map(|(_, key, value)| (key, value)).collect())
    }

    /// For an object that has been edited and may have moved: the one that has most of its keys.
    fn most_like(&self, edited: &Map<String, Value>, in_place: Option<usize>) -> Option<usize> {
        let shared = |&model: &usize| {
            edited.keys().filter(|key| self.member(Some(model), key).is_some()).count()
        };
        let mut keys: Vec<_> = edited.keys().collect();
        keys.sort_unstable();
        let holders = keys.into_iter().filter_map(|key| self.by_key.get(key.as_str()).copied());
        // Of equals the last wins. A few keys are enough to find it, and keep the time linear.
        holders.take(8).chain(in_place).max_by_key(shared)
    }
}

/// Replaces a model of an earlier value, since a move mostly follows the reading of what it moves.
fn prefer_latest(chosen: &mut usize, model: usize, first_of_latest: usize) -> usize {
    if *chosen < first_of_latest {
        *chosen = model;
    }
    *chosen
}

fn nests_within(value: &Value, levels: usize) -> bool {
    let fits = |inner| nests_within(inner, levels - 1);
    match value {
        Value::Array(items) => levels > 0 && items.iter().all(fits),
        Value::Object(members) => levels > 0 && members.values().all(fits),
        _ => true,
    }
}
