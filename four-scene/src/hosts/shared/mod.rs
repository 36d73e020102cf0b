//! The public methods that a `Scene` and a `Document` have in common, as macros that implement them.

mod assets;
mod by_name;
mod files;
mod nodes;
mod rigs;

pub(super) use assets::asset_api;
pub(super) use by_name::by_name_api;
pub(super) use files::file_api;
pub(super) use nodes::node_api;
pub(super) use rigs::rig_api;
