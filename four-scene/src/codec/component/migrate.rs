//! Bringing an older payload up to its type's version.

use super::ComponentInfo;
use crate::base::error::DiagnosticKind;
use crate::codec::json::{Json, Spellings};
use crate::codec::wire::{Fault, Problem};

pub(crate) struct Migrated {
    pub json: Json,
    pub warning: Option<Problem>,
}

/// Runs every step from `version` on. What the steps leave alone or move keeps its order and digits.
pub(crate) fn migrate(
    info: &ComponentInfo,
    version: u32,
    payload: &Json,
    max_nesting: usize,
) -> Result<Migrated, Problem> {
    let mut data = payload.to_value();
    if let Some(step) = info.migrate {
        for from in version..info.version() {
            step(from, &mut data).map_err(|reason| {
                let message =
                    format!("migrating from version {from} to {} failed: {reason}", from + 1);
                Problem::new(DiagnosticKind::Migration, message)
            })?;
        }
    }
    let mut spellings = Spellings::default();
    let json = spellings
        .updated(payload, &data, max_nesting)
        .ok_or_else(|| Fault::too_deep(max_nesting))?;
    Ok(Migrated { json, warning: spellings.has_guessed_an_order.then(Problem::guessed_order) })
}
