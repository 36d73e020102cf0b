//! Which nodes are an instance's members, and which ids are taken.
//!
//! A node with a member's id is that member for as long as it stays inside the instance: directly under
//! it, or under a node that lies in it. Anywhere else it has left, and is an ordinary node. This follows
//! from the tree alone, so it holds in a world too, where nothing tells us of a move.

use std::iter::successors;

use super::{Graph, Storage};
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::{NodeId, Scope, Slot};
use crate::ledger::Claim;

/// What lies below a loaded instance.
#[derive(Default)]
pub(crate) struct Membership {
    /// The slot of each member of the template, unless it is removed or has left.
    pub members: Vec<Option<Slot>>,
    /// The members of the loaded instances among them, at any depth.
    pub nested: Vec<Slot>,
    /// The topmost of the other nodes, depth first: its own children, and those added to members.
    pub added: Vec<Slot>,
}

impl Membership {
    /// Every node that goes if the instance is unloaded.
    pub fn all(&self) -> impl Iterator<Item = Slot> {
        self.members.iter().flatten().chain(&self.nested).copied()
    }
}

/// Why no new node may have an id.
pub(crate) enum Taken {
    /// This node has it.
    Node(Slot),
    /// A member of this loaded instance needs it to come back.
    RemovedMember(NodeId),
    /// It may be a member's.
    InUnloadedInstance,
}

impl<H: Storage> Graph<H> {
    /// The claim of the loaded instance that a node is a member of.
    pub fn owner(&self, slot: Slot) -> Option<Claim> {
        let claim = self.ledger.claim(self.tree.node(slot).id)?;
        self.is_inside(self.tree.parent(slot), claim.instance).then_some(claim)
    }

    /// As [`Self::owner`], for a node that need not exist.
    pub fn owner_of(&self, id: NodeId) -> Option<Claim> {
        self.owner(self.tree.slot(id)?)
    }

    /// Whether `slot` is `instance`, or lies in it.
    pub fn is_inside(&self, slot: Slot, instance: NodeId) -> bool {
        // The instances that the way up still has to pass, innermost last.
        let mut expected = vec![instance];
        for id in self.tree.ancestry(slot).map(|ancestor| self.tree.node(ancestor).id) {
            if expected.pop_if(|next| *next == id).is_some() && expected.is_empty() {
                return true;
            }
            let Some(claim) = self.ledger.claim(id) else { break };
            if expected.last() != Some(&claim.instance) {
                expected.push(claim.instance);
            }
        }
        false
    }

    /// The instance that a node is a member of, the one that this is a member of, and so on.
    pub fn enclosing_instances(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let owner = |&slot: &Slot| self.tree.slot(self.owner(slot)?.instance);
        successors(owner(&slot), owner)
    }

    /// Whether an ordinary node is directly under an instance that `instance` is a member of. Files of
    /// 0.1.0 have a node there that was added to a member of `instance`.
    pub fn waits_further_out(&self, slot: Slot, instance: Slot) -> bool {
        self.enclosing_instances(instance).any(|outer| outer == self.tree.parent(slot))
            && self.owner(slot).is_none()
    }

    /// A placeholder has no members, so all of its children count as added.
    pub fn membership(&self, instance: Slot) -> Membership {
        let id = self.tree.node(instance).id;
        let count = self.ledger.expansion(id).map_or(0, |it| it.template.members.len());
        let mut found = Membership { members: vec![None; count], ..Membership::default() };
        // Each loaded instance that was passed on the way down, with the one that it lies in.
        let mut passed = vec![(id, None)];
        let mut pending = Vec::from_iter(self.tree.children(instance).map(|child| (child, 0)));
        pending.reverse();
        while let Some((slot, innermost)) = pending.pop() {
            let id = self.tree.node(slot).id;
            let mut around = successors(Some(innermost), |&place: &usize| passed[place].1);
            let owned = self.ledger.claim(id).and_then(|claim| {
                Some((claim, around.find(|&place| passed[place].0 == claim.instance)?))
            });
            let Some((claim, mut place)) = owned else {
                found.added.push(slot);
                continue;
            };
            match place {
                0 => found.members[claim.index] = Some(slot),
                _ => found.nested.push(slot),
            }
            let first = pending.len();
            if self.tree.children(slot).next().is_some() && self.ledger.is_loaded(id) {
                passed.push((id, Some(place)));
                place = passed.len() - 1;
            }
            pending.extend(self.tree.children(slot).map(|child| (child, place)));
            pending[first..].reverse();
        }
        found
    }

    /// Whether `spelled` lies in an instance that is not loaded, and so may well exist.
    pub fn is_in_unloaded_instance(&self, spelled: &str) -> bool {
        Scope::splits(spelled).any(|(id, _)| self.link(id).is_some() && !self.ledger.is_loaded(id))
    }

    /// The one answer to whether a new node may have an id. `label` is how it is spelled, if that is known.
    pub fn taken(&self, id: NodeId, label: Option<&str>) -> Option<Taken> {
        let is_unloaded = || label.is_some_and(|label| self.is_in_unloaded_instance(label));
        (self.tree.slot(id).map(Taken::Node))
            .or_else(|| self.ledger.claim(id).map(|claim| Taken::RemovedMember(claim.instance)))
            .or_else(|| is_unloaded().then_some(Taken::InUnloadedInstance))
    }

    /// Refuses an id that is [taken](Self::taken).
    pub fn check_free(&self, id: NodeId) -> Result<()> {
        let message = match self.taken(id, self.ledger.labels.get(id)) {
            None => return Ok(()),
            Some(Taken::Node(holder)) => {
                &format!("the id is taken by node {}", self.describe(holder).text)
            }
            Some(Taken::RemovedMember(_)) => {
                "the id is that of a removed member of an instance; `revert` brings it back"
            }
            Some(Taken::InUnloadedInstance) => {
                "the id is that of a member of an instance that is not loaded"
            }
        };
        Err(Error::new(DiagnosticKind::InvalidArgument, message))
    }
}
