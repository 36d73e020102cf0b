//! Which sections an excerpt has, and which of their entries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::base::error::{Result, ValuePath};
use crate::base::id::{NodeId, Slot};
use crate::codec::wire::Trace;
use crate::diff::{GLOBALS, META};
use crate::graph::{Graph, Storage};
use crate::ledger::Ledger;
use crate::model::asset::ASSETS;
use crate::model::rig::{Clip, Entry, RigId, Rigs, Skin};
use crate::model::{Sections, save_version_in};

#[derive(Default)]
pub(crate) struct SectionParts {
    /// Any part brings `meta` along, since that has the save version.
    has_meta: bool,
    has_others: bool,
    assets: Keys<SmolStr>,
    skins: Keys<RigId>,
    clips: Keys<RigId>,
    /// Whether all the assets are needed that a save borrows from prefabs and other scenes.
    pub has_borrowed_assets: bool,
}

struct Keys<K> {
    are_all: bool,
    listed: BTreeSet<K>,
}

impl<K> Default for Keys<K> {
    fn default() -> Self {
        Self { are_all: false, listed: BTreeSet::new() }
    }
}

impl<K: Ord + Clone> Keys<K> {
    /// `None` adds them all.
    fn add(&mut self, key: Option<K>) {
        self.are_all |= key.is_none();
        self.listed.extend(key);
    }

    fn add_differing<V: PartialEq>(&mut self, old: &BTreeMap<K, V>, new: &BTreeMap<K, V>) {
        let keys = old.keys().chain(new.keys());
        self.listed.extend(keys.filter(|key| old.get(key) != new.get(key)).cloned());
    }

    fn pick<V: Clone>(&self, entries: &BTreeMap<K, V>) -> BTreeMap<K, V> {
        let entry = |key: &K| Some((key.clone(), entries.get(key)?.clone()));
        if self.are_all { entries.clone() } else { self.listed.iter().filter_map(entry).collect() }
    }
}

impl SectionParts {
    /// Adds what a path into the scene's record leads to. The globals are not among the sections.
    pub fn add(&mut self, path: &ValuePath) {
        let (section, key) = (path.key_at(0), path.key_at(1));
        let id = key.map(|key| RigId(NodeId::spelled(key)));
        self.has_meta = true;
        match section {
            Some(META | GLOBALS) => {}
            Some(ASSETS) => self.assets.add(key.map(SmolStr::new)),
            Some(Skin::SECTION) => self.skins.add(id),
            Some(Clip::SECTION) => self.clips.add(id),
            Some(_) => self.has_others = true,
            None => {
                self.has_others = true;
                (self.assets.are_all, self.skins.are_all, self.clips.are_all) = (true, true, true);
            }
        }
    }

    /// Adds all in which two versions differ. It passes over what they still share.
    pub fn add_differing(&mut self, old: &Sections, new: &Sections) {
        self.has_meta = true;
        self.has_others = old.others != new.others;
        let (old, new) = (&old.rigs, &new.rigs);
        if !Arc::ptr_eq(old.assets(), new.assets()) {
            self.assets.add_differing(&old.assets().own, &new.assets().own);
            // These decide which assets a save borrows.
            self.has_borrowed_assets |= !self.assets.listed.is_empty();
        }
        if !Arc::ptr_eq(&old.skins, &new.skins) {
            self.skins.add_differing(&old.skins.own, &new.skins.own);
        }
        if !Arc::ptr_eq(&old.clips, &new.clips) {
            self.clips.add_differing(&old.clips.own, &new.clips.own);
        }
    }

    /// `current_version` is the save version of content that is new.
    pub(super) fn copy(&self, graph: &Graph, current_version: u32, to: &mut Ledger) -> Result<()> {
        let sections = &graph.ledger.sections;
        to.sections.save_version = sections.save_version.or(Some(current_version));
        if !self.has_meta {
            return Ok(());
        }
        to.sections.meta = sections.stamped_meta(sections.meta.as_ref(), current_version)?;
        to.sections.save_version = save_version_in(to.sections.meta.as_ref());
        if self.has_others {
            to.sections.others.clone_from(&sections.others);
        }
        copy_table::<Skin>(&self.skins, &graph.ledger, to);
        copy_table::<Clip>(&self.clips, &graph.ledger, to);
        self.copy_assets(graph, &mut to.sections.rigs);
        Ok(())
    }

    fn copy_assets(&self, graph: &Graph, to: &mut Rigs) {
        let (own, keys) = (&graph.ledger.sections.rigs.assets().own, &self.assets);
        to.assets_mut().own = keys.pick(own);
        let has_all_borrowed = self.has_borrowed_assets || keys.are_all;
        // Only a look at every handle tells whether a save would borrow an asset.
        if has_all_borrowed || keys.listed.iter().any(|key| !own.contains_key(key)) {
            let slots = graph.tree.subtree(Slot::SCENE);
            let mut borrowed =
                graph.borrowed_assets(&graph.ledger.context, slots, &Trace::default());
            borrowed.retain(|(key, _)| {
                !own.contains_key(key) && (has_all_borrowed || keys.listed.contains(key))
            });
            to.assets_mut().make_own(borrowed);
        }
    }
}

/// The entries that did not load come along, since they decide whether a patch may add such a one.
fn copy_table<T: Entry>(keys: &Keys<RigId>, from: &Ledger, to: &mut Ledger) {
    let (table, copy) = (T::table(&from.sections.rigs), T::table_mut(&mut to.sections.rigs));
    (copy.own, copy.invalid) = (keys.pick(&table.own), table.invalid.clone());
    for id in copy.own.keys().chain(copy.invalid.keys()) {
        table.labels.get(id.0).inspect(|&label| copy.labels.learn(id.0, label.into()));
    }
    for entry in copy.own.values() {
        entry.visit_nodes(&mut |_, id| {
            from.labels.get(id).inspect(|&label| to.labels.learn(id, label.into()));
        });
    }
}
