//! Saves and loads a world of hecs 0.11.
//!
//! Any type that derives [`SceneComponent`](crate::SceneComponent) is saved, with its `Entity` fields
//! as references to nodes. hecs has no hierarchy, names or transforms, so those of a node are the
//! components [`Parent`], [`Name`] and [`Transform`](crate::Transform). `docs/hecs.md` in the
//! repository is the guide.
//!
//! ```standalone_crate
//! # extern crate hecs_0_11 as hecs;
//! use four_scene::hecs_0_11 as scenes;
//! use four_scene::{Scene, SceneComponent};
//! use hecs::{Entity, World};
//!
//! #[derive(SceneComponent)]
//! struct Follow { target: Entity }
//!
//! let mut world = World::new();
//! let player = world.spawn((scenes::Name::new("player"),));
//! world.spawn((Follow { target: player },));
//! let text = scenes::to_scene(&mut world)?.to_json()?;
//!
//! let mut other = World::new();
//! let &[player, camera] = scenes::spawn(&mut other, Scene::from_json(&text)?)?.roots() else { panic!() };
//! assert_eq!(other.get::<&Follow>(camera)?.target, player);
//! # Ok::<(), four_scene::BoxError>(())
//! ```

pub(crate) mod access;
mod archetypes;
mod fill;
// The lint sees the symbol that registration exports on wasm, since the macro is this crate's own.
#[cfg_attr(target_family = "wasm", allow(unsafe_code))]
mod host;
mod type_names;

use hecs_0_11::{Entity, World};

use crate::world::Memory;

crate::host_functions!(World);

/// The name of an entity's node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(pub String);

impl Name {
    /// A name. It need not be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }
}

/// Makes an entity's node the child of another's. Siblings keep the order that they were loaded or
/// first saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parent(pub Entity);

/// The entity whose components are the globals. It is spawned if need be, and is not a node.
///
/// The first load or save spawns it, since it also holds the ids, and what a file had beside its nodes.
pub fn globals(world: &mut World) -> Entity {
    host::find_globals(world).unwrap_or_else(|| world.spawn((Memory::default(),)))
}
