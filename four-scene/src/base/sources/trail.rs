//! What a scene that is being reloaded has read and written.
//!
//! It travels in the scene's [`Home`](super::Home), so it also sees the prefabs that are read while the game runs,
//! on any thread. Other scenes have none, and pay nothing.

use std::collections::{BTreeMap, VecDeque};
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
    encodings: Mutex<Encodings>,
}

/// What the scene has been turned into, which the program may write to the file at any time.
#[derive(Debug, Default)]
struct Encodings {
    /// Oldest first.
    recent: VecDeque<Fingerprint>,
    /// The file as it was last read or saved.
    on_disk: Fingerprint,
}

/// A game may encode its scene every frame, and write none of it.
const MAX_ENCODINGS: usize = 1024;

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
        Self { file, ..Self::default() }
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn encodings(&self) -> MutexGuard<'_, Encodings> {
        self.encodings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call once the scene has been turned into `content`.
    pub fn note_encoding(&self, content: &[u8]) {
        if self.file.is_some() {
            let (fingerprint, recent) = (fingerprint(Some(content)), &mut self.encodings().recent);
            recent.retain(|&it| it != fingerprint);
            if recent.len() == MAX_ENCODINGS {
                recent.pop_front();
            }
            recent.push_back(fingerprint);
        }
    }

    /// Call with each read of the scene's file. Tells whether it has become an encoding of the scene.
    pub fn recognise(&self, content: &[u8]) -> bool {
        let (fingerprint, encodings) = (fingerprint(Some(content)), &mut *self.encodings());
        if std::mem::replace(&mut encodings.on_disk, fingerprint) == fingerprint {
            return false;
        }
        let place = encodings.recent.iter().position(|&it| it == fingerprint);
        match place {
            Some(place) => _ = encodings.recent.remove(place),
            // Undoing this edit may bring back the bytes of an encoding, and is an edit too.
            None => encodings.recent.clear(),
        }
        place.is_some()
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
            let fingerprint = fingerprint(Some(&content));
            self.encodings().on_disk = fingerprint;
            let mut notes = self.notes();
            notes.reads.insert(file.clone(), fingerprint);
            notes.own_save = Some(content);
        }
    }
}
