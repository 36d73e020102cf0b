//! Handing a document to its importer, with what every importer is given.

use std::io;

use super::draft::Draft;
#[cfg(feature = "gltf")]
use super::gltf;
use super::source::{Source, Value};
use super::{Foreign, fourjs, fscene};
use crate::base::error::Result;
use crate::base::sources::Need;
use crate::format::{LoadRules, Reading, Unfinished};

/// What an importer is given beside the content.
#[derive(Clone, Copy)]
pub(super) struct Rules<'r> {
    pub load: LoadRules<'r>,
    pub reading: &'r Reading<'r>,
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
pub(super) fn read_json<'r, 't>(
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

/// For a format whose files name others.
impl Reading<'_> {
    /// Reads raw bytes from a file that it names.
    pub(super) fn read_bytes(&self, path: &str) -> io::Result<Vec<u8>> {
        self.read_named(path, Need::Bytes { named_by: &self.source })
    }

    pub(super) fn read_prefab(&self, source: &str) -> io::Result<Vec<u8>> {
        self.read_named(source, Need::Prefab)
    }

    fn read_named(&self, path: &str, need: Need<'_>) -> io::Result<Vec<u8>> {
        let source = self.home.resolver_for(&self.source)(path);
        Ok(std::mem::take(&mut self.read(&source, need)?.bytes))
    }
}
