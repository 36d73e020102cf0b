//! The queue of the commands for save games. They are carried out in their order, away from the main thread.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_tasks::ConditionalSend;

use super::storage::Worker;

/// What a job leaves for the main thread.
pub(super) type Outcome = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Resource)]
pub(super) struct Jobs {
    worker: Worker,
    sender: Sender<Outcome>,
    outcomes: Mutex<Receiver<Outcome>>,
    /// The prefabs of the game that was loaded last.
    pub files: Vec<Arc<[u8]>>,
    pub is_loading: bool,
    /// The commands that have come since, and have to see the loaded world.
    held_back: Mutex<Vec<Outcome>>,
}

impl Default for Jobs {
    fn default() -> Self {
        let (sender, outcomes) = channel();
        let (worker, files, held_back) = Default::default();
        Self { worker, sender, outcomes: outcomes.into(), files, is_loading: false, held_back }
    }
}

/// Gives the command back, unless it has to wait for a load.
pub(super) fn in_turn<C: Command<Out = ()>>(world: &mut World, command: C) -> Option<C> {
    let Jobs { is_loading: true, held_back, .. } =
        world.get_resource_or_init::<Jobs>().into_inner()
    else {
        return Some(command);
    };
    held_back
        .get_mut()
        .unwrap_or_else(PoisonError::into_inner)
        .push(Box::new(|world| command.apply(world)));
    None
}

pub(super) fn resume(world: &mut World) {
    let held_back = &mut world.resource_mut::<Jobs>().into_inner().held_back;
    let commands = std::mem::take(held_back.get_mut().unwrap_or_else(PoisonError::into_inner));
    commands.into_iter().for_each(|command| command(world));
}

pub(super) fn start<O: FnOnce(&mut World) + Send + 'static>(
    world: &mut World,
    job: impl Future<Output = O> + ConditionalSend + 'static,
) {
    let Jobs { worker, sender, .. } = world.get_resource_or_init::<Jobs>().into_inner();
    worker.start(Box::pin(async { Box::new(job.await) as Outcome }), sender.clone());
}

pub(super) fn report(world: &mut World) {
    let next = |world: &mut World| {
        let outcomes = world.resource_mut::<Jobs>().into_inner().outcomes.get_mut();
        outcomes.unwrap_or_else(PoisonError::into_inner).try_recv().ok()
    };
    while let Some(outcome) = next(world) {
        outcome(world);
        world.flush();
    }
}
