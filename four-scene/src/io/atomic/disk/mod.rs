//! The steps of replacing a file, in their order.

mod backup;
mod patience;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "other.rs")]
mod system;
mod target;
mod temporary;

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::unwritable;
use crate::base::error::{Error, Result};
use patience::patiently;
use temporary::Temporary;

/// `original` is the content that the file must still have, if the new content was made from it.
pub(super) fn replace<T>(
    path: &Path,
    keeps_backup: bool,
    original: Option<&[u8]>,
    write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    let target = target::resolve(path).map_err(unwritable)?;
    let former = target::open(&target).map_err(unwritable)?;
    let (new, mut file) = Temporary::beside(&target, former.as_ref()).map_err(unwritable)?;
    // On Windows an open file is in the way of other programs.
    let to_back_up = former.filter(|_| keeps_backup);
    let result = write(&mut file)?;
    system::sync(&file).map_err(unwritable)?;
    drop(file);
    if let Some(former) = to_back_up {
        backup::keep(former, &target, new.path())
            .map_err(|error| Error::io("keep a backup", error))?;
    }
    put_in_place(new, &target, original).map_err(unwritable)?;
    // This makes the renames durable. Not every system can sync a folder, and the file is in place.
    let _ = File::open(target::folder_of(&target)).and_then(|folder| system::sync(&folder));
    Ok(result)
}

/// Every save takes its turn here, so that none comes between another's check and its rename.
///
/// The lock is the folder's, since a lock on the file would go with the file that is replaced.
fn put_in_place(new: Temporary, target: &Path, original: Option<&[u8]>) -> io::Result<()> {
    let is_taken = |error: &io::Error| error.kind() == ErrorKind::WouldBlock;
    let turn = patiently(is_taken, || system::try_lock(target::folder_of(target)));
    // An ordinary save goes ahead without the lock, as everything does where there are no locks.
    if original.is_some() && turn.as_ref().is_err_and(is_taken) {
        let message = "another program keeps its folder locked";
        return Err(io::Error::new(ErrorKind::ResourceBusy, message));
    }
    new.rename_to(target, || original.map_or(Ok(()), |it| target::check_content(target, it)))
}
