//! Running the migrations of a component or of a value.

use std::ops::Range;

use super::{Fault, Problem};
use crate::base::error::{BoxError, DiagnosticKind};
use crate::codec::json::{Json, Spellings};

/// The function that `#[scene(migrate = …)]` names.
pub type Migrate = fn(u32, &mut serde_json::Value) -> Result<(), BoxError>;

pub(crate) struct Migrated {
    pub json: Json,
    pub warning: Option<Problem>,
}

/// Runs the step from each of `versions`. What the steps leave alone or move keeps its order and digits.
pub(crate) fn migrate(
    step: Option<Migrate>,
    versions: Range<u32>,
    json: &Json,
    max_nesting: usize,
) -> Result<Migrated, Problem> {
    let mut data = json.to_value();
    if let Some(step) = step {
        for from in versions {
            step(from, &mut data).map_err(|reason| {
                let message =
                    format!("migrating from version {from} to {} failed: {reason}", from + 1);
                Problem::new(DiagnosticKind::Migration, message)
            })?;
        }
    }
    let mut spellings = Spellings::default();
    let json =
        spellings.updated(json, &data, max_nesting).ok_or_else(|| Fault::too_deep(max_nesting))?;
    Ok(Migrated { json, warning: spellings.has_guessed_an_order.then(Problem::guessed_order) })
}
