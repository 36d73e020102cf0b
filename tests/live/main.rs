//! Changing a scene while it runs: fields by name, patches and reloading. One program, so its
//! component names are unique across the modules.

#[path = "../common/mod.rs"]
mod common;
mod edit_cost;
mod fields;
mod game;
mod panics;
mod patch_properties;
mod patches;
mod properties;
mod random_edits;
mod recording;
mod reload_components;
mod reload_defaults;
mod reload_files;
#[cfg(feature = "import")]
mod reload_imports;
mod reload_migrations;
mod reload_nodes;
mod reload_pins;
mod reload_prefabs;
mod reload_sections;
mod shapes;
mod support;
mod survival;
#[cfg(feature = "watch")]
mod watching;
