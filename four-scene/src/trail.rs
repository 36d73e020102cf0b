//! What a scene that is being reloaded has read and written.
//!
//! It travels in the scene's options, so it also sees the prefabs that are read while the game runs,
//! on any thread. Other scenes have none, and pay nothing.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Stands for a file's content. `None` if it could not be read.
pub(crate) type Fingerprint = Option<u64>;

pub(crate) fn fingerprint(content: Option<&[u8]>) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    hasher.write(content?);
    Some(hasher.finish())
}

#[derive(Debug, Default)]
pub(crate) struct Trail {
    /// The scene's own file.
    file: Option<PathBuf>,
    notes: Mutex<Notes>,
}

#[derive(Debug, Default)]
pub(crate) struct Notes {
    /// Each file that was asked for, as it was when the scene last took it in.
    pub reads: BTreeMap<PathBuf, Fingerprint>,
    /// Whether `reads` has other paths than when this was last cleared.
    pub has_new_paths: bool,
    /// Whether the scene may depend on files that are not in `reads`.
    pub is_incomplete: bool,
    /// How many reloads have begun.
    pub reloads: u64,
    /// What the scene itself has last saved to its file, since the last reload.
    pub own_save: Option<Vec<u8>>,
}

impl Trail {
    pub fn new(file: Option<PathBuf>) -> Self {
        Self { file, notes: Mutex::default() }
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first read counts: a later one may only reach some of the instances.
    pub fn note_read(&self, path: &Path, content: Option<&[u8]>) {
        let (fingerprint, mut notes) = (fingerprint(content), self.notes());
        if !notes.reads.contains_key(path) {
            notes.reads.insert(path.to_owned(), fingerprint);
            notes.has_new_paths = true;
        }
    }

    /// Call once the scene has been saved to `path`.
    pub fn note_save(&self, path: &Path) {
        let Some(file) = &self.file else { return };
        let is_same = file.canonicalize().is_ok_and(|it| Some(it) == path.canonicalize().ok());
        if is_same && let Ok(content) = std::fs::read(file) {
            let mut notes = self.notes();
            notes.reads.insert(file.clone(), fingerprint(Some(&content)));
            notes.own_save = Some(content);
        }
    }
}
