//! Skins and clips among a graph's nodes: editing, finding, posing, copying and saving them.

mod pose;
mod saved;
#[cfg(test)]
mod tests;

use super::{Graph, Storage};
use crate::base::error::{DiagnosticKind, Error, Place, Result};
use crate::base::id::{NodeId, Slot};
use crate::codec::value::in_section;
use crate::model::rig::{Clip, Entry, RigId, Skin};

/// Says whether a node is in some part of the tree.
type Inside<'i> = &'i dyn Fn(NodeId) -> bool;

/// How an entry relates to a part of the tree.
pub(crate) trait Placed: Entry {
    /// Whether it has to do with any node that is inside.
    fn touches(&self, graph: &Graph<impl Storage>, inside: Inside<'_>) -> bool;

    /// Forgets the nodes outside that it does not depend on.
    fn confine(&mut self, inside: Inside<'_>);

    /// The node that it belongs to.
    fn root(&self) -> Option<NodeId> {
        None
    }
}

impl Placed for Skin {
    fn touches(&self, _: &Graph<impl Storage>, inside: Inside<'_>) -> bool {
        self.nodes.iter().chain(&self.joints).any(|&id| inside(id))
    }

    fn confine(&mut self, inside: Inside<'_>) {
        self.nodes.retain(|&id| inside(id));
    }
}

impl Placed for Clip {
    fn touches(&self, graph: &Graph<impl Storage>, inside: Inside<'_>) -> bool {
        self.root.is_some_and(inside)
            || graph.bind(self).flatten().any(|slot| inside(graph.tree.node(slot).id))
    }

    fn confine(&mut self, inside: Inside<'_>) {
        self.root = self.root.filter(|&root| inside(root));
    }

    fn root(&self) -> Option<NodeId> {
        self.root
    }
}

impl Graph {
    pub fn add_entry<T: Entry>(&mut self, mut entry: T) -> Result<RigId> {
        entry.drop_stale_digits();
        entry.check().map_err(|problem| in_section(problem, &[]))?;
        let id = self.mint_rig_id::<T>();
        T::table_mut(&mut self.ledger.sections.rigs).own.insert(id, entry);
        Ok(id)
    }

    pub fn replace_entry<T: Entry>(&mut self, id: RigId, mut entry: T) -> Result<()> {
        entry.drop_stale_digits();
        self.check_is_own::<T>(id)?;
        entry.check().map_err(|problem| {
            let spelled = T::table(&self.ledger.sections.rigs).labels.spell(id.0);
            in_section(problem, &[T::SECTION, &spelled].map(Place::Key))
        })?;
        T::table_mut(&mut self.ledger.sections.rigs).own.insert(id, entry);
        Ok(())
    }

    pub fn remove_entry<T: Entry>(&mut self, id: RigId) -> Result<T> {
        self.check_is_own::<T>(id)?;
        Ok(T::table_mut(&mut self.ledger.sections.rigs)
            .own
            .remove(&id)
            .expect("it is the graph's own"))
    }

    fn existing_entry<T: Entry>(&self, id: RigId) -> Result<&T> {
        T::table(&self.ledger.sections.rigs).get(id).ok_or_else(|| no_such_entry::<T>(id))
    }

    fn check_is_own<T: Entry>(&self, id: RigId) -> Result<()> {
        self.existing_entry::<T>(id)?;
        let Some(instance) = T::table(&self.ledger.sections.rigs).instance_of(id) else {
            return Ok(());
        };
        let message = format!(
            "this {} came with the prefab of instance {}; edit the prefab, or unpack the instance",
            T::NOUN,
            self.ledger.labels.spell(instance)
        );
        Err(Error::new(DiagnosticKind::InvalidArgument, message))
    }

    fn mint_rig_id<T: Entry>(&mut self) -> RigId {
        loop {
            let id = RigId(self.mint_id(None, ""));
            if !T::table(&self.ledger.sections.rigs).is_taken(id) {
                return id;
            }
        }
    }

    /// Gives each channel that has no name to fall back on its target's.
    pub fn with_target_names(&self, mut clip: Clip) -> Clip {
        for channel in clip.channels.iter_mut().filter(|channel| channel.target_name.is_empty()) {
            if let Some(slot) = self.tree.slot(channel.target) {
                channel.target_name = self.tree.node(slot).name.to_string();
            }
        }
        clip
    }

    /// The entries that are `wanted` and have to do with `top` or a node below it.
    pub fn entries_within<T: Placed>(
        &self,
        top: Option<NodeId>,
        wanted: impl Fn(&T) -> bool,
    ) -> impl Iterator<Item = (RigId, &T)> {
        let is_inside = move |id| {
            let mut ancestry = self.tree.slot(id).into_iter().flat_map(|at| self.tree.ancestry(at));
            ancestry.any(|slot| Some(self.tree.node(slot).id) == top)
        };
        let entries =
            T::table(&self.ledger.sections.rigs).iter().filter(move |(_, entry)| wanted(entry));
        entries.filter(move |(_, entry)| top.is_none() || entry.touches(self, &is_inside))
    }

    pub fn find_entry<T: Placed>(&self, top: Option<NodeId>, name: &str) -> Option<RigId> {
        let namesakes = self.entries_within(top, |entry: &T| entry.name() == name);
        namesakes.min_by_key(|(_, entry)| entry.root() != top).map(|(id, _)| id)
    }

    /// Drops what belongs to `top` and its descendants, which are about to be despawned for good.
    pub fn despawn_rigs(&mut self, top: Slot) {
        if !self.ledger.sections.rigs.is_empty() {
            let gone = self.tree.subtree(top).map(|slot| self.tree.node(slot).id).collect();
            self.ledger.sections.rigs.forget_nodes(&gone);
        }
    }
}

fn no_such_entry<T: Entry>(id: RigId) -> Error {
    Error::new(DiagnosticKind::InvalidArgument, format!("there is no {} {id}", T::NOUN))
}
