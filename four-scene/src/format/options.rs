//! The choices that a load or a save can be given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{DiagnosticKind, Error, Result};
use crate::base::id::NodeId;
use crate::base::limits::Limits;
use crate::base::sources::{Home, Resolver, absolute, real};
use crate::codec::wire::Context;
use crate::format::binary::Compression;
use crate::format::{Registry, UnknownComponents};
use crate::model::other_tools::LOOKALIKE_ENDING;

/// One of the two file formats. They hold the same things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON, laid out for version control: `.scene.json`.
    Text,
    /// Small, fast and checksummed: `.scene.bin`.
    Binary,
}

impl Format {
    pub(crate) fn of_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (lookalike, tool) = LOOKALIKE_ENDING;
        let reason = match name.rsplit_once('.') {
            _ if name.ends_with(lookalike) => {
                format!("`{lookalike}` is {tool}'s format, which is never written")
            }
            Some((_, "json")) => return Ok(Self::Text),
            Some((_, "bin")) => return Ok(Self::Binary),
            _ => "the name does not say which format to write".into(),
        };
        let advice = "end it in `.scene.json` or `.scene.bin`, or choose a format in the options";
        Err(Error::new(DiagnosticKind::InvalidArgument, format!("{reason}; {advice}")))
    }
}

/// How to load. The defaults keep everything, and fail on a component that does not decode.
///
/// ```
/// use four_scene::{LoadOptions, Scene, UnknownComponents};
///
/// let text = r#"{"format": "four-scene", "version": 1, "globals": {"weather": "rain"}}"#;
/// assert_eq!(Scene::from_json(text)?.warnings().len(), 1);
///
/// let options = LoadOptions::new().unknown_components(UnknownComponents::Refuse);
/// assert!(Scene::from_json_with(text, &options).is_err());
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LoadOptions {
    pub(crate) registry: Option<Registry>,
    pub(crate) limits: Limits,
    pub(crate) unknown_components: UnknownComponents,
    pub(crate) keeps_invalid: bool,
    pub(crate) is_strict: bool,
    pub(crate) context: Context,
    pub(crate) resolver: Option<Arc<dyn Resolver>>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) asset_root: Option<PathBuf>,
    pub(crate) confinement: Option<PathBuf>,
    pub(crate) keeps_missing_prefabs: bool,
}

impl LoadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decodes with these types, in place of [`Registry::linked`].
    pub fn registry(mut self, registry: Registry) -> Self {
        self.registry = Some(registry);
        self
    }

    /// Refuses a file beyond these limits, in place of the default ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Chooses what becomes of a component that no type claims.
    pub fn unknown_components(mut self, policy: UnknownComponents) -> Self {
        self.unknown_components = policy;
        self
    }

    /// Loads the rest of the scene when a component does not decode or migrate. That component is
    /// kept as it was, with a warning, and written back on saving.
    pub fn keep_invalid(mut self, keeps_invalid: bool) -> Self {
        self.keeps_invalid = keeps_invalid;
        self
    }

    /// Turns every warning into an error.
    pub fn strict(mut self, is_strict: bool) -> Self {
        self.is_strict = is_strict;
        self
    }

    /// Sets what [`Via`](crate::Via) codecs see. The scene holds on to it for saving.
    pub fn context(mut self, context: Context) -> Self {
        self.context = context;
        self
    }

    /// Reads prefabs through this, in place of the file system. Saving then never rewrites a source.
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.resolver = Some(Arc::new(resolver));
        self
    }

    /// Sets the folder that relative sources start from, and lets prefabs be read below it. The
    /// default is that of the loaded file. A scene from memory has none.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Sets the folder that sources which start with `/` start from, and lets any file below it be
    /// read. Without one such sources are refused.
    pub fn asset_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.asset_root = Some(folder.into());
        self
    }

    /// Lets a scene read what is below this folder, and nothing else. By default it may read what is
    /// below its own folder, `folder` and `asset_root`, and below the working directory if its path
    /// is relative. Symbolic links are resolved first.
    pub fn confine_sources(mut self, folder: impl Into<PathBuf>) -> Self {
        self.confinement = Some(folder.into());
        self
    }

    /// Keeps an instance whose prefab does not exist as a placeholder, with a warning. By default
    /// that is an error.
    pub fn keep_missing_prefabs(mut self, keeps_missing_prefabs: bool) -> Self {
        self.keeps_missing_prefabs = keeps_missing_prefabs;
        self
    }

    /// Where a scene lies that is loaded from `path`, or else from memory.
    pub(crate) fn home(&self, path: Option<&Path>) -> Home {
        let mut home = Home::default();
        if let Some(path) = path {
            home.folder = path.parent().map(absolute);
            home.name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default().into();
            home.open_around(path);
            home.add_own_file(real(path));
        }
        self.apply_to(&mut home);
        home
    }

    /// These options, with the asset root and the confinement of `home` where they name none.
    pub(crate) fn within(&self, home: &Home) -> Self {
        let asset_root = self.asset_root.clone().or_else(|| home.asset_root.clone());
        let confinement = self.confinement.clone().or_else(|| home.confinement.clone());
        Self { asset_root, confinement, ..self.clone() }
    }

    /// Makes a scene find its files as these options say. Its own folders stay open to it.
    pub(crate) fn apply_to(&self, home: &mut Home) {
        if let Some(folder) = &self.folder {
            home.folder = Some(absolute(folder));
            home.open(folder);
        }
        home.resolver.clone_from(&self.resolver);
        home.folder.take_if(|_| self.resolver.is_some());
        home.asset_root.clone_from(&self.asset_root);
        home.confinement.clone_from(&self.confinement);
    }
}

