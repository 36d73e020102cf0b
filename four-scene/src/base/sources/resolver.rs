//! Where prefabs come from.

use std::io;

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
    /// [`io::ErrorKind::NotFound`] is what makes a source count as missing.
    fn read(&self, source: &str) -> io::Result<Vec<u8>>;

    /// Stores a prefab that [`make_prefab`](crate::Scene::make_prefab) has made or
    /// [`apply_override`](crate::Scene::apply_override) has changed, for [`read`](Self::read) to give.
    ///
    /// # Errors
    ///
    /// Always, unless you implement it.
    fn write(&self, source: &str, content: &[u8]) -> io::Result<()> {
        let _ = (source, content);
        Err(io::Error::new(io::ErrorKind::Unsupported, "the resolver does not implement `write`"))
    }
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

/// In a context, this reads the sources that start with `/` for a scene that has no asset root.
pub(crate) struct RootedSources(pub Box<dyn Resolver>);
