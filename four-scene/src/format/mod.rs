//! Whole files, text and binary, read into a graph and written from one.
//!
//! Each format only spells things. What a component's payload means is decided once, by [`Loader`],
//! and what goes into a file once, by [`Saver`].

mod assets;
pub(crate) mod binary;
mod findings;
mod finish;
mod former_names;
mod loader;
mod options;
mod output;
pub(crate) mod prefab;
mod reading;
mod registry;
mod rigs;
mod saver;
mod sections;
mod state;
pub(crate) mod text;
mod version;

pub(crate) use findings::{Findings, Site};
pub(crate) use finish::{Unfinished, check_after_prefabs, with_prefabs_expanded};

pub use loader::UnknownComponents;
pub(crate) use loader::{LoadRules, Loaded, Loader};
pub use options::{Format, LoadOptions, SaveOptions};
pub(crate) use output::Output;
pub(crate) use reading::{FileContent, Reading, unreadable};
pub use registry::{Registry, SaveVersion};
pub(crate) use saver::{Folded, SaveRules, Saver, unregistered};
pub(crate) use state::{Residency, STATE, StatefulComponents};
