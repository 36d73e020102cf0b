//! Handing what no file holds from a live value to the freshly decoded one that replaces it.
//!
//! Transient fields change places. So does a part that we cannot see into, such as a `serde` field,
//! if it would be saved as before. Since all of it is swapping, doing it again undoes it.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::mem::{swap, take};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::SceneValue;
use crate::codec::json::Json;
use crate::codec::wire::{Encoder, Fault, Put, SHARE_OTHERWISE};

/// A value's packed form, unless it cannot be saved.
type Packed = Option<Vec<u8>>;

/// The working state of one replacement.
#[doc(hidden)]
pub struct Carry {
    pub(crate) encoder: Encoder,
    /// Each new `serde` field as it would be saved and as it was read. The two differ where the type
    /// spells a value in more than one way.
    pub(super) respelled: HashSet<(Json, Json)>,
    /// The keys that lead to other assets now. A part that names one is not unchanged.
    pub(crate) changed_assets: Arc<[SmolStr]>,
    /// Which parts were paired, list by list. Undoing cannot work that out again, because a value
    /// whose validator fails has no packed form.
    pairings: VecDeque<Vec<(usize, usize)>>,
    is_undoing: bool,
    /// Says that a mutable value which others hold too has been replaced, and that they would go on
    /// with the old one. The caller then puts all back.
    pub(crate) broken_sharing: Option<Fault>,
    /// The first panic of a user's codec. It waits until the two values have been put back.
    pub(crate) panic: Option<Box<dyn Any + Send>>,
}

impl Carry {
    pub(crate) fn new(encoder: Encoder, respelled: HashSet<(Json, Json)>) -> Self {
        let (changed_assets, pairings, broken_sharing, panic) = Default::default();
        Self {
            encoder,
            respelled,
            changed_assets,
            pairings,
            is_undoing: false,
            broken_sharing,
            panic,
        }
    }

    /// Has the next pass over the same two values put everything back.
    pub(crate) fn reverse(&mut self) {
        self.is_undoing = true;
    }

    /// Keeps the old value whole if it is saved as the new one is, and says whether it did.
    pub(super) fn if_unchanged<T>(
        &mut self,
        new: &mut T,
        old: &mut T,
        encode: fn(&T, &mut Encoder) -> Result<(), Fault>,
    ) -> bool {
        let is_unchanged = self.decide(&mut |carry| {
            let before = carry.pack(&|encoder| encode(old, encoder));
            let before = before.filter(|packed| !mentions(packed, &carry.changed_assets));
            before.is_some() && before == carry.pack(&|encoder| encode(new, encoder))
        });
        if is_unchanged {
            swap(new, old);
        }
        is_unchanged
    }

    /// Keeps a shared value shared while it is unchanged. What others hold cannot be taken apart.
    pub(super) fn shared<T: ?Sized>(
        &mut self,
        new: &mut Arc<T>,
        old: &mut Arc<T>,
        encode: fn(&Arc<T>, &mut Encoder) -> Result<(), Fault>,
        content: fn(&mut T, &mut T, &mut Self),
    ) {
        if !self.if_unchanged(new, old, encode)
            && self.decide(&mut |carry| carry.is_sole_holder(old, encode))
            && let (Some(new), Some(old)) = (Arc::get_mut(new), Arc::get_mut(old))
        {
            content(new, old, self);
        }
    }

    fn is_sole_holder<T: ?Sized>(
        &mut self,
        old: &mut Arc<T>,
        encode: fn(&Arc<T>, &mut Encoder) -> Result<(), Fault>,
    ) -> bool {
        if Arc::get_mut(old).is_some() {
            return true;
        }
        let before = self.encoder.mutables.count;
        _ = self.encode(&|encoder| encode(old, encoder));
        if self.encoder.mutables.count > before {
            self.broken_sharing = Some(Fault::invalid(format!(
                "this changes an `Arc` of something mutable that is held elsewhere too, which would \
                 split it in two; change it through its lock, or {SHARE_OTHERWISE}"
            )));
        }
        false
    }

    /// The answer to `question`, or when undoing the one that it had.
    pub(super) fn decide(&mut self, question: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        !self.recorded(&mut |carry| Vec::from_iter(question(carry).then_some((0, 0)))).is_empty()
    }

    fn recorded(
        &mut self,
        pair: &mut dyn FnMut(&mut Self) -> Vec<(usize, usize)>,
    ) -> Vec<(usize, usize)> {
        if self.is_undoing {
            return self.pairings.pop_front().unwrap_or_default();
        }
        let pairs = pair(self);
        self.pairings.push_back(pairs.clone());
        pairs
    }

    fn pack(&mut self, encode: &dyn Fn(&mut Encoder) -> Result<(), Fault>) -> Packed {
        self.encode(encode).ok().map(|()| self.encoder.bytes.clone())
    }

    /// All of a user's code runs in here, so that no pass stops halfway.
    pub(crate) fn encode(
        &mut self,
        encode: &dyn Fn(&mut Encoder) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.encoder.clear();
        catch_unwind(AssertUnwindSafe(|| encode(&mut self.encoder))).unwrap_or_else(|panic| {
            self.panic.get_or_insert(panic);
            Err(Fault::invalid("saving it panicked"))
        })
    }

