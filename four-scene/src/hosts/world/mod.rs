//! Worlds of hecs and Bevy, as another place where a scene can live.
//!
//! A world is never read from or written to a file. A save copies it into a [`Scene`](crate::Scene),
//! and a load moves a finished scene into it. So formats, prefabs, migrations and options exist once,
//! and a bad file fails before any world is involved.

mod allocation;
pub(super) mod api;

pub(super) mod binding;
mod census;
mod commit;
mod copier;
mod forest;
pub(super) mod gather;
mod globals;

pub(super) mod ecs;
pub(super) mod identity;
mod marks;
pub(super) mod memory;
mod pose;
pub(super) mod references;
mod rows;
pub(super) mod spawn;
pub(super) mod stage;
pub(super) mod streaming;
mod write;

pub use binding::Binding;
pub use marks::Mark;
