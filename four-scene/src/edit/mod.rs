//! Every change of structure, in two steps.
//!
//! A function here reads a graph and returns a [`Transaction`], or an error. All that can fail and all
//! of a user's code runs in that step, which changes nothing. Committing the transaction cannot fail.

pub(crate) mod authoring;
mod copy;
mod copy_rigs;
mod draft;
mod excerpt;
mod field_overrides;
mod fields;
mod hierarchy;
mod instances;
mod overrides;
mod patch;
mod recording;
pub(crate) mod reload;
mod remap;
mod replace;
mod transaction;

#[cfg(feature = "host")]
pub(crate) use copy::with_new_ids;
pub(crate) use copy::{TakenIds, append, displaced_data, duplicate};
pub(crate) use field_overrides::current_path;
pub(crate) use fields::{Editable, FieldEditor};
pub(crate) use hierarchy::relocate;
pub(crate) use instances::{Loading, instantiate, load, unload, unpack};
pub use overrides::{Override, OverridePart};
pub(crate) use overrides::{list_overrides, pin, revert};
pub(crate) use patch::patch;
pub(crate) use recording::{Unsaved, recorded};
pub(crate) use replace::{Content, Prepared, Preparer};
pub(crate) use transaction::{Step, Transaction};
