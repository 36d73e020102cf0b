//! The file that is to be replaced: where it is, and whether it may be.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::patience::patiently;
use super::system;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The file that `path` leads to through any symbolic links. It need not exist.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder_of(&target).join(fs::read_link(&target)?);
    }
    Err(io::Error::other("its symbolic links form a cycle"))
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Opens the file, if there is one, and fails unless this user could write to it in place.
///
/// A rename asks only the folder for permission.
pub(super) fn open(target: &Path) -> io::Result<Option<File>> {
    let open = || match fs::metadata(target)? {
        found if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        // Root could open it, but version control uses this to mean "not checked out".
        found if found.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        _ => File::options().read(true).write(true).open(target),
    };
    match patiently(system::is_held, open) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Fails unless the file has this content.
pub(super) fn check_content(target: &Path, expected: &[u8]) -> io::Result<()> {
    // An editor takes no lock, so it may write while the content is compared.
    let stamp = || fs::metadata(target).map(|found| (found.len(), found.modified().ok()));
    let compare = || {
        let before = stamp()?;
        Ok(has_content(File::open(target)?, expected)? && stamp()? == before)
    };
    match compare() {
        Ok(true) => Ok(()),
        Err::<_, io::Error>(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Err(io::Error::other(
            "another program has changed it since it was read; run the command again",
        )),
    }
}

fn has_content(file: File, mut expected: &[u8]) -> io::Result<bool> {
    let mut file = BufReader::with_capacity(1 << 16, file);
    loop {
        let part = file.fill_buf()?;
        let length = part.len();
        match expected.strip_prefix(part) {
            Some(rest) if length > 0 => expected = rest,
            rest => return Ok(rest.is_some_and(<[u8]>::is_empty)),
        }
        file.consume(length);
    }
}
