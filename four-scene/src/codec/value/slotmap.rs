//! The maps of `slotmap`, with their keys intact.
//!
//! A map also remembers which key each of its free slots gives out next. Without that, the key of a
//! removed entry would lead to a new one after a load. slotmap shows and sets this only by inserting,
//! which is why the values have to be `Clone` and `Default`.

use std::hash::BuildHasher;

use slotmap::{DefaultKey, DenseSlotMap, Key, KeyData, SecondaryMap, SlotMap, SparseSecondaryMap};

use super::strings::mismatch;
use super::{Carry, SceneValue};
use crate::base::budget::{block_of, table_of};
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Order, Put, Shape, ShapeLink};

const NULL: &str = "null";

/// A key's slot, counted from 1, and its version. That is odd, and grows by 2 with each reuse.
fn parts(key: KeyData) -> (usize, u32) {
    (key.as_ffi() as u32 as usize, (key.as_ffi() >> 32) as u32)
}

fn is_null(key: KeyData) -> bool {
    DefaultKey::from(key).is_null()
}

/// Spelled as slotmap prints it, such as `3v1`.
impl SceneValue for KeyData {
    fn __shape() -> &'static Shape {
        &Shape::Str
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let (slot, version) = parts(*self);
        match is_null(*self) {
            true => encoder.bytes.put_str(NULL),
            false => encoder.bytes.put_str(&smol_str::format_smolstr!("{slot}v{version}")),
        }
        Ok(())
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let text = decoder.input.str()?;
        let key = text.split_once('v').and_then(|(slot, version)| {
            let (slot, version) = (slot.parse::<u32>().ok()?, version.parse::<u32>().ok()?);
            (version % 2 == 1).then(|| Self::from_ffi(u64::from(version) << 32 | u64::from(slot)))
        });
        key.or((text == NULL).then(Self::default))
            .ok_or_else(|| mismatch("a slot map's key with an odd version, such as 3v1", text))
    }
}

impl SceneValue for DefaultKey {
    fn __shape() -> &'static Shape {
        KeyData::__shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        self.data().__encode(encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        KeyData::__decode(decoder).map(Self::from)
    }
}

/// Keys and values in the order of their map.
struct Entries<V>(Vec<(KeyData, V)>);

fn encode_entries<'v, K: Key, V: SceneValue>(
    entries: impl ExactSizeIterator<Item = (K, &'v V)>,
    order: Order,
    encoder: &mut Encoder,
) -> Result<(), Fault> {
    encoder.keyed(ShapeLink::Const(KeyData::__shape), order, entries, |(key, value), encoder| {
        key.data().__encode(encoder)?;
        value.__encode(encoder)
    })
}

impl<V: SceneValue> SceneValue for Entries<V> {
    fn __shape() -> &'static Shape {
        const { &Shape::Map(ShapeLink::Const(KeyData::__shape), ShapeLink::Const(V::__shape)) }
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let entries = self.0.iter().map(|(key, value)| (DefaultKey::from(*key), value));
        encode_entries(entries, Order::Own, encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let (mut entries, mut slots) = (Vec::new(), foldhash::HashSet::default());
        decoder.keyed::<(KeyData, V)>(ShapeLink::Const(KeyData::__shape), |decoder| {
            let key = of_a_slot(KeyData::__decode(decoder)?)?;
            entries.push((key, V::__decode(decoder)?));
            Ok(slots.insert(parts(key).0))
        })?;
        Ok(Self(entries))
    }
}

fn of_a_slot(key: KeyData) -> Result<KeyData, Fault> {
    let is_in_a_map = !is_null(key) && parts(key).0 > 0;
    is_in_a_map.then_some(key).ok_or_else(|| Fault::invalid("no slot has this key"))
}

/// The stand-in. Its name shows in messages and schemas.
mod saved {
    #[derive(crate::SceneValue)]
    pub(super) struct SlotMap<V> {
        pub entries: super::Entries<V>,
        /// The keys that the next insertions get.
        #[scene(default)]
        pub free: Vec<super::KeyData>,
    }
}

