//! Save games as files, which a thread of their own reads and writes.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use bevy_tasks::{BoxedFuture, block_on};

use super::FourScenePlugin;
use super::jobs::Outcome;
use super::saves::Heading;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::world::Capture;
use crate::{LoadOptions, SaveReport, Scene, load_meta_with};

const ENDING: &str = ".scene.bin";

pub(super) struct Storage {
    folder: PathBuf,
}

#[cfg(target_os = "android")]
fn data_folder() -> Option<PathBuf> {
    bevy_android::ANDROID_APP.get()?.internal_data_path()
}

#[cfg(not(target_os = "android"))]
fn data_folder() -> Option<PathBuf> {
    dirs::data_dir()
}

impl Storage {
    pub fn of(plugin: &FourScenePlugin) -> Result<Self> {
        let executable = || Some(PathBuf::from(std::env::current_exe().ok()?.file_stem()?));
        let game = || plugin.game.as_ref().map(PathBuf::from).or_else(executable);
        let folder =
            plugin.folder.clone().or_else(|| Some(data_folder()?.join(game()?).join("saves")));
        let message = "this system has no folder for a game's data; set `FourScenePlugin::folder`";
        Ok(Self { folder: folder.ok_or_else(|| Error::new(DiagnosticKind::Io, message))? })
    }

    fn path(&self, slot: &str) -> PathBuf {
        self.folder.join(format!("{slot}{ENDING}"))
    }

    pub fn write(&self, slot: &str, capture: &Capture) -> Result<SaveReport> {
        let made = std::fs::create_dir_all(&self.folder);
        made.map_err(|error| Error::io("make the folder", error).in_file(&self.folder))?;
        capture.save(self.path(slot))
    }

    pub fn read(&self, slot: &str, options: &LoadOptions) -> Result<Scene> {
        Scene::load_with(self.path(slot), options)
    }

    pub fn heading(&self, slot: &str, options: &LoadOptions) -> Result<Option<Heading>> {
        load_meta_with(self.path(slot), options)
    }

    pub fn delete(&self, slot: &str) -> Result<()> {
        let path = self.path(slot);
        std::fs::remove_file(&path)
            .map_err(|error| Error::io("delete the file", error).in_file(&path))
    }

    pub fn slots(&self) -> Result<Vec<String>> {
        let names = std::fs::read_dir(&self.folder).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()
        });
        match names {
            Ok(names) => Ok(names
                .iter()
                .filter_map(|it| Some(it.to_str()?.strip_suffix(ENDING)?.into()))
                .collect()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(Error::io("read the folder", error).in_file(&self.folder)),
        }
    }
}

/// Reads a prefab that no asset holds.
pub(super) fn wait_for(reading: impl Future<Output = io::Result<Vec<u8>>>) -> io::Result<Vec<u8>> {
    block_on(reading)
}

type Job = (BoxedFuture<'static, Outcome>, Sender<Outcome>);

/// Runs jobs in their order. Dropping it waits for them, so that a game which quits loses no save.
#[derive(Default)]
pub(super) struct Worker(Option<(Sender<Job>, JoinHandle<()>)>);

impl Worker {
    pub fn start(&mut self, job: BoxedFuture<'static, Outcome>, outcomes: Sender<Outcome>) {
        let (queue, _) = self.0.get_or_insert_with(|| {
            let (queue, jobs) = channel();
            (queue, std::thread::spawn(|| jobs.into_iter().for_each(run)))
        });
        queue.send((job, outcomes)).expect("the thread runs until the queue is dropped");
    }
}

/// A panic goes on in the main thread, as it would from a system.
fn run((job, outcomes): Job) {
    let outcome = catch_unwind(AssertUnwindSafe(|| block_on(job)));
    _ = outcomes.send(outcome.unwrap_or_else(|panic| Box::new(|_| resume_unwind(panic))));
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take() {
            drop(queue);
            _ = thread.join();
        }
    }
}
