//! What differs between two documents, applying that to a third, and merging two sets of edits.
//!
//! Nodes match by id. Each node, and the scene itself, is then a *record*: a JSON object laid out as
//! in a text file. [`Level`] says how far a record may be taken apart.

mod apply;
mod change;
mod compare;
mod cycles;
mod edits;
mod items;
mod level;
mod making;
mod merge;
mod order;
mod patch;
mod patch_file;
mod plan;
mod poses;
mod record;

pub(crate) use change::{Change, Edit, Placement};
pub(crate) use compare::{IsAnchor, changes};
pub(crate) use cycles::cycles;
pub(crate) use items::{Item, items};
pub(crate) use level::{Level, sets_fields};
pub use merge::Merge;
pub use patch::Patch;
pub(crate) use plan::Plan;
pub(crate) use record::{COMPONENTS, GLOBALS, META, redirect_references, split_path};
#[cfg(feature = "cli")]
pub(crate) use {
    edits::brief,
    merge::{Markers, SceneMove, Side},
    patch_file::read as read_patch,
    record::{of_node_as_saved as node_as_saved, of_scene as scene_record},
};
