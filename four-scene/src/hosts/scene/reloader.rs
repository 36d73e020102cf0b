//! The public face of reloading.

use std::fmt;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::sources::{Home, Trail};
use crate::edit::reload::{Mode, ReloadReport, Update, Version, adopt_links, steady};
use crate::format::{LoadOptions, Loaded, Reading};
use crate::hosts::scene::Scene;
use crate::io::read_file;
use crate::ledger::Templates;

/// Brings edits of a scene's file and of its prefabs into that scene while it runs.
///
/// It remembers what the file said, and applies only what has changed since. So nodes keep their ids,
/// and all that the game has done survives, unless the file changes that very field.
/// `docs/hot-reload.md` in the repository has the rules.
///
/// ```
/// use four_scene::Reloader;
///
/// let file = r#"{"format": "four-scene", "version": 1, "nodes": [{"id": "a", "name": "door"}]}"#;
/// let (mut scene, mut reloader) = Reloader::from_bytes(file.as_bytes())?;
/// let door = scene.find("door").unwrap();
/// scene.transform_mut(door).unwrap().position = [1.0, 0.0, 0.0];
///
/// reloader.reload_bytes(&mut scene, file.replace("door", "gate").as_bytes())?;
/// assert_eq!(scene.name(door), Some("gate"));
/// assert_eq!(scene.transform(door).unwrap().position, [1.0, 0.0, 0.0]);
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Default)]
pub struct Reloader {
    /// Absolute, so that it holds when the working directory changes.
    path: Option<PathBuf>,
    /// Where the file lies, before any options have their say.
    home: Home,
    /// The last version that loaded, or that the scene saved.
    version: Version,
    pub(crate) trail: Arc<Trail>,
}

impl Reloader {
    /// One for a scene that has no file. It reloads only the prefabs.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Scene::load`], with a reloader for that file.
    pub fn load(path: impl AsRef<Path>) -> Result<(Scene, Self)> {
        Self::load_with(path, &LoadOptions::new())
    }

