//! Reading other tools' documents. `docs/import.md` says what becomes of each part.
//!
//! An importer only translates: it builds a host whose components are payloads, which then go
//! through the same loader as those of our own files.

mod draft;
mod fourjs;
mod fscene;
mod holder;
mod plain;
mod source;

use draft::Draft;
use source::Source;

use crate::error::Result;
use crate::format::text::Dialect;
use crate::format::{LoadRules, Loaded};

/// `text` must have been identified as being in `dialect`.
pub(crate) fn read(text: &str, dialect: Dialect, rules: LoadRules<'_>) -> Result<Loaded> {
    let source = Source::parse(text).map_err(|error| error.into_error(text))?;
    let mut draft = Draft::new(&source, rules);
    match dialect {
        Dialect::FourJs => fourjs::read(&mut draft, source.top())?,
        Dialect::Fscene => fscene::read(&mut draft, source.top())?,
        Dialect::Native => return crate::format::text::read(text, rules),
    }
    draft.finish(text, rules)
}
