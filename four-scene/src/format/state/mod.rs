//! The `state` section, which makes a saved scene a snapshot.
//!
//! It is JSON in both formats, and is built and applied apart from the readers and the writers, so an
//! ordinary save or load pays nothing for it. To a document it is just a section.

mod gather;
mod migration;
mod residency;
mod restore;
mod upgrade;

pub(crate) use migration::StatefulComponents;
pub(crate) use residency::Residency;

/// The section's key.
pub(crate) const STATE: &str = "state";

// The keys within it.
const MINT: &str = "mint";
const RESERVED: &str = "reserved";
const LOADED: &str = "loaded";
const UNLOADED: &str = "unloaded";
const ORDER: &str = "order";
const GLOBALS: &str = "globals";
const NODES: &str = "nodes";

// The keys of an item of `nodes`.
const ID: &str = "id";
const COMPONENTS: &str = "components";
