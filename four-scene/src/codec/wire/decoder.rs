//! Where a Rust value reads its packed form.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::encoder::max_indirections;
use super::order::in_entry;
use super::{Context, Fault, LongList, Reader, ShapeLink};
use crate::base::budget::{Budget, OverBudget, block, table_of};
use crate::base::error::{DiagnosticKind, Place};
use crate::base::id::{IdMap, NodeId};
use crate::codec::json::Json;

/// What decoding needs, and gathers, across the values of one load or copy.
pub(crate) struct DecodeState {
    pub context: Context,
    pub max_nesting: usize,
    /// Pays for what the values hold on the heap.
    pub budget: Budget,
    /// Every node reference that was read. The caller checks them.
    pub references: Vec<NodeId>,
    /// Where references lead instead, in a copy.
    pub redirects: IdMap<NodeId>,
    /// The `serde` fields whose type skipped a key: that key, by how many bytes followed the field.
    pub skipped_keys: HashMap<usize, SmolStr>,
    /// If it is wanted: each `serde` field as it would be saved, and as it was read.
    pub respelled: Option<HashSet<(Json, Json)>>,
    /// If it is wanted: whether each `via` codec would save just what it has read.
    pub is_faithful: Option<bool>,
}

impl DecodeState {
    pub fn new(context: Context, max_nesting: usize) -> Self {
        Self {
            context,
            max_nesting,
            budget: Budget::UNLIMITED.clone(),
            references: Vec::new(),
            redirects: IdMap::default(),
            skipped_keys: HashMap::default(),
            respelled: None,
            is_faithful: None,
        }
    }
}

impl From<OverBudget> for Fault {
    #[cold]
    fn from(refusal: OverBudget) -> Self {
        Self::new(DiagnosticKind::Limit, refusal.message())
    }
}

/// Gives out the packed form of values.
pub struct Decoder<'d> {
    pub(crate) input: Reader<'d>,
    pub(crate) state: &'d mut DecodeState,
    /// Whether a flag before each field with a default says if the field is there. Files never
    /// have these flags; [`conform`](super::conform()) adds them.
    pub(crate) marks_presence: bool,
    /// Through how many more boxes and collections a value may lead.
    pub(crate) indirections_left: usize,
    /// Those that the input has placeholders for.
    pub(crate) long_lists: &'d [LongList<'d>],
}

impl<'d> Decoder<'d> {
    #[inline]
    pub(crate) fn new(bytes: &'d [u8], state: &'d mut DecodeState) -> Self {
        let indirections_left = max_indirections(state.max_nesting);
        Self {
            input: Reader::new(bytes),
            state,
            marks_presence: false,
            indirections_left,
            long_lists: &[],
        }
    }

    pub(crate) fn of_conformed(bytes: &'d [u8], state: &'d mut DecodeState) -> Self {
        Self { marks_presence: true, ..Self::new(bytes, state) }
    }

    #[inline]
    pub(crate) fn bookmark(&self) -> (Reader<'d>, usize) {
        (self.input, self.state.references.len())
    }

    /// Goes back, and forgets the references that were read since.
    pub(crate) fn rewind(&mut self, (input, references): (Reader<'d>, usize)) {
        self.input = input;
        self.state.references.truncate(references);
    }

    /// Whether the next field has a value, or takes its default.
    #[inline]
    pub fn is_present(&mut self) -> Result<bool, Fault> {
        if self.marks_presence { self.input.bool() } else { Ok(true) }
    }

    /// The index of the variant that follows.
    #[inline]
    pub fn variant(&mut self, variants: usize) -> Result<usize, Fault> {
        self.input.index(variants)
    }

    /// Reads what [`Encoder::filler`](super::Encoder::filler) wrote.
    #[inline]
    pub fn filler(&mut self) -> Result<(), Fault> {
        self.input.filler()
    }

    /// Notes that the `serde` field just read has a key that its type skipped. Only the thorough
    /// path can keep that key, so on a quick one this fails, which sends the value there.
    pub(crate) fn note_skipped_key(&mut self, key: SmolStr) -> Result<(), Fault> {
        if !self.marks_presence {
            return Err(Fault::invalid("unknown field").within(&[Place::Key(&key)]));
        }
        self.state.skipped_keys.insert(self.input.rest.len(), key);
        Ok(())
    }

    /// Charges memory that a value is about to allocate.
    #[inline]
    pub(crate) fn charge(&self, bytes: u64) -> Result<(), Fault> {
        Ok(self.state.budget.charge_content(bytes)?)
    }

    /// Reads a string that the value will hold a copy of.
    #[inline]
    pub(crate) fn owned_str(&mut self) -> Result<&'d str, Fault> {
        let text = self.input.str()?;
        self.charge(block(text.len())).map(|()| text)
    }

    /// Decodes what lies behind a pointer, which is the only way for a type to recurse.
    #[inline]
    pub(crate) fn indirect<T>(
        &mut self,
        content: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.indirections_left == 0 {
            return Err(Fault::too_deep(self.state.max_nesting));
        }
        self.indirections_left -= 1;
        let result = content(self);
        self.indirections_left += 1;
        result
    }

    /// Decodes `count` items.
    #[inline]
    pub(crate) fn items<T>(
        &mut self,
        count: usize,
        decode: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.items_after(count, decode, |_, _| {})
    }

    /// As [`Self::items`], once `take_quickly` has read as many of them as it can.
    #[inline]
    pub(crate) fn items_after<T>(
        &mut self,
        count: usize,
        mut decode: impl FnMut(&mut Self) -> Result<T, Fault>,
        take_quickly: impl FnOnce(&mut Reader<'d>, &mut Vec<T>),
    ) -> Result<Vec<T>, Fault> {
        self.state.budget.charge_items::<T>(count)?;
        // Reserving is bounded by the input, however large a `T` is in memory.
        let affordable = self.input.rest.len().saturating_mul(32) / size_of::<T>().max(1);
        let mut items = Vec::with_capacity(count.min(affordable));
        self.indirect(|decoder| {
            take_quickly(&mut decoder.input, &mut items);
            for index in items.len()..count {
                items.push(decode(decoder).map_err(|fault| fault.within(&[Place::Index(index)]))?);
            }
            Ok(items)
        })
    }

    /// Decodes the entries of a map or a set. `insert` reads one, an `E`, and says whether its key was
    /// new.
    pub(crate) fn keyed<E>(
        &mut self,
        key: ShapeLink,
        mut insert: impl FnMut(&mut Self) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let count = self.input.count()?;
        self.charge(table_of::<E>(count))?;
        self.indirect(|decoder| {
            for index in 0..count {
                let entry = decoder.input.rest;
                let fault = match insert(decoder) {
                    Ok(true) => continue,
                    Ok(false) => Fault::invalid("this key or item is repeated"),
                    Err(fault) => fault,
                };
                return Err(in_entry(fault, key.get(), entry, index));
            }
            Ok(())
        })
    }
}
