//! Save games, as commands whose results are events.

use std::time::{Duration, SystemTime};

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;

use super::jobs::{Jobs, in_turn, resume, start};
use super::loading::ReadGame;
use super::storage::Storage;
use super::{FourScenePlugin, log_warnings};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result, quote};
use crate::format::{Format, SaveOptions};
use crate::world::{self, Capture, Spawned};
use crate::{SceneComponent, SceneValue};

/// Puts an entity into save games, with its descendants and what it owns by a `linked_spawn`
/// relationship. Loading a game replaces all such entities, and leaves the others alone.
#[derive(Component, SceneComponent, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[scene(name = "four:saved")]
pub struct Saved;

/// A command that saves the world as it is now. [`GameSaved`] follows.
///
/// A slot's name has up to 64 of `a` to `z`, digits, `-` and `_`, so that it is the same file everywhere.
#[derive(Clone, Debug)]
#[must_use = "give it to `Commands::queue`"]
pub struct SaveGame {
    slot: String,
    title: String,
}

/// A command that makes the world what a slot has. [`GameLoaded`] follows.
#[derive(Clone, Debug)]
#[must_use = "give it to `Commands::queue`"]
pub struct LoadGame(String);

/// A command that deletes a slot. [`SaveDeleted`] follows.
#[derive(Clone, Debug)]
#[must_use = "give it to `Commands::queue`"]
pub struct DeleteSave(String);

/// A command that finds the slots. [`SavesListed`] follows.
#[derive(Clone, Copy, Debug)]
#[must_use = "give it to `Commands::queue`"]
pub struct ListSaves;

/// A [`SaveGame`] has ended. If it has failed, the slot is as it was.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct GameSaved {
    /// As the command had it.
    pub slot: String,
    /// The warnings, or the error. Either has been logged.
    pub result: Result<Vec<Diagnostic>>,
}

/// A [`LoadGame`] has ended. If it has failed, every entity is as it was. So is the state, unless the
/// file was read, and then a component could not be made for this world.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// As the command had it.
    pub slot: String,
    /// The entities and the warnings, or the error. The latter two have been logged.
    pub result: Result<Spawned<Entity>>,
}

/// A [`DeleteSave`] has ended.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct SaveDeleted {
    /// As the command had it.
    pub slot: String,
    /// An error has been logged.
    pub result: Result<()>,
}

/// A [`ListSaves`] has ended.
#[derive(Event, Debug, Default)]
#[non_exhaustive]
pub struct SavesListed {
    /// The newest comes first.
    pub saves: Vec<SaveSlot>,
    /// For each slot that could not be read, or for all of them. These have been logged.
    pub errors: Vec<Error>,
}

/// What a menu shows of a save game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveSlot {
    /// For [`LoadGame::new`].
    pub slot: String,
    /// As [`SaveGame::title`] has set it.
    pub title: String,
    /// By the clock of the machine that saved it.
    pub saved_at: SystemTime,
}

/// The `meta` of a save game.
#[derive(SceneValue, Default)]
#[scene(default, discard)]
pub(super) struct Heading {
    title: String,
    /// Since 1970.
    saved_at: Duration,
}

impl SaveGame {
    /// Its title is the slot's name.
    pub fn new(slot: impl Into<String>) -> Self {
        let slot = slot.into();
        Self { title: slot.clone(), slot }
    }

    /// Any text, for a menu.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    fn capture(&self, world: &mut World) -> Result<(Storage, Capture)> {
        let (storage, plugin) = (storage(world, &self.slot)?, plugin(world)?.clone());
        let format = plugin.save_options.format.or(Some(Format::Binary));
        let options = SaveOptions { format, ..plugin.save_options };
        let mut capture = world::capture_with(world, plugin.selection, &options)?;
        if capture.is_empty() {
            let message = "there is nothing to save; give `Saved` to the entities of the game";
            return Err(Error::new(DiagnosticKind::InvalidArgument, message));
        }
        let saved_at = web_time::UNIX_EPOCH.elapsed().unwrap_or_default();
        capture.set_meta(&Heading { title: self.title.clone(), saved_at })?;
        Ok((storage, capture))
    }
}

impl LoadGame {
    /// The command for one slot.
    pub fn new(slot: impl Into<String>) -> Self {
        Self(slot.into())
    }
}

