//! Keeping relative sources true when the file that names them moves.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::paths::{follow, real, source_between};
use super::{Home, resolve};
use crate::base::error::{DiagnosticKind, Error, Result};

/// Rewrites relative sources from one real folder to another.
pub(crate) struct Relocation {
    from: PathBuf,
    to: PathBuf,
}

impl Relocation {
    /// From a scene's folder to `folder`. `None` if they are the same, or one is unknown.
    pub fn of(home: &Home, folder: Option<&Path>) -> Result<Option<Self>> {
        let Some((from, to)) = home.folder.as_deref().zip(folder) else { return Ok(None) };
        let (from, to) = (real(from), real(to));
        if from == to {
            return Ok(None);
        }
        source_between(&to, &from).map(|_| Some(Self { from, to })).map_err(|reason| {
            let message = format!("no relative path leads from here to the prefabs: {reason}");
            Error::new(DiagnosticKind::InvalidArgument, message)
        })
    }

    pub fn apply(&self, source: &str) -> SmolStr {
        let relative = resolve("", source);
        if relative.starts_with('/') {
            return source.into();
        }
        // Only a source that names a drive has no way there, and no folder could read that one.
        source_between(&self.to, &follow(&self.from, &relative)).unwrap_or_else(|_| source.into())
    }
}
