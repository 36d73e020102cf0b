//! What stands in for `disk` where there are no files.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use crate::base::error::Result;

pub(super) fn replace<T>(
    _path: &Path,
    _keeps_backup: bool,
    _original: Option<&[u8]>,
    _write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    Err(super::unwritable(ErrorKind::Unsupported.into()))
}