    /// As [`load`](Self::load), with options. The scene holds on to them, for every reload.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<(Scene, Self)> {
        let unusable = |error| Error::io("read the file", error).in_file(path.as_ref());
        let home = LoadOptions::new().home(Some(path.as_ref()));
        let path = std::path::absolute(&path).map_err(unusable)?;
        let trail = Arc::new(Trail::new(Some(path.clone())));
        let reloader = Self { path: Some(path.clone()), home, trail, ..Self::default() };
        let bytes = reloader.read(&path, options)?;
        reloader.trail.recognise(&bytes);
        reloader.start(&bytes, options)
    }

    /// As [`Scene::from_bytes`], with a reloader for later versions of those bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Scene, Self)> {
        Self::from_bytes_with(bytes, &LoadOptions::new())
    }

    /// As [`from_bytes`](Self::from_bytes), with options, such as a resolver.
    pub fn from_bytes_with(bytes: &[u8], options: &LoadOptions) -> Result<(Scene, Self)> {
        Self::new().start(bytes, options)
    }

    /// Reads the file again, if there is one, and the prefab of every loaded instance, and applies what
    /// has changed.
    ///
    /// # Errors
    ///
    /// If one of them does not load, as when it is half written. Nothing has changed then, and the
    /// next reload catches up.
    pub fn reload(&mut self, scene: &mut Scene) -> Result<ReloadReport> {
        self.tracked(scene, |this, scene| {
            let bytes = this.path.as_ref().map(|path| this.read(path, &scene.options));
            let bytes = bytes.transpose()?;
            if let Some(own) = bytes.as_deref().filter(|bytes| this.trail.recognise(bytes)) {
                this.adopt(scene, own)?;
            }
            this.apply(scene, bytes.as_deref())
        })
    }

    /// As [`reload`](Self::reload), with `bytes` as the file's new content.
    pub fn reload_bytes(&mut self, scene: &mut Scene, bytes: &[u8]) -> Result<ReloadReport> {
        self.tracked(scene, |this, scene| this.apply(scene, Some(bytes)))
    }

    #[cfg(feature = "host")]
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// For a host, which may yet refuse what a reload has done to its copy.
    #[cfg(feature = "host")]
    pub(crate) fn version(&self) -> Version {
        Version {
            graph: self.version.graph.without_columns(),
            missing: self.version.missing.clone(),
        }
    }

    #[cfg(feature = "host")]
    pub(crate) fn go_back_to(&mut self, version: Version) {
        self.version = version;
    }

    fn start(mut self, bytes: &[u8], options: &LoadOptions) -> Result<(Scene, Self)> {
        let (version, Loaded { graph, warnings }) =
            self.load_version(bytes, options, &Home::default())?;
        self.version = version;
        Ok((Scene { graph, warnings, options: options.clone(), ..Scene::default() }, self))
    }

    fn read(&self, path: &Path, options: &LoadOptions) -> Result<Vec<u8>> {
        let bytes = read_file(path, &options.limits);
        self.trail.note_read(path, bytes.as_deref().ok());
        bytes.map_err(|error| error.in_file(path))
    }

    /// Where the file lies, with leave to read whatever a scene that lies at `live` may.
    fn home(&self, options: &LoadOptions, live: &Home) -> Home {
        let mut home = self.home.clone();
        options.apply_to(&mut home);
        home.admit(live);
        home.trail = Some(self.trail.clone());
        home
    }

    fn load_version(
        &self,
        bytes: &[u8],
        options: &LoadOptions,
        live: &Home,
    ) -> Result<(Version, Loaded)> {
        let (path, home) = (self.path.as_deref(), self.home(options, live));
        Version::load(bytes, path, &Reading::new(options, &home)).map_err(|error| match path {
            Some(path) => error.in_file(path),
            None => error,
        })
    }

    /// Starts the trail anew. After a failure the scene still depends on the files that it had.
    fn tracked(
        &mut self,
        scene: &mut Scene,
        reload: impl FnOnce(&mut Self, &mut Scene) -> Result<ReloadReport>,
    ) -> Result<ReloadReport> {
        scene.graph.ledger.home.trail = Some(self.trail.clone());
        let before = take(&mut *self.trail.notes());
        self.trail.notes().reloads = before.reloads + 1;
        let adopted = before.own_save.map_or(Ok(()), |bytes| self.adopt(scene, &bytes));
        let result = adopted.and_then(|()| reload(self, scene));
        let mut notes = self.trail.notes();
        if result.is_err() {
            before
                .reads
                .into_iter()
                .for_each(|(path, was)| _ = notes.reads.entry(path).or_insert(was));
        }
        notes.has_new_paths = true;
        result
    }

    /// What the scene has saved is no news to it, and it may have moved on since.
    fn adopt(&mut self, scene: &mut Scene, bytes: &[u8]) -> Result<()> {
        let saved = self.without_prefabs(scene, bytes)?;
        as_seen_from(scene, &mut self.version)?;
        scene.commit(adopt_links(&scene.graph, &self.version.graph, &saved.graph));
        self.version.graph = saved.graph;
        Ok(())
    }

    fn without_prefabs(&self, scene: &Scene, bytes: &[u8]) -> Result<Version> {
        let (path, options) = (self.path.as_deref(), scene.current_options());
        let home = self.home(&options, &scene.graph.ledger.home);
        let mut version = Version::without_prefabs(bytes, path, &Reading::new(&options, &home))?;
        as_seen_from(scene, &mut version).map(|()| version)
    }

    /// `bytes` is `None` where only the prefabs can have changed.
    fn apply(&mut self, scene: &mut Scene, bytes: Option<&[u8]>) -> Result<ReloadReport> {
        let options = scene.current_options();
        let (mut new, mut templates, mut warnings) = (None, Templates::default(), Vec::new());
        if let Some(bytes) = bytes {
            let (mut version, loaded) =
                self.load_version(bytes, &options, &scene.graph.ledger.home)?;
            // Templates are known by their sources, which start from a folder.
            if loaded.graph.ledger.home.folder == scene.graph.ledger.home.folder {
                templates = Templates::clone(loaded.graph.ledger.templates());
            }
            as_seen_from(scene, &mut version)?;
            (new, warnings) = (Some(version), loaded.warnings);
        }
        as_seen_from(scene, &mut self.version)?;
        let old = &self.version;
        if let Some((new, bytes)) = new.as_mut().zip(bytes) {
            steady(&old.graph, &mut new.graph, || Ok(self.without_prefabs(scene, bytes)?.graph))?;
        }
        let mode = Mode::Reload { were_missing: &old.missing };
        let new_graph = new.as_ref().unwrap_or(old).graph.without_columns();
        let update = Update::prepare(
            &scene.graph,
            &options,
            mode,
            old.graph.without_columns(),
            new_graph,
            templates,
        )?;
        let mut report = update.commit(&mut scene.graph);
        report.add_load_warnings(warnings);
        if let Some(new) = new {
            self.version = new;
        }
        Ok(report)
    }
}

/// The scene need not have been loaded from the file's folder: it may be a save game.
fn as_seen_from(scene: &Scene, version: &mut Version) -> Result<()> {
    if let Some(folder) = &scene.graph.ledger.home.folder {
        version.graph.rebase(Some(folder))?;
        version.graph.ledger.home.folder = Some(folder.clone());
    }
    Ok(())
}

impl fmt::Debug for Reloader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reloader").field("path", &self.path).finish_non_exhaustive()
    }
}
