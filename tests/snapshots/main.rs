//! Snapshots: the `state` section, and games that resume from it.

#[path = "../common/mod.rs"]
mod common;
mod controller;
mod evolution;
mod fields;
mod former_names;
mod heaps;
mod ids_and_order;
mod malformed;
mod migrations;
mod section;
mod streamed;
mod support;
mod versions;
