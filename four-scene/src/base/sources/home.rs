//! The folders that a scene's sources start from, and those that they may lead into.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use smol_str::{SmolStr, format_smolstr};

use super::Trail;
use super::paths::{absolute, folder_of, follow, real, source_between};
use super::spelling::{check_length, resolve};
use crate::base::sources::Resolver;

/// Where a scene or a document lies. The default is that of one from memory, which may read nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Home {
    /// What relative sources start from. Without one they start from the working directory.
    pub folder: Option<PathBuf>,
    pub asset_root: Option<PathBuf>,
    /// Takes the place of every other folder that may be read.
    pub confinement: Option<PathBuf>,
    /// With one, sources are its names and not paths.
    pub resolver: Option<Arc<dyn Resolver>>,
    /// The name of the file that it was loaded from, which is in `folder`.
    pub name: SmolStr,
    /// Only for a scene that a [`Reloader`](crate::Reloader) follows.
    pub trail: Option<Arc<Trail>>,
    /// The real folders whose prefabs may be read, beside the asset root.
    project: BTreeSet<PathBuf>,
    /// Real files that were out of reach when the scene named them, and stay so as the project grows.
    barred: BTreeSet<PathBuf>,
    /// Likewise, those that a confined scene named before it was appended. No asset root opens them.
    confined_out: BTreeSet<PathBuf>,
    /// The real files that the scene was loaded from or saved to. Its copies share them.
    own_files: Arc<Mutex<BTreeSet<PathBuf>>>,
}

/// What a file is read as.
#[derive(Clone, Copy)]
pub(crate) enum Need<'n> {
    Prefab,
    /// Raw bytes, which any file could pass for. So fewer folders are open to them.
    #[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only importers read bytes"))]
    Bytes {
        /// The source of the file that names them.
        named_by: &'n str,
    },
}

impl Home {
    /// Lets prefabs be read from a folder that the program has named.
    pub fn open(&mut self, folder: &Path) {
        self.project.insert(real(folder));
    }

    /// Opens the folders around a file that the program has named.
    pub fn open_around(&mut self, file: &Path) {
        self.project.insert(folder_of(file));
        if file.is_relative() {
            self.open(Path::new("."));
        }
    }

    /// Whether a source can be read only once the program has [chosen](Self::choose) it.
    pub fn needs_choosing(&self, source: &str) -> bool {
        let file = self.file(source).filter(|_| self.confinement.is_none());
        file.is_some_and(|file| self.check(&file, Need::Prefab).is_err())
    }

