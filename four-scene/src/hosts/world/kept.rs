//! What an entity carries so that its node can be saved as it was loaded.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::{SmolStr, format_smolstr};

use super::pose;
use crate::base::id::{NodeId, Slot};
use crate::codec::component::KeptFields;
use crate::graph::{Graph, Storage};
use crate::ledger::Instance;
use crate::model::node::{Details, Node, Transform};

/// What a node has that its entity has no place for, such as unknown components and fields. A
/// [`Host`](super::Host) stores it with the entity, and copies it when it clones one.
#[derive(Clone)]
pub struct Kept(pub(super) Arc<KeptParts>);

impl Kept {
    pub(super) fn shown_transform(&self) -> Option<Transform> {
        self.0.pose.map(|[_, shown]| shown)
    }
}

impl fmt::Debug for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kept").finish_non_exhaustive()
    }
}

/// The part of a node, or of the globals, that a world has no component for.
#[derive(Clone, Default)]
pub(super) struct KeptParts {
    pub details: Option<Box<Details>>,
    /// For a node with a pivot or a matrix: its own transform, and the one that its entity was given.
    pub pose: Option<[Transform; 2]>,
    /// By the component's type.
    pub kept_fields: Vec<(TypeId, KeptFields)>,
    /// A copy of the ledger's entry, so that a clone of a placeholder is one too. A clone of a loaded
    /// instance has no members, so it is an ordinary node.
    pub placeholder: Option<Placeholder>,
}

#[derive(Clone)]
pub(super) struct Placeholder {
    /// How the node is spelled that the link was made for.
    owner: SmolStr,
    instance: Instance,
}

impl Placeholder {
    /// What refers to the original's members refers to those of a clone.
    fn for_node(&self, spelled: &str) -> Instance {
        if spelled == self.owner {
            return self.instance.clone();
        }
        let redirect = |old: &str| {
            let rest =
                old.strip_prefix(&*self.owner).filter(|it| it.is_empty() || it.starts_with('/'));
            rest.map(|rest| format_smolstr!("{spelled}{rest}"))
        };
        self.instance.with_edited_json(|link| link.redirect_references(&redirect))
    }
}

impl KeptParts {
    pub fn of(graph: &Graph, slot: Slot, kept_fields: Vec<(TypeId, KeptFields)>) -> Self {
        let node = graph.tree.node(slot);
        Self {
            details: node.details.clone(),
            pose: pose::shown(node).map(|shown| [node.transform, shown]),
            kept_fields,
            placeholder: placeholder(graph, node.id),
        }
    }

    /// Adds the node's kept components, in place of any of their names.
    pub fn keep_payloads(&mut self, node: &Node) {
        for (name, payload) in node.details().payloads.iter() {
            self.details.get_or_insert_default().payloads.insert(name.clone(), payload.clone());
        }
    }

    /// `former` with what the node is now as an instance. `None` if that cannot differ.
    pub fn relinked(former: Option<&Self>, graph: &Graph, id: NodeId) -> Option<Self> {
        let placeholder = placeholder(graph, id);
        (placeholder.is_some() || former.is_some_and(|it| it.placeholder.is_some()))
            .then(|| Self { placeholder, ..former.cloned().unwrap_or_default() })
    }

    /// `None` if it has nothing.
    pub fn into_kept(self) -> Option<Kept> {
        let has_any =
            self.details.is_some() || !self.kept_fields.is_empty() || self.placeholder.is_some();
        has_any.then(|| Kept(self.into()))
    }

    /// Completes a slot that has been given its entity's transform and components.
    pub fn restore(&self, graph: &mut Graph, slot: Slot) {
        let node = graph.tree.node_mut(slot);
        node.details.clone_from(&self.details);
        if let Some(placeholder) = &self.placeholder
            && graph.ledger.instance(node.id).is_none()
        {
            let instance = placeholder.for_node(&graph.ledger.labels.spell(node.id));
            graph.ledger.set_instance(node.id, instance);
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

fn placeholder(graph: &Graph, id: NodeId) -> Option<Placeholder> {
    let instance = graph.ledger.instance(id).filter(|instance| instance.expansion().is_none())?;
    Some(Placeholder { owner: graph.ledger.labels.spell(id), instance: instance.clone() })
}

/// The unknown fields of the live components on a slot.
pub(super) fn kept_fields_at(graph: &Graph, slot: Slot) -> Vec<(TypeId, KeptFields)> {
    let lives = graph.tree.components(slot);
    lives.filter_map(|live| Some((live.info.rust_type(), live.kept_fields?.clone()))).collect()
}

/// What the entities of these nodes have to keep, for the few that have anything.
pub(super) fn kept_of_all(graph: &Graph) -> HashMap<Slot, Kept> {
    let mut kept_fields: HashMap<Slot, Vec<_>> = HashMap::default();
    for column in &graph.tree.columns.all {
        for (slot, fields) in column.kept_fields() {
            kept_fields.entry(slot).or_default().push((column.info.rust_type(), fields.clone()));
        }
    }
    let instances = graph.instances().into_iter().map(|(slot, _)| slot);
    for slot in graph.tree.slots_with_details().chain(instances) {
        kept_fields.entry(slot).or_default();
    }
    let kept = |(slot, fields)| Some((slot, KeptParts::of(graph, slot, fields).into_kept()?));
    kept_fields.into_iter().filter_map(kept).collect()
}
