//! Looking up and setting many members of one object, in time that is linear in their number.

use foldhash::HashMap;
use smol_str::SmolStr;

use super::{Json, Members};

/// Up to this many members, a search is quicker than building a table.
const FEW: usize = 16;

/// An object's members by key.
pub(crate) struct ByKey<'j> {
    members: &'j [(SmolStr, Json)],
    table: Option<HashMap<&'j str, &'j Json>>,
}

impl<'j> ByKey<'j> {
    pub fn new(members: &'j [(SmolStr, Json)]) -> Self {
        let entries = members.iter().map(|(key, value)| (key.as_str(), value));
        Self { members, table: (members.len() > FEW).then(|| entries.collect()) }
    }

    /// Any other value than an object has no members.
    pub fn of(json: &'j Json) -> Self {
        Self::new(json.as_object().unwrap_or_default())
    }

    pub fn get(&self, key: &str) -> Option<&'j Json> {
        match &self.table {
            Some(table) => table.get(key).copied(),
            None => self.members.iter().find(|(name, _)| name == key).map(|(_, value)| value),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

/// Replaces the member of this key, or adds it.
pub(crate) fn set_member(members: &mut Members, key: &str, value: Json) {
    match members.iter_mut().find(|(name, _)| name == key) {
        Some((_, old)) => *old = value,
        None => members.push((key.into(), value)),
    }
}

/// As [`set_member`], for each of `new`.
pub(crate) fn set_members(members: &mut Members, new: Members) {
    if new.len() <= FEW {
        return new.into_iter().for_each(|(key, value)| set_member(members, &key, value));
    }
    let mut places: HashMap<_, _> = members.iter().map(|(key, _)| key.clone()).zip(0..).collect();
    for (key, value) in new {
        match *places.entry(key.clone()).or_insert(members.len()) {
            place if place < members.len() => members[place].1 = value,
            _ => members.push((key, value)),
        }
    }
}

impl Json {
    /// A copy of a payload with some of its fields set. Those of a marked value lie inside the mark.
    pub fn with_fields(&self, fields: &Members) -> Self {
        let mut copy = self.clone();
        if let Self::Object(members) = copy.unmarked_mut() {
            set_members(members, fields.clone());
        }
        copy
    }
}
