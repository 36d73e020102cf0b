//! Reading a struct that has a field under two of its names, which serde refuses.
//!
//! Serde names the field, but neither its aliases nor, inside a tagged or flattened type, the object.
//! So we find both by reading variations of the JSON.

use std::cell::Cell;
use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::part::{IntegerKeys, Part};
use crate::base::budget::Budget;
use crate::codec::json::{Json, Members};

/// Each variation takes a reading of the whole value. Beyond this many, serde's refusal stands.
const MOST_VARIATIONS: usize = 512;

/// Once two names have clashed so often, they are settled in all the neighbours at once.
const CLASHES_ONE_BY_ONE: usize = 2;

#[derive(Clone, PartialEq)]
enum Step {
    Key(SmolStr),
    Index(usize),
    Any,
}

/// A field that a type was given twice.
#[derive(PartialEq)]
pub(super) struct Clash {
    field: &'static str,
    /// Leads to the innermost value that is known to hold the field's object.
    path: Vec<Step>,
}

impl Clash {
    pub fn new(field: &'static str, whole: &Json, part: *const Json) -> Option<Self> {
        let mut path = reversed_path(whole, part)?;
        path.reverse();
        Some(Self { field, path })
    }
}

/// The type of the field, erased.
pub(super) struct Reader<'r> {
    /// The last clash in a reading, even one that the type hides.
    pub clash: &'r dyn Fn(&Json) -> Option<Clash>,
    /// Reads a value, and describes the result.
    pub describe: &'r dyn Fn(&Json) -> Option<Part>,
    pub budget: &'r Budget,
}

pub(super) struct Settled {
    /// With one name for each field.
    pub json: Json,
    /// The former names whose values said something else, each with the name that has won.
    pub outranked: Vec<(SmolStr, SmolStr)>,
}

/// Two names of one field, in the objects within `path`.
struct Names {
    path: Vec<Step>,
    current: SmolStr,
    former: SmolStr,
}

/// `None` if no field has two names in `json`, or if they cannot be told from other keys.
pub(super) fn settle(json: &Json, reader: &Reader<'_>) -> Option<Settled> {
    let size = json.footprint();
    let search = Search { reader, size, variations: 0.into() };
    let settled = search.settle(json);
    reader.budget.free(size.saturating_mul(search.variations.get() as u64));
    settled
}

struct Search<'s> {
    reader: &'s Reader<'s>,
    size: u64,
    variations: Cell<usize>,
}

