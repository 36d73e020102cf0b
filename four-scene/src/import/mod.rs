//! Reading other tools' documents. `docs/import.md` says what becomes of each part.
//!
//! An importer only translates: it builds a graph whose components are payloads, which then go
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
use crate::base::error::Result;
use crate::format::{Foreign, LoadRules, Reading, Unfinished};
use draft::Draft;
use source::{Source, Value};

/// What an importer is given beside the content.
#[derive(Clone, Copy)]
struct Rules<'r> {
    load: LoadRules<'r>,
    reading: &'r Reading<'r>,
}

impl<'r> std::ops::Deref for Rules<'r> {
    type Target = LoadRules<'r>;

    fn deref(&self) -> &Self::Target {
        &self.load
    }
}

pub(crate) fn read<'r, 't>(
    foreign: Foreign<'t>,
    load: LoadRules<'r>,
    reading: &'r Reading<'r>,
) -> Result<Unfinished<'r, 't>> {
    let rules = Rules { load, reading };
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

/// Loads the graph that `translate` builds from a text's top value.
fn read_json<'r, 't>(
    text: &'t str,
    rules: Rules<'r>,
    translate: impl FnOnce(&mut Draft, Value<'_>) -> Result<()>,
) -> Result<Unfinished<'r, 't>> {
    let source = Source::parse(text).map_err(|error| error.into_error(text))?;
    rules.budget.charge_content(source.top().index_size())?;
    let mut draft = Draft::new(&source, rules);
    let translated = translate(&mut draft, source.top());
    drop(source);
    draft.finish(translated, text, rules)
}
