//! Nodes together with their ledger.

use std::sync::Mutex;

use super::{Storage, Tree};
use crate::base::budget::Budget;
use crate::base::error::{
    Diagnostic, DiagnosticKind, Error, NodeDescription, Result, bounded, clip,
};
use crate::base::id::{NodeId, Slot};
use crate::codec::component::{ComponentInfo, Live, Payload};
use crate::codec::json::Spellings;
use crate::codec::wire::Problem;
use crate::ledger::Ledger;
use crate::model::node::Node;

/// How many names of a node's path a message shows.
pub(crate) const MOST_NAMES: usize = 6;

pub(crate) struct Graph<H = Tree> {
    pub tree: H,
    pub ledger: Ledger,
    /// What a migration of the whole document has read, while it runs.
    pub spellings: Option<Mutex<Spellings>>,
}

impl Default for Graph {
    fn default() -> Self {
        Self::of(Ledger::default())
    }
}

impl Graph {
    /// A graph with no nodes.
    pub fn of(ledger: Ledger) -> Self {
        Self { tree: Tree::default(), ledger, spellings: None }
    }

    /// A copy of everything but the live components, with its links as a document has them.
    pub fn without_columns(&self) -> Self {
        let mut copy =
            Self { tree: self.tree.without_columns(), ..Self::of(self.ledger.without_instances()) };
        for (slot, instance) in self.instances() {
            instance.put_into(copy.tree.node_mut(slot), instance.link_json());
        }
        copy
    }

    /// A copy whose components are all payloads. Unlike a document, it has the members of instances.
    pub fn untyped(&self, budget: &Budget) -> Result<Self> {
        let (mut copy, mut encoder) = (self.without_columns(), self.ledger.codec().encoder);
        encoder.budget = budget.clone();
        for column in &self.tree.columns.all {
            let name = column.info.name();
            for (row, &slot) in column.holders().iter().enumerate() {
                encoder.clear();
                let payload = column.live(row).payload(&mut encoder, &self.ledger.labels);
                let (payload, _) = payload.map_err(|fault| self.error(slot, name, fault.into()))?;
                copy.tree.node_mut(slot).details_mut().payloads.insert(name.into(), payload);
            }
        }
        Ok(copy)
    }

    /// About how many bytes of a file a document's nodes and payloads stand for.
    pub fn content_size(&self) -> usize {
        let nodes = self.tree.slots_with_details().map(|slot| self.tree.node(slot));
        let payloads = nodes
            .flat_map(Node::payloads)
            .map(|(_, it)| it.json.least_text() + size_of::<NodeId>());
        payloads.sum()
    }
}

impl<H: Storage> Graph<H> {
    #[inline]
    pub fn existing(&self, id: NodeId) -> Result<Slot> {
        self.tree.slot(id).ok_or_else(|| self.no_such_node(id))
    }

    /// The slot of a node, or for `None` that of the scene.
    pub fn existing_or_scene(&self, id: Option<NodeId>) -> Result<Slot> {
        id.map_or(Ok(Slot::SCENE), |id| self.existing(id))
    }

    #[cold]
    fn no_such_node(&self, id: NodeId) -> Error {
        Error::new(
            DiagnosticKind::NoSuchNode,
            format!("there is no node {}", clip(&self.ledger.labels.spell(id))),
        )
    }

    /// An id that no node has or had. `origin` is the new node's parent.
    pub fn mint_id(&mut self, origin: Option<NodeId>, name: &str) -> NodeId {
        loop {
            let id = self.ledger.mint.next_id(origin, name);
            if self.may_mint(id) {
                return id;
            }
        }
    }

    pub fn may_mint(&self, id: NodeId) -> bool {
        self.tree.slot(id).is_none() && !self.ledger.reserved.contains(&id)
    }

    /// Removes a node and its descendants, and the instances among them. Skins and clips stay.
    pub fn despawn(&mut self, top: Slot) {
        let slots: Vec<_> = self.tree.subtree(top).collect();
        let ids = slots.iter().take_while(|_| self.ledger.has_instances());
        let gone: Vec<_> = ids.map(|&slot| self.tree.node(slot).id).collect();
        self.tree.despawn(&slots);
        self.ledger.forget(&gone);
    }

    pub fn live(&self, slot: Slot, name: &str) -> Option<Live<'_>> {
        self.tree.components(slot).find(|live| live.info.name() == name)
    }

    pub fn has_component(&self, slot: Slot, name: &str) -> bool {
        self.tree.node(slot).details().payloads.contains_key(name)
            || self.live(slot, name).is_some()
    }

    pub fn component_names(&self, slot: Slot) -> Vec<&str> {
        let live = self.tree.components(slot).map(|live| live.info.name());
        let mut names: Vec<_> = self.tree.node(slot).payloads().map(|(name, _)| name).collect();
        live.for_each(|name| names.push(name));
        names.sort_unstable();
        names
    }

    /// The component of this name as a file would have it, be it live or kept.
    pub fn payload(&self, slot: Slot, name: &str) -> Result<Option<Payload>> {
        let Some(live) = self.live(slot, name) else {
            return Ok(self.tree.node(slot).details().payloads.get(name).cloned());
        };
        match live.payload(&mut self.ledger.codec().encoder, &self.ledger.labels) {
            Ok((payload, _)) => Ok(Some(payload)),
            Err(fault) => Err(self.error(slot, name, fault.into())),
        }
    }

    pub fn remove_component(&mut self, slot: Slot, name: &str) -> bool {
        self.tree.remove_live(slot, name) || self.tree.node_mut(slot).remove_payload(name)
    }

    /// Drops what was kept of a type without being understood, under any of its names.
    pub fn drop_kept(&mut self, slot: Slot, info: &ComponentInfo) {
        if self.tree.node(slot).details.is_some() {
            info.names().for_each(|name| _ = self.tree.node_mut(slot).remove_payload(name));
        }
    }

    /// `"player/camera" (3HD8W0RN5V6FA)`, for a message. The tree may still have a cycle.
    pub fn describe(&self, slot: Slot) -> NodeDescription {
        let node = self.tree.node(slot);
        let spelled = self.ledger.labels.spell(node.id);
        let names = self.tree.ancestry(slot).map(|ancestor| clip(&self.tree.node(ancestor).name));
        let mut names: Vec<_> = names.take(MOST_NAMES + 1).collect();
        if let Some(one_too_many) = names.get_mut(MOST_NAMES) {
            *one_too_many = "…".into();
        }
        names.reverse();
        let text = match node.name.is_empty() {
            true => clip(&spelled).into_owned(),
            false => format!("\"{}\" ({})", names.join("/"), clip(&spelled)),
        };
        NodeDescription { id: node.id, text }
    }

    pub fn diagnostic(
        &self,
        slot: Option<Slot>,
        component: Option<&str>,
        problem: Problem,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(problem.kind, problem.message);
        diagnostic.node = slot.and_then(Slot::as_node).map(|slot| self.describe(slot));
        diagnostic.component = component.map(|name| bounded(name).to_owned());
        diagnostic.field = (!problem.path.0.is_empty()).then(|| problem.path.to_string());
        diagnostic
    }

    #[cold]
    pub fn error(&self, slot: Slot, component: &str, problem: Problem) -> Error {
        self.diagnostic(Some(slot), Some(component), problem).into()
    }

    /// The error for a call that a node cannot take. `reason` goes on from the node's name.
    #[cold]
    pub fn refuse(&self, slot: Slot, reason: &str) -> Error {
        let message = format!("node {} {reason}", self.describe(slot).text);
        Error::new(DiagnosticKind::InvalidArgument, message)
    }
}
