//! A Bevy world as the home of a scene.

macro_rules! components {
    ($($item:item)*) => {$(#[derive(bevy_ecs::component::Component, four_scene::SceneComponent)] $item)*};
}

macro_rules! globals {
    ($($item:item)*) => {$(#[derive(bevy_ecs::resource::Resource, four_scene::SceneComponent)] $item)*};
}

/// Types that a world can hold, and that have no codec.
macro_rules! plain_components {
    ($($item:item)*) => {$(#[derive(bevy_ecs::component::Component)] $item)*};
}

mod adapter;
mod assets;
mod by_name;
mod observers;
mod own_types;
mod relationships;
#[path = "../shared/mod.rs"]
mod shared;
