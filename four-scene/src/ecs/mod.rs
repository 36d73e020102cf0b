//! Worlds of hecs and Bevy, as another place where a scene can live.
//!
//! A world is never read from or written to a file. A save copies it into a [`Scene`](crate::Scene),
//! and a load moves a finished scene into it. So formats, prefabs, migrations and options exist once,
//! and a bad file fails before any world is involved.

mod allocation;
mod api;
#[cfg(feature = "bevy-0_20")]
pub mod bevy;
mod binding;
mod census;
mod commit;
mod copier;
mod forest;
mod gather;
mod globals;
#[cfg(feature = "hecs-0_11")]
pub mod hecs;
mod kept;
mod marks;
mod memory;
mod pose;
mod references;
mod rows;
mod spawn;
mod stage;
mod streaming;
mod world;
mod write;

pub use binding::Binding;
pub use marks::Mark;
