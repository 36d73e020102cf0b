//! A node, and the link that makes it an instance.

use std::collections::{BTreeMap, BTreeSet};

use super::values::{Id, Part, Value, Values, migrated};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: Id,
    pub parent: Option<Id>,
    pub values: Values,
    /// The snapshot field of its light.
    pub heat: u32,
    pub link: Option<Link>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub source: String,
    pub is_lazy: bool,
    pub is_loaded: bool,
    /// The nodes that go last under the instance.
    pub children: Vec<Id>,
    /// What is pinned, by the member's id in the prefab. A placeholder has all of its edits here,
    /// including those that an outer prefab gives it.
    pub overrides: BTreeMap<Id, Override>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Override {
    pub is_removed: bool,
    /// The units and whole components that come from `values`, and not from the prefab.
    pub parts: BTreeSet<Part>,
    pub values: Values,
    /// The nodes that go last under the member.
    pub children: Vec<Id>,
    /// The member's own link, or lack of one, where the prefab says otherwise.
    pub link: Option<Option<Link>>,
}

impl Node {
    /// A copy in which every id, its own included, has gone through `rename`.
    pub fn renamed(&self, rename: &dyn Fn(&str) -> Id) -> Self {
        self.renamed_apart(rename, rename)
    }

    /// As [`Self::renamed`], with `relist` for the children that its link lists.
    pub fn renamed_apart(&self, rename: &dyn Fn(&str) -> Id, relist: &dyn Fn(&str) -> Id) -> Self {
        let mut node = self.clone();
        node.id = rename(&node.id);
        node.parent = node.parent.as_deref().map(rename);
        rename_references(&mut node.values, rename);
        node.link.iter_mut().for_each(|link| link.rename(rename, relist));
        node
    }

    pub fn migrate(&mut self) {
        self.values = migrated(&self.values);
        self.link.iter_mut().for_each(Link::migrate);
    }
}

impl Link {
    fn rename(&mut self, rename: &dyn Fn(&str) -> Id, relist: &dyn Fn(&str) -> Id) {
        self.children.iter_mut().for_each(|child| *child = relist(child));
        for it in self.overrides.values_mut() {
            it.children.iter_mut().for_each(|child| *child = relist(child));
            rename_references(&mut it.values, rename);
            it.link.iter_mut().flatten().for_each(|link| link.rename(rename, relist));
        }
    }

    fn migrate(&mut self) {
        for it in self.overrides.values_mut() {
            it.parts = it.parts.iter().map(|part| part.migrated()).collect();
            it.values = migrated(&it.values);
            it.link.iter_mut().flatten().for_each(Self::migrate);
        }
    }
}

fn rename_references(values: &mut Values, rename: &dyn Fn(&str) -> Id) {
    for value in values.values_mut() {
        if let Value::Node(target) = value {
            *target = rename(target);
        }
    }
}

/// Each way to read an id as `INSTANCE/MEMBER`, the outermost instance first.
pub fn splits(id: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    id.match_indices('/').map(|(at, _)| (&id[..at], &id[at + 1..]))
}

/// A member's id in the prefab of its instance.
pub fn id_in_prefab<'i>(member: &'i str, instance: &str) -> &'i str {
    &member[instance.len() + 1..]
}
