//! One call at a time for each world.
//!
//! Bevy runs the commands of hooks and observers after every insertion, so in the middle of a call.
//! A second call from there would save half a scene, or have the first overwrite what it remembers.

use std::cell::RefCell;

use bevy_ecs::world::{World, WorldId};

use crate::base::error::{DiagnosticKind, Error, Result};

thread_local! {
    /// This is no resource, since a call that fails must leave its world as it was.
    static BUSY: RefCell<Vec<WorldId>> = const { RefCell::new(Vec::new()) };
}

/// Ends a turn, also if an observer panics.
struct Turn;

impl Drop for Turn {
    fn drop(&mut self) {
        BUSY.with_borrow_mut(Vec::pop);
    }
}

pub(super) fn take<R>(world: &mut World, call: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    if BUSY.with_borrow(|busy| busy.contains(&world.id())) {
        let message = "another call is in the middle of changing this world; \
                       make this one from a system, and not from a hook or an observer";
        return Err(Error::new(DiagnosticKind::Conflict, message));
    }
    // Or the first change would run them, after the world had been looked at.
    world.flush();
    BUSY.with_borrow_mut(|busy| busy.push(world.id()));
    let _turn = Turn;
    call(world)
}
