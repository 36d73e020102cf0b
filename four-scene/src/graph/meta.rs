//! `meta` as a value of the application's type.

use std::borrow::Cow;

use foldhash::HashSet;

use super::Graph;
use crate::base::error::{DiagnosticKind, Place, Result};
use crate::base::id::Labels;
use crate::base::limits::Limits;
use crate::codec::json::{Json, marks};
use crate::codec::value::{SceneValue, decode_section, encode_json, in_section};
use crate::codec::wire::{
    Body, ConformRules, Context, DecodeState, KeptData, Problem, Shape, conform, decode_keeping,
};
use crate::model::{SAVE_VERSION, save_version_in};

const META: &[Place<'_>] = &[Place::Key("meta")];

pub(crate) fn decode_meta<T: SceneValue>(
    meta: &Json,
    context: &Context,
    limits: &Limits,
) -> Result<T> {
    decode_section(&unstamped(meta), META, context, limits)
}

/// Without the save version, if that stands beside a mark. A mark has to be alone in its object.
fn unstamped(meta: &Json) -> Cow<'_, Json> {
    match meta.as_object() {
        Some([(stamp, _), mark] | [mark, (stamp, _)])
            if stamp == SAVE_VERSION && marks::version_in(&mark.0).is_some() =>
        {
            Cow::Owned(Json::Object(vec![mark.clone()]))
        }
        _ => Cow::Borrowed(meta),
    }
}

impl Graph {
    fn encode_meta<T: SceneValue>(&self, value: &T) -> Result<Json> {
        encode_json(value, &self.ledger.labels, &self.ledger.context, self.ledger.limits.nesting)
            .map_err(|problem| in_section(problem, META).into())
    }

    /// What the present `meta` holds beyond a `T`, even if the rest of it does not make one, and the
    /// warnings of reading it.
    fn kept_data_of_meta<T: SceneValue>(&self, meta: &Json) -> (Option<KeptData>, Vec<Problem>) {
        let labels = &mut Labels::default();
        let (mut state, mut loaded) =
            (DecodeState::new(self.ledger.context.clone(), self.ledger.limits.nesting), None);
        let decoded =
            decode_keeping(T::__shape(), meta, false, labels, &mut state, &mut |decoder| {
                T::__decode(decoder).map(|value| loaded = self.encode_meta(&value).ok())
            });
        let Some((mut decoded, loaded)) = decoded.ok().zip(loaded) else {
            let conformed =
                conform(T::__shape(), meta, ConformRules::new(state.max_nesting), labels);
            return (conformed.kept_data, conformed.warnings);
        };
        decoded.kept_data.iter_mut().for_each(|it| it.anchor(&loaded, decoded.is_faithful));
        (decoded.kept_data, decoded.warnings)
    }

    /// What a save has to say of the unknown data that `meta` no longer has.
    pub fn meta_losses(&self) -> impl Iterator<Item = Problem> {
        self.ledger
            .sections
            .lost_from_meta
            .iter()
            .map(|path| Problem::not_kept(path.clone()).within(META))
    }

    pub fn set_meta<T: SceneValue>(&mut self, value: &T) -> Result<()> {
        let mut meta = self.encode_meta(value)?;
        if meta.get(SAVE_VERSION).is_some() {
            self.ledger.sections.save_version =
                save_version_in(Some(&meta)).or(self.ledger.sections.save_version);
        }
        if let Some(former) = &self.ledger.sections.meta {
            let (kept_data, warnings) = self.kept_data_of_meta::<T>(&unstamped(former));
            let dropped = warnings.into_iter().filter(|it| it.kind == DiagnosticKind::NotKept);
            let lost = &mut self.ledger.sections.lost_from_meta;
            lost.extend(dropped.map(|warning| warning.path));
            lost.extend(kept_data.into_iter().flat_map(|kept_data| kept_data.restore(&mut meta)));
        }
        // A `meta` that is not a `T` may still have keys that belong to someone else.
        if let (
            Shape::Struct(named, Body::Fields(fields)),
            Json::Object(members),
            Some(Json::Object(former)),
        ) = (T::__shape(), &mut meta, self.ledger.sections.meta.take())
        {
            let is_known = |key: &str| {
                named.discard.drops(key) || fields.iter().any(|field| field.answers_to(key))
            };
            let restored: HashSet<_> = members.iter().map(|(key, _)| key.clone()).collect();
            members.extend(
                former.into_iter().filter(|(key, _)| !is_known(key) && !restored.contains(key)),
            );
        }
        self.ledger.sections.meta = Some(meta);
        Ok(())
    }
}
