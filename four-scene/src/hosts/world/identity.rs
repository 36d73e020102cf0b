//! What an entity carries so that its node can be saved as it was loaded.

use std::any::TypeId;
use std::sync::Arc;

use super::ecs::Bits;
use super::pose;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::KeptFields;
use crate::host::{Graph, Host};
use crate::ledger::Instance;
use crate::model::node::{Details, Node, Transform};

/// A private component of every entity that has been loaded or saved.
#[derive(Clone)]
pub(in crate::hosts) struct Identity {
    /// The entity and the id that this was made for, which tells an original from its clones.
    pub owner: Bits,
    pub id: NodeId,
    /// Orders the siblings whose order the ECS does not keep.
    pub rank: u64,
    /// Whether the entity only holds the place of a member of an instance that is not loaded.
    pub is_vacant: bool,
    pub kept: Option<Arc<KeptParts>>,
}

impl Identity {
    pub fn vacant(owner: Bits, id: NodeId) -> Self {
        Self { owner, id, rank: 0, is_vacant: true, kept: None }
    }
}

/// The part of a node, or of the globals, that a world has no component for.
#[derive(Clone, Default)]
pub(in crate::hosts) struct KeptParts {
    pub details: Option<Box<Details>>,
    /// For a node with a pivot or a matrix: its own transform, and the one that its entity was given.
    pub pose: Option<[Transform; 2]>,
    /// By the component's type.
    pub kept_fields: Vec<(TypeId, KeptFields)>,
    /// A copy of the ledger's entry, so that a clone of a placeholder is one too. A clone of a loaded
    /// instance has no members, so it is an ordinary node.
    pub placeholder: Option<Instance>,
}

impl KeptParts {
    /// `None` if there is nothing to keep.
    pub fn of(graph: &Graph, slot: Slot, kept_fields: Vec<(TypeId, KeptFields)>) -> Option<Self> {
        let node = graph.tree.node(slot);
        let placeholder = placeholder(graph, node.id);
        (node.details.is_some() || !kept_fields.is_empty() || placeholder.is_some()).then(|| Self {
            details: node.details.clone(),
            pose: pose::shown(node).map(|shown| [node.transform, shown]),
            kept_fields,
            placeholder,
        })
    }

    /// Adds the node's kept components, in place of any of their names.
    pub fn keep_payloads(&mut self, node: &Node) {
        for (name, payload) in node.details().payloads.iter() {
            self.details.get_or_insert_default().payloads.insert(name.clone(), payload.clone());
        }
    }

    /// `former` with what the node is now as an instance.
    pub fn relinked(former: &Option<Arc<Self>>, graph: &Graph, id: NodeId) -> Option<Arc<Self>> {
        let placeholder = placeholder(graph, id);
        if placeholder.is_none() && former.as_ref().is_none_or(|it| it.placeholder.is_none()) {
            return former.clone();
        }
        Some(Arc::new(Self { placeholder, ..former.as_deref().cloned().unwrap_or_default() }))
    }

    /// Completes a slot that has been given its entity's transform and components.
    pub fn restore(&self, graph: &mut Graph, slot: Slot) {
        let node = graph.tree.node_mut(slot);
        node.details.clone_from(&self.details);
        if let Some(placeholder) = &self.placeholder
            && graph.ledger.instance(node.id).is_none()
        {
            graph.ledger.set_instance(node.id, placeholder.clone());
        }
        if let Some([own, shown]) = self.pose {
            let current = std::mem::replace(&mut node.transform, own);
            if !current.has_bits_of(&shown) {
                pose::adopt_edit(node, current);
            }
        }
        if node.payloads().next().is_some() {
            let live: Vec<_> = graph.tree.components(slot).map(|live| live.info).collect();
            live.into_iter().for_each(|info| graph.drop_kept(slot, info));
        }
        for (rust_type, kept_fields) in &self.kept_fields {
            if let Some(column) = graph.tree.columns.get_mut(*rust_type) {
                column.restore_kept_fields(slot, kept_fields);
            }
        }
    }
}

fn placeholder(graph: &Graph, id: NodeId) -> Option<Instance> {
    graph.ledger.instance(id).filter(|instance| instance.expansion().is_none()).cloned()
}
