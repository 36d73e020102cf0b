//! Replacing a file so that, whatever happens and whenever, it is whole: old or new.

#[cfg_attr(all(target_family = "wasm", target_os = "unknown"), path = "browser.rs")]
mod disk;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::format::SaveOptions;

/// Writes bytes to a file as safely as [`Scene::save`](crate::Scene::save) does.
///
/// With this an autosave can hold the scene only while it is encoded, and leave the disk to another
/// thread.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("auto.scene.bin");
/// # let scene = four_scene::Scene::new();
/// let bytes = scene.to_bytes()?;
/// let writer = std::thread::spawn(move || four_scene::save_bytes(path, &bytes));
/// assert!(writer.join().unwrap().is_ok());
/// # Ok::<(), four_scene::BoxError>(())
/// ```
///
/// # Errors
///
/// If the file cannot be written. It is then as it was.
pub fn save_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    save_bytes_with(path, bytes, &SaveOptions::new())
}

/// As [`save_bytes`]. Of the options, only [`backup`](SaveOptions::backup) applies.
pub fn save_bytes_with(path: impl AsRef<Path>, bytes: &[u8], options: &SaveOptions) -> Result<()> {
    replace_file(path.as_ref(), options.keeps_backup, writing(bytes))
        .map_err(|error| error.in_file(path.as_ref()))
}

/// Saves `bytes`, which were made from the file's content `original`. Fails if it has other content
/// by now, which would be lost.
pub(crate) fn update_file(path: &Path, original: &[u8], bytes: &[u8]) -> Result<()> {
    disk::replace(path, false, Some(original), writing(bytes)).map_err(|error| error.in_file(path))
}

/// Lets `write` fill a temporary file beside the target, syncs that, and renames it into place.
pub(crate) fn replace_file<T>(
    path: &Path,
    keeps_backup: bool,
    write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    disk::replace(path, keeps_backup, None, write)
}

fn writing(bytes: &[u8]) -> impl FnOnce(&mut File) -> Result<()> {
    |file| file.write_all(bytes).map_err(unwritable)
}

fn unwritable(error: io::Error) -> Error {
    Error::io("write the file", error)
}
