//! Live components: one dense array for each type.

use std::any::{Any, TypeId};

use foldhash::HashMap;

use super::history::History;
use super::live::Source;
use super::packed::Packed;
use super::rows::Rows;
use super::run::{self, Run, Spaced};
use super::{ComponentInfo, Live, SceneComponent};
use crate::base::id::Slot;
use crate::base::journal::Journaling;
use crate::base::prefetch::{prefetch, prefetch_pointees};
use crate::codec::value::Carry;
use crate::codec::wire::{Context, Decoder, Encoder, Fault, KeptData};

/// A `Vec<T>` with its type erased. This is all the code that is compiled for each component.
pub(super) trait Values: Any + Send + Sync {
    fn get(&self, row: usize) -> &dyn Any;
    fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault>;
    fn encode_run(&self, run: &[Spaced], encoder: &mut Encoder, enough: usize) -> usize;
    fn decode_run(&mut self, rows: &mut Rows, decoder: &mut Decoder<'_>, run: &mut Run);
    fn push_decoded(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault>;
    fn value_size(&self) -> usize;
    fn needs_drop(&self) -> bool;
    fn reserve(&mut self, additional: usize);
    fn swap_remove(&mut self, row: usize);
    fn append(&mut self, other: &mut dyn Values);
    /// Swaps a row with the row `theirs` of `other`: whole, or with `carry` what no file holds.
    fn exchange(
        &mut self,
        row: usize,
        other: &mut dyn Values,
        theirs: usize,
        carry: Option<&mut Carry>,
    );
}

// Each generic function that this calls is compiled again for every component. So it indexes slices,
// which takes no call, and matches where it could map.
impl<T: SceneComponent> Values for Vec<T> {
    fn get(&self, row: usize) -> &dyn Any {
        &(**self)[row]
    }

    fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault> {
        (**self)[row].__encode(encoder)
    }

    fn encode_run(&self, run: &[Spaced], encoder: &mut Encoder, enough: usize) -> usize {
        run::encode(self, run, encoder, enough, T::__encode)
    }

    fn decode_run(&mut self, rows: &mut Rows, decoder: &mut Decoder<'_>, run: &mut Run) {
        run::decode(self, rows, decoder, run, T::__decode);
    }

    fn push_decoded(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault> {
        decoder.charge(const { row_of(size_of::<T>()) })?;
        match T::__decode(decoder) {
            Ok(value) => self.push(value),
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    fn value_size(&self) -> usize {
        const { size_of::<T>() }
    }

    fn needs_drop(&self) -> bool {
        const { std::mem::needs_drop::<T>() }
    }

    fn reserve(&mut self, additional: usize) {
        self.reserve(additional);
    }

    fn swap_remove(&mut self, row: usize) {
        self.swap_remove(row);
    }

    fn append(&mut self, other: &mut dyn Values) {
        self.append(typed_mut(other));
    }

    fn exchange(
        &mut self,
        row: usize,
        other: &mut dyn Values,
        theirs: usize,
        carry: Option<&mut Carry>,
    ) {
        let (old, new) = (&mut (**self)[row], &mut (**typed_mut::<T>(other))[theirs]);
        match carry {
            Some(carry) => new.__carry(old, carry),
            None => std::mem::swap(new, old),
        }
    }
}

/// What a component of `size` bytes takes in its column, which keeps room to grow.
pub(super) const fn row_of(size: usize) -> u64 {
    3 * (size + 2 * size_of::<Slot>()) as u64 / 2
}

pub(super) const SAME_TYPE: &str = "a column is only ever reached through its own type";

pub(super) fn typed_mut<T: 'static>(values: &mut dyn Values) -> &mut Vec<T> {
    let Some(values) = (values as &mut dyn Any).downcast_mut() else { of_another_type() };
    values
}

#[cold]
fn of_another_type() -> ! {
    unreachable!("{SAME_TYPE}")
}

/// What a component's payload held beyond the component, to be written back with it.
#[derive(Clone, Debug)]
pub(crate) struct KeptFields {
    pub kept_data: KeptData,
    /// The version to write while all of the kept data fits. A lenient type may have read a newer one.
    pub version: u32,
}

/// The components of one type, as a sparse set.
pub(crate) struct Column {
    pub info: &'static ComponentInfo,
    pub(super) values: Box<dyn Values>,
    /// Stands in for the values, of which there are then none.
    pub(super) packed: Option<Box<Packed>>,
    pub(super) rows: Rows,
    pub(super) kept: HashMap<Slot, KeptFields>,
    /// Only while its scene is being recorded.
    pub(super) history: Option<Box<History>>,
}

impl Column {
    pub(super) fn new(info: &'static ComponentInfo) -> Self {
        let (values, rows, kept) = (info.new_values(), Rows::default(), HashMap::default());
        Self { info, values, packed: None, rows, kept, history: None }
    }

    pub fn holders(&self) -> &[Slot] {
        &self.rows.holders
    }

    #[inline]
    pub fn row(&self, slot: Slot) -> Option<usize> {
        self.rows.get(slot)
    }

    pub fn value(&self, row: usize) -> &dyn Any {
        self.values.get(row)
    }

    pub fn values<T: 'static>(&self) -> &[T] {
        (&*self.values as &dyn Any).downcast_ref::<Vec<T>>().expect(SAME_TYPE)
    }

    pub fn holders_and_values_mut<T: 'static>(&mut self) -> (&[Slot], &mut [T]) {
        if self.history.is_some() {
            (0..self.holders().len()).for_each(|row| self.note(self.holders()[row]));
        }
        (&self.rows.holders, typed_mut(&mut *self.values))
    }

    #[inline]
    pub fn value_mut<T: 'static>(&mut self, row: usize) -> &mut T {
        if self.history.is_some() {
            self.note(self.holders()[row]);
        }
        &mut typed_mut(&mut *self.values)[row]
    }

    pub fn insert<T: 'static>(&mut self, slot: Slot, value: T) {
        let (row, values) = (self.link(slot), typed_mut(&mut *self.values));
        match row {
            Some(row) => (**values)[row] = value,
            None => values.push(value),
        }
    }

