//! Files that one build wrote and another reads, in both formats.
//!
//! The builds' types share names, so every test here uses registries that are built by hand.

mod builds;
#[path = "../common/mod.rs"]
mod common;
mod documents;
mod former_names;
mod invalid;
mod lenient;
mod migrations;
mod moved_values;
mod nested_versions;
mod reshaping;
#[allow(dead_code, reason = "shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod support;
mod unknown_data;
