//! A new file, until it takes its name.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::{Builder, TempPath};

use super::patience::patiently;
use super::system;
use super::target::folder_of;

/// A file that is removed again unless it is renamed.
pub(super) struct Temporary(TempPath);

impl Temporary {
    /// Creates it in the folder of `target`, with the owner, access and attributes of `model`.
    pub fn beside(target: &Path, model: Option<&File>) -> io::Result<(Self, File)> {
        // Not made from the target's name, which may be as long as a name can be.
        let created = (Builder::new().prefix(".four-scene-").suffix(".tmp"))
            .make_in(folder_of(target), |path| system::create(path, model))
            .map_err(|error| match error.kind() {
                // The system's "no such file" is baffling for a file that is about to be made.
                ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
                _ => error,
            })?;
        if let Some(model) = model {
            system::copy_access(model, created.as_file(), created.path())?;
        }
        let (file, path) = created.into_parts();
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// `check` has the last word before each attempt.
    pub fn rename_to(mut self, name: &Path, check: impl Fn() -> io::Result<()>) -> io::Result<()> {
        // On Windows, tempfile's `persist` clears the attributes and cannot replace an open file.
        patiently(system::is_held, || check().and_then(|()| fs::rename(&self.0, name)))?;
        self.0.disable_cleanup(true);
        Ok(())
    }
}
