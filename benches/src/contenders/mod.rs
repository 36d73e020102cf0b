//! The libraries under comparison, each behind the same interface.

pub mod abilities;
pub mod actors;
#[cfg(feature = "bevy")]
mod bevy;
mod child_lists;
mod contender;
mod flat;
mod four;
#[cfg(feature = "bevy")]
mod four_bevy;
mod four_hecs;
mod graph;
mod hecs_by_hand;
mod hecs_columns;
mod hecs_rows;
mod hecs_world;
mod peers;
mod plain;
pub mod terrain;
mod trait_objects;

use crate::workload::Node;

pub use contender::{Contender, Format, Live, Saved};

/// What the generator returns.
pub type Nodes = Vec<Node>;

/// Every contender for the workload, in the order of the tables' rows.
pub fn all() -> Vec<Contender<Nodes>> {
    let mut all = Vec::new();
    all.extend(flat::contenders());
    all.extend(trait_objects::contenders());
    all.extend([hecs_rows::contender(), hecs_columns::contender(), hecs_by_hand::contender()]);
    #[cfg(feature = "bevy")]
    all.extend(bevy::contenders());
    all.extend(four::contenders());
    all.extend(four_hecs::contenders());
    #[cfg(feature = "bevy")]
    all.extend(four_bevy::contenders());
    all
}

/// The static baselines, and four-scene with its default options.
pub fn baselines_and_ours() -> Vec<Contender<Nodes>> {
    let mut all = all();
    all.retain(|contender| contender.is_baseline() || contender.is_ours());
    all
}
