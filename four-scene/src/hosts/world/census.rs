//! Which entity has which id. Entities are known by their *row* in the census.

use std::collections::hash_map::Entry;

use super::ecs::{Bits, Ecs, Resident};
use super::identity::Identity;
use crate::base::id::{IdMap, NodeId};

pub(in crate::hosts) struct Census {
    /// Where a clone has copied an id, only the original entity has it here.
    pub residents: Vec<Resident>,
    rows_by_id: IdMap<usize>,
    /// Above every rank in the world.
    pub next_rank: u64,
}

impl Resident {
    /// The entity's identity, unless it has only copied that as a clone of another.
    pub fn own(&self) -> Option<&Identity> {
        self.identity.as_ref().filter(|identity| identity.owner == self.entity)
    }

    pub fn is_vacant(&self) -> bool {
        self.own().is_some_and(|identity| identity.is_vacant)
    }

    /// Ranks entities that have the same id. The one with the lowest rank keeps it.
    fn claim(&self) -> (bool, u32) {
        (self.own().map(|identity| identity.id) != self.id, self.index)
    }
}

impl Census {
    pub fn take(world: &impl Ecs) -> Self {
        let mut residents = world.residents();
        let mut rows_by_id = IdMap::default();
        rows_by_id.reserve(residents.len());
        let mut next_rank = 0;
        for row in 0..residents.len() {
            let resident = &mut residents[row];
            if let Some(&Identity { id, rank, is_vacant, .. }) = resident.own() {
                next_rank = next_rank.max(rank + 1);
                resident.id = if is_vacant { Some(id) } else { resident.id };
            }
            match resident.id.map(|id| rows_by_id.entry(id)) {
                Some(Entry::Vacant(entry)) => _ = entry.insert(row),
                Some(Entry::Occupied(mut entry)) => {
                    let is_original = residents[row].claim() < residents[*entry.get()].claim();
                    let clone = if is_original { entry.insert(row) } else { row };
                    residents[clone].id = None;
                }
                None => {}
            }
        }
        Self { residents, rows_by_id, next_rank }
    }

    /// Notes what an entity has just been given.
    pub fn identify(&mut self, row: usize, identity: Identity) {
        let resident = &mut self.residents[row];
        if let Some(former) = resident.id.replace(identity.id) {
            self.rows_by_id.remove(&former);
        }
        self.rows_by_id.insert(identity.id, row);
        self.next_rank = self.next_rank.max(identity.rank + 1);
        resident.identity = Some(identity);
    }

    /// The entity with this id, which may be vacant.
    pub fn row(&self, id: NodeId) -> Option<usize> {
        self.rows_by_id.get(&id).copied()
    }

    pub fn entity(&self, row: usize) -> Bits {
        self.residents[row].entity
    }

    /// Whether the world has this node.
    pub fn has(&self, id: NodeId) -> bool {
        self.row(id).is_some_and(|row| !self.residents[row].is_vacant())
    }
}
