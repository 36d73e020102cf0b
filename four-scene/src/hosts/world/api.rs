//! The public functions. Each takes its turn with the host, and leaves the work to another file.

use std::io::Read;
use std::path::Path;

use super::gather::{self, Purpose};
use super::memory::Turn;
use super::{Capture, Host, Prefab, Selection, Spawned, autosave, load_options, mirror, streaming};
use crate::base::error::{Diagnostic, Result};
use crate::base::id::NodeId;
use crate::diff::Patch;
use crate::edit::reload::ReloadReport;
use crate::format::{LoadOptions, SaveOptions};
use crate::hosts::scene::{Reloader, Scene};
use crate::io::SaveReport;

/// Saves every entity and global to a file, as [`Scene::save`] does.
///
/// # Errors
///
/// As [`capture`] and [`Scene::save`].
pub fn save<H: Host>(world: &mut H, path: impl AsRef<Path>) -> Result<SaveReport> {
    save_with(world, path, Selection::all(), &SaveOptions::new())
}

/// As [`save`], for some of the entities and with options.
///
/// # Errors
///
/// As [`capture_with`] and [`Scene::save_with`].
pub fn save_with<H: Host>(
    world: &mut H,
    path: impl AsRef<Path>,
    selection: Selection,
    options: &SaveOptions,
) -> Result<SaveReport> {
    let path = path.as_ref();
    capture_with(world, selection, options).map_err(|error| error.in_file(path))?.save(path)
}

/// Encodes every entity and global. The result can be given `meta`, and written to a file, to bytes or
/// to a stream, on any thread.
///
/// No entity gains or loses anything, so the game goes on as it would have.
///
/// # Errors
///
/// If a component cannot be saved, or its type has no codec and is not marked with
/// [`transient!`](crate::transient).
pub fn capture<H: Host>(world: &mut H) -> Result<Capture> {
    capture_with(world, Selection::all(), &SaveOptions::new())
}

/// As [`capture`], for some of the entities and with options, which also hold for the writing.
///
/// [`SaveOptions::skip_unregistered`] leaves out the types that have no codec, with a warning.
///
/// # Errors
///
/// As [`capture`], and with `strict` for any warning.
pub fn capture_with<H: Host>(
    world: &mut H,
    selection: Selection,
    options: &SaveOptions,
) -> Result<Capture> {
    let scene = gather::whole(&mut Turn::take(world)?, selection, options, Purpose::Write)?;
    Ok(Capture::new(scene, options))
}

/// Copies every entity and global into a scene.
///
/// # Errors
///
/// As [`capture`].
pub fn to_scene<H: Host>(world: &mut H) -> Result<Scene> {
    to_scene_with(world, Selection::all(), &SaveOptions::new())
}

/// As [`to_scene`], for some of the entities and with options. What there is to say is in
/// [`Scene::warnings`].
///
/// # Errors
///
/// As [`capture_with`].
pub fn to_scene_with<H: Host>(
    world: &mut H,
    selection: Selection,
    options: &SaveOptions,
) -> Result<Scene> {
    gather::whole(&mut Turn::take(world)?, selection, options, Purpose::Copy)
}

/// Makes the world what a file says, as [`replace`] does. It first waits for any
/// [`Autosave`](super::Autosave) to that file.
///
/// # Errors
///
/// As [`Scene::load`] and [`replace`]. Nothing has changed then.
pub fn load<H: Host>(world: &mut H, path: impl AsRef<Path>) -> Result<Spawned<H::Entity>> {
    load_with(world, path, Selection::all(), &LoadOptions::new())
}

/// As [`load`], in place of some of the entities and with options.
///
/// # Errors
///
/// As [`load`].
pub fn load_with<H: Host>(
    world: &mut H,
    path: impl AsRef<Path>,
    selection: Selection,
    options: &LoadOptions,
) -> Result<Spawned<H::Entity>> {
    let path = path.as_ref();
    autosave::wait_for(path);
    let scene = Scene::load_with(path, &load_options(world, options)?)?;
    replace(world, selection, scene).map_err(|error| error.in_file(path))
}

/// As [`load_with`], from the content of a file.
///
/// # Errors
///
/// As [`Scene::from_bytes`] and [`replace`]. Nothing has changed then.
pub fn load_bytes<H: Host>(
    world: &mut H,
    bytes: &[u8],
    selection: Selection,
    options: &LoadOptions,
) -> Result<Spawned<H::Entity>> {
    let scene = Scene::from_bytes_with(bytes, &load_options(world, options)?)?;
    replace(world, selection, scene)
}

/// As [`load_with`], from a stream, which is read to its end.
///
/// # Errors
///
/// As [`Scene::read_from`] and [`replace`]. Nothing has changed then.
pub fn load_from<H: Host>(
    world: &mut H,
    stream: impl Read,
    selection: Selection,
    options: &LoadOptions,
) -> Result<Spawned<H::Entity>> {
    let scene = Scene::read_from(stream, &load_options(world, options)?)?;
    replace(world, selection, scene)
}

/// Adds a scene's nodes to a world, as new entities. It costs what the scene has, however large the
/// world is.
///
/// Nodes keep their ids, except where one is taken: then the newcomer gets a new id, which the scene's
/// references follow. So a file can be spawned any number of times. A global is set unless the world
/// has it.
///
/// # Errors
///
/// If a component cannot be made for this world, or the scene embeds another asset than the world's
/// under one key. Nothing has changed then.
pub fn spawn<H: Host>(world: &mut H, scene: Scene) -> Result<Spawned<H::Entity>> {
    super::spawn::spawn(&mut Turn::take(world)?, scene, super::spawn::Ids::MayBeTaken)
}

