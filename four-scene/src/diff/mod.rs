//! What differs between two documents, applying that to a third, and merging two sets of edits.
//!
//! Nodes match by id. Each node, and the scene itself, is then a *record*: a JSON object laid out as
//! in a text file. [`Level`] says how far a record may be taken apart.

mod apply;
mod change;
mod compare;
mod cycles;
mod edits;
mod level;
mod merge;
mod patch;
mod patch_file;
mod plan;
mod poses;
mod record;
mod sameness;
mod sequence;

pub(crate) use change::{Change, Edit, Placement};
pub(crate) use compare::{IsAnchor, changes};
pub(crate) use cycles::cycles;
pub(crate) use level::Level;
pub use merge::Merge;
pub use patch::Patch;
pub(crate) use plan::Plan;
pub(crate) use record::{COMPONENTS, GLOBALS, META, split_path};
#[cfg(feature = "cli")]
pub(crate) use {edits::brief, merge::MARKER_SIZE, patch_file::read as read_patch};
