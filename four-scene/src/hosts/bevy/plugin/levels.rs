//! Spawning scene assets, and reloading them in place.

use std::sync::PoisonError;

use bevy_asset::{AsAssetId, AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_transform::components::Transform;

use super::asset::{Loader, SceneAsset, SharedOptions};
use super::files::Files;
use super::{FourScenePlugin, log_warnings};
use crate::hosts::bevy::handle::{self, Server};
use crate::hosts::world::instances::{instantiate, reload_prefabs, uninstantiate};
use crate::world::{self, Host};
use crate::{LoadOptions, NodeId, Result, SceneComponent};

/// Spawns a [`SceneAsset`] as this entity's children, once that has loaded.
///
/// The entity becomes an instance of the file. So a save has a link and what the game has changed, and
/// a changed file reloads in place. Another handle replaces the children, and removing the component
/// despawns them.
#[derive(Component, SceneComponent, Clone, Debug, Default, PartialEq, Eq)]
#[require(Transform, Visibility)]
#[scene(name = "four:scene-asset-root")]
pub struct SceneAssetRoot(pub Handle<SceneAsset>);

impl AsAssetId for SceneAssetRoot {
    type Asset = SceneAsset;

    fn as_asset_id(&self) -> AssetId<SceneAsset> {
        self.0.id()
    }
}

/// The nodes of a [`SceneAssetRoot`] have been spawned. Those that come from a save game do not
/// trigger this.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SceneAssetSpawned {
    /// The one that has the `SceneAssetRoot`.
    pub entity: Entity,
}

#[derive(Resource, Default)]
pub(super) struct Levels {
    options: SharedOptions,
    /// The entities whose children may not be those of their asset, in the order that they came in.
    waiting: EntityIndexSet,
    has_changed_files: bool,
}

pub(super) fn start_loader(world: &mut World) {
    share_options(world);
    let (options, files) =
        (world.resource::<Levels>().options.clone(), world.resource::<Files>().clone());
    world.resource::<AssetServer>().register_loader(Loader { options, files });
}

/// The server holds the loader, so these must not hold the server.
fn share_options(world: &World) {
    let given = &world.resource::<FourScenePlugin>().load_options;
    let mut context = handle::context(world, given.context.clone());
    if let Some(mut server) = context.get::<Server>().cloned() {
        server.server = None;
        context = context.with(server);
    }
    let options = world.registry().map(|own| LoadOptions {
        registry: given.registry.clone().or(own),
        context,
        ..given.clone()
    });
    let shared = &world.resource::<Levels>().options;
    *shared.lock().unwrap_or_else(PoisonError::into_inner) =
        Some(options.map_err(|it| it.to_string()));
}

pub(super) fn notice(
    mut levels: ResMut<Levels>,
    changed: Query<Entity, (Changed<SceneAssetRoot>, Allow<Disabled>)>,
    mut removed: RemovedComponents<SceneAssetRoot>,
    mut events: MessageReader<AssetEvent<SceneAsset>>,
) {
    levels.waiting.extend(changed.iter().chain(removed.read()));
    levels.has_changed_files |= events.read().any(|it| matches!(it, AssetEvent::Modified { .. }));
    events.clear();
}

pub(super) fn update(world: &mut World) {
    share_options(world);
    let mut levels = world.resource_mut::<Levels>();
    let waiting = std::mem::take(&mut levels.waiting);
    if std::mem::take(&mut levels.has_changed_files) {
        log_failure("reload a scene", reload(world));
    }

    // All the entities of one asset are spawned together, which costs far less than each alone.
    let mut batches = bevy_platform::collections::HashMap::<_, Vec<_>>::new();
    let mut assets = Vec::new();
    for entity in waiting {
        match world.get_entity(entity).map(|it| it.get::<SceneAssetRoot>().map(|root| root.0.id()))
        {
            Ok(Some(asset)) => {
                let first = || {
                    assets.push(asset);
                    Vec::new()
                };
                batches.entry(asset).or_insert_with(first).push(entity);
            }
            Ok(None) => log_failure("despawn a scene", uninstantiate(world, entity)),
            Err(_) => {}
        }
    }
    for asset in assets {
        log_failure("spawn a scene", spawn(world, asset, &batches[&asset]));
    }
}

fn spawn(world: &mut World, asset: AssetId<SceneAsset>, entities: &[Entity]) -> Result<()> {
    let Some(prefab) =
        world.resource::<Assets<SceneAsset>>().get(asset).map(|it| it.prefab.clone())
    else {
        world.resource_mut::<Levels>().waiting.extend(entities);
        return Ok(());
    };
    for &entity in entities {
        if let Some(&id) =
            world.get::<NodeId>(entity).filter(|_| world::id_of(world, entity).is_none())
        {
            // If another entity has that id, this is a clone, and gets one of its own.
            _ = world::set_id(world, entity, id);
        }
    }
    let options = world.resource::<FourScenePlugin>().load_options.clone();
    let (spawned, warnings) = instantiate(world, entities, &prefab, &options)?;
    log_warnings(&warnings);
    spawned.into_iter().for_each(|entity| world.trigger(SceneAssetSpawned { entity }));
    Ok(())
}

fn reload(world: &mut World) -> Result<()> {
    let report = reload_prefabs(world)?;
    log_warnings(report.warnings());
    for entity in
        Vec::from_iter(report.changed().iter().filter_map(|&id| world::entity_of(world, id)))
    {
        restore_required(world, entity);
    }
    Ok(())
}

/// A file that no longer spells out a required component means its default, as it does in a spawn.
fn restore_required(world: &mut World, entity: Entity) {
    let infos = world.inspect_entity(entity).into_iter().flatten();
    let required = infos.flat_map(|(_, info)| info.required_components().iter_ids());
    let missing = required.filter(|&id| !world.entity(entity).contains_id(id));
    let missing =
        Vec::from_iter(missing.filter_map(|id| world.components().get_info(id)?.type_id()));
    let types = world.resource::<AppTypeRegistry>().clone();
    for id in missing {
        let types = types.read();
        let both = types
            .get_type_data::<ReflectComponent>(id)
            .zip(types.get_type_data::<ReflectDefault>(id));
        if let (Some((component, default)), Ok(mut holder)) = (both, world.get_entity_mut(entity)) {
            component.insert(&mut holder, &*default.default(), &types);
        }
    }
}

fn log_failure(action: &str, outcome: Result<()>) {
    _ = outcome.inspect_err(|error| log::error!("cannot {action}: {error}"));
}
