//! Prefab instances, their overrides, and streaming.

#[path = "../common/mod.rs"]
mod common;
mod disk;
mod evolution;
mod former_names;
mod hard_cases;
mod instances;
mod leaving;
mod limits;
mod needed_files;
mod nested;
mod nested_versions;
mod overrides;
mod project;
mod reach;
mod rigs;
mod save_versions;
mod sources;
mod streaming;
#[allow(dead_code, reason = "shared with the behaviour tests")]
#[path = "../behaviour/support.rs"]
mod support;
