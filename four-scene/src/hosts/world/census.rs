//! A look at every entity of a host. Entities are known by their *row* in the census.

use std::sync::Arc;

use super::entity::Bits;
use super::ids::{Ids, Standing, UNRANKED};
use super::memory::State;
use super::rows::Rows;
use super::{Entry, Host, HostEntity};
use crate::base::id::NodeId;

/// An entity that may be a node, with all that decides whether and where it is saved.
pub(super) struct Resident {
    pub entity: Bits,
    pub parent: Option<Bits>,
    /// Where a clone has copied an id, only the original entity has it here.
    pub id: Option<NodeId>,
    pub rank: u64,
    pub index: u32,
    pub is_vacant: bool,
    pub is_saved: bool,
    pub is_transient: bool,
    /// Whether it is one of [`Host::own_entities`].
    pub is_engines: bool,
    pub shows_id: bool,
    pub has_transform: bool,
}

pub(super) struct Census {
    /// In the order in which the engine iterates them.
    pub residents: Vec<Resident>,
    pub rows: Arc<Rows>,
}

impl Census {
    /// Also brings the state's ids up to date with those that the program has chosen. `visit` sees each
    /// row in turn.
    pub fn take<H: Host>(
        host: &H,
        state: &mut State,
        mut visit: impl FnMut(&Entry<'_, H::Entity>),
    ) -> Self {
        let mut residents = Vec::with_capacity(state.ids.len());
        host.entities(|entry| {
            let index = entry.entity.index();
            residents.push(Resident {
                entity: Bits::of(entry.entity),
                parent: entry.parent.map(Bits::of),
                id: entry.id,
                rank: UNRANKED | u64::from(index),
                index,
                is_vacant: false,
                is_saved: false,
                is_transient: entry.is_transient,
                is_engines: false,
                shows_id: entry.id.is_some(),
                has_transform: entry.transform.is_some(),
            });
            visit(&entry);
        });
        // This loop is short enough for its cache misses to overlap.
        let mut chosen = Vec::new();
        for (row, resident) in residents.iter_mut().enumerate() {
            let record = state.ids.record(resident.entity.entity::<H::Entity>());
            let (known, standing) = record.map(|record| (record.id, record.standing)).unzip();
            let other = resident.id.filter(|&shown| Some(shown) != known);
            chosen.extend(other.map(|id| (resident.index, row, id)));
            resident.id = known.filter(|_| other.is_none());
            resident.rank = record.map_or(resident.rank, |record| record.rank);
            resident.is_vacant = other.is_none() && standing == Some(Standing::Vacant);
            resident.is_saved = standing == Some(Standing::Saved);
        }
        let rows = Rows::of(&residents, |bits| Some(H::Entity::from_bits(bits.0)?.index()));
        let mut census = Self { residents, rows: rows.into() };
        for entity in host.own_entities() {
            census.row(entity).into_iter().for_each(|row| census.residents[row].is_engines = true);
        }
        chosen.sort_unstable();
        for (_, row, id) in chosen {
            census.grant::<H::Entity>(&mut state.ids, row, id);
        }
        state.last_census = Some(census.residents.len());
        census
    }

    /// Lets an entity have the id that it shows, unless another has that already.
    fn grant<E: HostEntity>(&mut self, ids: &mut Ids, row: usize, id: NodeId) {
        let rival = ids.last_holder::<E>(id).and_then(|rival| self.row(rival));
        let entity = self.entity::<E>(row);
        if rival.is_some_and(|rival| self.residents[rival].id == Some(id)) {
            return ids.forget(entity);
        }
        // The program may well have taken the id from a save.
        ids.set(entity, id, self.residents[row].rank, Standing::Saved);
        self.residents[row].id = Some(id);
    }

    #[inline]
    pub fn row<E: HostEntity>(&self, entity: E) -> Option<usize> {
        self.rows.find_at(Bits::of(entity), entity.index()).get()
    }

    #[inline]
    pub fn entity<E: HostEntity>(&self, row: usize) -> E {
        self.residents[row].entity.entity()
    }
}
