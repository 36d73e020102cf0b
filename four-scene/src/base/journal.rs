//! Containers that can remember what each entry was before it was first written.
//!
//! They lend their content out for reading only, so no write can pass the journal by.

use std::hash::Hash;
use std::mem::swap;
use std::ops::Deref;

use foldhash::HashMap;

use super::id::{IdMap, NodeId};

/// What a recording asks of each container.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Journaling {
    Start,
    /// Exchanges the present content with the former one. Doing that again undoes it.
    Swap,
    Stop,
}

/// The first value that was noted for each key. While it is off, noting costs one branch.
#[derive(Clone)]
pub(crate) struct Journal<K, V>(Option<Box<HashMap<K, V>>>);

impl<K, V> Default for Journal<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Copy + Eq + Hash, V> Journal<K, V> {
    #[inline]
    pub fn note(&mut self, key: K, former: impl FnOnce() -> V) {
        #[cold]
        fn insert<K: Eq + Hash, V>(all: &mut HashMap<K, V>, key: K, former: impl FnOnce() -> V) {
            all.entry(key).or_insert_with(former);
        }
        if let Some(all) = &mut self.0 {
            insert(all, key, former);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.0.iter().flat_map(|all| all.iter().map(|(&key, former)| (key, former)))
    }

    /// `exchange` swaps one entry with the container's.
    pub fn run(&mut self, journaling: Journaling, mut exchange: impl FnMut(K, &mut V)) {
        match (journaling, &mut self.0) {
            (Journaling::Start, all) => *all = Some(Box::default()),
            (Journaling::Swap, Some(all)) => {
                all.iter_mut().for_each(|(&key, it)| exchange(key, it))
            }
            (_, all) => *all = None,
        }
    }
}

/// A list that only grows. It stays as long when it is swapped.
pub(crate) struct JournaledVec<T> {
    items: Vec<T>,
    journal: Journal<usize, T>,
}

impl<T: Clone> JournaledVec<T> {
    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        let item = &mut self.items[index];
        self.journal.note(index, || item.clone());
        item
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// Each index that has been edited, with its former item.
    pub fn edited(&self) -> impl Iterator<Item = (usize, &T)> {
        self.journal.iter()
    }

    pub fn journal(&mut self, journaling: Journaling) {
        self.journal.run(journaling, |index, other| swap(&mut self.items[index], other));
    }
}

impl<T> From<Vec<T>> for JournaledVec<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, journal: Journal::default() }
    }
}

impl<T> Deref for JournaledVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

pub(crate) struct JournaledMap<V> {
    entries: IdMap<V>,
    journal: Journal<NodeId, Option<V>>,
}

impl<V: Clone> JournaledMap<V> {
    #[inline]
    pub fn insert(&mut self, id: NodeId, value: V) {
        let former = self.entries.insert(id, value);
        self.journal.note(id, || former);
    }

    /// Returns the value that is there, which is `value` unless there was one.
    #[inline]
    pub fn or_insert(&mut self, id: NodeId, value: V) -> &V {
        self.entries.entry(id).or_insert_with(|| {
            self.journal.note(id, || None);
            value
        })
    }

    pub fn edit(&mut self, id: NodeId) -> Option<&mut V> {
        let value = self.entries.get_mut(&id)?;
        self.journal.note(id, || Some(value.clone()));
        Some(value)
    }

    pub fn remove(&mut self, id: NodeId) -> Option<V> {
        self.entries.remove(&id).inspect(|former| self.journal.note(id, || Some(former.clone())))
    }

    pub fn reserve(&mut self, additional: usize) {
        self.entries.reserve(additional);
    }

    /// The ids whose entries have been written.
    pub fn edited(&self) -> impl Iterator<Item = NodeId> {
        self.journal.iter().map(|(id, _)| id)
    }

    pub fn journal(&mut self, journaling: Journaling) {
        self.journal.run(journaling, |id, other| {
            *other = match other.take() {
                Some(value) => self.entries.insert(id, value),
                None => self.entries.remove(&id),
            };
        });
    }

    pub fn into_entries(self) -> IdMap<V> {
        self.entries
    }
}

impl<V> Default for JournaledMap<V> {
    fn default() -> Self {
        Self { entries: IdMap::default(), journal: Journal::default() }
    }
}

impl<V> From<IdMap<V>> for JournaledMap<V> {
    fn from(entries: IdMap<V>) -> Self {
        Self { entries, journal: Journal::default() }
    }
}

/// A copy has no journal.
impl<V: Clone> Clone for JournaledMap<V> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), journal: Journal::default() }
    }
}

impl<V> Deref for JournaledMap<V> {
    type Target = IdMap<V>;

    #[inline]
    fn deref(&self) -> &IdMap<V> {
        &self.entries
    }
}
