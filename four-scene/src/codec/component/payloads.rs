//! The components of one node that are held as JSON.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::slice;

use smol_str::SmolStr;

use super::Payload;
use crate::base::budget::{block_of, table_of};

/// Up to this many are in a list. A B-tree's smallest node takes ten times what one entry does, and
/// a long list would be slow to insert into.
const FEW: usize = 16;

type Entry = (SmolStr, Payload);

/// A map from names to payloads, sorted by name.
#[derive(Clone, Debug)]
pub(crate) struct Payloads(Storage);

#[derive(Clone, Debug)]
enum Storage {
    /// The commonest case needs no block of its own.
    One(Entry),
    Few(Vec<Entry>),
    Many(BTreeMap<SmolStr, Payload>),
}

impl Payloads {
    pub const fn new() -> Self {
        Self(Storage::Few(Vec::new()))
    }

    /// The memory that this many take, without their JSON.
    pub fn footprint(count: usize) -> u64 {
        match count {
            0 | 1 => 0,
            2..=FEW => block_of::<Entry>(count),
            _ => table_of::<Entry>(count),
        }
    }

    /// The entries, as a list and a tree of which at most one is in use.
    fn parts(&self) -> (&[Entry], Option<&BTreeMap<SmolStr, Payload>>) {
        match &self.0 {
            Storage::One(entry) => (slice::from_ref(entry), None),
            Storage::Few(list) => (list, None),
            Storage::Many(tree) => (&[], Some(tree)),
        }
    }

    fn parts_mut(&mut self) -> (&mut [Entry], Option<&mut BTreeMap<SmolStr, Payload>>) {
        match &mut self.0 {
            Storage::One(entry) => (slice::from_mut(entry), None),
            Storage::Few(list) => (list, None),
            Storage::Many(tree) => (&mut [], Some(tree)),
        }
    }

    pub fn len(&self) -> usize {
        let (list, tree) = self.parts();
        tree.map_or(list.len(), BTreeMap::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, name: &str) -> Option<&Payload> {
        match self.parts() {
            (_, Some(tree)) => tree.get(name),
            (list, None) => Some(&list[place(list, name).ok()?].1),
        }
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Payload> {
        match self.parts_mut() {
            (_, Some(tree)) => tree.get_mut(name),
            (list, None) => Some(&mut list[place(list, name).ok()?].1),
        }
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Returns the payload that had this name before.
    pub fn insert(&mut self, name: SmolStr, payload: Payload) -> Option<Payload> {
        if let Some(former) = self.get_mut(&name) {
            return Some(replace(former, payload));
        }
        let (at, new) = (self.parts().0.partition_point(|(it, _)| *it < name), (name, payload));
        self.0 = match take(self).0 {
            Storage::One(old) if at == 0 => Storage::Few(vec![new, old]),
            Storage::One(old) => Storage::Few(vec![old, new]),
            Storage::Few(list) if list.is_empty() => Storage::One(new),
            Storage::Few(mut list) if list.len() < FEW => {
                list.reserve_exact(1);
                list.insert(at, new);
                Storage::Few(list)
            }
            Storage::Few(list) => Storage::Many(list.into_iter().chain([new]).collect()),
            Storage::Many(mut tree) => {
                tree.extend([new]);
                Storage::Many(tree)
            }
        };
        None
    }

    pub fn remove(&mut self, name: &str) -> Option<Payload> {
        match &mut self.0 {
            Storage::One((other, _)) if other != name => None,
            Storage::One(_) => take(self).into_entries().next().map(|(_, payload)| payload),
            Storage::Few(list) => Some(list.remove(place(list, name).ok()?).1),
            Storage::Many(tree) => tree.remove(name),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&SmolStr, &Payload)> + Clone {
        let (list, tree) = self.parts();
        list.iter().map(|(name, payload)| (name, payload)).chain(tree.into_iter().flatten())
    }

    pub fn keys(&self) -> impl Iterator<Item = &SmolStr> + Clone {
        self.iter().map(|(name, _)| name)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Payload> {
        let (list, tree) = self.parts_mut();
        let in_tree = tree.into_iter().flat_map(BTreeMap::values_mut);
        list.iter_mut().map(|(_, payload)| payload).chain(in_tree)
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry> {
        let (one, list, tree) = match self.0 {
            Storage::One(entry) => (Some(entry), Vec::new(), BTreeMap::new()),
            Storage::Few(list) => (None, list, BTreeMap::new()),
            Storage::Many(tree) => (None, Vec::new(), tree),
        };
        one.into_iter().chain(list).chain(tree)
    }
}

fn place(list: &[Entry], name: &str) -> Result<usize, usize> {
    list.binary_search_by(|(other, _)| other.as_str().cmp(name))
}

impl Default for Payloads {
    fn default() -> Self {
        Self::new()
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
        [1, 2, 3, 40].into_iter().for_each(follows_a_map_of);
    }

    fn follows_a_map_of(names: u32) {
        let (mut payloads, mut model) = (Payloads::new(), BTreeMap::new());
        for step in 0..400_u32 {
            let name = SmolStr::from((step * 7 % names).to_string());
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
