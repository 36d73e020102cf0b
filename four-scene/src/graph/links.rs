//! A graph's links, be they in its ledger or in a document's nodes, and the paths that they hold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use smol_str::SmolStr;

use super::{Graph, Storage};
use crate::base::error::Result;
use crate::base::id::{NodeId, Slot};
use crate::base::sources::{Relocation, resolve};
use crate::ledger::Instance;
use crate::model::link::{AnyLink, rewrite_sources};
use crate::model::node::INSTANCE;

impl<H: Storage> Graph<H> {
    pub fn link(&self, instance: NodeId) -> Option<AnyLink<'_>> {
        let written = || self.tree.node(self.tree.slot(instance)?).written_link();
        self.ledger.link(instance).map(AnyLink::Parsed).or_else(|| written().map(AnyLink::Written))
    }

    /// The ledger's instances, in the order of their slots.
    pub fn instances(&self) -> Vec<(Slot, &Instance)> {
        let instances = self.ledger.instances();
        let mut found =
            Vec::from_iter(instances.filter_map(|(id, it)| Some((self.tree.slot(id)?, it))));
        found.sort_unstable_by_key(|&(slot, _)| slot);
        found
    }
}

impl Graph {
    /// The nodes that are instances, loaded or not, in the order of their slots.
    pub fn links(&self) -> Vec<(Slot, AnyLink<'_>)> {
        let written = |slot| Some((slot, AnyLink::Written(self.tree.node(slot).written_link()?)));
        let parsed =
            self.instances().into_iter().map(|(slot, it)| (slot, AnyLink::Parsed(it.link())));
        let mut links =
            Vec::from_iter(parsed.chain(self.tree.slots_with_details().filter_map(written)));
        links.sort_by_key(|&(slot, _)| slot);
        links
    }

    /// Each source that the links name, as it is written, and whether that link is lazy.
    pub fn sources(&self) -> Vec<(&str, bool)> {
        self.links().into_iter().flat_map(|(_, link)| link.sources()).collect()
    }

    /// Each prefab and model that it names, as it is written.
    pub fn paths(&self) -> BTreeSet<SmolStr> {
        let paths = RefCell::new(self.paths_in_keys());
        let note = |path: &str| {
            paths.borrow_mut().insert(path.into());
            path.into()
        };
        self.links().into_iter().for_each(|(_, link)| rewrite_sources(&mut link.to_json(), &note));
        paths.into_inner()
    }

    /// How its paths change if it moves to `folder`. `None` if they do not.
    pub fn relocation(&self, folder: Option<&Path>) -> Result<Option<Relocation>> {
        let has_paths = || {
            self.ledger.has_instances()
                || !self.links().is_empty()
                || self.has_live_path_keys()
                || !self.slots_with_path_keys().is_empty()
        };
        // Sources that start at the asset root hold from anywhere, even from another drive.
        let are_all_rooted = || self.paths().iter().all(|path| resolve("", path).starts_with('/'));
        Relocation::of(&self.ledger.home, folder.filter(|_| has_paths()))
            .or_else(|error| if are_all_rooted() { Ok(None) } else { Err(error) })
    }

    /// Rewrites its links and path keys so that they hold from `folder`.
    pub fn rebase(&mut self, folder: Option<&Path>) -> Result<()> {
        if let Some(relocation) = self.relocation(folder)? {
            self.move_path_keys(&|source| relocation.apply(source));
            self.rewrite_sources(&|source| relocation.apply(source));
        }
        Ok(())
    }

    pub fn rewrite_sources(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        for slot in self.links().into_iter().map(|(slot, _)| slot).collect::<Vec<_>>() {
            let id = self.tree.node(slot).id;
            if let Some(instance) = self.ledger.instance(id) {
                let moved = instance.with_edited_json(|link| rewrite_sources(link, new_source));
                self.ledger.set_instance(id, moved);
            } else {
                let keys = self.tree.node_mut(slot).details_mut().unknown_keys.iter_mut();
                let links = keys.filter(|(key, _)| key == INSTANCE);
                links.for_each(|(_, link)| rewrite_sources(link, new_source));
            }
        }
    }
}
