//! Where a file that is being imported lies, as the options of its load tell.

use std::io;
#[cfg(feature = "gltf")]
use std::path::Path;

#[cfg(feature = "gltf")]
use smol_str::{SmolStr, format_smolstr};

use crate::format::Location;
use crate::options::LoadOptions;
use crate::prefab::resolve;

impl Location for LoadOptions {
    #[cfg(feature = "gltf")]
    fn source(&self) -> SmolStr {
        below_asset_root(self).unwrap_or_else(|| self.source.clone())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_source(self.folder.as_deref(), &resolve(&self.source, path))
    }
}

#[cfg(feature = "gltf")]
fn below_asset_root(options: &LoadOptions) -> Option<SmolStr> {
    let is_file = options.resolver.is_none() && !options.source.is_empty();
    let root = options.asset_root.as_deref().filter(|_| is_file)?;
    // Not canonical: a folder that is linked into the root is known by the link's name.
    let spelled = |path: &Path| {
        let absolute = std::path::absolute(Path::new(".").join(path)).ok()?;
        Some(resolve("", absolute.to_str()?))
    };
    let path = options.files(options.folder.as_deref()).path(&options.source).ok()?;
    let path = spelled(&path)?;
    let rest = path.strip_prefix(spelled(root)?.trim_end_matches('/'))?.strip_prefix('/')?;
    Some(format_smolstr!("/{rest}"))
}
