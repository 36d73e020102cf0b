//! What a value takes in memory, as far as reading it shows.

use std::any::type_name;
use std::cell::Cell;

use super::SerdeError;
use crate::base::budget::{Budget, block, block_of, entry_of, table_of};
use crate::codec::json::Json;

type Result = std::result::Result<(), SerdeError>;

/// Adds up what is about to be allocated, and refuses more than the budget has left. It charges
/// nothing, since most readings are only trials.
pub(super) struct Meter<'b> {
    budget: &'b Budget,
    peak: Cell<u64>,
    held: Cell<u64>,
}

/// Where the entries of a list or an object go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    /// Into a struct, a tuple or an array, whose room has been counted.
    Inline,
    Vec,
    LinkedList,
    /// Into a set, a map or an unknown collection.
    Table,
}

impl Storage {
    pub fn of<Collection>() -> Self {
        let name = type_name::<Collection>();
        match () {
            () if name.starts_with("alloc::vec::") => Self::Vec,
            () if name.starts_with("alloc::collections::linked_list::") => Self::LinkedList,
            () => Self::Table,
        }
    }
}

/// Whether `T` is what serde's derives read a value into before they know its type.
fn is_buffer<T>() -> bool {
    let name = type_name::<T>();
    name.starts_with("serde") && name.contains("::content::")
}

/// Whether `T` is what serde's derives read the key of a struct's field as.
pub(super) fn is_field_name<T>() -> bool {
    let name = type_name::<T>();
    name.ends_with("::__Field") || name.ends_with("::__Field<'_>")
}

impl<'b> Meter<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { budget, peak: 0.into(), held: 0.into() }
    }

    /// What the finished value holds.
    pub fn held(&self) -> u64 {
        self.held.get()
    }

    pub fn hold(&self, bytes: u64) -> Result {
        self.add(bytes, bytes)
    }

    fn add(&self, for_now: u64, for_good: u64) -> Result {
        self.held.set(self.held.get().saturating_add(for_good));
        self.peak.set(self.peak.get().saturating_add(for_now));
        self.budget.require_content(self.peak.get()).map_err(|refusal| SerdeError(refusal.into()))
    }

    /// Counts a `T` that is read for a place of `room` bytes. If it is larger, that place is a box.
    pub fn placed<T>(&self, room: usize) -> Result {
        // A tagged enum is first read as its tag and a buffer.
        let is_boxed = size_of::<T>() > room && !type_name::<T>().contains("::content::Content");
        if is_boxed { self.hold(block_of::<T>(1)) } else { Ok(()) }
    }

    /// Counts the item, key or value at `index` of a collection, which is read from `source`.
    pub fn entry<T>(&self, storage: Storage, index: usize, source: Option<&Json>) -> Result {
        if is_buffer::<T>() {
            // What serde makes of its buffer cannot be seen, so a typical size stands for that.
            let typical = match source {
                None => 0,
                Some(Json::Number(_) | Json::Bool(_)) => size_of::<u64>(),
                Some(_) => size_of::<T>(),
            };
            return self.add(entry_of::<T>(), typical as u64);
        }
        let least_capacity = if size_of::<T>() > 1024 { 1 } else { 4 };
        self.hold(match (storage, index) {
            (Storage::Inline, _) => return Ok(()),
            (Storage::Vec, 0) => block_of::<T>(least_capacity),
            (Storage::Vec, _) if index >= least_capacity && index.is_power_of_two() => {
                block_of::<T>(index)
            }
            (Storage::Vec, _) => return Ok(()),
            (Storage::LinkedList, _) => block(size_of::<T>() + 2 * size_of::<usize>()),
            (Storage::Table, _) => table_of::<T>(index + 1) - table_of::<T>(index),
        })
    }

    /// Counts a string or bytes that are read as a `T`.
    pub fn text<T>(&self, length: usize) -> Result {
        // What has nothing to drop has been parsed from the text.
        if std::mem::needs_drop::<T>() { self.hold(block(length)) } else { Ok(()) }
    }

    /// Counts the text of a key that is read as a `T`. Most keys in a buffer only name a field.
    pub fn key<T>(&self, storage: Storage, length: usize) -> Result {
        if storage == Storage::Inline || is_buffer::<T>() { Ok(()) } else { self.text::<T>(length) }
    }
}
