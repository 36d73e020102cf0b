//! Registration across crates, tested by building and running the programs in `fixtures/`.
//!
//! `.ci/linking` runs the ignored tests, and installs what they need.

mod by_hand;
mod executables;
mod fixture;
#[cfg(target_os = "linux")]
mod static_library;
mod wasm;
