//! What a file says, as types: nodes, links and their overrides, sections, assets and rigs.

pub(crate) mod asset;
mod held_state;
pub(crate) mod link;
mod mesh_keys;
pub(crate) mod node;
pub(crate) mod rig;
mod sections;
mod template;

pub(crate) use mesh_keys::{MESH, move_mesh_keys, split_mesh_key};
pub(crate) use sections::{SAVE_VERSION, Sections, save_version_in};
pub(crate) use template::{Base, Footprint, Member, Template};
