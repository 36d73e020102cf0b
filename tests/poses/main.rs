//! A node's pose: its digits, and its matrix.

#[path = "../common/mod.rs"]
mod common;
mod digits;
mod matrices;
mod support;
mod vanishing;
