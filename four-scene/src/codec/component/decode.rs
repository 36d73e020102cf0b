//! From any payload to a live component: migrations, leniency, and keeping what is unknown.

use std::borrow::Cow;

use super::column::KeptFields;
use super::{Column, Payload};
use crate::base::error::{DiagnosticKind, Step};
use crate::base::id::{Labels, Slot};
use crate::codec::json::Json;
use crate::codec::wire::{
    Body, Context, DecodeState, Decoded, Decoder, Discard, Encoder, KeptData, Problem, Shape,
    decode_keeping,
};

/// The working state of both directions, reused from value to value.
pub(crate) struct Codec {
    pub encoder: Encoder,
    pub decoding: DecodeState,
}

impl Codec {
    pub fn new(context: &Context, max_nesting: usize) -> Self {
        Self {
            encoder: Encoder::new(context.clone(), max_nesting),
            decoding: DecodeState::new(context.clone(), max_nesting),
        }
    }
}

impl Column {
    /// Decodes a component for `slot`, which must not have one, and returns the warnings. If there
    /// are errors instead, nothing has changed.
    ///
    /// Only a lenient type may be given a payload of a newer version.
    pub fn decode_payload(
        &mut self,
        slot: Slot,
        payload: &Payload,
        codec: &mut Codec,
        labels: &mut Labels,
    ) -> Result<Vec<Problem>, Vec<Problem>> {
        let info = self.info;
        let mut migration_warning = None;
        let current = match payload.version < info.version() {
            true => info.migrate(payload.version, &payload.json, codec.decoding.max_nesting).map(
                |migrated| {
                    migration_warning = migrated.warning;
                    Cow::Owned(migrated.json)
                },
            ),
            false => Ok(Cow::Borrowed(&payload.json)),
        };
        let mut decoded = match current {
            Ok(json) if info.is_lenient => self.decode_what_fits(slot, json, codec, labels),
            Ok(json) => self.decode_json(slot, &json, codec, labels),
            Err(problem) if info.is_lenient => self.decode_defaults(slot, vec![problem], codec),
            Err(problem) => Err(vec![problem]),
        }?;
        decoded.warnings.extend(migration_warning);
        if payload.version > info.version() {
            self.note_newer_version(payload, &mut decoded);
        }
        if let Some(mut kept_data) = decoded.kept_data {
            let row = self.holders().len() - 1;
            // A component that cannot be encoded will fail its save, whatever it is anchored to.
            if let Ok((loaded, _)) = self.live(row).payload(&mut codec.encoder, labels) {
                kept_data.anchor(&loaded.json, decoded.is_faithful);
            }
            codec.encoder.clear();
            let version = payload.version.max(info.version());
            self.kept.insert(slot, KeptFields { kept_data, version });
        }
        Ok(decoded.warnings)
    }

    fn decode_json(
        &mut self,
        slot: Slot,
        json: &Json,
        codec: &mut Codec,
        labels: &mut Labels,
    ) -> Result<Decoded, Vec<Problem>> {
        let (shape, is_lenient) = (self.info.shape(), self.info.is_lenient);
        decode_keeping(shape, json, is_lenient, labels, &mut codec.decoding, &mut |decoder| {
            self.remove(slot);
            self.decode(slot, decoder)
        })
    }

    /// Conforming falls back on defaults by itself. What a validator or a codec then refuses is
    /// taken out a field at a time.
    fn decode_what_fits(
        &mut self,
        slot: Slot,
        mut json: Cow<'_, Json>,
        codec: &mut Codec,
        labels: &mut Labels,
    ) -> Result<Decoded, Vec<Problem>> {
        let mut refused = Vec::new();
        loop {
            match self.decode_json(slot, &json, codec, labels) {
                Ok(mut decoded) => {
                    decoded.warnings.extend(refused.into_iter().map(Problem::defaulted));
                    return Ok(decoded);
                }
                // Nothing is lost by reading `null` as the defaults.
                Err(_) if *json == Json::Null => return self.decode_defaults(slot, refused, codec),
                Err(errors) => {
                    let is_reduced = remove_culprit(self.info.shape(), json.to_mut(), &errors[0]);
                    refused.extend(errors);
                    if !is_reduced {
                        return self.decode_defaults(slot, refused, codec);
                    }
                }
            }
        }
    }

    fn decode_defaults(
        &mut self,
        slot: Slot,
        reasons: Vec<Problem>,
        codec: &mut Codec,
    ) -> Result<Decoded, Vec<Problem>> {
        let bytes = self.info.shape().all_defaults(codec.decoding.max_nesting);
        match self.decode(slot, &mut Decoder::of_conformed(&bytes, &mut codec.decoding)) {
            Ok(()) => Ok(Decoded {
                warnings: reasons.into_iter().map(Problem::defaulted).collect(),
                ..Decoded::default()
            }),
            Err(fault) => Err(reasons.into_iter().chain([fault.into()]).collect()),
        }
    }

    fn note_newer_version(&self, payload: &Payload, decoded: &mut Decoded) {
        let discards = match self.info.shape() {
            Shape::Struct(named, _) | Shape::Enum(named, _) => {
                matches!(named.discard, Discard::All)
            }
            _ => false,
        };
        decoded.kept_data = (!discards).then(|| KeptData::whole(&payload.json));
        let fate = if discards {
            "the rest is dropped"
        } else {
            "all of it is kept until the component is edited"
        };
        let (theirs, ours) = (payload.version, self.info.version());
        let message = format!(
            "version {theirs} is newer than this build's {ours}; what fits is read, and {fate}"
        );
        decoded.warnings.retain(|warning| warning.kind != DiagnosticKind::UnknownData);
        decoded.warnings.insert(0, Problem::new(DiagnosticKind::NewerVersion, message).about_key());
    }
}

/// Removes the top-level field that `problem` lies in, and says whether there was one.
fn remove_culprit(shape: &Shape, json: &mut Json, problem: &Problem) -> bool {
    let (Shape::Struct(_, Body::Fields(fields)), Json::Object(members), Some(Step::Key(name))) =
        (shape, json, problem.path.0.first())
    else {
        return false;
    };
    let before = members.len();
    if let Some(field) = fields.iter().find(|field| field.answers_to(name)) {
        members.retain(|(key, _)| !field.answers_to(key));
    }
    members.len() < before
}