/// The version that each slot has to be filled up to, by its number. 0 for one that is not in use.
fn versions_to_reach<V>(
    saved: &saved::SlotMap<V>,
    decoder: &Decoder<'_>,
) -> Result<Vec<u32>, Fault> {
    let live = saved.entries.0.iter().map(|(key, _)| parts(*key));
    let in_free = |fault: Fault| fault.within(&[Place::Key("free")]);
    let free = saved.free.iter().map(|&key| of_a_slot(key).map(parts).map_err(in_free));
    let free = free.collect::<Result<Vec<_>, _>>()?;
    // A free slot is filled up to its last key. A slot that is yet to be made only ends the others.
    let ends = free.iter().map(|&(slot, version)| slot + usize::from(version > 1));
    let count = live.clone().map(|(slot, _)| slot + 1).chain(ends).max().unwrap_or(1);
    let targets =
        live.chain(free.iter().filter(|it| it.1 > 1).map(|&(slot, next)| (slot, next - 2)));
    // Each reuse is paid for as a byte, which bounds the time that a few digits can ask for.
    let reuses: u64 = targets.clone().map(|(_, version)| u64::from(version / 2)).sum();
    decoder.charge(block_of::<(V, [u32; 4])>(count).saturating_add(reuses))?;
    let mut versions = vec![0; count];
    for (slot, version) in targets {
        if std::mem::replace(&mut versions[slot], version) != 0 {
            return Err(in_free(Fault::invalid(format!("slot {slot} is given twice"))));
        }
    }
    Ok(versions)
}

macro_rules! primary {
    ($map:ident) => {
        impl<K: Key + 'static, V: SceneValue + Clone + Default> SceneValue for $map<K, V> {
            fn __shape() -> &'static Shape {
                saved::SlotMap::<V>::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encode_entries(self.iter(), Order::Own, encoder)
                    .map_err(|fault| fault.within(&[Place::Key("entries")]))?;
                let (mut probe, mut free) = (self.clone(), Vec::new());
                loop {
                    let key = probe.insert(V::default()).data();
                    let (slot, version) = parts(key);
                    // A detached slot is neither live nor free. A new slot's key says where those end.
                    let has_detached = slot > self.len() + free.len() + 1;
                    free.extend((version > 1 || has_detached).then_some(key));
                    if version == 1 {
                        return free.__encode(encoder);
                    }
                }
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let saved = saved::SlotMap::<V>::__decode(decoder)?;
                let mut map = Self::with_key();
                for version in versions_to_reach(&saved, decoder)?.into_iter().skip(1) {
                    let mut key = map.insert(V::default());
                    for _ in 0..version / 2 {
                        let value = map.remove(key);
                        key = map.insert(value.unwrap_or_default());
                    }
                    map.detach(key);
                }
                for key in saved.free.iter().rev().filter(|&&key| parts(key).1 > 1) {
                    let last = K::from(KeyData::from_ffi(key.as_ffi() - (2 << 32)));
                    map.reattach(last, V::default());
                    map.remove(last);
                }
                saved
                    .entries
                    .0
                    .into_iter()
                    .for_each(|(key, value)| map.reattach(key.into(), value));
                Ok(map)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                carry_entries(self.iter_mut(), |key, visit| _ = old.get_mut(key).map(visit), carry);
            }
        }
    };
}

primary!(SlotMap);
primary!(DenseSlotMap);

/// In the order of the keys, so that undoing meets them in the same order.
fn carry_entries<'v, K: Key, V: SceneValue>(
    new: impl Iterator<Item = (K, &'v mut V)>,
    mut with_old: impl FnMut(K, &mut dyn FnMut(&mut V)),
    carry: &mut Carry,
) {
    let mut new = Vec::from_iter(new);
    new.sort_unstable_by_key(|(key, _)| *key);
    new.into_iter().for_each(|(key, new)| with_old(key, &mut |old| new.__carry(old, carry)));
}

macro_rules! secondary {
    ([$($generics:tt)*] $map:ty, $order:expr, |$entries:ident| $memory:expr) => {
        impl<K: Key + 'static, V: SceneValue, $($generics)*> SceneValue for $map {
            fn __shape() -> &'static Shape {
                Entries::<V>::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encode_entries(self.iter(), $order, encoder)
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let Entries::<V>($entries) = SceneValue::__decode(decoder)?;
                decoder.charge($memory)?;
                let mut map = Self::default();
                map.extend($entries.into_iter().map(|(key, value)| (K::from(key), value)));
                Ok(map)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                carry_entries(self.iter_mut(), |key, visit| _ = old.get_mut(key).map(visit), carry);
            }
        }
    };
}

// It has room for every slot up to its last, in a buffer that doubles as it grows.
secondary!([] SecondaryMap<K, V>, Order::Own, |entries| {
    let last = entries.iter().map(|(key, _)| parts(*key).0).max().unwrap_or(0);
    block_of::<(V, u64)>(last).saturating_mul(2)
});
secondary!([S: BuildHasher + Default + 'static] SparseSecondaryMap<K, V, S>, Order::Sorted, |entries| {
    table_of::<(V, u64)>(entries.len())
});