impl DeleteSave {
    /// The command for one slot.
    pub fn new(slot: impl Into<String>) -> Self {
        Self(slot.into())
    }
}

impl Command for SaveGame {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Some(this) = in_turn(world, self) else { return };
        let (captured, Self { slot, .. }) = (this.capture(world), this);
        start(world, async move {
            let result = captured.and_then(|(storage, capture)| storage.write(&slot, &capture));
            let result = logged("save the game", result.map(|report| report.warnings));
            _ = result.as_deref().map(log_warnings);
            move |world: &mut World| world.trigger(GameSaved { slot, result })
        });
    }
}

impl Command for LoadGame {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Some(Self(slot)) = in_turn(world, self) else { return };
        let server = world.get_resource::<AssetServer>().cloned();
        let options = plugin(world).and_then(|it| world::load_options(world, &it.load_options));
        let storage = storage(world, &slot);
        world.get_resource_or_init::<Jobs>().is_loading = true;
        start(world, async move {
            let read = async { ReadGame::of(&storage?, &slot, &options?, server).await }.await;
            move |world: &mut World| {
                // A save from `OnExit` is meant for the game that is being left.
                world.resource_mut::<Jobs>().is_loading = false;
                let result = logged(
                    "load the game",
                    read.and_then(|read| {
                        let selection = plugin(world)?.selection;
                        read.enter(world, selection)
                    }),
                );
                _ = result.as_ref().map(|spawned| log_warnings(spawned.warnings()));
                world.trigger(GameLoaded { slot, result });
                resume(world);
            }
        });
    }
}

impl Command for DeleteSave {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Some(Self(slot)) = in_turn(world, self) else { return };
        let storage = storage(world, &slot);
        start(world, async move {
            let result = logged("delete the save", storage.and_then(|it| it.delete(&slot)));
            move |world: &mut World| world.trigger(SaveDeleted { slot, result })
        });
    }
}

impl Command for ListSaves {
    type Out = ();

    fn apply(self, world: &mut World) {
        let Some(Self) = in_turn(world, self) else { return };
        let storage = plugin(world).and_then(|it| Ok((Storage::of(it)?, it.load_options.clone())));
        start(world, async move {
            let mut listed = SavesListed::default();
            let slots = storage.and_then(|(it, options)| {
                let slots = it.slots()?.into_iter().filter(|slot| is_slot(slot));
                Ok(Vec::from_iter(slots.map(|slot| (it.heading(&slot, &options), slot))))
            });
            for (heading, slot) in slots.unwrap_or_else(|error| vec![(Err(error), String::new())]) {
                match logged("list a save", heading).map(Option::unwrap_or_default) {
                    Ok(Heading { title, saved_at }) => {
                        let saved_at = SystemTime::UNIX_EPOCH.checked_add(saved_at);
                        let saved_at = saved_at.unwrap_or(SystemTime::UNIX_EPOCH);
                        listed.saves.push(SaveSlot { slot, title, saved_at });
                    }
                    Err(error) => listed.errors.push(error),
                }
            }
            listed.saves.sort_by(|a, b| (b.saved_at, &a.slot).cmp(&(a.saved_at, &b.slot)));
            move |world: &mut World| world.trigger(listed)
        });
    }
}

fn plugin(world: &World) -> Result<&FourScenePlugin> {
    let message = "save games need `app.add_plugins(FourScenePlugin::default());`";
    world.get_resource().ok_or_else(|| Error::new(DiagnosticKind::InvalidArgument, message))
}

fn is_slot(name: &str) -> bool {
    // Windows keeps these for its devices, whatever follows them.
    let is_device = matches!(name, "aux" | "con" | "nul" | "prn")
        || matches!(
            name.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        && !is_device
}

fn storage(world: &World, slot: &str) -> Result<Storage> {
    if !is_slot(slot) {
        let message = format!(
            "{} cannot name a slot on every system; use up to 64 of a to z, digits, `-` and `_`, and \
             give any other text to `SaveGame::title`",
            quote(slot)
        );
        return Err(Error::new(DiagnosticKind::InvalidArgument, message));
    }
    Storage::of(plugin(world)?)
}

fn logged<T>(action: &str, result: Result<T>) -> Result<T> {
    result.inspect_err(|error| log::error!("cannot {action}: {error}"))
}
