//! A shipyard world as the home of a scene.

macro_rules! components {
    ($($item:item)*) => {$(#[derive(shipyard::Component, four_scene::SceneComponent)] $item)*};
}

macro_rules! globals {
    ($($item:item)*) => {$(#[derive(shipyard::Unique, four_scene::SceneComponent)] $item)*};
}

/// Types that a world can hold, and that have no codec.
macro_rules! plain_components {
    ($($item:item)*) => {$(#[derive(shipyard::Component)] $item)*};
}

mod adapter;
mod entity_ids;
#[path = "../shared/mod.rs"]
mod shared;
mod storages;
mod tracking;
