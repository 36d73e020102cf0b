//! Following a scene's files, and reloading when they change.
//!
//! Events only say when to look. Whether to reload is decided by the files' content, so it does not
//! matter how an editor saves, or how many events that makes.

mod places;
mod plan;

use std::collections::BTreeMap;
use std::fmt;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use self::places::Places;
use super::Reloader;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::limits::Limits;
use crate::base::sources::{Home, fingerprint};
use crate::edit::reload::ReloadReport;
use crate::hosts::scene::Scene;
use crate::io::read_file;

/// How long the files have to be left alone, so that the steps of one save count as one.
const QUIET: Duration = Duration::from_millis(50);
/// An editor that saves without a pause, as during a drag, is followed this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// Reloads a scene when its file, or a prefab that it has loaded, changes on disk.
///
/// ```no_run
/// use four_scene::{Reloader, Watcher};
///
/// let (mut scene, reloader) = Reloader::load("level.scene.json")?;
/// let mut watcher = Watcher::new(reloader)?;
/// loop {
///     if let Err(error) = watcher.poll(&mut scene) {
///         eprintln!("{error}");
///     }
///     // Run a frame.
/// }
/// # Ok::<(), four_scene::Error>(())
/// ```
pub struct Watcher {
    reloader: Reloader,
    backend: RecommendedWatcher,
    /// Never locked. The mutex makes a watcher `Sync`, as an ECS's resources have to be.
    events: Mutex<Receiver<notify::Result<Event>>>,
    places: Places,
    watches: BTreeMap<PathBuf, RecursiveMode>,
    /// When the first and the last of the events that have not been looked into were seen.
    burst: Option<(Instant, Instant)>,
}

impl Watcher {
    /// Starts to follow the reloader's file and the scene's prefabs, unless a resolver reads those.
    /// What has changed since the load is not missed.
    ///
    /// # Errors
    ///
    /// If the system has no watch to spare.
    pub fn new(reloader: Reloader) -> Result<Self> {
        let (sender, events) = channel();
        // Reading a file must not be an event, or each reload would lead to the next look.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let backend = RecommendedWatcher::new(sender, config).map_err(cannot_watch)?;
        let mut watcher = Self {
            reloader,
            backend,
            events: events.into(),
            places: Places::default(),
            watches: BTreeMap::new(),
            burst: None,
        };
        watcher.note_event();
        watcher.follow().map(|()| watcher)
    }

    /// Reloads the scene if its files have changed and have come to rest. Call it once a frame: it
    /// never waits, and while nothing changes it touches no file.
    ///
    /// # Errors
    ///
    /// As [`Reloader::reload`], once for each change that leaves a file broken; or if a folder cannot
    /// be watched. Go on polling: the scene catches up when the file is mended.
    pub fn poll(&mut self, scene: &mut Scene) -> Result<Option<ReloadReport>> {
        let (is_followed, limits) = (self.follows(&scene.graph.ledger.home), scene.options.limits);
        self.poll_with(is_followed, &limits, |reloader| reloader.reload(scene))
    }

    #[cfg(feature = "host")]
    pub(crate) fn path(&self) -> Option<&Path> {
        self.reloader.path()
    }

    /// Only a reload finds out which files a scene needs, if it has read some out of our sight.
    pub(crate) fn follows(&self, home: &Home) -> bool {
        let trail = home.trail.as_ref().filter(|it| Arc::ptr_eq(it, &self.reloader.trail));
        trail.is_some_and(|trail| !trail.notes().is_incomplete)
    }

    pub(crate) fn poll_with(
        &mut self,
        is_followed: bool,
        limits: &Limits,
        reload: impl FnOnce(&mut Reloader) -> Result<ReloadReport>,
    ) -> Result<Option<ReloadReport>> {
        if !is_followed {
            return reload(&mut self.reloader).map(Some);
        }
        self.take_events();
        if take(&mut self.reloader.trail.notes().has_new_paths) {
            self.follow()?;
        }
        let is_due = |(first, last): &mut (Instant, Instant)| {
            last.elapsed() >= QUIET || first.elapsed() >= LONGEST_WAIT
        };
        if self.burst.take_if(is_due).is_none() {
            return Ok(None);
        }
        // A link may lead elsewhere by now, or a folder may have come back.
        let followed = self.follow();
        let report = self.has_changed(limits).then(|| reload(&mut self.reloader)).transpose()?;
        if report.is_some() { Ok(report) } else { followed.map(|()| None) }
    }

    fn note_event(&mut self) {
        let now = Instant::now();
        self.burst = Some((self.burst.map_or(now, |(first, _)| first), now));
    }

    fn take_events(&mut self) {
        while let Ok(event) =
            self.events.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv()
        {
            // After an error, events may have been lost.
            let event = event.ok().filter(|event| !event.need_rescan());
            if event.as_ref().is_none_or(|event| event.paths.iter().any(|it| self.places.has(it))) {
                self.note_event();
            }
            for gone in event.iter().filter(|it| ends_watch(it)).flat_map(|event| &event.paths) {
                if self.places.lie_within(gone) {
                    self.note_event();
                    // A watch ends with its folder, or goes where that goes, so it is made anew.
                    self.unwatch(|folder, _| folder.starts_with(gone));
                }
            }
        }
    }

    fn unwatch(&mut self, mut is_obsolete: impl FnMut(&Path, RecursiveMode) -> bool) {
        for (folder, _) in self.watches.extract_if(.., |folder, mode| is_obsolete(folder, *mode)) {
            _ = self.backend.unwatch(&folder);
        }
    }

    /// Watches just the places of the files that the scene has read.
    fn follow(&mut self) -> Result<()> {
        let mut places = Places::default();
        self.reloader.trail.notes().reads.keys().for_each(|file| places.add(file));
        // A file may have changed between its being read and its being watched.
        if !self.places.include(&places) {
            self.note_event();
        }
        self.places = places;
        let wanted = plan::watches(self.places.folders());
        self.unwatch(|folder, mode| wanted.get(folder) != Some(&mode));
        let mut result = Ok(());
        for (folder, mode) in wanted {
            if self.watches.contains_key(&folder) {
                continue;
            }
            match self.backend.watch(&folder, mode) {
                Ok(()) => _ = self.watches.insert(folder, mode),
                // A folder on the way may be one that this user cannot list.
                Err(_) if mode == RecursiveMode::NonRecursive && !self.places.are_in(&folder) => {
                    continue;
                }
                Err(error) if folder.is_dir() => {
                    result = Err(cannot_watch(error).in_file(&folder));
                    continue;
                }
                // It has just gone, so the next look finds another place to wait for it.
                Err(_) => {}
            }
            self.note_event();
        }
        result
    }

    fn has_changed(&self, limits: &Limits) -> bool {
        let reads = self.reloader.trail.notes().reads.clone();
        reads.into_iter().any(|(path, was)| {
            // Opening a pipe would wait for ever.
            let content = path.is_file().then(|| read_file(&path, limits).ok());
            fingerprint(content.flatten().as_deref()) != was
        })
    }
}

fn ends_watch(event: &Event) -> bool {
    use notify::event::{EventKind, ModifyKind};
    matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
}

fn cannot_watch(error: notify::Error) -> Error {
    match error.kind {
        notify::ErrorKind::Io(source) => Error::io("watch for changes", source),
        _ => Error::new(DiagnosticKind::Io, format!("cannot watch for changes: {error}")),
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("reloader", &self.reloader).finish_non_exhaustive()
    }
}
