//! Where a file that is being imported lies.

use std::io::{self, ErrorKind};
use std::mem::take;

#[cfg(feature = "gltf")]
use smol_str::SmolStr;

use crate::files::Reading;
use crate::format::Location;
use crate::sources::Need;

impl Location for Reading<'_> {
    #[cfg(feature = "gltf")]
    fn source(&self) -> SmolStr {
        let rooted =
            Some(&self.source).filter(|it| !it.is_empty()).and_then(|it| self.home.rooted(it));
        rooted.unwrap_or_else(|| self.source.clone())
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let source = self.home.resolver_for(&self.source)(path);
        Ok(take(&mut self.read(&source, Need::Bytes { named_by: &self.source })?.bytes))
    }

    fn read_prefab(&self, source: &str) -> io::Result<Vec<u8>> {
        Ok(take(&mut self.read(&self.home.resolver_for(&self.source)(source), Need::Prefab)?.bytes))
    }
}

/// That of content which is in memory already, and names no file that is still to be read.
pub(super) struct Nowhere;

impl Location for Nowhere {
    #[cfg(feature = "gltf")]
    fn source(&self) -> SmolStr {
        SmolStr::default()
    }

    fn read(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(ErrorKind::NotFound.into())
    }

    fn read_prefab(&self, source: &str) -> io::Result<Vec<u8>> {
        self.read(source)
    }
}
