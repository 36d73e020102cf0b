//! The parts of a file beside its nodes and globals.

use std::sync::Arc;

use super::comments::Comments;
use super::held_state::HeldState;
use crate::base::error::{DiagnosticKind, Error, Result, ValuePath};
use crate::codec::json::{Json, Members};
use crate::model::rig::Rigs;

/// The key in `meta` that says which of the application's migrations a file has had.
pub(crate) const SAVE_VERSION: &str = "save_version";

#[derive(Clone, Debug, Default)]
pub(crate) struct Sections {
    pub meta: Option<Json>,
    /// Where setting `meta` has left no place for unknown data, which saving reports.
    pub lost_from_meta: Vec<ValuePath>,
    pub rigs: Rigs,
    /// `$schema`, and the sections that this build does not know.
    pub others: Members,
    /// The save version that the content is at, unless it was made by this build. It is held apart
    /// from `meta` so that replacing that cannot make a migration run twice.
    pub save_version: Option<u32>,
    pub comments: Arc<Comments>,
    /// Whether the loaded text had nodes without an `id`.
    pub lacked_ids: bool,
    /// How many times the loaded file repeated a long `base`. A save that repeats no more keeps them so.
    pub repeated_bases: usize,
    /// Whether a `state` section was applied. Only a document has that among `others`.
    pub was_snapshot: bool,
    pub held_state: HeldState,
}

impl Sections {
    /// A copy of the parts that a plain save writes. It shares the skins, clips and assets.
    pub fn as_filed(&self) -> Self {
        let (meta, rigs, others) = (self.meta.clone(), self.rigs.clone(), self.others.clone());
        Self { meta, rigs, others, save_version: self.save_version, ..Self::default() }
    }

    /// `meta` as it is written. `current_version` is the save version of content that is new.
    pub fn stamped_meta(&self, meta: Option<&Json>, current_version: u32) -> Result<Option<Json>> {
        let version = self.save_version.unwrap_or(current_version);
        if version == 1 || save_version_in(meta) == Some(version) {
            return Ok(meta.cloned());
        }
        let Json::Object(mut members) = meta.cloned().unwrap_or(Json::Object(Vec::new())) else {
            let message = format!("`meta` has to be an object, to hold \"{SAVE_VERSION}\"");
            return Err(Error::new(DiagnosticKind::InvalidValue, message));
        };
        let stamp = Json::Number(version.to_string().into());
        match members.iter_mut().find(|(key, _)| key == SAVE_VERSION) {
            Some((_, stale)) => *stale = stamp,
            None => members.insert(0, (SAVE_VERSION.into(), stamp)),
        }
        Ok(Some(Json::Object(members)))
    }
}

/// The save version that `meta` states, or `None` if what it states is not one.
pub(crate) fn save_version_in(meta: Option<&Json>) -> Option<u32> {
    match meta.and_then(|meta| meta.get(SAVE_VERSION)) {
        Some(stated) => stated.as_u32().filter(|&version| version > 0),
        None => Some(1),
    }
}
