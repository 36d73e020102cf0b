//! Which entity is which node.
//!
//! This is kept beside the host and not in it, since giving an entity a component would move it in
//! the engine's queries. An engine reports no despawn, so each entry is checked when it is looked up.

use super::entity::Bits;
use super::{Host, HostEntity};
use crate::base::id::{IdMap, NodeId};

/// A rank from here up is that of an entity which has never been saved: after the others.
pub(super) const UNRANKED: u64 = 1 << 63;

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub entity: Bits,
    pub id: NodeId,
    /// Orders the siblings whose order the engine does not keep.
    pub rank: u64,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// It only holds the place of a member of an instance that is not loaded.
    Vacant,
    /// No save has had it, so a save that has its id means another entity.
    Unsaved,
    Saved,
}

#[derive(Clone, Default)]
pub(super) struct Ids {
    /// By the entity's index. One is replaced when its index is used again.
    records: Vec<Option<Record>>,
    entities: IdMap<Bits>,
    next_rank: u64,
}

impl Ids {
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.records.reserve(additional);
        self.entities.reserve(additional);
    }

    /// Above every rank so far.
    pub fn new_rank(&mut self) -> u64 {
        self.next_rank += 1;
        self.next_rank
    }

    #[inline]
    pub fn record(&self, entity: impl HostEntity) -> Option<&Record> {
        let record = self.records.get(entity.index() as usize)?.as_ref();
        record.filter(|record| record.entity == Bits::of(entity))
    }

    #[inline]
    pub fn record_mut(&mut self, entity: impl HostEntity) -> Option<&mut Record> {
        let record = self.records.get_mut(entity.index() as usize)?.as_mut();
        record.filter(|record| record.entity == Bits::of(entity))
    }

    /// The last entity that had this id, which may be gone.
    pub fn last_holder<E: HostEntity>(&self, id: NodeId) -> Option<E> {
        self.entities.get(&id).map(|bits| bits.entity())
    }

    /// The living entity with this id, which may be vacant.
    pub fn holder<H: Host>(&self, host: &H, id: NodeId) -> Option<H::Entity> {
        self.last_holder(id).filter(|&entity| host.contains(entity))
    }

    /// The entity that is this node.
    pub fn node<H: Host>(&self, host: &H, id: NodeId) -> Option<H::Entity> {
        self.holder(host, id).filter(|&entity| !self.is_vacant(entity))
    }

    pub fn id_of<H: Host>(&self, host: &H, entity: H::Entity) -> Option<NodeId> {
        let is_node = host.contains(entity) && !self.is_vacant(entity);
        self.record(entity).filter(|_| is_node).map(|record| record.id)
    }

    pub fn is_vacant(&self, entity: impl HostEntity) -> bool {
        self.record(entity).is_some_and(|record| record.standing == Standing::Vacant)
    }

    /// Gives an entity an id, which any other loses.
    #[inline]
    pub fn set<E: HostEntity>(&mut self, entity: E, id: NodeId, rank: u64, standing: Standing) {
        let (index, bits) = (entity.index() as usize, Bits::of(entity));
        if index >= self.records.len() {
            self.records.resize(index + 1, None);
        }
        if let Some(former) = self.records[index].filter(|former| former.id != id) {
            self.entities.remove(&former.id);
        }
        if let Some(former) = self.entities.insert(id, bits) {
            self.records[former.entity::<E>().index() as usize] = None;
        }
        self.records[index] = Some(Record { entity: bits, id, rank, standing });
    }

    pub fn forget(&mut self, entity: impl HostEntity) {
        if let Some(&Record { id, .. }) = self.record(entity) {
            self.entities.remove(&id);
            self.records[entity.index() as usize] = None;
        }
    }
}
