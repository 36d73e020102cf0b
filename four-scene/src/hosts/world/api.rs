//! The public types and functions that the adapters have in common.

use std::collections::HashMap;
use std::hash::BuildHasher;

use crate::base::error::Diagnostic;
use crate::base::id::{IdMap, NodeId};
use crate::codec::component::{ComponentInfo, SceneComponent};

/// Which entities of a world are its scene: those that a save takes, and a replacement replaces.
///
/// A [`Transient`] entity and its descendants are never among them.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub(in crate::hosts) marker: Option<&'static ComponentInfo>,
}

impl Selection {
    /// Every entity.
    pub fn all() -> Self {
        Self { marker: None }
    }

    /// The entities that have an `M`, and their descendants. The marker is saved like any component,
    /// so the entities still have it after a load.
    pub fn marked<M: SceneComponent>() -> Self {
        Self { marker: Some(M::__info()) }
    }
}

/// Marks an entity and its descendants as run-time only: a camera, a menu, a spark. They are in no
/// [`Selection`], so they are not saved, and a quickload does not despawn them for that.
///
/// An entity that was saved before it got the mark loses it when that save is quickloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Transient;

/// The entities that a scene became.
#[derive(Clone, Debug)]
pub struct Spawned<E> {
    pub(in crate::hosts) entities: IdMap<E>,
    pub(in crate::hosts) roots: Vec<E>,
    pub(in crate::hosts) warnings: Vec<Diagnostic>,
}

impl<E> Spawned<E> {
    /// The entity of each node, by the id that the node had in the scene. One that an observer has
    /// despawned since is still listed.
    pub fn entities(&self) -> &HashMap<NodeId, E, impl BuildHasher + Clone + use<E>> {
        &self.entities
    }

    /// The entities of the scene's roots, in order.
    pub fn roots(&self) -> &[E] {
        &self.roots
    }

