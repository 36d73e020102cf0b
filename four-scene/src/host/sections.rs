//! The parts of a file beside its nodes and globals.

use foldhash::{HashMap, HashSet};

use crate::error::{Diagnostic, DiagnosticKind, Error, Place, Result};
use crate::id::Labels;
use crate::json::{Json, Members};
use crate::rig::Rigs;
use crate::value::SceneValue;
use crate::wire::{
    Body, Context, DecodeState, Decoder, Encoder, Layout, Leftover, Problem, Reader, Shape,
    Unpacker, conform,
};

use super::Host;
use super::held_state::HeldState;

/// The key in `meta` that says which of the application's migrations a file has had.
pub(crate) const SAVE_VERSION: &str = "save_version";

#[derive(Clone, Debug, Default)]
pub(crate) struct Sections {
    pub meta: Option<Json>,
    pub rigs: Rigs,
    /// `$schema`, and the sections that this build does not know.
    pub others: Members,
    /// The save version that the content is at, unless it was made by this build. It is held apart
    /// from `meta` so that replacing that cannot make a migration run twice.
    pub save_version: Option<u32>,
    /// Whether the loaded text had comments, which no save can write.
    pub had_comments: bool,
    /// Whether a `state` section was applied. Only a document has that among `others`.
    pub was_snapshot: bool,
    pub held_state: HeldState,
}

impl Sections {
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

pub(crate) fn decode_meta<T: SceneValue>(
    meta: &Json,
    context: &Context,
    max_nesting: usize,
) -> Result<T> {
    let conformed = conform(T::__shape(), meta, false, &HashMap::default(), &mut Labels::default());
    Error::check(conformed.errors.into_iter().map(in_meta).collect())?;
    let mut state = DecodeState::new(context.clone(), max_nesting);
    T::__decode(&mut Decoder::of_conformed(&conformed.bytes, &mut state))
        .map_err(|fault| in_meta(fault.into()).into())
}

fn in_meta(problem: Problem) -> Diagnostic {
    let problem = problem.within(&[Place::Key("meta")]);
    let mut diagnostic = Diagnostic::new(problem.kind, problem.message);
    diagnostic.field = Some(problem.path.to_string());
    diagnostic
}

impl Host {
    fn encode_meta<T: SceneValue>(&self, value: &T) -> Result<Json> {
        let mut encoder = Encoder::new(self.context.clone(), self.limits.nesting);
        let layout = Layout::of(T::__shape());
        let unpacker = Unpacker::new(&layout, &self.tree.labels, self.limits.nesting);
        let meta = value
            .__encode(&mut encoder)
            .and_then(|()| unpacker.json(&mut Reader::new(&encoder.bytes)));
        meta.map_err(|fault| in_meta(fault.into()).into())
    }

    /// What the present `meta` holds beyond a `T`, if it is one.
    fn meta_leftover<T: SceneValue>(&self) -> Option<Leftover> {
        let meta = self.sections.meta.as_ref()?;
        let labels = &mut Labels::default();
        let mut leftover =
            conform(T::__shape(), meta, false, &HashMap::default(), labels).leftover?;
        let loaded: T = decode_meta(meta, &self.context, self.limits.nesting).ok()?;
        leftover.anchor(&self.encode_meta(&loaded).ok()?);
        Some(leftover)
    }

    pub fn set_meta<T: SceneValue>(&mut self, value: &T) -> Result<()> {
        let mut meta = self.encode_meta(value)?;
        if meta.get(SAVE_VERSION).is_some() {
            self.sections.save_version =
                save_version_in(Some(&meta)).or(self.sections.save_version);
        }
        if let Some(leftover) = self.meta_leftover::<T>() {
            leftover.restore(&mut meta);
        }
        // A `meta` that is not a `T` may still have keys that belong to someone else.
        if let (
            Shape::Struct(named, Body::Fields(fields)),
            Json::Object(members),
            Some(Json::Object(former)),
        ) = (T::__shape(), &mut meta, self.sections.meta.take())
        {
            let is_known = |key: &str| {
                named.discard.drops(key) || fields.iter().any(|field| field.answers_to(key))
            };
            let restored: HashSet<_> = members.iter().map(|(key, _)| key.clone()).collect();
            members.extend(
                former.into_iter().filter(|(key, _)| !is_known(key) && !restored.contains(key)),
            );
        }
        self.sections.meta = Some(meta);
        Ok(())
    }
}
