//! Owners, modes, ACLs, extended attributes, syncing and locks, on Unix.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;
use xattr::FileExt;

/// The extended attribute in which Linux stores an ACL.
const ACL: &str = "system.posix_acl_access";

/// These vouch for the old content, so a write in place would not keep them either.
const BOUND_TO_CONTENT: [&str; 3] = ["security.capability", "security.evm", "security.ima"];

/// A file that has a model is private until [`copy_access`], since the model may be private.
pub(super) fn create(path: &Path, model: Option<&File>) -> io::Result<File> {
    let mode = if model.is_some() { 0o600 } else { 0o666 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// Each step leaves `file` open to nobody whom `model` shuts out.
pub(super) fn copy_access(model: &File, file: &File, _path: &Path) -> io::Result<()> {
    let (wanted, attributes) = (model.metadata()?, attribute_names(model)?);
    let has_acl = attributes.iter().any(|name| name == ACL);
    let mode = copy_owner(&wanted, has_acl, file)?;
    if !has_acl && attribute_names(file)?.iter().any(|name| name == ACL) {
        // It is the folder's default for new files.
        file.remove_xattr(ACL)?;
    }
    attributes.iter().try_for_each(|name| copy_attribute(name, model, file))?;
    #[cfg(target_vendor = "apple")]
    copy_apple_acl(model, file)?;
    // An ACL has set the mode already, and on NFS setting it again would rewrite the ACL.
    if file.metadata()?.mode() & 0o7777 == mode {
        return Ok(());
    }
    match file.set_permissions(Permissions::from_mode(mode)) {
        // File systems without permissions, such as a memory card's, refuse to set them.
        Err(error) if is_unsupported(&error) || error.kind() == ErrorKind::PermissionDenied => {
            Ok(())
        }
        result => result,
    }
}

/// Returns the mode that goes with the owner and the group that `file` has afterwards.
fn copy_owner(wanted: &Metadata, has_acl: bool, file: &File) -> io::Result<u32> {
    // Only root can give a file away, but any member of a group can give it that group.
    let _ = fchown(file, Some(wanted.uid()), Some(wanted.gid()))
        .or_else(|_| fchown(file, None, Some(wanted.gid())));
    let (got, mode) = (file.metadata()?, wanted.mode());
    let group_matters = has_acl || (mode >> 3) & 0o7 != mode & 0o7;
    if got.gid() != wanted.gid() && group_matters {
        let message = format!(
            "this user is not in its group, {}, so saving would change who has access to it",
            wanted.gid()
        );
        return Err(io::Error::new(ErrorKind::PermissionDenied, message));
    }
    // The set-id bits would lend the rights of another user or group.
    let is_same = (got.uid(), got.gid()) == (wanted.uid(), wanted.gid());
    Ok(mode & if is_same { 0o7777 } else { 0o777 })
}

/// The ACL comes last, since it may take away our right to set the others.
fn attribute_names(file: &File) -> io::Result<Vec<OsString>> {
    let mut names = match file.list_xattr() {
        Err(error) if is_unsupported(&error) => Vec::new(),
        names => Vec::from_iter(names?),
    };
    names.retain(|name| !BOUND_TO_CONTENT.iter().any(|bound| name == bound));
    names.sort_by_key(|name| has_prefix(name, "system."));
    Ok(names)
}

fn copy_attribute(name: &OsStr, model: &File, file: &File) -> io::Result<()> {
    let copy = || model.get_xattr(name)?.map_or(Ok(()), |value| file.set_xattr(name, &value));
    let is_label = has_prefix(name, "security.") || has_prefix(name, "com.apple.");
    match copy() {
        // The system labels each new file itself, and may let no program choose.
        Err(error)
            if is_label
                && (is_unsupported(&error) || error.kind() == ErrorKind::PermissionDenied) =>
        {
            Ok(())
        }
        result => result.map_err(|error| {
            let message = format!("its attribute {} cannot be kept: {error}", name.display());
            io::Error::new(error.kind(), message)
        }),
    }
}

fn has_prefix(name: &OsStr, prefix: &str) -> bool {
    name.as_encoded_bytes().starts_with(prefix.as_bytes())
}

/// Apple's ACLs are not among the extended attributes.
#[cfg(target_vendor = "apple")]
#[expect(unsafe_code, reason = "std has no call for it")]
fn copy_apple_acl(model: &File, file: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    let (from, to, no_state) = (model.as_raw_fd(), file.as_raw_fd(), std::ptr::null_mut());
    // SAFETY: both descriptors are open for the whole call, and the state may be null.
    if unsafe { libc::fcopyfile(from, to, no_state, libc::COPYFILE_ACL) } == 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    if is_unsupported(&error) { Ok(()) } else { Err(error) }
}

pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| sync_plainly(file, error))
}

/// On macOS, `sync_all` is `F_FULLFSYNC`, which network shares refuse with `error`.
fn sync_plainly(file: &File, error: io::Error) -> io::Result<()> {
    let is_refused = is_unsupported(&error)
        || matches!(Errno::from_io_error(&error), Some(Errno::INVAL | Errno::NOTTY));
    if is_refused { Ok(rustix::fs::fsync(file)?) } else { Err(error) }
}

/// The lock lasts until the result is dropped. `WouldBlock` means that another has it.
pub(super) fn try_lock(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.try_lock()?;
    Ok(folder)
}

/// Here a program that has a file open is never in the way.
pub(super) fn is_held(_: &io::Error) -> bool {
    false
}

fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported || Errno::from_io_error(error) == Some(Errno::NOTSUP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_sync_falls_back_and_a_failed_one_does_not() {
        let file = tempfile::tempfile().unwrap();
        let errors = [Errno::NOTSUP, Errno::INVAL, Errno::NOTTY, Errno::IO, Errno::NOSPC];
        let synced = errors.map(|errno| sync_plainly(&file, errno.into()).is_ok());
        assert_eq!(synced, [true, true, true, false, false]);
    }
}
