//! Reading other tools' documents. `docs/import.md` says what becomes of each part.
//!
//! An importer only translates: it builds a graph whose components are payloads, which then go
//! through the same loader as those of our own files.

#[cfg(feature = "import")]
mod cost;
#[cfg(feature = "import")]
mod digits;
#[cfg(feature = "import")]
mod draft;
#[cfg(feature = "import")]
mod flaw;
mod foreign;
#[cfg(feature = "import")]
mod fourjs;
#[cfg(feature = "import")]
mod fscene;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "import")]
mod holder;
#[cfg(feature = "import")]
mod importers;
#[cfg(feature = "import")]
mod keyframes;
#[cfg(feature = "import")]
mod plain;
#[cfg(feature = "import")]
mod source;

#[cfg(feature = "gltf")]
pub(crate) use self::gltf::named_files;
#[cfg(feature = "cli")]
pub(crate) use self::gltf::{NamedFile, with_named_files};
#[cfg(feature = "import")]
use draft::Draft;
pub(crate) use foreign::Foreign;
#[cfg(feature = "import")]
pub(crate) use importers::read;
#[cfg(feature = "import")]
use importers::{Rules, read_json};

#[cfg(not(feature = "import"))]
pub(crate) fn read<T, R>(
    foreign: Foreign<'_>,
    _rules: R,
    _: &crate::format::Reading<'_>,
) -> crate::base::error::Result<T> {
    Err(foreign.unsupported())
}
