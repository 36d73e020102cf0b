//! One name for each file, however a path spells it.

use std::path::{Component, Path, PathBuf};

use smol_str::SmolStr;

/// A path that holds when the working directory changes.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// The absolute path with no symbolic link in it, and on Windows with the drive and the case that
/// the system gives. The part of it that does not exist is taken as it is spelled.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    // A source can have thousands of parts, so the last that exists is found by halving.
    let starts = Vec::from_iter(path.ancestors());
    let start = starts.get(starts.partition_point(|start| !start.exists()));
    let Some((start, Ok(mut real))) = start.map(|it| (it, it.canonicalize())) else { return path };
    for part in path.components().skip(start.components().count()) {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
    }
    real
}

/// The real folder that a file's name is in. The file itself may be a link to somewhere else.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    real(file.parent().unwrap_or(file))
}

/// The source that leads from a real folder to a real path.
pub(crate) fn source_between(folder: &Path, path: &Path) -> Result<SmolStr, &'static str> {
    if folder.components().next() != path.components().next() {
        return Err("they are on another drive");
    }
    let relative = pathdiff::diff_paths(path, folder).ok_or("the working directory is gone")?;
    let parts: Option<Vec<_>> = relative.iter().map(|part| part.to_str()).collect();
    Ok(parts.ok_or("a folder's name is not valid Unicode")?.join("/").into())
}

/// Where a relative source leads from a real folder. Symbolic links on the way are not followed.
pub(super) fn follow(folder: &Path, source: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in source.split('/') {
        if part == ".." { _ = path.pop() } else { path.push(part) }
    }
    path
}