impl Search<'_> {
    fn settle(&self, json: &Json) -> Option<Settled> {
        let (mut settled, mut found) = (self.copy(json)?, Vec::<Names>::new());
        while let Some((clash, shown_by)) = self.next_clash(&settled) {
            let mut names = self.names(&shown_by, &clash, &found)?;
            let is_alike =
                |it: &&Names| (&it.current, &it.former) == (&names.current, &names.former);
            if found.iter().filter(is_alike).count() >= CLASHES_ONE_BY_ONE {
                names.path.fill(Step::Any);
            }
            names.keep(&mut settled, &names.current, &names.current);
            found.push(names);
        }
        if found.is_empty() {
            return None;
        }
        // If the rest is wrong too, its error is the one to give.
        let Some(saved) = self.saved(&settled) else {
            return Some(Settled { json: settled, outranked: Vec::new() });
        };
        // `rename(serialize = …)` can make an alias the name that is written.
        let is_written = |name: &str| count_keys(&saved, &|key| key == name) > 0;
        for names in &mut found {
            if !is_written(&names.current) && is_written(&names.former) {
                std::mem::swap(&mut names.current, &mut names.former);
            }
        }
        let (mut settled, mut outranked) = (self.copy(json)?, Vec::new());
        for (index, names) in found.iter().enumerate() {
            if self.former_value_differs(&settled, names, &found[index + 1..])? {
                outranked.push((names.former.clone(), names.current.clone()));
            }
            names.keep(&mut settled, &names.current, &names.current);
        }
        Some(Settled { json: settled, outranked })
    }

    /// Every copy stays charged until the search ends, which bounds its time.
    fn copy(&self, json: &Json) -> Option<Json> {
        let count = Some(self.variations.get() + 1).filter(|&count| count <= MOST_VARIATIONS)?;
        self.reader.budget.charge_content(self.size).ok()?;
        self.variations.set(count);
        Some(json.clone())
    }

    /// A clash that costs the value something, and the JSON that shows it.
    fn next_clash(&self, json: &Json) -> Option<(Clash, Json)> {
        let mut shown_by = self.copy(json)?;
        let saved = self.saved(json);
        // An untagged enum may have gone on to a variant that has a use for both keys.
        let costs = |clash: &Clash| {
            let is_given = count_keys(json, &|key| key == clash.field) > 0;
            let count = |json| count_keys(json, &|key| !is_given || key == clash.field);
            saved.as_ref().is_none_or(|saved| count(saved) < count(json))
        };
        let clash = (self.reader.clash)(json).filter(costs).or_else(|| {
            // A former value of a former type fails the reading before the current name comes up.
            each_object(&mut shown_by, &[], &mut |members| members.reverse());
            (self.reader.clash)(&shown_by).filter(costs)
        });
        Some((clash?, shown_by))
    }

    /// What would be saved once `json` has been read.
    fn saved(&self, json: &Json) -> Option<Json> {
        (self.reader.describe)(json)?.to_json(IntegerKeys::InObject).ok()
    }

    /// `json` with `change` made within the clash's path, if the clash is still there then.
    fn still_clashing(
        &self,
        json: &Json,
        clash: &Clash,
        change: &mut dyn FnMut(&mut Members),
    ) -> Option<Json> {
        let mut changed = self.copy(json)?;
        each_object(&mut changed, &clash.path, change);
        ((self.reader.clash)(&changed).as_ref() == Some(clash)).then_some(changed)
    }

    fn names(&self, json: &Json, clash: &Clash, found: &[Names]) -> Option<Names> {
        let (mut beside_field, mut others) = (BTreeSet::new(), Vec::new());
        let mut reduced = self.copy(json)?;
        each_object(&mut reduced, &clash.path, &mut |members| {
            let keys = members.iter().map(|(key, _)| key.clone()).filter(|key| key != clash.field);
            if has(members, clash.field) { beside_field.extend(keys) } else { others.extend(keys) }
        });
        let mut seen = beside_field.clone();
        others.retain(|key| seen.insert(key.clone()));
        let names = |current: &str, former: &SmolStr| Names {
            path: clash.path.clone(),
            current: current.into(),
            former: former.clone(),
        };
        // Whichever of the two is given twice, serde names the same field. No other keys do that.
        let are_one_field = |json: &Json, names: &Names| {
            [(&names.current, &names.former), (&names.former, &names.current)].iter().all(
                |(a, b)| {
                    let mut is_met = false;
                    let mut rename = |members: &mut Members| {
                        if has(members, a) && has(members, b) {
                            is_met = true;
                            members
                                .iter_mut()
                                .filter(|it| it.0 == **a)
                                .for_each(|it| it.0 = (*b).clone());
                        }
                    };
                    self.still_clashing(json, clash, &mut rename).is_some() && is_met
                },
            )
        };
        let known = found.iter().rev().find(|it| it.current == clash.field);
        let known = known.map(|it| names(clash.field, &it.former));
        if let Some(known) = known.filter(|known| are_one_field(json, known)) {
            return Some(known);
        }
        // Only the keys that the clash needs are left: the two, tags, and those that lead there.
        let mut needed = Vec::new();
        for keys in [Vec::from_iter(beside_field), others] {
            for key in keys.into_iter().take(MOST_VARIATIONS) {
                let mut remove = |members: &mut Members| members.retain(|(it, _)| *it != key);
                match self.still_clashing(&reduced, clash, &mut remove) {
                    Some(smaller) => reduced = smaller,
                    None => needed.push(key),
                }
            }
            let with_field = needed.iter().map(|key| names(clash.field, key));
            let without = needed.iter().enumerate();
            let without = without.flat_map(|(at, a)| needed[at + 1..].iter().map(|b| names(a, b)));
            let mut pairs = with_field.chain(without).take(MOST_VARIATIONS);
            if let Some(names) = pairs.find(|names| are_one_field(&reduced, names)) {
                return Some(names);
            }
        }
        None
    }

    /// `None` if the two are not one field in every object, as in a map that has both as its keys.
    fn former_value_differs(&self, json: &Json, names: &Names, later: &[Names]) -> Option<bool> {
        let read_with = |value_of: &SmolStr| {
            let [current, former] = [&names.current, &names.former].map(|key| {
                let mut changed = self.copy(json)?;
                later.iter().for_each(|it| it.keep(&mut changed, &it.current, &it.current));
                names.keep(&mut changed, value_of, key);
                Some((self.reader.describe)(&changed).map(|value| value.fingerprint))
            });
            current.filter(|_| current == former)
        };
        let mut differs = read_with(&names.current)? != read_with(&names.former)?;
        // An object may also differ in keys that the type does not know.
        each_object(&mut self.copy(json)?, &names.path, &mut |members| {
            let value = |key| members.iter().find(|it| it.0 == key).map(|(_, value)| value);
            differs |= (value(&*names.current).zip(value(&*names.former)))
                .is_some_and(|(current, former)| !former.is_scalar() && current != former);
        });
        Some(differs)
    }
}

