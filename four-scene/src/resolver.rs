//! Where prefabs come from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::HAS_SYSTEM;
use crate::trail::Trail;

/// Reads prefabs from wherever you keep them: an archive, memory, the web.
///
/// A closure will do. Without one, sources are files.
///
/// ```
/// use four_scene::{LoadOptions, Scene};
///
/// let options = LoadOptions::new().resolver(|source: &str| match source {
///     "tree.scene.json" => Ok(br#"{"format": "four-scene", "version": 1, "nodes": [{"name": "trunk"}]}"#.to_vec()),
///     _ => Err(std::io::ErrorKind::NotFound.into()),
/// });
/// let mut scene = Scene::new();
/// scene.set_load_options(options);
/// let tree = scene.spawn("tree");
/// scene.instantiate(tree, "tree.scene.json")?;
/// assert!(scene.find("tree/trunk").is_some());
/// # Ok::<(), four_scene::Error>(())
/// ```
pub trait Resolver: Send + Sync {
    /// The content of a prefab, in any format.
    ///
    /// `source` is a path with `/` between its parts, already resolved against the files that led
    /// to it. So it is relative to the scene that is being loaded, unless it starts with `/`. It has
    /// no `.`, and `..` only at the start of a relative one.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotFound`] is what makes a source count as missing.
    fn read(&self, source: &str) -> io::Result<Vec<u8>>;
}

impl<F: Fn(&str) -> io::Result<Vec<u8>> + Send + Sync> Resolver for F {
    fn read(&self, source: &str) -> io::Result<Vec<u8>> {
        self(source)
    }
}

impl std::fmt::Debug for dyn Resolver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Resolver")
    }
}

/// The default resolver.
pub(crate) struct Files<'f> {
    pub folder: &'f Path,
    pub asset_root: Option<&'f Path>,
    pub confinement: Option<&'f Path>,
    pub max_size: u64,
    pub trail: Option<&'f Trail>,
}

impl Files<'_> {
    pub fn path(&self, source: &str) -> io::Result<PathBuf> {
        let (start, rest) = match (source.strip_prefix('/'), self.asset_root) {
            (None, _) => (self.folder, source),
            (Some(rest), Some(root)) => (root, rest),
            (Some(_), None) => {
                return Err(io::Error::other(
                    "a source that starts with / needs `LoadOptions::asset_root`",
                ));
            }
        };
        // On Windows, joining a path with a drive would replace the start.
        if Path::new(rest)
            .components()
            .any(|part| matches!(part, Component::Prefix(_) | Component::RootDir))
        {
            return Err(io::Error::other("a source cannot name a drive"));
        }
        Ok(start.join(rest))
    }
}

impl Resolver for Files<'_> {
    fn read(&self, source: &str) -> io::Result<Vec<u8>> {
        if !HAS_SYSTEM {
            let message = "this platform has no files; use `LoadOptions::resolver`";
            return Err(io::Error::new(ErrorKind::Unsupported, message));
        }
        let path = self.path(source)?;
        let content = self.content(&path);
        // What is refused is none of the scene's business, even to watch.
        let is_refused = self.confinement.is_some()
            && content.as_ref().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied);
        if let Some(trail) = self.trail.filter(|_| !is_refused) {
            trail.note_read(&path, content.as_deref().ok());
        }
        content
    }
}

impl Files<'_> {
    fn content(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = path.canonicalize()?;
        if let Some(folder) = self.confinement
            && !path.starts_with(folder.canonicalize().map_err(io::Error::other)?)
        {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "it is outside the folder that sources are confined to",
            ));
        }
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(self.max_size.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
