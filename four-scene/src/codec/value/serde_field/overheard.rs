//! The errors that a type makes while it is read, even if it then hides them.
//!
//! An untagged enum and a flattened `Option` swallow errors. Serde makes an error without the
//! deserializer, so only the thread can remember it.

use std::cell::Cell;

/// What hecs and Bevy say of bits that are no entity's.
const NO_ENTITY: [&str; 2] = ["valid `Entity` bitpattern", "to deserialize an invalid entity"];

thread_local! {
    static REFUSED_ENTITIES: Cell<usize> = const { Cell::new(0) };
    static REPEATED_FIELD: Cell<Option<&'static str>> = const { Cell::new(None) };
}

pub(super) fn note_message(message: &str) {
    if NO_ENTITY.iter().any(|words| message.contains(words)) {
        REFUSED_ENTITIES.set(REFUSED_ENTITIES.get().wrapping_add(1));
    }
}

/// How often an `Entity` has refused its bits during `read`.
pub(super) fn refused_entities(read: impl FnOnce()) -> usize {
    let before = REFUSED_ENTITIES.get();
    read();
    REFUSED_ENTITIES.get().wrapping_sub(before)
}

pub(super) fn note_repeated_field(field: &'static str) {
    REPEATED_FIELD.set(Some(field));
}

/// The last field that a struct was given twice, since this was last asked.
pub(super) fn take_repeated_field() -> Option<&'static str> {
    REPEATED_FIELD.take()
}
