//! The `assets` section. Text spells its bytes in base64, and binary puts them raw after the sections.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use smol_str::ToSmolStr;

use super::loader::unknown_key;
use super::{Loader, Site};
use crate::base::error::Place;
use crate::codec::json::{Json, Scanner};
use crate::codec::wire::{Fault, Problem, Reader};
use crate::model::asset::{ASSETS, AssetCatalog, BYTES, Embedded, EmbeddedAssets, VALUE};

pub(super) fn as_base64(bytes: &[u8]) -> Json {
    Json::String(BASE64.encode(bytes).into())
}

pub(super) fn as_length(bytes: &[u8]) -> Json {
    Json::Number(bytes.len().to_smolstr())
}

fn from_base64(spelled: &Json) -> Result<Arc<[u8]>, Problem> {
    let bytes = spelled.as_str().and_then(|text| BASE64.decode(text).ok());
    bytes.map(Arc::from).ok_or_else(|| Problem::mismatch("a string of base64", spelled))
}

/// Reads what it can of the section into `assets`, and returns what is wrong with the rest.
fn read(
    section: Json,
    assets: &mut EmbeddedAssets,
    mut read_bytes: impl FnMut(&Json) -> Result<Arc<[u8]>, Problem>,
) -> Vec<Problem> {
    let Json::Object(entries) = section else {
        return vec![Problem::mismatch("an object", &section)];
    };
    let mut errors = Vec::new();
    for (key, entry) in entries {
        let Json::Object(mut members) = entry else {
            errors.push(Problem::mismatch("an object", &entry).within(&[Place::Key(&key)]));
            continue;
        };
        let spelled = members.extract_if(.., |(name, _)| name == BYTES).next();
        match spelled.map(|(_, spelled)| read_bytes(&spelled)).transpose() {
            Ok(bytes) => _ = assets.own.insert(key, Arc::new(Embedded { members, bytes })),
            Err(problem) => errors.push(problem.within(&[Place::Key(&key), Place::Key(BYTES)])),
        }
    }
    errors
}

impl Loader<'_> {
    /// Finds a text file's assets ahead of the components that need them. Whatever is wrong with them
    /// is reported when the reader gets there.
    pub(super) fn look_ahead_for_assets(&mut self, text: &str) {
        let catalog = self.rules.context.get::<AssetCatalog>();
        if self.rules.types.is_none() || !catalog.is_some_and(AssetCatalog::has_loaders) {
            return;
        }
        let max_nesting = self.rules.limits.nesting;
        if let Some(section) = find_section(text, max_nesting) {
            let mut assets = EmbeddedAssets::default();
            read(section, &mut assets, from_base64);
            self.codec.decoding.context =
                Arc::new(assets).scoped(self.rules.context, self.rules.limits);
        }
    }

    /// Takes the section from among the others, where a reader has put it.
    pub(super) fn read_text_assets(&mut self) {
        if let Some(section) = self.take_section(ASSETS) {
            for error in read(section, self.graph.ledger.sections.rigs.assets_mut(), from_base64) {
                self.findings.error(Site::default(), error.within(&[Place::Key(ASSETS)]));
            }
            self.codec.decoding.context = self.graph.ledger.context_with_assets();
        }
    }

    /// As [`Self::read_text_assets`], with `input` at the bytes.
    pub(super) fn read_binary_assets(&mut self, input: &mut Reader<'_>) -> Result<(), Fault> {
        let Some(section) = self.take_section(ASSETS) else { return Ok(()) };
        let read_bytes = |length: &Json| match length {
            Json::Number(digits) => Ok(input.take(digits.parse().unwrap_or(usize::MAX))?.into()),
            _ => Err(Problem::mismatch("a length", length)),
        };
        if !read(section, self.graph.ledger.sections.rigs.assets_mut(), read_bytes).is_empty() {
            return Err(Fault::damaged("its embedded assets are malformed"));
        }
        self.codec.decoding.context = self.graph.ledger.context_with_assets();
        Ok(())
    }

    pub(super) fn warn_of_unknown_asset_keys(&mut self) {
        for (key, asset) in &self.graph.ledger.sections.rigs.assets().own {
            for (name, _) in asset.members.iter().filter(|(name, _)| name != VALUE) {
                let problem = unknown_key("field", name, &[VALUE, BYTES]);
                self.findings
                    .warning(Site::default(), problem.within(&[ASSETS, key].map(Place::Key)));
            }
        }
    }
}

fn find_section(text: &str, max_nesting: usize) -> Option<Json> {
    let (mut scanner, mut first) = (Scanner::new(text), true);
    scanner.eat(b'{').then_some(())?;
    while scanner.next_key(&mut first).ok()?? != ASSETS {
        scanner.skip_value().ok()?;
    }
    scanner.value(max_nesting).ok()
}
