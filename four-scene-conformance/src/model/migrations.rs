//! The game's migrations and its validator.

use four_scene::{BoxError, Document};
use serde_json::{Value, json};

use crate::model::faults::{Culprit, strike};
use crate::samples::{LIGHT, SWIM, WALK};

pub fn check_armour<T>(_: &T) -> Result<(), &'static str> {
    strike(Culprit::Validator)
}

pub fn rename_points(_from: u32, data: &mut Value) -> Result<(), BoxError> {
    strike(Culprit::ComponentMigration)?;
    *data = json!({"rating": data["points"]});
    Ok(())
}

/// Every `save_version` step. It shows in the result when it is left out or runs twice.
pub fn migrate(_from: u32, document: &mut Document) -> Result<(), BoxError> {
    strike(Culprit::SaveMigration)?;
    for node in document.nodes().collect::<Vec<_>>() {
        if let Some(mut light) = document.component_json(node, LIGHT)? {
            light["watts"] = json!(light["watts"].as_u64().ok_or("a light has no watts")? + 10);
            document.set_component_json(node, LIGHT, &light)?;
        }
        let (walk, swim) =
            (document.component_json(node, WALK)?, document.component_json(node, SWIM)?);
        for (name, payload) in [(SWIM, walk), (WALK, swim)] {
            match payload {
                Some(payload) => document.set_component_json(node, name, &payload)?,
                None => _ = document.remove_component(node, name),
            }
        }
    }
    Ok(())
}
