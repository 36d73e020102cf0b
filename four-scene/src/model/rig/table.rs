//! The skins or the clips of one graph, by id.

use std::collections::BTreeMap;

use super::entry::remap_json;
use super::{Entry, RigId};
use crate::base::id::{IdMap, Labels, NodeId};
use crate::codec::json::Json;

#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    pub own: BTreeMap<RigId, T>,
    /// Entries that did not load, kept as they were on request.
    pub invalid: BTreeMap<RigId, Json>,
    /// How the file spelled the ids of the entries.
    pub labels: Labels,
    inherited: BTreeMap<RigId, Inherited<T>>,
    by_instance: IdMap<Vec<RigId>>,
}

#[derive(Clone, Debug)]
struct Inherited<T> {
    entry: T,
    instance: NodeId,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        let (own, invalid, labels, inherited, by_instance) = Default::default();
        Self { own, invalid, labels, inherited, by_instance }
    }
}

impl<T: Entry> Table<T> {
    pub fn is_empty(&self) -> bool {
        !self.has_own() && self.inherited.is_empty()
    }

    pub fn has_own(&self) -> bool {
        !(self.own.is_empty() && self.invalid.is_empty())
    }

    pub fn get(&self, id: RigId) -> Option<&T> {
        self.own.get(&id).or_else(|| Some(&self.inherited.get(&id)?.entry))
    }

    pub fn is_taken(&self, id: RigId) -> bool {
        self.get(id).is_some() || self.invalid.contains_key(&id)
    }

    /// The instance that an entry belongs to.
    pub fn instance_of(&self, id: RigId) -> Option<NodeId> {
        let inherited = self.inherited.get(&id).filter(|_| !self.own.contains_key(&id));
        inherited.map(|inherited| inherited.instance)
    }

    pub fn is_heir(&self, instance: NodeId) -> bool {
        self.by_instance.contains_key(&instance)
    }

    /// The own entries, then the inherited ones.
    pub fn iter(&self) -> impl Iterator<Item = (RigId, &T)> {
        let inherited = self.inherited.iter().filter(|(id, _)| !self.own.contains_key(id));
        let inherited = inherited.map(|(id, inherited)| (id, &inherited.entry));
        self.own.iter().chain(inherited).map(|(&id, entry)| (id, entry))
    }

    pub fn without_inherited(&self) -> Self {
        let (own, invalid, labels) = (self.own.clone(), self.invalid.clone(), self.labels.clone());
        Self { own, invalid, labels, ..Self::default() }
    }

    pub(super) fn inherit(
        &mut self,
        prefab: &Self,
        instance: NodeId,
        map: &dyn Fn(NodeId) -> NodeId,
    ) {
        for (source, entry) in prefab.iter() {
            let mut entry = entry.clone();
            entry.remap(map);
            entry.move_under(instance);
            self.add_inherited(RigId(map(source.0)), Inherited { entry, instance });
        }
    }

    fn add_inherited(&mut self, id: RigId, inherited: Inherited<T>) {
        self.by_instance.entry(inherited.instance).or_default().push(id);
        self.inherited.insert(id, inherited);
    }

    /// Returns what the instance had inherited.
    pub(super) fn disinherit(&mut self, instance: NodeId) -> Vec<(RigId, T)> {
        let ids = self.by_instance.remove(&instance).unwrap_or_default();
        ids.into_iter().filter_map(|id| Some((id, self.inherited.remove(&id)?.entry))).collect()
    }

    pub(super) fn adopt(&mut self, instance: NodeId) {
        for (id, entry) in self.disinherit(instance) {
            self.own.entry(id).or_insert(entry);
        }
    }

    pub fn add_invalid(&mut self, id: RigId, mut json: Json, map: &dyn Fn(NodeId) -> NodeId) {
        remap_json(&mut json, map);
        self.invalid.insert(id, json);
    }

    /// Takes in the own entries of `other`, in place of any with the same ids.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.own.extend(other.own.clone());
        self.invalid.extend(other.invalid.clone());
        self.labels.extend(other.labels.clone());
    }

    pub(super) fn says_the_same(&self, other: &Self) -> bool {
        (&self.own, &self.invalid) == (&other.own, &other.invalid)
    }
}