/// Adds a copy of a prefab to a world, under new ids.
///
/// # Errors
///
/// As [`spawn`].
pub fn spawn_prefab<H: Host>(world: &mut H, prefab: &Prefab) -> Result<Spawned<H::Entity>> {
    prefab.spawn(&mut Turn::take(world)?)
}

/// Makes the selected entities what the scene says, and sets its globals: a quickload.
///
/// An entity whose id is in the scene stays the same entity, so what refers to it holds, and its
/// run-time components stay. The other selected entities are despawned.
///
/// # Errors
///
/// If a component cannot be made for this world. Nothing has changed then.
pub fn replace<H: Host>(
    world: &mut H,
    selection: Selection,
    scene: Scene,
) -> Result<Spawned<H::Entity>> {
    super::replace::replace(&mut Turn::take(world)?, selection, scene)
}

/// Gives a lazy placeholder its members, as [`Scene::load_subtree`] does, with the options that its
/// scene was loaded with. The result has the instance and all that is below it.
///
/// # Errors
///
/// If the entity is not an instance, or its prefab cannot be loaded. It stays a placeholder then.
pub fn load_subtree<H: Host>(world: &mut H, instance: H::Entity) -> Result<Spawned<H::Entity>> {
    streaming::load(&mut Turn::take(world)?, instance)
}

/// Despawns an instance's members, as [`Scene::unload_subtree`] does, and returns the warnings. Edits
/// of them stay as overrides.
///
/// A member that a saved component outside refers to is emptied instead, and is filled again when the
/// instance is loaded.
///
/// # Errors
///
/// If the entity is not an instance, or a member cannot be saved. Nothing has changed then.
pub fn unload_subtree<H: Host>(world: &mut H, instance: H::Entity) -> Result<Vec<Diagnostic>> {
    streaming::unload(&mut Turn::take(world)?, instance)
}

/// Lends out the world as a scene, and then makes in the world just the changes that were made there.
/// So any method of [`Scene`] works on a world: to instantiate, duplicate or revert, to set a field by
/// its name, or to record edits for undo. Returns what `change` does, and the warnings.
///
/// The scene is a copy of all that a snapshot would take, so a call costs about as much as a few saves.
/// What it lacks cannot be edited there: entities keep their run-time components, and the transient
/// fields that are not `snapshot` ones.
///
/// # Errors
///
/// If `change` fails, or a component cannot be saved or made for this world. Nothing has changed then.
pub fn edit<H: Host, T>(
    world: &mut H,
    change: impl FnOnce(&mut Scene) -> Result<T>,
) -> Result<(T, Vec<Diagnostic>)> {
    mirror::edit(&mut Turn::take(world)?, change)
}

/// Makes a patch's changes, as [`Scene::apply_patch`] does, and returns the warnings. With
/// [`Patch::inverse`] that gives an editor undo and redo.
///
/// # Errors
///
/// As [`Scene::apply_patch`] and [`edit`]. Nothing has changed then.
pub fn apply_patch<H: Host>(world: &mut H, patch: &Patch) -> Result<Vec<Diagnostic>> {
    edit(world, |scene| scene.apply_patch(patch)).map(|((), warnings)| warnings)
}

/// As [`Reloader::reload`], for a world into which the reloader's scene has been spawned.
///
/// # Errors
///
/// As [`Reloader::reload`] and [`edit`]. Nothing has changed then, and the next reload catches up.
pub fn reload<H: Host>(world: &mut H, reloader: &mut Reloader) -> Result<ReloadReport> {
    // The reloader learns that a save is the world's own only once that has ended.
    reloader.path().map(autosave::wait_for);
    mirror::reload(&mut Turn::take(world)?, reloader, Reloader::reload)
}

/// As [`reload`], with `bytes` as the file's new content.
///
/// # Errors
///
/// As [`reload`].
pub fn reload_bytes<H: Host>(
    world: &mut H,
    reloader: &mut Reloader,
    bytes: &[u8],
) -> Result<ReloadReport> {
    mirror::reload(&mut Turn::take(world)?, reloader, |it, scene| it.reload_bytes(scene, bytes))
}

/// As [`Watcher::poll`](crate::Watcher::poll), for a world. While no file changes, it looks at no
/// entity. It does nothing while an [`Autosave`](super::Autosave) is writing the file.
///
/// # Errors
///
/// As [`reload`], once for each change; or if a folder cannot be watched.
#[cfg(feature = "watch")]
pub fn poll<H: Host>(
    world: &mut H,
    watcher: &mut crate::hosts::scene::Watcher,
) -> Result<Option<ReloadReport>> {
    if watcher.path().and_then(autosave::pending).is_some() {
        return Ok(None);
    }
    mirror::poll(&mut Turn::take(world)?, watcher)
}

/// The id of an entity that has been loaded or saved. A hook or an observer gets `None` while it runs
/// in the middle of another call.
pub fn id_of<H: Host>(world: &H, entity: H::Entity) -> Option<NodeId> {
    world.memory()?.ids(|ids| ids.id_of(world, entity))
}

/// Gives an entity an id of your choice, in place of any that it has.
///
/// # Errors
///
/// If the entity is gone, or another has that id. Nothing has changed then.
pub fn set_id<H: Host>(world: &mut H, entity: H::Entity, id: NodeId) -> Result<()> {
    Turn::take(world)?.choose_id(entity, id)
}

/// The reverse of [`id_of`].
pub fn entity_of<H: Host>(world: &H, id: NodeId) -> Option<H::Entity> {
    world.memory()?.ids(|ids| ids.node(world, id))
}
