//! Saves and loads a world of Bevy 0.20, with no `Reflect` and no list of types.
//!
//! A `Component` or a `Resource` that derives [`SceneComponent`](crate::SceneComponent) is saved, with
//! its `Entity` fields as references to nodes and its `Handle`s as asset paths. A node's parent, name
//! and transform are Bevy's `ChildOf`, `Name` and `Transform`. `docs/bevy.md` in the repository is the
//! guide.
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
mod computed;
mod fill;
mod handle;
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod host;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod own;

pub(crate) use own::components;

crate::host_functions!(bevy_ecs::world::World);
