//! What users hold: a `Scene`, a `Document`, or an engine's world.

#[cfg(feature = "bevy-0_20")]
pub mod bevy;
mod document;
#[cfg(feature = "hecs-0_11")]
pub mod hecs;
pub(crate) mod scene;
mod shared;
#[cfg(feature = "shipyard-0_11")]
pub mod shipyard;
#[cfg(feature = "host")]
pub mod world;
