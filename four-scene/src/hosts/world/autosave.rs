//! Writing a capture on another thread, and keeping the saves of one file in order.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{Builder, JoinHandle};

use crate::base::error::{Error, Result};
use crate::base::sources::real;
use crate::io::SaveReport;

/// A save that is being written on another thread.
///
/// Saves to one path are written in the order that they were started in. Dropping this waits for the
/// file, so that a game which quits does not lose it.
#[derive(Debug)]
#[must_use = "only this says whether the save has failed, and dropping it waits for the file"]
pub struct Autosave {
    /// `None` once the outcome has been handed over.
    thread: Option<Result<JoinHandle<Result<SaveReport>>>>,
}

impl Autosave {
    pub(super) fn start(save: impl FnOnce() -> Result<SaveReport> + Send + 'static) -> Self {
        let thread = Builder::new().name("four-scene autosave".into()).spawn(save);
        Self { thread: Some(thread.map_err(|error| Error::io("start a thread", error))) }
    }

    /// The outcome, on the first call after the save has finished or failed. It never waits, so call
    /// it once a frame.
    pub fn poll(&mut self) -> Option<Result<SaveReport>> {
        self.is_finished().then(|| self.wait()).flatten()
    }

    /// As [`poll`](Self::poll), but waits for the outcome if that is still to come.
    pub fn wait(&mut self) -> Option<Result<SaveReport>> {
        let join = |thread: JoinHandle<_>| thread.join().unwrap_or_else(|it| resume_unwind(it));
        self.thread.take().map(|thread| thread.and_then(join))
    }

    /// Whether the save has finished or failed.
    pub fn is_finished(&self) -> bool {
        !matches!(&self.thread, Some(Ok(thread)) if !thread.is_finished())
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some(Ok(thread)) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// Is set once a save has ended.
type End = Arc<OnceLock<()>>;

/// For each file that is being saved, the end of the save that was started last.
static LATEST: Mutex<BTreeMap<PathBuf, End>> = Mutex::new(BTreeMap::new());

fn latest() -> MutexGuard<'static, BTreeMap<PathBuf, End>> {
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns once every save that has been started for this file has ended.
pub(super) fn wait_for(path: &Path) {
    pending(path).as_deref().map(OnceLock::wait);
}

/// Touches no file while nothing is being saved.
pub(super) fn pending(path: &Path) -> Option<End> {
    let is_idle = latest().is_empty();
    let file = (!is_idle).then(|| real(path))?;
    latest().get(&file).cloned()
}

/// A save's place in the queue for its file. Without one, a slow save could replace a newer one.
pub(super) struct Ticket {
    file: PathBuf,
    previous: Option<End>,
    own: End,
}

impl Ticket {
    pub fn for_file(path: &Path) -> Self {
        let (file, own) = (real(path), End::default());
        let previous = latest().insert(file.clone(), own.clone());
        Self { file, previous, own }
    }

    pub fn wait(&self) {
        self.previous.as_deref().map(OnceLock::wait);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // A save that never started must not let the next one overtake those before it.
        self.wait();
        _ = self.own.set(());
        let mut latest = latest();
        if latest.get(&self.file).is_some_and(|end| Arc::ptr_eq(end, &self.own)) {
            latest.remove(&self.file);
        }
    }
}
