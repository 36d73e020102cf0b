//! Scenes in an engine's own storage.
//!
//! An engine implements [`Host`], and every function here works on it: saving and loading, prefabs,
//! streaming, snapshots, patches and hot reload. The modules for hecs, Bevy and shipyard have the same
//! functions for their worlds. In the repository, `docs/worlds.md` is the guide to using them, and
//! `docs/hosts.md` to writing a host.

mod allocation;
mod api;
mod autosave;
mod batch;
mod bindings;
mod capture;
mod carry;
mod census;
mod changes;
mod commit;
mod component_type;
mod copier;
mod departures;
mod entity;
mod facade;
mod forest;
mod gather;
pub(super) mod globals;
mod holdings;
mod host;
mod ids;
#[cfg(feature = "bevy-0_20")]
pub(super) mod instances;
mod kept;
mod leftovers;
mod marks;
mod memory;
mod mirror;
mod options;
mod order;
mod pose;
mod prefab;
#[allow(missing_docs, reason = "only derived code reaches it")]
pub(crate) mod probe;
pub(crate) mod references;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod relationships;
mod replace;
mod rows;
mod selection;
mod spawn;
mod spawned;
mod stage;
mod streaming;
mod ties;
mod types;

pub use api::*;
pub use autosave::Autosave;
pub use batch::{Batch, Frame, HeldValue};
pub use capture::Capture;
pub use component_type::{Bind, ComponentType};
pub use entity::HostEntity;
pub use host::{Entry, HeldType, Host, Part, Sources};
pub use kept::Kept;
#[doc(hidden)]
pub use marks::Mark;
pub use memory::Memory;
pub use prefab::Prefab;
pub use selection::{Selection, Transient};
pub use spawned::Spawned;
pub use types::load_options;
