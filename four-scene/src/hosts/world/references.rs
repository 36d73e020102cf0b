//! An `Entity` field as a reference to a node.
//!
//! Only a world can say which entity a node is, and a scene is loaded without one. So outside a world
//! such a field holds its node's id in disguise. A component that crosses into or out of a world is
//! encoded and decoded, with one of this module's maps in the context.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::ecs::{Bits, Ecs};
use super::rows::Rows;
use crate::base::id::{IdMap, NodeId};
use crate::codec::value::{IsEntity, SceneValue};
use crate::codec::wire::{Decoder, Encoder, Fault};

/// Maps entities to ids. It is in the context while a world's components are encoded.
pub(in crate::hosts) struct Leaving {
    pub rows: Arc<Rows>,
    /// By row.
    pub ids: Arc<[NodeId]>,
    /// The dead entities that stand for the dangling references of loaded files.
    pub dangling: HashMap<Bits, NodeId>,
}

impl Leaving {
    pub fn is_entity<W: Ecs>(&self) -> IsEntity {
        let (rows, is_valid): (_, fn(Bits) -> bool) = (self.rows.clone(), W::is_valid);
        IsEntity(Box::new(move |bits| {
            is_valid(Bits(bits)) && rows.find(Bits(bits)).get().is_some()
        }))
    }
}

/// Maps every id that components name to its entity. It is in the context while they are decoded for a world.
pub(in crate::hosts) struct Entering(pub IdMap<Bits>);

/// An id that no node has, and that is the same at every save.
pub(in crate::hosts) fn id_of_unknown(entity: Bits) -> NodeId {
    NodeId::derived(None, "despawned", entity.0)
}

pub(in crate::hosts) fn encode<W: Ecs>(entity: Bits, encoder: &mut Encoder) -> Result<(), Fault> {
    let id = match encoder.context.get::<Leaving>() {
        Some(Leaving { rows, ids, dangling }) => (rows.find(entity).get().map(|row| ids[row]))
            .or_else(|| dangling.get(&entity).copied())
            .unwrap_or_else(|| id_of_unknown(entity)),
        None if is_disguise(entity) || entity == W::PLACEHOLDER => unmask(entity),
        None => {
            return Err(Fault::invalid(
                "this entity is a world's, and a scene cannot tell which node that is; save the \
                 world, or spawn the scene before setting the field",
            ));
        }
    };
    id.__encode(encoder)
}

pub(in crate::hosts) fn decode(decoder: &mut Decoder<'_>) -> Result<Bits, Fault> {
    let id = NodeId::__decode(decoder)?;
    match decoder.state.context.get::<Entering>() {
        Some(Entering(entities)) => entities.get(&id).copied().ok_or_else(|| {
            Fault::invalid("a codec named another node each time that it was called")
        }),
        None => Ok(disguise(id)),
    }
}

/// Keeps small ids, which programs choose, clear of the values that need an escape.
const MASK: u64 = 0x9E37_79B9_7F4A_7C15;
/// The high half of a disguise whose low half counts from 1 into [`ESCAPED`]. That half is an
/// entity's generation, and lower ones are left to worlds, so that their entities are recognised.
const ESCAPE: u64 = 1 << 20;

/// The ids, one in 4,096, that would get a lower generation, or a low half of zero, which no ECS
/// need allow.
static ESCAPED: LazyLock<Interned<NodeId>> = LazyLock::new(Interned::default);

fn disguise(id: NodeId) -> Bits {
    match id.to_bits() ^ MASK {
        bits if bits >> 32 > ESCAPE && bits as u32 != 0 => Bits(bits),
        _ => Bits(ESCAPE << 32 | (ESCAPED.number(id) + 1)),
    }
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

    #[test]
    fn every_id_has_a_disguise_with_no_zero_half() {
        let (escape, above) = (ESCAPE << 32, (ESCAPE + 1) << 32);
        for masked in [0, 7, 1 << 32 | 1, escape, escape | 1, above, above | 1, u64::MAX, MASK] {
            let id = NodeId::from_bits(masked ^ MASK);
            let Bits(bits) = disguise(id);
            assert!(is_disguise(Bits(bits)) && bits as u32 != 0, "{masked:x}");
            assert_eq!(unmask(Bits(bits)), id);
        }
    }
}
