//! What an entity carries so that its node can be saved as it was loaded.

use std::any::TypeId;
use std::sync::Arc;

use super::pose;
use super::world::Bits;
use crate::component::Residue;
use crate::host::{Extra, Host, INSTANCE, Node, Transform};
use crate::id::{NodeId, Slot};

/// A private component of every entity that has been loaded or saved.
#[derive(Clone)]
pub(super) struct Kept {
    /// The entity and the id that this was made for, which tells an original from its clones.
    pub owner: Bits,
    pub id: NodeId,
    /// Orders the siblings whose order the ECS does not keep.
    pub rank: u64,
    /// Whether the entity only holds the place of a member of an instance that is not loaded.
    pub is_vacant: bool,
    pub rest: Option<Arc<Rest>>,
}

impl Kept {
    pub fn vacant(owner: Bits, id: NodeId) -> Self {
        Self { owner, id, rank: 0, is_vacant: true, rest: None }
    }
}

/// The part of a node, or of the globals, that a world has no component for.
#[derive(Clone, Default)]
pub(super) struct Rest {
    pub extra: Option<Box<Extra>>,
    /// For a node with a pivot or a matrix: its own transform, and the one that its entity was given.
    pub pose: Option<[Transform; 2]>,
    /// By the component's type.
    pub residues: Vec<(TypeId, Residue)>,
    /// Whether it is an instance whose members were spawned.
    pub is_loaded: bool,
}

impl Rest {
    /// `None` if there is nothing to keep.
    pub fn of(host: &Host, slot: Slot, residues: Vec<(TypeId, Residue)>) -> Option<Self> {
        let node = host.tree.node(slot);
        (node.extra.is_some() || !residues.is_empty()).then(|| Self {
            extra: node.extra.clone(),
            pose: pose::shown(node).map(|shown| [node.transform, shown]),
            residues,
            is_loaded: host.prefabs.loaded.contains_key(&node.id),
        })
    }

    /// Adds the node's kept components, in place of any of their names.
    pub fn keep_payloads(&mut self, node: &Node) {
        for (name, payload) in node.extra().payloads.iter() {
            self.extra.get_or_insert_default().payloads.insert(name.clone(), payload.clone());
        }
    }

    /// This with the link that the node has now.
    pub fn relinked(&self, host: &Host, slot: Slot) -> Self {
        let node = host.tree.node(slot);
        let mut holder = Node { extra: self.extra.clone(), ..Node::blank() };
        holder.set_other_key(INSTANCE, node.link().cloned());
        let is_loaded = host.prefabs.loaded.contains_key(&node.id);
        Self { extra: holder.extra, is_loaded, ..self.clone() }
    }

    /// Completes a slot that has been given its entity's transform and components.
    pub fn restore(&self, host: &mut Host, slot: Slot) {
        let is_still_loaded = host.prefabs.loaded.contains_key(&host.tree.node(slot).id);
        let node = host.tree.node_mut(slot);
        node.extra.clone_from(&self.extra);
        // A clone of an instance has no members: whatever was cloned with it is ordinary nodes.
        if self.is_loaded && !is_still_loaded {
            node.set_other_key(INSTANCE, None);
        }
        if let Some([own, shown]) = self.pose {
            let current = std::mem::replace(&mut node.transform, own);
            if !current.has_bits_of(&shown) {
                pose::adopt_edit(node, current);
            }
        }
        if node.payloads().next().is_some() {
            let live: Vec<_> = host.rows(slot).map(|(column, _)| column.info).collect();
            live.into_iter().for_each(|info| host.drop_kept(slot, info));
        }
        for (rust_type, residue) in &self.residues {
            if let Some(column) = host.columns.get_mut(*rust_type) {
                column.restore_residue(slot, residue);
            }
        }
    }
}
