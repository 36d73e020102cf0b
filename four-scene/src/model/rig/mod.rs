//! Skins and animation clips: what they hold, how they are checked, and how a clip is sampled.

mod channel;
mod clip;
mod digits;
mod entry;
mod footprint;
mod id;
mod rigs;
mod sample;
mod skin;
mod table;

pub use channel::{Channel, Interpolation, Property};
pub use clip::{Clip, ClipReport};
pub(crate) use entry::{Entry, Floats};
#[cfg(feature = "import")]
pub(crate) use footprint::SAVED_FLOAT;
pub use id::RigId;
pub(crate) use rigs::Rigs;
pub use skin::Skin;
pub(crate) use table::Table;
