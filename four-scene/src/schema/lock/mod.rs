//! The lock: a committed record of what saved scenes may hold, against which types are checked.
//!
//! ```text
//! Registry --describe--> Lock <--read, write--> text
//!                          |
//!                 components, values, members: do the old lock's values load as the new one's?
//! ```
//!
//! A lock records all that a build reads, not only what it writes. A build that reads all of that
//! therefore reads the files of every earlier one, and no list of past releases is needed.

mod assert;
mod breaks;
mod components;
mod describe;
mod lineage;
mod lines;
mod members;
mod model;
mod read;
mod review;
mod site;
mod values;
mod write;

use std::path::Path;

pub use assert::assert_compatible;
use breaks::Break;
use review::Review;

use crate::base::error::{Diagnostic, Error, Result};
use crate::format::Registry;

impl Registry {
    /// As [`assert_compatible`], for this registry and without a panic. It never writes, and reads no
    /// environment variable.
    ///
    /// Returns a warning for each safe change that the lock does not record yet.
    ///
    /// ```
    /// use four_scene::{Registry, SceneComponent};
    ///
    /// #[derive(SceneComponent)]
    /// struct Coins(u32);
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let lock = folder.path().join("scene-schema.lock");
    /// let mut registry = Registry::new();
    /// registry.register::<Coins>()?.update_lock(&lock, &[])?;
    /// assert!(registry.check_lock(&lock)?.is_empty());
    ///
    /// let error = Registry::new().check_lock(&lock).unwrap_err();
    /// assert_eq!(error.diagnostics()[0].component(), Some("coins"));
    /// # Ok::<(), four_scene::BoxError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// One diagnostic for each change that would break saved scenes, with its fix. Also if the lock is
    /// missing or malformed.
    pub fn check_lock(&self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let path = path.as_ref();
        let review = Review::of_existing(self, path)?;
        refuse(&review.breaks_except(&[])?, path)?;
        Ok(review.unrecorded())
    }

    /// Creates the lock, or records the safe changes in it.
    ///
    /// `accepted` names the components whose saved values you give up on, as the errors name them.
    /// `"save_version"` accepts a lower [`save_version!`](crate::save_version).
    ///
    /// # Errors
    ///
    /// If a change to any other component would break saved scenes, an accepted name has no break, or
    /// a new lock would be empty. The file is then as it was.
    pub fn update_lock(&self, path: impl AsRef<Path>, accepted: &[&str]) -> Result<()> {
        let path = path.as_ref();
        let review = Review::of_any(self, path)?;
        refuse(&review.breaks_except(accepted)?, path)?;
        review.write()
    }
}

fn refuse(breaks: &[Break], path: &Path) -> Result<()> {
    let diagnostics = breaks.iter().map(Break::to_diagnostic).collect();
    Error::check(diagnostics).map_err(|error| error.in_file(path))
}