impl Names {
    /// Where both are there, leaves only the value of one, under `key`.
    fn keep(&self, json: &mut Json, value_of: &SmolStr, key: &SmolStr) {
        each_object(json, &self.path, &mut |members| {
            if has(members, &self.current) && has(members, &self.former) {
                members.retain(|(it, _)| {
                    it == value_of || ![&self.current, &self.former].contains(&it)
                });
                members.iter_mut().filter(|it| it.0 == *value_of).for_each(|it| it.0 = key.clone());
            }
        });
    }
}

fn has(members: &Members, key: &str) -> bool {
    members.iter().any(|(it, _)| it == key)
}

fn count_keys(json: &Json, counts: &dyn Fn(&str) -> bool) -> usize {
    match json {
        Json::Array(items) => items.iter().map(|item| count_keys(item, counts)).sum(),
        _ => (json.as_object().unwrap_or_default().iter())
            .map(|(key, member)| usize::from(counts(key)) + count_keys(member, counts))
            .sum(),
    }
}

/// Calls `each` with the objects at and within `path`.
fn each_object(json: &mut Json, path: &[Step], each: &mut dyn FnMut(&mut Members)) {
    let (step, rest) = path.split_first().unwrap_or((&Step::Any, &[]));
    match json {
        Json::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                if [Step::Any, Step::Index(index)].contains(step) {
                    each_object(item, rest, each);
                }
            }
        }
        Json::Object(members) => {
            for (key, member) in members.iter_mut() {
                if *step == Step::Any || matches!(step, Step::Key(it) if it == key) {
                    each_object(member, rest, each);
                }
            }
            if path.is_empty() {
                each(members);
            }
        }
        _ => {}
    }
}

fn reversed_path(whole: &Json, part: *const Json) -> Option<Vec<Step>> {
    if std::ptr::eq(whole, part) {
        return Some(Vec::new());
    }
    let (mut path, step) = match whole {
        Json::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some((reversed_path(item, part)?, Step::Index(index))))?,
        _ => (whole.as_object()?.iter())
            .find_map(|(key, it)| Some((reversed_path(it, part)?, Step::Key(key.clone()))))?,
    };
    path.push(step);
    Some(path)
}
