//! The library as its users see it. One program, since each costs a link; its component names are
//! therefore unique across the modules.

mod access;
mod api;
mod attributes;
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
#[cfg(feature = "field-crates")]
mod flags_and_slots;
mod json_syntax;
mod limits;
mod long_lists;
mod meta;
mod nested_values;
mod nodes;
mod properties;
mod random_scene;
mod serde_fields;
mod sharing;
mod std_types;
mod support;
mod text_format;
mod tolerance;
mod trait_objects;
