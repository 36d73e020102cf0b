//! Reading other tools' documents. `docs/import.md` says what becomes of each part.
//!
//! An importer only translates: it builds a host whose components are payloads, which then go
//! through the same loader as those of our own files.

mod cost;
mod digits;
mod draft;
mod flaw;
mod fourjs;
mod fscene;
#[cfg(feature = "gltf")]
mod gltf;
mod holder;
mod keyframes;
mod plain;
mod source;

#[cfg(feature = "gltf")]
pub(crate) use self::gltf::named_files;
use draft::Draft;
use source::{Source, Value};

use crate::error::Result;
use crate::format::{Foreign, LoadRules, Loaded};

pub(crate) fn read(foreign: Foreign<'_>, rules: LoadRules<'_>) -> Result<Loaded> {
    match foreign {
        Foreign::FourJs(text) => read_json(text, rules, fourjs::read),
        Foreign::Fscene(text) => fscene::read_text(text, rules),
        Foreign::Fsceneb(bytes) => fscene::read_container(bytes, rules),
        #[cfg(feature = "gltf")]
        Foreign::Gltf(text) => gltf::read_text(text, rules),
        #[cfg(feature = "gltf")]
        Foreign::Glb(bytes) => gltf::read_binary(bytes, rules),
        #[cfg(not(feature = "gltf"))]
        Foreign::Gltf(_) | Foreign::Glb(_) => Err(foreign.unsupported()),
    }
}

/// Loads the host that `translate` builds from a text's top value.
fn read_json(
    text: &str,
    rules: LoadRules<'_>,
    translate: impl FnOnce(&mut Draft, Value<'_>) -> Result<()>,
) -> Result<Loaded> {
    let source = Source::parse(text).map_err(|error| error.into_error(text))?;
    rules.budget.charge_content(source.top().index_size())?;
    let mut draft = Draft::new(&source, rules);
    let translated = translate(&mut draft, source.top());
    drop(source);
    draft.finish(translated, text, rules)
}