/// How to save.
///
/// ```
/// use four_scene::{SaveOptions, Scene};
///
/// let mut scene = Scene::new();
/// let room = scene.spawn("room");
/// let table = scene.spawn_child(room, "table")?;
///
/// let (text, report) = scene.to_json_with(&SaveOptions::new().subtree(room))?;
/// assert!(report.warnings().is_empty());
/// assert!(Scene::from_json(&text)?.roots().eq([table]));
/// # Ok::<(), four_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SaveOptions {
    pub(crate) registry: Option<Registry>,
    pub(crate) limits: Option<Limits>,
    pub(crate) format: Option<Format>,
    pub(crate) compression: Compression,
    pub(crate) subtree: Option<NodeId>,
    pub(crate) is_snapshot: bool,
    pub(crate) skips_unregistered: bool,
    pub(crate) is_strict: bool,
    pub(crate) keeps_backup: bool,
    pub(crate) context: Option<Context>,
    pub(crate) folder: Option<PathBuf>,
}

impl SaveOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Saves only what these types could load again, in place of [`Registry::linked`].
    pub fn registry(mut self, registry: Registry) -> Self {
        self.registry = Some(registry);
        self
    }

    /// Refuses to write a file beyond these limits. The default is those that the scene was loaded
    /// with.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = Some(limits);
        self
    }

    /// Writes this format to a file, whatever its name ends in.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Compresses the binary format. Text is never compressed.
    pub fn compression(mut self, compression: Compression) -> Self {
        self.compression = compression;
        self
    }

    /// Saves only what is below this node: its children become the roots. The globals and `meta`
    /// are left out, and a reference that leaves the subtree is reported.
    pub fn subtree(mut self, top: NodeId) -> Self {
        self.subtree = Some(top);
        self
    }

    /// Also writes the `state` section, from which a load resumes exactly: the fields marked
    /// `#[scene(transient, snapshot)]`, the ids that will be minted, and the order of queries.
    ///
    /// If any of that cannot be saved, nothing is. A [`Document`](crate::Document) ignores this
    /// option, and writes the section if it has one.
    pub fn snapshot(mut self, is_snapshot: bool) -> Self {
        self.is_snapshot = is_snapshot;
        self
    }

    /// Leaves out, with a warning, a component whose type the registry lacks. By default that is an
    /// error.
    pub fn skip_unregistered(mut self, skips_unregistered: bool) -> Self {
        self.skips_unregistered = skips_unregistered;
        self
    }

    /// Turns every warning into an error, which leaves any existing file as it is.
    pub fn strict(mut self, is_strict: bool) -> Self {
        self.is_strict = is_strict;
        self
    }

    /// Writes the sources of prefabs as seen from this folder. The default is that of the saved
    /// file; without a file they stay as they are.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Keeps the file that is replaced, under its name with `.bak` added.
    pub fn backup(mut self, keeps_backup: bool) -> Self {
        self.keeps_backup = keeps_backup;
        self
    }

    /// Sets what [`Via`](crate::Via) codecs see, in place of the scene's own context.
    pub fn context(mut self, context: Context) -> Self {
        self.context = Some(context);
        self
    }
}
