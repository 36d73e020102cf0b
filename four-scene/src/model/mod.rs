//! What a file says, as types: nodes, links and their overrides, sections, assets and rigs.

pub(crate) mod asset;
pub(crate) mod comments;
mod held_state;
pub(crate) mod link;
pub(crate) mod node;
pub(crate) mod other_tools;
mod path_keys;
pub(crate) mod rig;
mod sections;
mod template;

pub(crate) use held_state::FormerPayloads;
pub(crate) use other_tools::PATH_KEYED;
pub(crate) use path_keys::{move_path_keys, split_path_key};
pub(crate) use sections::{SAVE_VERSION, Sections, save_version_in};
pub(crate) use template::{Base, Demand, Footprint, Member, Template};