    /// The row that `slot` has. With `None` it has been given the next.
    fn link(&mut self, slot: Slot) -> Option<usize> {
        self.note(slot);
        let row = self.row(slot);
        if row.is_none() {
            self.rows.push(slot);
        }
        row
    }

    pub fn take<T: 'static>(&mut self, slot: Slot) -> Option<T> {
        let row = self.unlink(slot)?;
        Some(typed_mut(&mut *self.values).swap_remove(row))
    }

    pub fn remove(&mut self, slot: Slot) -> bool {
        self.unlink(slot).map(|row| self.values.swap_remove(row)).is_some()
    }

    fn unlink(&mut self, slot: Slot) -> Option<usize> {
        self.row(slot)?;
        self.note(slot);
        self.kept.remove(&slot);
        self.rows.swap_remove(slot)
    }

    /// The memory that each row takes.
    pub fn row_cost(&self) -> u64 {
        row_of(self.values.value_size())
    }

    /// Whether a row may take more than its [cost](Self::row_cost).
    pub fn owns_memory(&self) -> bool {
        self.values.needs_drop()
    }

    /// Makes room for `rows` more, on slots below `slots`.
    pub fn reserve(&mut self, rows: usize, slots: usize) {
        self.values.reserve(rows);
        self.rows.reserve(rows, slots);
    }

    /// Decodes a component for `slot`, which must not have one. On failure nothing has changed.
    #[inline]
    pub fn decode(&mut self, slot: Slot, decoder: &mut Decoder<'_>) -> Result<(), Fault> {
        self.note(slot);
        let bookmark = decoder.bookmark();
        self.values.push_decoded(decoder).inspect_err(|_| decoder.rewind(bookmark))?;
        self.rows.push(slot);
        Ok(())
    }

    #[inline]
    pub fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault> {
        let Some(packed) = &self.packed else { return self.values.encode(row, encoder) };
        packed.encode(row, encoder);
        Ok(())
    }

    /// As [`run::decode`].
    pub fn decode_run(&mut self, decoder: &mut Decoder<'_>, run: &mut Run) {
        assert!(self.history.is_none(), "a file is only read into a graph of its own");
        self.values.decode_run(&mut self.rows, decoder, run);
    }

    /// As [`run::encode`].
    pub fn encode_run(&self, run: &[Spaced], encoder: &mut Encoder, enough: usize) -> usize {
        match &self.packed {
            Some(packed) => packed.encode_run(run, encoder, enough),
            None => self.values.encode_run(run, encoder, enough),
        }
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        match &self.packed {
            Some(packed) => packed.prefetch(row),
            None => prefetch(self.values.get(row)),
        }
    }

    /// Call some time after [`Self::prefetch`].
    #[inline]
    pub fn prefetch_pointees(&self, row: usize) {
        if self.owns_memory() && self.packed.is_none() {
            prefetch_pointees(self.values.get(row));
        }
    }

    /// Whether the component was loaded with more than it holds, which only [`Live::payload`] writes.
    #[inline]
    pub fn has_kept_fields(&self, slot: Slot) -> bool {
        self.kept.contains_key(&slot)
    }

    pub fn has_any_kept_fields(&self) -> bool {
        !self.kept.is_empty()
    }

    #[inline]
    pub fn live(&self, row: usize) -> Live<'_> {
        let kept_fields = self.kept.get(&self.rows.holders[row]);
        Live { info: self.info, source: Source::Row(self, row), kept_fields }
    }

    /// Moves in the components of `other`, whose holders `relocate` maps to slots that have none.
    pub fn absorb(&mut self, mut other: Self, relocate: impl Fn(Slot) -> Slot) {
        if self.history.is_some() {
            other.holders().iter().for_each(|&slot| self.note(relocate(slot)));
        }
        self.values.append(&mut *other.values);
        other.rows.holders.into_iter().for_each(|slot| self.rows.push(relocate(slot)));
        self.kept.extend(
            other.kept.into_iter().map(|(slot, kept_fields)| (relocate(slot), kept_fields)),
        );
    }
}

