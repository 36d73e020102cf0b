//! A system that is neither Unix nor Windows, such as WASI, where std offers no owners or locks.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

pub(super) fn create(path: &Path, _model: Option<&File>) -> io::Result<File> {
    File::create_new(path)
}

pub(super) fn copy_access(model: &File, file: &File, _path: &Path) -> io::Result<()> {
    match file.set_permissions(model.metadata()?.permissions()) {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(()),
        result => result,
    }
}

pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub(super) fn try_lock(_folder: &Path) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}

pub(super) fn is_held(_: &io::Error) -> bool {
    false
}