    /// Carries from each item of a list to what has become of it.
    pub(super) fn items<'v, T: SceneValue>(
        &mut self,
        new: impl IntoIterator<Item = &'v mut T>,
        old: impl IntoIterator<Item = &'v mut T>,
    ) {
        let (mut new, mut old) = (Vec::from_iter(new), Vec::from_iter(old));
        let pairs = self.recorded(&mut |carry| {
            let new = carry.pack_each(new.len(), &|at, encoder| new[at].__encode(encoder));
            let old = carry.pack_each(old.len(), &|at, encoder| old[at].__encode(encoder));
            pair_items(&new, &old)
        });
        for (at, was_at) in pairs {
            new[at].__carry(old[was_at], self);
        }
    }

    /// Calls `entry` with each pair of entries of two maps or sets whose keys are saved alike.
    pub(super) fn entries<C, E>(
        &mut self,
        new: &mut C,
        old: &mut C,
        encode_key: fn(&E, &mut Encoder) -> Result<(), Fault>,
        entry: fn(&mut E, &mut E, &mut Self),
    ) where
        C: Default + IntoIterator<Item = E> + FromIterator<E>,
    {
        // A key cannot be borrowed mutably while it is in its collection.
        let (mut news, mut olds) = (Vec::from_iter(take(new)), Vec::from_iter(take(old)));
        let new_keys = self.pack_each(news.len(), &|at, encoder| encode_key(&news[at], encoder));
        let old_keys = self.pack_each(olds.len(), &|at, encoder| encode_key(&olds[at], encoder));
        // Undoing pairs the keys again, and could not tell which of them had panicked.
        let is_paired = self.decide(&mut |carry| carry.panic.is_none());
        for (at, was_at) in self.pair_keys(new_keys, old_keys).into_iter().filter(|_| is_paired) {
            entry(&mut news[at], &mut olds[was_at], self);
        }
        (*new, *old) = (C::from_iter(news), C::from_iter(olds));
    }

    fn pack_each(
        &mut self,
        count: usize,
        encode: &dyn Fn(usize, &mut Encoder) -> Result<(), Fault>,
    ) -> Vec<Packed> {
        (0..count).map(|at| self.pack(&|encoder| encode(at, encoder))).collect()
    }

    /// In the order of the keys, so that undoing meets the entries in the same order with any hasher.
    fn pair_keys(&self, new: Vec<Packed>, old: Vec<Packed>) -> Vec<(usize, usize)> {
        let places = |keys: Vec<Packed>| -> BTreeMap<_, _> {
            let keys = keys.into_iter().enumerate().filter_map(|(at, key)| Some((key?, at)));
            keys.filter(|(key, _)| !mentions(key, &self.changed_assets)).collect()
        };
        let old = places(old);
        places(new).into_iter().filter_map(|(key, at)| Some((at, *old.get(&key)?))).collect()
    }
}

/// Whether a packed value may name one of these assets. A string that equals a key counts too.
pub(crate) fn mentions(packed: &[u8], assets: &[SmolStr]) -> bool {
    assets.iter().any(|key| {
        let mut spelled = Vec::new();
        spelled.put_str(key);
        packed.windows(spelled.len()).any(|window| window == spelled)
    })
}

/// The place of each new item that has a predecessor, with the place of that. An unchanged item is
/// found wherever it has moved. An edited one succeeds the item that had the same one before it.
fn pair_items(new: &[Packed], old: &[Packed]) -> Vec<(usize, usize)> {
    let are_same = |at: usize, was_at: usize| new[at].is_some() && new[at] == old[was_at];
    let (mut sources, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);

    // Among equal items, those that did not have to move come first.
    let shorter = new.len().min(old.len());
    let prefix = (0..shorter).take_while(|&at| are_same(at, at)).count();
    let from_end = (1..=shorter - prefix).map(|back| (new.len() - back, old.len() - back));
    let stayed = from_end.filter(|&(at, was_at)| are_same(at, was_at));
    for (at, was_at) in (0..prefix).map(|at| (at, at)).chain(stayed) {
        (sources[at], is_taken[was_at]) = (Some(was_at), true);
    }

    let mut free: HashMap<&Vec<u8>, Vec<usize>> = HashMap::default();
    for was_at in (0..old.len()).rev().filter(|&was_at| !is_taken[was_at]) {
        old[was_at].iter().for_each(|item| free.entry(item).or_default().push(was_at));
    }
    for (source, item) in sources.iter_mut().zip(new).filter(|(source, _)| source.is_none()) {
        *source = item.as_ref().and_then(|item| free.get_mut(item)?.pop());
        source.iter().for_each(|&was_at| is_taken[was_at] = true);
    }

    let mut next = 0;
    for source in &mut sources {
        if source.is_none() && is_taken.get(next) == Some(&false) {
            (*source, is_taken[next]) = (Some(next), true);
        }
        next = source.map_or(next, |was_at| was_at + 1);
    }
    sources.into_iter().enumerate().filter_map(|(at, source)| Some((at, source?))).collect()
}

#[cfg(test)]
mod tests {
    use super::pair_items;

    /// For each new letter, the place of the old one that it succeeds.
    fn sources(old: &str, new: &str) -> String {
        let packed = |text: &str| Vec::from_iter(text.bytes().map(|letter| Some(vec![letter])));
        let mut sources = vec!["-".to_owned(); new.len()];
        for (at, was_at) in pair_items(&packed(new), &packed(old)) {
            sources[at] = was_at.to_string();
        }
        sources.concat()
    }

    #[test]
    fn items_are_followed_through_moves_and_edits() {
        assert_eq!(sources("abc", "cab"), "201");
        assert_eq!(sources("abc", "aXc"), "012");
        assert_eq!(sources("ab", "XaY"), "-01");
        assert_eq!(sources("abc", "bcd"), "12-");
        assert_eq!(sources("abb", "bb"), "12");
        assert_eq!(sources("bbb", "XbY"), "012");
        assert_eq!(sources("ab", "bb"), "01");
        assert_eq!(sources("", "a"), "-");
    }
}
