//! The plugin: levels as assets, and save games as commands.

mod asset;
mod choices;
mod files;
mod jobs;
mod levels;
mod loading;
mod saves;
#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "storage/browser.rs")]
#[cfg_attr(not(all(target_family = "wasm", target_os = "unknown")), path = "storage/disk.rs")]
mod storage;

use std::path::PathBuf;

use bevy_app::{App, Plugin, PreStartup, PreUpdate, SceneSpawnerSystems, SpawnScene};
use bevy_asset::{AssetApp, AssetServer, Assets};
use bevy_camera::visibility::NoAutoAabb;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;

pub use self::asset::SceneAsset;
pub use self::choices::SceneApp;
pub(super) use self::files::context;
pub use self::levels::{SceneAssetFailed, SceneAssetRoot, SceneAssetSpawned};
pub use self::saves::{
    DeleteSave, GameLoaded, GameSaved, ListSaves, LoadGame, SaveDeleted, SaveGame, SaveSlot, Saved,
    SavesListed,
};
use super::own::Catalog;
use super::reflect::Reflection;
use crate::world::{Host, Selection};
use crate::{Diagnostic, LoadOptions, Registry, SaveOptions};

/// Saves every reflected component, loads [`SceneAsset`]s, and carries out [`SaveGame`] and the other
/// commands.
///
/// ```standalone_crate
/// use bevy_app::App;
/// use four_scene::bevy_0_20::FourScenePlugin;
///
/// App::new().add_plugins(FourScenePlugin::default().game("harbour")).update();
/// ```
#[derive(Clone, Debug, Resource)]
#[must_use]
pub struct FourScenePlugin {
    game: Option<String>,
    #[cfg_attr(target_os = "unknown", expect(dead_code, reason = "a browser has no folders"))]
    folder: Option<PathBuf>,
    selection: Selection,
    load_options: LoadOptions,
    save_options: SaveOptions,
}

crate::transient!(FourScenePlugin, files::Files, levels::Levels, jobs::Jobs);

impl Default for FourScenePlugin {
    fn default() -> Self {
        Self {
            game: None,
            folder: None,
            selection: Selection::marked::<Saved>(),
            load_options: LoadOptions::new(),
            save_options: SaveOptions::new().snapshot(true),
        }
    }
}

impl FourScenePlugin {
    /// The name under which the platform keeps this game's saves. By default it is that of the
    /// executable, or in a browser the path of the page, so choose one before you rename either.
    pub fn game(self, name: impl Into<String>) -> Self {
        Self { game: Some(name.into()), ..self }
    }

    /// Keeps the saves in this folder, and not in the platform's. A browser has no folders, and
    /// ignores this.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// The entities of a save game. By default they are those with [`Saved`].
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// The options for reading levels and save games.
    pub fn load_options(self, load_options: LoadOptions) -> Self {
        Self { load_options, ..self }
    }

    /// The options for writing save games. By default they are binary snapshots.
    pub fn save_options(self, save_options: SaveOptions) -> Self {
        Self { save_options, ..self }
    }
}

impl Plugin for FourScenePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone())
            .init_resource::<Reflection>()
            .init_resource::<Catalog>()
            .init_resource::<files::Files>()
            .init_resource::<jobs::Jobs>()
            // Bevy has forgotten to reflect it as a component.
            .register_type::<NoAutoAabb>()
            .register_type_data::<NoAutoAabb, ReflectComponent>()
            .add_systems(PreUpdate, jobs::report);
        add_levels(app);
    }

    /// For an app that adds this plugin before Bevy's `AssetPlugin`.
    fn finish(&self, app: &mut App) {
        add_levels(app);
    }
}

fn add_levels(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<SceneAsset>>()
    {
        let systems = (levels::notice, levels::update).chain();
        // The loader waits until every plugin has registered its types.
        app.init_asset::<SceneAsset>()
            .preregister_asset_loader::<asset::Loader>(asset::EXTENSIONS)
            .init_resource::<levels::Levels>()
            .add_systems(PreStartup, levels::start_loader)
            .add_systems(SpawnScene, systems.before(SceneSpawnerSystems::WorldInstanceSpawn));
    }
}

/// The types that a world saves: those that derive, and with [`FourScenePlugin`] the reflected ones. It
/// gives the JSON Schema and the lock of all of them.
///
/// # Errors
///
/// If two types have been given one name.
pub fn registry(world: &World) -> crate::Result<Registry> {
    world.registry()?.map_or_else(Registry::linked, Ok)
}

fn log_warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
}
