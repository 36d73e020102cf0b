//! Spawning scene assets, and reloading them in place.

use std::sync::{Arc, PoisonError};

use bevy_asset::{AsAssetId, AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::{ComponentCloneCtx, EntityIndexSet, SourceComponent};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;

use super::asset::{Loader, SceneAsset, SharedOptions};
use super::files::Files;
use super::{FourScenePlugin, log_warnings};
use crate::hosts::bevy::handle::{self, Lent, Server};
use crate::hosts::world::instances::{AssetHost, instantiate, reload_prefabs, uninstantiate};
use crate::world::{self, Host};
use crate::{Error, LoadOptions, NodeId, Result, SceneComponent};

/// Spawns a [`SceneAsset`] as this entity's children, once that has loaded.
///
/// The entity becomes an instance of the file. So a save has a link and what the game has changed, and
/// a changed file reloads in place. Another handle replaces the children, and removing the component
/// despawns them.
#[derive(Component, SceneComponent, Clone, Debug, Default, PartialEq, Eq)]
#[require(Transform, Visibility)]
#[component(on_remove = despawn_nodes, clone_behavior = Custom(clone_unless_spawned))]
#[scene(name = "four:scene-asset-root")]
pub struct SceneAssetRoot(pub Handle<SceneAsset>);

impl AsAssetId for SceneAssetRoot {
    type Asset = SceneAsset;

    fn as_asset_id(&self) -> AssetId<SceneAsset> {
        self.0.id()
    }
}

impl AssetHost for World {
    const ASKS_FOR_PREFAB: &str = "four:scene-asset-root";

    fn children(&self, parent: Entity) -> Vec<Entity> {
        self.get::<Children>(parent).map(|it| it.to_vec()).unwrap_or_default()
    }
}

/// A linked clone gets copies of the nodes, which must not be spawned beside those.
fn clone_unless_spawned(_: &SourceComponent<'_>, cloning: &mut ComponentCloneCtx<'_, '_>) {
    let (source, target, is_linked) =
        (cloning.source(), cloning.target(), cloning.linked_cloning());
    cloning.queue_deferred(move |world, _| {
        let has_copies = is_linked && world.get::<Children>(source).is_some();
        if let Some(root) = world.get::<SceneAssetRoot>(source).cloned().filter(|_| !has_copies) {
            _ = world.get_entity_mut(target).map(|mut it| _ = it.insert(root));
        }
    });
}

/// At once, so that no save has the link, and inserting the component again starts the level anew.
fn despawn_nodes(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    // It fails in the middle of a load or a reload, and is then left to `update`.
    world.commands().queue(move |world: &mut World| _ = uninstantiate(world, entity));
}

/// A [`SceneAsset`] has loaded, and its nodes could not be made for this world. It is tried again when
/// a file changes. Bevy reports one that does not load.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SceneAssetFailed {
    /// The one that has the `SceneAssetRoot`.
    pub entity: Entity,
    /// It has been logged.
    pub error: Arc<Error>,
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
    /// These wait for a file to change.
    failed: EntityIndexSet,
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
    let mut waiting = std::mem::take(&mut levels.waiting);
    if std::mem::take(&mut levels.has_changed_files) {
        waiting.extend(std::mem::take(&mut levels.failed));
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
        if let Err(error) = spawn(world, asset, &batches[&asset]).map_err(Arc::new) {
            log::error!("cannot spawn a scene: {error}");
            for &entity in &batches[&asset] {
                world.resource_mut::<Levels>().failed.insert(entity);
                world.trigger(SceneAssetFailed { entity, error: error.clone() });
            }
        }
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
    Lent::during(|context| reload_prefabs(world, context))
        .map(|report| log_warnings(report.warnings()))
}

fn log_failure(action: &str, outcome: Result<()>) {
    _ = outcome.inspect_err(|error| log::error!("cannot {action}: {error}"));
}
