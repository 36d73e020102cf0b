//! What a game says of the types that it cannot, or does not, derive on.

use std::any::TypeId;

use bevy_app::App;
use bevy_asset::{Asset, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{FromReflect, Reflectable};
use bevy_state::prelude::*;
use bevy_state::state::FreelyMutableState;

use crate::hosts::bevy::access::{SetResource, set_resource, set_state};
use crate::hosts::bevy::own::Catalog;
use crate::hosts::bevy::reflect::{Reflection, SavedAs};

/// Choices for an `App`, or for a `World` in a system.
///
/// ```standalone_crate
/// use bevy_app::App;
/// use bevy_camera::ClearColor;
/// use four_scene::bevy_0_20::{FourScenePlugin, SceneApp};
///
/// App::new()
///     .add_plugins(FourScenePlugin::default())
///     .save_resource::<ClearColor>()
///     .skip_resources_of("some_physics");
/// ```
pub trait SceneApp {
    #[doc(hidden)]
    fn __world(&mut self) -> &mut World;

    /// Saves a reflected resource, such as one of Bevy's or a plugin's.
    fn save_resource<R: Resource + Reflectable>(&mut self) -> &mut Self {
        choose::<R>(self.__world(), set_resource::<R>);
        self
    }

    /// Saves a state, and the components that tie entities to it. A load goes to the saved state
    /// through a transition, unless it is there already.
    fn save_state<S: FreelyMutableState + FromReflect + Reflectable>(&mut self) -> &mut Self {
        let world = self.__world();
        choose::<State<S>>(world, set_state::<S>);
        let tied = [
            register::<DespawnOnEnter<S>>,
            register::<DespawnOnExit<S>>,
            register::<DisableOnEnter<S>>,
            register::<DisableOnExit<S>>,
            register::<EnableOnEnter<S>>,
            register::<EnableOnExit<S>>,
        ];
        tied.into_iter().for_each(|register| register(world));
        reflection(world).choose(None).states.push(TypeId::of::<State<S>>());
        self
    }

    /// Leaves out the resources at or below a path, such as a plugin's crate, that are neither chosen
    /// nor derive. Any other resource that has no codec still fails a save.
    fn skip_resources_of(&mut self, path: impl Into<String>) -> &mut Self {
        reflection(self.__world()).choose(None).skipped_resources.push(path.into());
        self
    }

    /// Leaves out the components at or below a path, reflected or not, unless they derive. It does for
    /// a plugin's private type what `transient!` does for one that you can name.
    fn skip_components_of(&mut self, path: impl Into<String>) -> &mut Self {
        reflection(self.__world()).choose(None).skipped_components.push(path.into());
        self
    }

    /// Gives a reflected component or resource a name, aliases or a migration.
    fn save_as<T: Component + Reflectable>(&mut self, saved_as: SavedAs) -> &mut Self {
        let (world, id) = (self.__world(), TypeId::of::<T>());
        register::<T>(world);
        reflection(world).choose(Some(id)).saved_as.insert(id, saved_as);
        self
    }

    /// Gives a key to an asset that was made at run time, so that its handles can be saved. Do so in
    /// every run, before a file that has the key is spawned.
    fn name_asset<A: Asset>(&mut self, key: &str, handle: &Handle<A>) -> &mut Self {
        self.__world().get_resource_or_init::<Catalog>().0.insert(key, handle.clone());
        self
    }
}

impl SceneApp for App {
    fn __world(&mut self) -> &mut World {
        self.world_mut()
    }
}

impl SceneApp for World {
    fn __world(&mut self) -> &mut World {
        self
    }
}

fn reflection(world: &mut World) -> &mut Reflection {
    world.get_resource_or_init::<Reflection>().into_inner()
}

fn register<T: Component + Reflectable>(world: &mut World) {
    let types = world.get_resource_or_init::<AppTypeRegistry>();
    types.write().register::<T>();
    types.write().register_type_data::<T, ReflectComponent>();
}

fn choose<R: Resource + Reflectable>(world: &mut World, set: SetResource) {
    register::<R>(world);
    reflection(world).choose(Some(TypeId::of::<R>())).resources.insert(TypeId::of::<R>(), set);
}