    /// Lets a source of the program's choice be read, with the prefabs around it. The sources that
    /// the scene has `named` so far gain nothing by that.
    pub fn choose<'s>(&mut self, source: &str, named: impl Iterator<Item = &'s str>) {
        let Ok(path) = self.path(&resolve("", source)) else { return };
        let file = real(&path);
        self.barred.extend(self.out_of_reach(named));
        self.barred.remove(&file);
        self.confined_out.remove(&file);
        self.open_around(&path);
        self.project.insert(file);
    }

    /// Whether [`settle`](Self::settle) would change nothing.
    pub fn is_settled(&self) -> bool {
        self.resolver.is_some() || self.folder.is_some()
    }

    /// Fixes where relative sources start, so that they hold if the working directory changes.
    pub fn settle(&mut self) {
        if !self.is_settled() {
            self.folder = Some(absolute(Path::new("")));
        }
    }

    /// Takes over what another scene may read, along with its nodes. Sources keep this folder and this
    /// asset root. A scene that has no folder yet stands for the other's file from now on.
    pub fn join(&mut self, other: &Self) {
        if self.folder.is_none() {
            (self.folder, self.name) = (other.folder.clone(), other.name.clone());
            let theirs = other.own_files.lock().unwrap_or_else(PoisonError::into_inner).clone();
            theirs.into_iter().for_each(|file| self.add_own_file(file));
        }
        self.asset_root = self.asset_root.take().or_else(|| other.asset_root.clone());
        self.admit(other);
    }

    /// Lets this scene read the prefabs that another may.
    pub fn admit(&mut self, other: &Self) {
        let barred: Vec<_> = other.barred.iter().filter(|it| !self.is_in_project(it)).collect();
        self.barred.extend(barred.into_iter().cloned());
        self.confined_out.extend(other.confined_out.iter().cloned());
        match &other.confinement {
            Some(folder) => self.open(folder),
            None => {
                self.project.extend(other.project.iter().cloned());
                let root =
                    other.asset_root.as_deref().filter(|_| other.asset_root != self.asset_root);
                root.inspect(|root| self.open(root));
            }
        }
    }

    /// Keeps the sources that a confined scene has `named` within its confinement once it has joined
    /// this one.
    pub fn keep_confined<'s>(&mut self, other: &Self, named: impl Iterator<Item = &'s str>) {
        self.confined_out.extend(other.out_of_reach(named));
    }

    /// The real files that these sources lead to, and that this scene may not read.
    fn out_of_reach<'s>(&self, sources: impl Iterator<Item = &'s str>) -> Vec<PathBuf> {
        let files = BTreeSet::from_iter(sources).into_iter().filter_map(|it| self.file(it));
        files.filter(|file| self.check(file, Need::Prefab).is_err()).collect()
    }

    /// Where a resolved source leads.
    pub fn path(&self, source: &str) -> io::Result<PathBuf> {
        let (start, rest) = match (source.strip_prefix('/'), &self.asset_root) {
            (None, _) => (self.folder.as_deref().unwrap_or(Path::new("")), source),
            (Some(rest), Some(root)) => (root.as_path(), rest),
            (Some(_), None) => {
                let message = "a source that starts with / needs `LoadOptions::asset_root`";
                return Err(io::Error::other(message));
            }
        };
        check_length(source)?;
        // On Windows, joining a path with a drive would replace the start.
        let is_drive = |part| matches!(part, Component::Prefix(_) | Component::RootDir);
        if Path::new(rest).components().any(is_drive) {
            return Err(io::Error::other("a source cannot name a drive"));
        }
        // Windows would take `..` to mean the parent of a link, and not of the folder that it leads to.
        let start = if cfg!(windows) && rest.starts_with("..") { &real(start) } else { start };
        Ok(start.join(rest))
    }

    /// The real file that a source leads to, if sources are paths and this one leads anywhere.
    pub fn file(&self, source: &str) -> Option<PathBuf> {
        let path = self.path(&resolve("", source)).ok().filter(|_| self.resolver.is_none());
        path.as_deref().map(real)
    }

    /// The same for all spellings of a source, such as `lamp`, `../props/lamp` and `/props/lamp`.
    ///
    /// A file that is linked into two folders has two, since its own sources start from each.
    pub fn identity(&self, source: &str) -> PathBuf {
        let source = resolve("", source);
        match self.path(&source).ok().filter(|_| self.resolver.is_none()) {
            Some(path) => folder_of(&path).join(path.file_name().unwrap_or_default()),
            None => source.as_str().into(),
        }
    }

    pub fn is_same_file(&self, source: &str, other: &str) -> bool {
        source == other || self.identity(source) == self.identity(other)
    }

    /// Turns the sources in the file `named_by` into those that lead to the same files from here.
    pub fn resolver_for<'n>(&self, named_by: &'n str) -> impl Fn(&str) -> SmolStr + use<'n> {
        let unlinked = self.without_links(named_by);
        move |source| match &unlinked {
            // `..` leads out of the real folder, as it does when that file is loaded alone.
            Some(unlinked) if resolve("", source).starts_with("../") => resolve(unlinked, source),
            _ => resolve(named_by, source),
        }
    }

    /// Another spelling of a source, if this one leads through a symbolic link to a folder.
    fn without_links(&self, source: &str) -> Option<SmolStr> {
        let (folders, name) = source.rsplit_once('/').filter(|_| self.resolver.is_none())?;
        let root = if source.starts_with('/') { "/" } else { "" };
        let (start, folder) = (real(&self.path(root).ok()?), folder_of(&self.path(source).ok()?));
        if follow(&start, folders) == folder {
            return None;
        }
        // Nothing is above the asset root, so a folder outside it is spelled from the scene's.
        let root = if folder.starts_with(&start) { root } else { "" };
        let way = source_between(&real(&self.path(root).ok()?), &folder).ok()?;
        Some(resolve(root, &format_smolstr!("./{way}/{name}")))
    }

    /// Refuses a real file that the scene may not read. Whether it exists makes no difference.
    pub fn check(&self, file: &Path, need: Need<'_>) -> io::Result<()> {
        let is_in = |folder: &Path| file.starts_with(real(folder));
        let is_asset = || self.asset_root.as_deref().is_some_and(is_in);
        let confined = || {
            let message = "it is outside the folder that sources are confined to";
            io::Error::new(ErrorKind::PermissionDenied, message)
        };
        let place = match (&self.confinement, need) {
            (Some(folder), _) if is_in(folder) => return Ok(()),
            (Some(_), _) => return Err(confined()),
            (None, Need::Prefab) if self.confined_out.contains(file) => return Err(confined()),
            (None, Need::Prefab) if self.is_in_project(file) || is_asset() => return Ok(()),
            (None, Need::Bytes { named_by }) if self.is_beside(named_by, file) || is_asset() => {
                return Ok(());
            }
            // With nowhere to look, the prefab counts as missing.
            (None, Need::Prefab) if self.project.is_empty() && self.asset_root.is_none() => {
                let message = "a scene from memory reads no file without `LoadOptions::folder` or \
                               `LoadOptions::asset_root`";
                return Err(io::Error::new(ErrorKind::NotFound, message));
            }
            (None, Need::Prefab) => "the project's folders",
            (None, Need::Bytes { named_by: "" }) if self.folder.is_none() => {
                "any folder that a document from memory or a pipe may read"
            }
            (None, Need::Bytes { .. }) => "the folder of the file that names it",
        };
        let message = format!(
            "it is outside {place}; set `LoadOptions::asset_root` to a folder that holds it"
        );
        Err(io::Error::new(ErrorKind::PermissionDenied, message))
    }

    fn is_in_project(&self, file: &Path) -> bool {
        file.ancestors().any(|folder| self.project.contains(folder)) && !self.barred.contains(file)
    }

    /// Whether a real file is in or below the folder of the file `named_by`.
    fn is_beside(&self, named_by: &str, file: &Path) -> bool {
        let folder = match named_by {
            "" => self.folder.as_deref().map(real),
            _ => self.path(named_by).ok().as_deref().map(folder_of),
        };
        folder.is_some_and(|folder| file.starts_with(folder))
    }

    /// Tells a watcher, if there is one, that the scene's prefabs may be other files than it knows of.
    pub fn note_unseen_reads(&self) {
        self.trail.iter().for_each(|trail| trail.notes().is_incomplete = true);
    }

    /// How often the scene has been reloaded.
    pub fn reloads(&self) -> u64 {
        self.trail.as_ref().map_or(0, |trail| trail.notes().reloads)
    }

    /// Notes a real file as a version of this scene.
    pub fn add_own_file(&self, file: PathBuf) {
        self.own_files.lock().unwrap_or_else(PoisonError::into_inner).insert(file);
    }

    pub fn is_own_file(&self, file: &Path) -> bool {
        self.own_files.lock().unwrap_or_else(PoisonError::into_inner).contains(file)
    }

    /// The folder that sources are written for in `file`. That is the file's, unless it is a symbolic
    /// link to the scene's own file, whose sources have to stay true where that lies.
    pub fn folder_for<'f>(&'f self, file: &'f Path) -> Option<&'f Path> {
        let is_own = || self.file(&self.name).is_some_and(|own| own == real(file));
        self.folder.as_deref().filter(|_| file.is_symlink() && is_own()).or(file.parent())
    }

    /// That of the scene when it is next loaded, from `file` or with `folder`. Its other options are
    /// taken to stay as they are.
    pub fn after_saving(&self, file: Option<&Path>, folder: Option<&Path>) -> Self {
        let (asset_root, confinement) = (self.asset_root.clone(), self.confinement.clone());
        let folder = folder.or(file.and_then(Path::parent)).map(Path::to_owned);
        let mut home = Self { folder, asset_root, confinement, ..Self::default() };
        file.inspect(|file| home.open_around(file));
        home.project.extend(home.folder.as_deref().map(real));
        home
    }

    /// Where sources lead once the scene is saved into `folder`. Without a folder of its own it has
    /// its sources written as they are.
    pub fn or_in(&self, folder: Option<&Path>) -> Self {
        Self { folder: self.folder.clone().or(folder.map(Path::to_owned)), ..self.clone() }
    }
}
