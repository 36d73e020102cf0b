//! A hecs world as the home of a scene.

macro_rules! components {
    ($($item:item)*) => {$(#[derive(four_scene::SceneComponent)] $item)*};
}

macro_rules! globals {
    ($($item:item)*) => { components!($($item)*); };
}

/// Types that a world can hold, and that have no codec.
macro_rules! plain_components {
    ($($item:item)*) => {$($item)*};
}

mod adapter;
mod autosave;
mod edits;
mod hierarchy;
mod long_games;
mod meta;
mod serde_fields;
#[path = "../shared/mod.rs"]
mod shared;
mod streams;
mod type_names;
