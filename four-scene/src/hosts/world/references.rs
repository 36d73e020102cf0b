//! An `Entity` field as a reference to a node.
//!
//! Only a world can say which entity a node is, and a scene is loaded without one. So outside a world
//! such a field holds its node's id in disguise. A component that crosses into or out of a world is
//! encoded and decoded, with one of this module's maps in the context.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::HostEntity;
use super::entity::Bits;
use super::rows::Rows;
use crate::base::id::{IdMap, NodeId};
use crate::codec::value::{IsEntity, SceneValue};
use crate::codec::wire::{Context, Decoder, Encoder, Fault};

/// The dead entities that stand for nodes which a world does not have, so that references to those are
/// saved as they were read.
#[derive(Clone, Default)]
pub(super) struct Dangling {
    ids: HashMap<Bits, NodeId>,
    entities: IdMap<Bits>,
}

impl Dangling {
    pub fn insert(&mut self, entity: Bits, id: NodeId) {
        self.ids.insert(entity, id);
        self.entities.insert(id, entity);
    }

    pub fn entity(&self, id: NodeId) -> Option<Bits> {
        self.entities.get(&id).copied()
    }
}

/// Maps entities to ids. It is in the context while a world's components are encoded.
#[derive(Clone)]
pub(super) struct Leaving {
    pub rows: Arc<Rows>,
    /// By row.
    pub ids: Arc<[NodeId]>,
    pub dangling: Arc<Dangling>,
}

impl Leaving {
    pub fn add_to(self, context: Context) -> Context {
        let rows = self.rows.clone();
        let is_entity = move |bits| rows.find(Bits(bits)).get().is_some();
        context.with(IsEntity(Box::new(is_entity))).with(self)
    }
}

/// Maps every id that components name to its entity. It is in the context while they are decoded for a world.
pub(in crate::hosts) struct Entering(pub(super) IdMap<Bits>);

/// An id that no node has, and that is the same at every save.
pub(super) fn id_of_unknown(entity: Bits) -> NodeId {
    NodeId::derived(None, "despawned", entity.0)
}

/// Writes the id of an entity's node.
pub fn encode_entity<E: HostEntity>(entity: E, encoder: &mut Encoder) -> Result<(), Fault> {
    let bits = Bits::of(entity);
    let id = match encoder.context.get::<Leaving>() {
        Some(Leaving { rows, ids, dangling }) => {
            (rows.find_at(bits, entity.index()).get().map(|row| ids[row]))
                .or_else(|| dangling.ids.get(&bits).copied())
                .unwrap_or_else(|| id_of_unknown(bits))
        }
        None if is_disguise(bits) || Some(entity) == E::placeholder() => unmask(bits),
        None => {
            return Err(Fault::invalid(
                "this entity is a world's, and a scene cannot tell which node that is; save the \
                 world, or spawn the scene before setting the field",
            ));
        }
    };
    id.__encode(encoder)
}

/// Reads an id, as its entity or in disguise.
pub fn decode_entity<E: HostEntity>(decoder: &mut Decoder<'_>) -> Result<E, Fault> {
    let id = NodeId::__decode(decoder)?;
    match decoder.state.context.get::<Entering>() {
        Some(Entering(entities)) => {
            entities.get(&id).and_then(|it| E::from_bits(it.0)).ok_or_else(|| {
                Fault::invalid("it names an entity of another engine, or another node each time")
            })
        }
        None => disguise(id).ok_or_else(|| {
            Fault::invalid("`HostEntity::from_bits` has to accept any odd generation")
        }),
    }
}

/// Keeps small ids, which programs choose, clear of the values that need an escape.
const MASK: u64 = 0x9E37_79B9_7F4A_7C15;
/// The high half of a disguise whose low half counts from 1 into [`ESCAPED`]. That half is an
/// entity's generation, and lower ones are left to worlds, so that their entities are recognised. It is
/// odd, since some engines have no other generations.
const ESCAPE: u64 = (1 << 20) + 1;

/// The ids that would get a lower generation, one in 4,096, or bits that no entity has.
static ESCAPED: LazyLock<Interned<NodeId>> = LazyLock::new(Interned::default);

fn disguise<E: HostEntity>(id: NodeId) -> Option<E> {
    let exactly = |bits| E::from_bits(bits).filter(|entity| entity.to_bits() == bits);
    let masked = Some(id.to_bits() ^ MASK).filter(|bits| bits >> 32 > ESCAPE);
    masked.and_then(exactly).or_else(|| exactly(ESCAPE << 32 | (ESCAPED.number(id) + 1)))
}

fn is_disguise(Bits(bits): Bits) -> bool {
    bits >> 32 >= ESCAPE
}

fn unmask(Bits(bits): Bits) -> NodeId {
    let number = u64::from(bits as u32).checked_sub(1).filter(|_| bits >> 32 == ESCAPE);
    number.and_then(|number| ESCAPED.get(number)).unwrap_or(NodeId::from_bits(bits ^ MASK))
}

/// Numbers values for as long as the process runs.
pub(in crate::hosts) struct Interned<T>(Mutex<(Vec<T>, HashMap<T, u64>)>);

impl<T> Default for Interned<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone + Eq + std::hash::Hash> Interned<T> {
    pub fn number(&self, value: T) -> u64 {
        let (values, numbers) = &mut *self.lock();
        *numbers.entry(value).or_insert_with_key(|value| {
            values.push(value.clone());
            values.len() as u64 - 1
        })
    }

    pub fn get(&self, number: u64) -> Option<T> {
        self.lock().0.get(usize::try_from(number).ok()?).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, (Vec<T>, HashMap<T, u64>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its generation is always odd, and its index never zero.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Picky(u64);

    impl HostEntity for Picky {
        fn to_bits(self) -> u64 {
            self.0
        }

        fn from_bits(bits: u64) -> Option<Self> {
            (bits as u32 != 0).then_some(Self(bits | 1 << 32))
        }
    }

    #[test]
    fn every_id_has_a_disguise() {
        let [escape, even, odd] = [0, 1, 2].map(|above| (ESCAPE + above) << 32);
        for masked in
            [0, 7, 1 << 32 | 1, escape, escape | 1, even | 1, odd, odd | 1, u64::MAX, MASK]
        {
            let id = NodeId::from_bits(masked ^ MASK);
            let bits = Bits::of(disguise::<Picky>(id).unwrap());
            assert!(is_disguise(bits), "{masked:x}");
            assert_eq!(unmask(bits), id);
        }
    }
}
