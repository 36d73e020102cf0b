//! From a slot into the world.

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_state::state::StateTransition;
use smol_str::SmolStr;

use super::files::{Fetched, Files};
use super::jobs::Jobs;
use super::storage::Storage;
use crate::base::error::{Diagnostic, DiagnosticKind, Result};
use crate::hosts::bevy::access::{BevyState, Transitioning};
use crate::hosts::bevy::reflect::Reflection;
use crate::hosts::world::globals::set_early;
use crate::world::{self, Selection, Spawned};
use crate::{LoadOptions, Scene};

/// A save game that is ready to enter the world.
pub(super) struct ReadGame {
    scene: Scene,
    files: Fetched,
}

impl ReadGame {
    pub async fn of(
        storage: &Storage,
        slot: &str,
        options: &LoadOptions,
        mut server: Option<AssetServer>,
    ) -> Result<Self> {
        let files = Fetched::default();
        let serving = files.serving(options);
        let scene = files.complete(&mut server, || storage.read(slot, &serving)).await?;
        let lazy = scene.graph.sources().into_iter().filter(|(_, is_lazy)| *is_lazy);
        let lazy = lazy.map(|(source, _)| SmolStr::from(source)).collect();
        files.add_lazy(&mut server, lazy, options).await;
        Ok(Self { scene, files })
    }

    /// The states come first. So `OnExit` sees the game that is left, and the save takes the place of
    /// whatever `OnEnter` has spawned for a new one.
    pub fn enter(mut self, world: &mut World, selection: Selection) -> Result<Spawned<Entity>> {
        let states = world.resource::<Reflection>().choices().states.clone();
        world.remove_resource::<Transitioning>();
        set_early(world, &self.scene, |of| {
            states.contains(&of.id()) || of.bound::<BevyState>().is_some()
        })?;
        if world.remove_resource::<Transitioning>().is_some() {
            _ = world.try_run_schedule(StateTransition);
        }
        // The slot's title is no part of the world.
        self.scene.graph.ledger.sections.meta = None;
        let mut spawned = world::replace(world, selection, self.scene)?;
        if world.remove_resource::<Transitioning>().is_some() {
            let message =
                "a saved state could not be entered; if it is a sub-state, save its source too";
            spawned.warn(Diagnostic::new(DiagnosticKind::NotKept, message));
        }
        let files = self.files.publish(world.resource::<Files>());
        world.resource_mut::<Jobs>().files = files;
        Ok(spawned)
    }
}
