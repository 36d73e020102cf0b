//! Compiles and runs the Rust on the manual's page for Bevy, which needs the `bevy` crate.

#![cfg(doctest)]

#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
