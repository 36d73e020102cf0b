//! Bringing the state of a component up to the component's version.
//!
//! A migration knows the component as one object. So it gets the state among the fields of the payload.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::error::{DiagnosticKind, Place};
use crate::codec::component::{ComponentInfo, Payload, StateCodec};
use crate::codec::json::{Json, Members};
use crate::codec::wire::{Field, Problem, Shape};

pub(super) struct Upgraded {
    pub state: Json,
    pub warnings: Vec<Problem>,
}

/// `payload` is what the component was at the state's version, if that is known. The error says why
/// the state is dropped.
pub(super) fn upgrade(
    (info, codec): (&ComponentInfo, &StateCodec),
    state: &Payload,
    payload: Option<&Json>,
    max_nesting: usize,
) -> Result<Upgraded, String> {
    // Loading it reports what it is instead.
    let Json::Object(before) = &state.json else {
        return Ok(Upgraded { state: state.json.clone(), warnings: Vec::new() });
    };
    let whole = payload.map_or_else(|| state.json.clone(), |payload| payload.with_fields(before));
    // The function has had no reason to expect a payload without its fields.
    let migrated =
        catch_unwind(AssertUnwindSafe(|| info.migrate(state.version, &whole, max_nesting)))
            .map_err(|_| "its migration panicked".to_owned())?
            .map_err(|problem| problem.message)?;

    let fields = match (codec.shape)() {
        Shape::Struct(_, body) => body.fields(),
        _ => &[],
    };
    let mut after = migrated.json.as_object().unwrap_or_default().to_vec();
    after.retain(|(key, _)| has(before, key) || fields.iter().any(|it| it.answers_to(key)));
    // A migration that builds its result anew leaves out what it has not heard of.
    let is_filled = |field: &Field| field.names().any(|name| has(&after, name));
    let lost = before.iter().filter(|(key, _)| !has(&after, key) && !fields.iter().all(is_filled));
    let warnings = Vec::from_iter(lost.map(|(key, _)| {
        let message = "the migration does not pass this field on; it is dropped";
        Problem::new(DiagnosticKind::NotKept, message).within(&[Place::Key(key)])
    }));
    Ok(Upgraded { state: Json::Object(after), warnings })
}

fn has(members: &Members, key: &str) -> bool {
    members.iter().any(|(other, _)| other == key)
}
