//! Replacing a file so that, whatever happens and whenever, it is whole: old or new.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::id::Mint;
use crate::options::SaveOptions;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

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
    let write =
        |file: &mut File| file.write_all(bytes).map_err(|error| Error::io("write the file", error));
    replace_file(path.as_ref(), options.keeps_backup, write)
        .map_err(|error| error.in_file(path.as_ref()))
}

/// Lets `write` fill a temporary file beside the target, syncs that, and renames it into place.
pub(super) fn replace_file<T>(
    path: &Path,
    keeps_backup: bool,
    write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    let unwritable = |error| Error::io("write the file", error);
    let (target, former) = resolve(path).map_err(unwritable)?;
    let (temporary, mut file) = Temporary::create(&target, former.as_ref()).map_err(unwritable)?;
    let result = write(&mut file)?;
    file.sync_all().map_err(unwritable)?;
    drop(file);
    if let Some(former) = former.filter(|_| keeps_backup) {
        back_up(&target, &former).map_err(|error| Error::io("keep a backup", error))?;
    }
    temporary.rename_to(&target).map_err(unwritable)?;
    Ok(result)
}

/// The file that `path` leads to through any symbolic links, and what it is like if it exists.
fn resolve(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::symlink_metadata(&target) {
            Ok(found) if found.is_symlink() => {
                target = folder_of(&target).join(fs::read_link(&target)?)
            }
            Ok(found) if !found.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            // A rename would get past this, and version control uses it to mean "not checked out".
            Ok(found) if found.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            Ok(found) => return Ok((target, Some(found))),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok((target, None)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("its symbolic links form a cycle"))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A copy, and not a rename, so that there is no moment without the file itself.
fn back_up(target: &Path, former: &Metadata) -> io::Result<()> {
    let (temporary, mut copy) = Temporary::create(target, Some(former))?;
    io::copy(&mut File::open(target)?, &mut copy)?;
    copy.sync_all()?;
    drop(copy);
    let mut backup = OsString::from(target);
    backup.push(".bak");
    temporary.rename_to(backup.as_ref())
}

/// A file that is removed again unless it is renamed.
struct Temporary(Option<PathBuf>);

impl Temporary {
    /// Creates it beside `target`, with the owner and permissions of `model`.
    fn create(target: &Path, model: Option<&Metadata>) -> io::Result<(Self, File)> {
        // Not made from the target's name, which may be as long as a name can be.
        let path = folder_of(target).join(format!(".four-scene-{}.tmp", Mint::random().next_id()));
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if model.is_some() {
            // Private until it has the model's permissions, which may be private too.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let file = options.open(&path).map_err(|error| match error.kind() {
            // The system's "no such file" is baffling for a file that is about to be made.
            ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            _ => error,
        })?;
        let temporary = Self(Some(path));
        if let Some(model) = model {
            keep_owner(&file, model);
            match file.set_permissions(model.permissions()) {
                // File systems without permissions, such as a memory card's, refuse to set them.
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::Unsupported | ErrorKind::PermissionDenied
                    ) => {}
                result => result?,
            }
        }
        Ok((temporary, file))
    }

    fn rename_to(mut self, target: &Path) -> io::Result<()> {
        if let Some(path) = &self.0 {
            fs::rename(path, target)?;
        }
        self.0 = None;
        // This makes the rename durable. Not every system can sync a folder, and the file is in place.
        let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Some(path) = &self.0 {
            // The error that got us here is the one worth reporting.
            let _ = fs::remove_file(path);
        }
    }
}

/// As far as this user may: only root can give a file away, but any member can set its group.
#[cfg(unix)]
fn keep_owner(file: &File, model: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(model.uid()), Some(model.gid()))
        .or_else(|_| fchown(file, None, Some(model.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
