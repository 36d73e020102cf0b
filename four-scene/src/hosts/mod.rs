//! What users hold: a `Scene`, a `Document`, or a world of hecs or Bevy.

#[cfg(feature = "bevy-0_20")]
pub mod bevy;
mod document;
#[cfg(feature = "hecs-0_11")]
pub mod hecs;
pub(crate) mod scene;
mod shared;
#[cfg(feature = "host")]
pub(crate) mod world;
