//! Bringing an older payload up to its type's version.

use super::ComponentInfo;
use crate::error::DiagnosticKind;
use crate::json::Json;
use crate::wire::{Fault, Problem};

/// Runs every step from `version` on. What the steps leave alone or move keeps its order and digits.
pub(crate) fn migrate(
    info: &ComponentInfo,
    version: u32,
    payload: &Json,
    max_nesting: usize,
) -> Result<Json, Problem> {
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
    payload.updated(&data, max_nesting).ok_or_else(|| Fault::too_deep(max_nesting).into())
}