/// A graph's columns, by Rust type.
#[derive(Default)]
pub(crate) struct Columns {
    pub all: Vec<Column>,
    index: HashMap<TypeId, usize>,
    /// While they are being recorded, the context and the nesting limit for encoding former values.
    recording: Option<(Context, usize)>,
}

impl Columns {
    pub fn get(&self, rust_type: TypeId) -> Option<&Column> {
        self.index.get(&rust_type).map(|&index| &self.all[index])
    }

    pub fn get_mut(&mut self, rust_type: TypeId) -> Option<&mut Column> {
        self.index.get(&rust_type).map(|&index| &mut self.all[index])
    }

    /// The place in [`Self::all`] of the type's column, which is made if need be.
    pub fn index_of(&mut self, info: &'static ComponentInfo) -> usize {
        *self.index.entry(info.rust_type()).or_insert_with(|| {
            let history = self.recording.as_ref().map(|(context, max)| History::new(context, *max));
            self.all.push(Column { history, ..Column::new(info) });
            self.all.len() - 1
        })
    }

    pub fn get_or_add(&mut self, info: &'static ComponentInfo) -> &mut Column {
        let index = self.index_of(info);
        &mut self.all[index]
    }

    pub fn journal(&mut self, journaling: Journaling, context: &Context, max_nesting: usize) {
        let histories = self.all.iter_mut().map(|column| &mut column.history);
        if journaling == Journaling::Swap {
            return histories.flatten().for_each(|history| history.is_rewound ^= true);
        }
        let is_on = journaling == Journaling::Start;
        histories.for_each(|history| *history = is_on.then(|| History::new(context, max_nesting)));
        self.recording = is_on.then(|| (context.clone(), max_nesting));
    }
}