    /// What loading the scene had to say, and then what the world could not take as it was.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Defines an adapter's functions, for the `World` and the `Entity` that are in scope. `$imports`
/// brings that `World`, and the adapter as `scenes`, into the examples.
macro_rules! world_api {
    ($imports:literal) => {
        use std::path::Path;

        pub use super::world::api::{Selection, Spawned, Transient};
        use super::world::ecs::Ecs;
        use super::world::{gather, references, spawn, streaming};
        use crate::codec::wire::{Decoder, Encoder, Fault, Shape};
        use crate::{Diagnostic, Result, SaveOptions, SaveReport, Scene, SceneValue};

        /// Saves every entity and global to a file, as [`Scene::save`] does.
        ///
        /// # Errors
        ///
        /// As [`to_scene`] and [`Scene::save`].
        ///
        /// # Examples
        ///
        /// ```
        #[doc = $imports]
        /// # let folder = tempfile::tempdir()?;
        /// # let path = folder.path().join("quick.scene.json");
        /// let mut world = World::new();
        /// world.spawn(());
        /// world.spawn((scenes::Transient,));
        /// scenes::save(&mut world, &path)?;
        /// assert_eq!(four_scene::Scene::load(&path)?.len(), 1);
        /// # Ok::<(), four_scene::BoxError>(())
        /// ```
        pub fn save(world: &mut World, path: impl AsRef<Path>) -> Result<SaveReport> {
            save_with(world, path, Selection::all(), &SaveOptions::new())
        }

        /// As [`save`], for some of the entities and with options.
        ///
        /// # Errors
        ///
        /// As [`to_scene_with`] and [`Scene::save_with`].
        pub fn save_with(
            world: &mut World,
            path: impl AsRef<Path>,
            selection: Selection,
            options: &SaveOptions,
        ) -> Result<SaveReport> {
            world.in_turn(|world| gather::save(world, path.as_ref(), selection, options))
        }

        /// Copies every entity and global into a scene, which can be saved on another thread, given
        /// `meta`, or made a [`Document`](crate::Document).
        ///
        /// An entity that has no [`NodeId`](crate::NodeId), or a copy of another's, is given one. Nothing
        /// else in the world changes.
        ///
        /// # Errors
        ///
        /// If a component cannot be saved, or its type has no codec and is not marked with
        /// [`transient!`](crate::transient). Nothing has changed then.
        pub fn to_scene(world: &mut World) -> Result<Scene> {
            to_scene_with(world, Selection::all(), &SaveOptions::new())
        }

        /// As [`to_scene`], for some of the entities and with options.
        ///
        /// [`SaveOptions::skip_unregistered`] leaves out the types that have no codec, and says so in
        /// [`Scene::warnings`]. The registry, the context, the limits and `strict` apply too.
        ///
        /// # Errors
        ///
        /// As [`to_scene`], and with `strict` for any warning.
        pub fn to_scene_with(
            world: &mut World,
            selection: Selection,
            options: &SaveOptions,
        ) -> Result<Scene> {
            world.in_turn(|world| gather::to_scene(world, selection, options))
        }

        /// Adds a scene's nodes to a world, as new entities.
        ///
        /// Nodes keep their ids, except where one is taken: then the newcomer gets a new id, which the
        /// scene's references follow. So a file can be spawned any number of times. A global is set
        /// unless the world has it.
        ///
        /// A call looks at every entity of the world, to learn which ids are taken. For many copies at
        /// once, [`append`](Scene::append) them to one scene and spawn that.
        ///
        /// # Errors
        ///
        /// If a component cannot be made for this world, or the scene embeds another asset than the
        /// world's under one key. Nothing has changed then.
        ///
        /// # Examples
        ///
        /// ```
        #[doc = $imports]
        /// # use four_scene::Scene;
        /// let mut room = Scene::new();
        /// let door = room.spawn("door");
        /// let bytes = room.to_bytes()?;
        ///
        /// let mut world = World::new();
        /// let first = scenes::spawn(&mut world, Scene::from_bytes(&bytes)?)?;
        /// let second = scenes::spawn(&mut world, Scene::from_bytes(&bytes)?)?;
        /// assert_ne!(first.entities()[&door], second.entities()[&door]);
        /// # Ok::<(), four_scene::Error>(())
        /// ```
        pub fn spawn(world: &mut World, scene: Scene) -> Result<Spawned<Entity>> {
            world.in_turn(|world| spawn::spawn(world, scene))
        }

        /// Makes the selected entities what the scene says, and sets its globals: a quickload.
        ///
        /// An entity whose id is in the scene stays the same `Entity`, so what refers to it holds, and
        /// its run-time components stay. The other selected entities are despawned.
        ///
        /// # Errors
        ///
        /// If a component cannot be made for this world. Nothing has changed then.
        ///
        /// # Examples
        ///
        /// ```
        #[doc = $imports]
        /// # use four_scene::Scene;
        /// let mut level = Scene::new();
        /// level.spawn("knight");
        /// let mut world = World::new();
        /// let knight = scenes::spawn(&mut world, level)?.roots()[0];
        /// let saved = scenes::to_scene(&mut world)?;
        ///
        /// world.spawn(());
        /// let spawned = scenes::replace(&mut world, scenes::Selection::all(), saved)?;
        /// assert_eq!(spawned.roots(), [knight]);
        /// assert_eq!(scenes::to_scene(&mut world)?.len(), 1);
        /// # Ok::<(), four_scene::Error>(())
        /// ```
        pub fn replace(
            world: &mut World,
            selection: Selection,
            scene: Scene,
        ) -> Result<Spawned<Entity>> {
            world.in_turn(|world| spawn::replace(world, selection, scene))
        }

        /// Gives a lazy placeholder its members, as [`Scene::load_subtree`] does, with the options that
        /// its scene was loaded with. The result has the instance and all that is below it.
        ///
        /// # Errors
        ///
        /// If the entity is not an instance, or its prefab cannot be loaded. It stays a placeholder then.
        pub fn load_subtree(world: &mut World, instance: Entity) -> Result<Spawned<Entity>> {
            world.in_turn(|world| streaming::load(world, instance.into()))
        }

        /// Despawns an instance's members, as [`Scene::unload_subtree`] does, and returns the warnings.
        /// Edits of them stay as overrides.
        ///
        /// A member that a saved component outside refers to is emptied instead, and is filled again
        /// when the instance is loaded.
        ///
        /// # Errors
        ///
        /// If the entity is not an instance, or a member cannot be saved. Nothing has changed then.
        pub fn unload_subtree(world: &mut World, instance: Entity) -> Result<Vec<Diagnostic>> {
            world.in_turn(|world| streaming::unload(world, instance.into()))
        }

        /// A reference to a node. In a [`Scene`] it holds that node's id in disguise.
        impl SceneValue for Entity {
            fn __shape() -> &'static Shape {
                &Shape::Node
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                references::encode::<World>((*self).into(), encoder)
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                references::decode(decoder).map(<World as Ecs>::entity)
            }
        }
    };
}

pub(in crate::hosts) use world_api;
