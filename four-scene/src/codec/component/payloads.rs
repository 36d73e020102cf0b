//! The components of one node that are held as JSON.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use smol_str::SmolStr;

use super::Payload;
use crate::base::budget::{block_of, table_of};

/// Up to this many are in a list. A B-tree's smallest node takes ten times what one entry does, and
/// a long list would be slow to insert into.
const FEW: usize = 16;

type Entry = (SmolStr, Payload);

/// A map from names to payloads, sorted by name. At most one of its two parts is in use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Payloads {
    few: Vec<Entry>,
    many: BTreeMap<SmolStr, Payload>,
}

impl Payloads {
    pub const fn new() -> Self {
        Self { few: Vec::new(), many: BTreeMap::new() }
    }

    /// The memory that this many take, without their JSON.
    pub fn footprint(count: usize) -> u64 {
        if count <= FEW { block_of::<Entry>(count) } else { table_of::<Entry>(count) }
    }

    pub fn len(&self) -> usize {
        self.few.len() + self.many.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn place(&self, name: &str) -> Result<usize, usize> {
        self.few.binary_search_by(|(other, _)| other.as_str().cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&Payload> {
        self.place(name).map_or_else(|_| self.many.get(name), |place| Some(&self.few[place].1))
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Payload> {
        match self.place(name) {
            Ok(place) => Some(&mut self.few[place].1),
            Err(_) => self.many.get_mut(name),
        }
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Returns the payload that had this name before.
    pub fn insert(&mut self, name: SmolStr, payload: Payload) -> Option<Payload> {
        match self.place(&name) {
            Ok(place) => Some(replace(&mut self.few[place].1, payload)),
            Err(place) if self.many.is_empty() && self.few.len() < FEW => {
                self.few.reserve_exact(1);
                self.few.insert(place, (name, payload));
                None
            }
            Err(_) => {
                self.many.extend(take(&mut self.few));
                self.many.insert(name, payload)
            }
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Payload> {
        match self.place(name) {
            Ok(place) => Some(self.few.remove(place).1),
            Err(_) => self.many.remove(name),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &Payload)> + Clone {
        self.few.iter().map(|(name, payload)| (name, payload)).chain(&self.many)
    }

    pub fn keys(&self) -> impl Iterator<Item = &SmolStr> + Clone {
        self.iter().map(|(name, _)| name)
    }

    pub fn values(&self) -> impl Iterator<Item = &Payload> {
        self.iter().map(|(_, payload)| payload)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Payload> {
        self.few.iter_mut().map(|(_, payload)| payload).chain(self.many.values_mut())
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.few.into_iter().chain(self.many)
    }
}

impl PartialEq for Payloads {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::json::Json;

    #[test]
    fn it_is_a_sorted_map_at_any_size() {
        let (mut payloads, mut model) = (Payloads::new(), BTreeMap::new());
        for step in 0..400_u32 {
            let name = SmolStr::from((step * 7 % 40).to_string());
            let payload = Payload { version: step, json: Json::Null };
            if step / 50 % 2 == 0 {
                let former = model.insert(name.clone(), payload.clone());
                assert_eq!(payloads.insert(name.clone(), payload), former);
            } else {
                assert_eq!(payloads.remove(&name), model.remove(&name));
            }
            assert!(payloads.iter().eq(&model));
            assert_eq!((payloads.get(&name), payloads.len()), (model.get(&name), model.len()));
        }
    }
}
