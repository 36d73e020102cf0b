//! Making users' code fail or panic in the middle of a step.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Culprit {
    Resolver,
    Validator,
    SaveMigration,
    /// It always panics. Its error would only leave an override unapplied, which fails no step.
    ComponentMigration,
}

impl Culprit {
    pub const ALL: [Self; 4] =
        [Self::Resolver, Self::Validator, Self::SaveMigration, Self::ComponentMigration];
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub culprit: Culprit,
    /// This many calls succeed, and all later ones fail.
    pub after_calls: u32,
    pub panics: bool,
}

thread_local! {
    static ARMED: Cell<Option<Fault>> = const { Cell::new(None) };
    static HAS_STRUCK: Cell<bool> = const { Cell::new(false) };
}

/// The payload of a panic that is ours.
struct Planned;

/// Users' code calls this first.
pub fn strike(culprit: Culprit) -> Result<(), &'static str> {
    let Some(fault) = ARMED.get().filter(|fault| fault.culprit == culprit) else { return Ok(()) };
    if let Some(after_calls) = fault.after_calls.checked_sub(1) {
        ARMED.set(Some(Fault { after_calls, ..fault }));
        return Ok(());
    }
    HAS_STRUCK.set(true);
    if fault.panics || culprit == Culprit::ComponentMigration {
        resume_unwind(Box::new(Planned));
    }
    Err("a planned fault")
}

/// Runs `step` under a fault. Returns its result, and whether the fault struck. A planned panic
/// becomes an error, and any other goes on.
pub fn with<T>(
    fault: Option<Fault>,
    step: impl FnOnce() -> Result<T, four_scene::BoxError>,
) -> (Result<T, four_scene::BoxError>, bool) {
    ARMED.set(fault);
    let result = catch_unwind(AssertUnwindSafe(step));
    ARMED.set(None);
    let has_struck = HAS_STRUCK.take();
    match result {
        Ok(result) => (result, has_struck),
        Err(payload) if payload.is::<Planned>() => (Err("a planned panic".into()), has_struck),
        Err(payload) => resume_unwind(payload),
    }
}

/// Runs what only prepares a step, so that the fault is left for the call under test.
pub fn spared<T>(prepare: impl FnOnce() -> T) -> T {
    let fault = ARMED.take();
    let result = prepare();
    ARMED.set(fault);
    result
}

/// As [`spared`], for a call that prepares and then calls back. The fault is armed again once the
/// function that `call` is given has run.
pub fn spared_until<T>(call: impl FnOnce(&dyn Fn()) -> T) -> T {
    let fault = ARMED.take();
    call(&|| ARMED.set(fault))
}
