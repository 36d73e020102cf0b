//! Where a Rust value writes its packed form.

use std::ops::Range;

use foldhash::HashSet;

use super::order::{Order, compare, in_entry};
use super::sharing::Mutables;
use super::{Context, Fault, Put, Shape, ShapeLink};
use crate::base::budget::Budget;
use crate::base::error::Place;
use crate::base::id::NodeId;
use crate::codec::json::Json;

/// Receives the packed form of values.
pub struct Encoder {
    pub(crate) bytes: Vec<u8>,
    /// Every node reference that was written. The caller checks and clears them.
    pub(crate) references: Vec<NodeId>,
    pub(crate) context: Context,
    pub(crate) max_nesting: usize,
    /// In a load, pays for the JSON that encoded values are turned into.
    pub(crate) budget: Budget,
    /// The places in the types of `serde` fields that have been shown to have no random order.
    pub(crate) steady_orders: HashSet<u64>,
    pub(crate) mutables: Mutables,
    /// Through how many more boxes and collections a value may lead.
    indirections_left: usize,
}

/// A box is not a level of JSON, so this guards the stack only. The limit proper is checked on text.
pub(super) fn max_indirections(max_nesting: usize) -> usize {
    2 * max_nesting + 2
}

impl Encoder {
    pub(crate) fn new(context: Context, max_nesting: usize) -> Self {
        Self {
            bytes: Vec::new(),
            references: Vec::new(),
            context,
            max_nesting,
            budget: Budget::UNLIMITED.clone(),
            steady_orders: HashSet::default(),
            mutables: Mutables::default(),
            indirections_left: max_indirections(max_nesting),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.references.clear();
        self.mutables.reset();
    }

    /// Starts the variant with this index.
    #[inline]
    pub fn variant(&mut self, index: usize) {
        self.bytes.put_count(index);
    }

    /// Writes a value with no content. It takes a byte, so that a count cannot outgrow its file.
    #[inline]
    pub fn filler(&mut self) {
        self.bytes.push(0);
    }

    /// Encodes what lies behind a pointer, which is the only way for a type to recurse.
    #[inline]
    pub(crate) fn indirect(
        &mut self,
        content: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.indirections_left == 0 {
            return Err(Fault::too_deep(self.max_nesting));
        }
        self.indirections_left -= 1;
        let result = content(self);
        self.indirections_left += 1;
        result
    }

    /// Writes a value that describes itself.
    pub(crate) fn any(&mut self, value: &Json) -> Result<(), Fault> {
        if value.nesting() > self.max_nesting.min(self.indirections_left) {
            return Err(Fault::too_deep(self.max_nesting));
        }
        self.bytes.put_str(&value.to_compact());
        Ok(())
    }

    /// Runs `encode` with room for only so many boxes and collections.
    pub(crate) fn within_indirections<T>(
        &mut self,
        most: usize,
        encode: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let usual = std::mem::replace(&mut self.indirections_left, most);
        let result = encode(self);
        self.indirections_left = usual;
        result
    }

    /// Writes the items of a list, in the order given.
    #[inline]
    pub(crate) fn list<T>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut encode: impl FnMut(T, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.bytes.put_count(items.len());
        self.indirect(|encoder| {
            items.enumerate().try_for_each(|(index, item)| {
                encode(item, encoder).map_err(|fault| fault.within(&[Place::Index(index)]))
            })
        })
    }

    /// Writes the entries of a map or a set, each of which starts with a `key`.
    pub(crate) fn keyed<T>(
        &mut self,
        key: ShapeLink,
        order: Order,
        entries: impl ExactSizeIterator<Item = T>,
        encode: impl FnMut(T, &mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let spans = self.entries(key, entries, encode)?;
        self.arrange(key.get(), order, spans)
    }

    /// Writes the items of a heap, which come in its layout. They are sorted unless that would load
    /// as another layout.
    ///
    /// `load` takes the places of the items in sorted order, and gives them in the layout that a
    /// load would make of that, or `None` if the layout makes no difference.
    pub(crate) fn heap<T>(
        &mut self,
        item: ShapeLink,
        items: impl ExactSizeIterator<Item = T>,
        encode: impl FnMut(T, &mut Self) -> Result<(), Fault>,
        load: impl FnOnce(&[usize]) -> Option<Vec<usize>>,
    ) -> Result<(), Fault> {
        let spans = self.entries(item, items, encode)?;
        let packed = |place: usize| &self.bytes[spans[place].clone()];
        let mut sorted = Vec::from_iter(0..spans.len());
        sorted.sort_by(|&a, &b| compare(item.get(), packed(a), packed(b)));
        let is_as_it_is =
            |loaded: Vec<usize>| loaded.into_iter().map(packed).eq((0..spans.len()).map(packed));
        if load(&sorted).is_none_or(is_as_it_is) {
            self.rewrite(&Vec::from_iter(sorted.into_iter().map(|place| spans[place].clone())));
        }
        Ok(())
    }

    /// Writes a count and the entries, and returns where each of those lies.
    fn entries<T>(
        &mut self,
        key: ShapeLink,
        entries: impl ExactSizeIterator<Item = T>,
        mut encode: impl FnMut(T, &mut Self) -> Result<(), Fault>,
    ) -> Result<Vec<Range<usize>>, Fault> {
        self.bytes.put_count(entries.len());
        let mut spans = Vec::with_capacity(entries.len());
        self.indirect(|encoder| {
            entries.enumerate().try_for_each(|(index, entry)| {
                let start = encoder.bytes.len();
                encode(entry, encoder)
                    .map_err(|fault| in_entry(fault, key.get(), &encoder.bytes[start..], index))?;
                spans.push(start..encoder.bytes.len());
                Ok(())
            })
        })?;
        Ok(spans)
    }

    fn arrange(
        &mut self,
        key: &Shape,
        order: Order,
        mut spans: Vec<Range<usize>>,
    ) -> Result<(), Fault> {
        let by_key = |a: &Range<usize>, b: &Range<usize>| {
            compare(key, &self.bytes[a.clone()], &self.bytes[b.clone()])
        };
        if spans.is_sorted_by(|a, b| by_key(a, b).is_lt()) {
            return Ok(());
        }
        spans.sort_by(by_key);
        // Keys can differ in a transient field alone, or in what a `via` codec leaves out.
        if !spans.is_sorted_by(|a, b| by_key(a, b).is_lt()) {
            return Err(Fault::invalid(
                "two keys or items are the same once saved, so they would not load",
            ));
        }
        if order == Order::Sorted {
            self.rewrite(&spans);
        }
        Ok(())
    }

    /// Puts `spans`, which together are the end of the buffer, in the order given.
    fn rewrite(&mut self, spans: &[Range<usize>]) {
        let Some(start) = spans.iter().map(|span| span.start).min() else { return };
        let before = self.bytes.split_off(start);
        for span in spans {
            self.bytes.extend_from_slice(&before[span.start - start..span.end - start]);
        }
    }
}
