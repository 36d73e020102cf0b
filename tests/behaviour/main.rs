//! The library as its users see it. One program, since each costs a link; its component names are
//! therefore unique across the modules.

mod access;
mod api;
mod backups;
mod bad_input;
mod binary_format;
mod budget;
#[path = "../common/mod.rs"]
mod common;
mod copies;
mod derive;
mod errors;
mod field_types;
mod files;
mod json_syntax;
mod limits;
mod meta;
mod nodes;
mod properties;
mod random_scene;
mod serde_fields;
mod support;
mod text_format;
mod tolerance;
