//! Levels and save games for Bevy 0.20.
//!
//! With [`FourScenePlugin`], every component that is reflected or derives
//! [`SceneComponent`](crate::SceneComponent) is saved. [`SceneAssetRoot`] spawns a level, and
//! [`SaveGame`] and [`LoadGame`] are commands. `docs/bevy.md` in the repository is the guide.
//!
//! The functions here take a world itself. They need no plugin for types that derive.
//!
//! ```standalone_crate
//! use bevy_ecs::prelude::*;
//! use four_scene::bevy_0_20 as scenes;
//! use four_scene::{Scene, SceneComponent};
//!
//! #[derive(Component, SceneComponent)]
//! struct Follow { target: Entity }
//!
//! let mut world = World::new();
//! let player = world.spawn(Name::new("player")).id();
//! world.spawn((ChildOf(player), Follow { target: player }));
//! let text = scenes::to_scene(&mut world)?.to_json()?;
//!
//! let mut other = World::new();
//! let player = scenes::spawn(&mut other, Scene::from_json(&text)?)?.roots()[0];
//! let camera = other.get::<Children>(player).unwrap()[0];
//! assert_eq!(other.get::<Follow>(camera).unwrap().target, player);
//! # Ok::<(), four_scene::Error>(())
//! ```

#[allow(missing_docs, reason = "only derived code reaches it")]
pub(crate) mod access;
mod advice;
mod computed;
mod fill;
mod handle;
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod host;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod own;
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod plugin;
mod reflect;
#[allow(missing_docs, reason = "only derived code reaches it")]
pub(crate) mod relationships;
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod required;
mod standing;
mod visibility;

pub(crate) use own::components;
pub use plugin::{
    DeleteSave, FourScenePlugin, GameLoaded, GameSaved, ListSaves, LoadGame, SaveDeleted, SaveGame,
    SaveSlot, Saved, SavesListed, SceneApp, SceneAsset, SceneAssetFailed, SceneAssetRoot,
    SceneAssetSpawned, registry,
};
pub use reflect::SavedAs;

crate::host_functions!(bevy_ecs::world::World);
