//! The path that the keys of a model's meshes start with.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::base::sources::{Home, absolute, real, resolve};
use crate::format::Reading;

/// The file's path as a link would spell it: from the asset root if it is below that, or else from the
/// top scene's folder. Empty if it has no name.
pub(super) fn spelled_source(Reading { home, source, .. }: &Reading<'_>) -> SmolStr {
    (!source.is_empty()).then(|| rooted(home, source)).flatten().unwrap_or_else(|| source.clone())
}

/// The source that starts at the asset root and leads to the same file, if that is below it.
fn rooted(home: &Home, source: &str) -> Option<SmolStr> {
    let root = home.asset_root.as_deref().filter(|_| home.resolver.is_none())?;
    let path = home.path(source).ok()?;
    let spelled = |path: &Path| Some(PathBuf::from(&*resolve("", absolute(path).to_str()?)));
    let below =
        |root: &Path, path: &Path| Some(resolve("/", path.strip_prefix(root).ok()?.to_str()?));
    // A folder that is linked into the root is known by the link's name, so spelling comes first.
    let as_spelled = spelled(root).zip(spelled(&path)).and_then(|(root, it)| below(&root, &it));
    as_spelled
        .filter(|rooted| home.identity(rooted) == home.identity(source))
        .or_else(|| below(&real(root), &home.identity(source)))
}
