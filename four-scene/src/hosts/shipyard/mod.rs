//! Saves and loads a world of shipyard 0.11.
//!
//! A `Component` or a `Unique` that derives [`SceneComponent`](crate::SceneComponent) is saved, with
//! its `EntityId` fields as references to nodes. shipyard has no hierarchy, names or transforms, so
//! those of a node are the components [`Parent`], [`Name`] and [`Transform`](crate::Transform).
//! `docs/shipyard.md` in the repository is the guide.
//!
//! ```standalone_crate
//! # extern crate shipyard_0_11 as shipyard;
//! use four_scene::shipyard_0_11 as scenes;
//! use four_scene::{Scene, SceneComponent};
//! use shipyard::{Component, EntityId, World};
//!
//! #[derive(SceneComponent)]
//! struct Follow { target: EntityId }
//!
//! impl Component for Follow {
//!     type Tracking = shipyard::track::Untracked;
//! }
//!
//! let mut world = World::new();
//! let player = world.add_entity(scenes::Name::new("player"));
//! world.add_entity(Follow { target: player });
//! let text = scenes::to_scene(&mut world)?.to_json()?;
//!
//! let mut other = World::new();
//! let &[player, camera] = scenes::spawn(&mut other, Scene::from_json(&text)?)?.roots() else { panic!() };
//! assert_eq!(other.get::<&Follow>(camera)?.target, player);
//! # Ok::<(), four_scene::BoxError>(())
//! ```

pub(crate) mod access;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod entity_id;
mod listing;
mod parts;
mod storages;
mod world;

pub(crate) use parts::components;
pub use parts::{Name, Parent};

crate::host_functions!(shipyard_0_11::World);
