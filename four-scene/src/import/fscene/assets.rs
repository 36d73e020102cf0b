//! Resources and payloads, which become embedded assets.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::SmolStr;

use super::container::{Blobs, Container};
use super::form::Form::{self, AssetPath, Keys, PayloadId, Plain};
use super::form::PROPERTIES;
use super::id::LocalId;
use super::names::{AssetPool, Names};
use super::present;
use crate::base::error::{DiagnosticKind, Error, Result, quote};
use crate::base::limits::too_deep;
use crate::codec::json::{Json, set_member};
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::import::{Rules, cost};
use crate::model::asset::{Embedded, VALUE};

/// From this version on, front faces are counter-clockwise unless a geometry says otherwise.
const COUNTER_CLOCKWISE: u32 = 5;
const LEGACY_WINDING: &str = "legacyWinding";
/// The section and the entry enclose an asset's value.
const VALUE_DEPTH: usize = 2;

const SKY: Form = Keys(&[("source", Keys(&[("ref", AssetPath), ("properties", PROPERTIES)]))]);
const RESOURCE: Form = Keys(&[
    ("vertices", PayloadId),
    ("indices", PayloadId),
    ("morphTargets", Keys(&[("deltas", PayloadId)])),
    ("payload", PayloadId),
    ("ref", AssetPath),
    ("properties", PROPERTIES),
    ("environment", Keys(&[("ref", AssetPath), ("payload", PayloadId)])),
    ("skybox", SKY),
    ("skyEnvironment", SKY),
]);

pub(super) type Bytes = BTreeMap<LocalId, Arc<[u8]>>;

pub(super) struct Assets<'s> {
    resources: Vec<(LocalId, Value<'s>)>,
    payloads: Vec<(LocalId, Value<'s>)>,
}

impl<'s> Assets<'s> {
    /// Gives each asset its key, which ends in its id as flutter_scene writes that.
    pub fn name(document: &mut Holder<'_, 's>, names: &mut Names) -> Self {
        let assets =
            Self { resources: document.pool("resources"), payloads: document.pool("payloads") };
        for &(id, resource) in &assets.resources {
            names.assets.insert((AssetPool::Resources, id), resource_key(names, id, resource));
        }
        for &(id, _) in &assets.payloads {
            names.assets.insert((AssetPool::Payloads, id), payload_key(names, id));
        }
        assets
    }

    pub fn embed(&self, document: &mut Holder<'_, 's>, names: &Names, version: u32, bytes: &Bytes) {
        for &(id, source) in &self.resources {
            if source.is_object() && prefix_of(source).is_none() {
                let message = "unknown kind of resource; it is embedded, but its ids may not \
                               have become references";
                document.warning(source, DiagnosticKind::UnknownData, message.to_owned());
            }
            let mut json = RESOURCE.convert(document, names.ids(), source);
            let is_legacy = version < COUNTER_CLOCKWISE && present(source, "indices").is_some();
            if let Json::Object(members) = &mut json
                && is_legacy
            {
                set_member(members, LEGACY_WINDING, Json::Bool(true));
            }
            embed_value(document, resource_key(names, id, source), source, json, None);
        }
        for &(id, source) in &self.payloads {
            let (json, bytes) = (Plain.convert(document, names.ids(), source), bytes.get(&id));
            let stated = source.get("length").and_then(Value::number);
            if let Some((stated, bytes)) = stated.zip(bytes)
                && stated.parse() != Ok(bytes.len())
            {
                let message =
                    format!("its length is given as {stated}, and it has {} bytes", bytes.len());
                document.warning(source, DiagnosticKind::InvalidValue, message);
            }
            embed_value(document, payload_key(names, id), source, json, bytes.cloned());
        }
    }

    /// The bytes that the container has, and the others from the file that `payloadSource` names.
    pub fn bytes(
        &self,
        document: &mut Holder<'_, 's>,
        names: &Names,
        container: Option<&Container<'_>>,
        rules: Rules<'_>,
    ) -> Result<Bytes> {
        let mut bytes = match container {
            Some(container) => self.own_bytes(document, names, container)?,
            None => Bytes::new(),
        };
        let missing = |bytes: &Bytes| -> Vec<_> {
            self.payloads.iter().copied().filter(|(id, _)| !bytes.contains_key(id)).collect()
        };
        let mut reason = "the file has no `payloadSource`".to_owned();
        if let Some(value) = present(document.source, "payloadSource")
            && let Some(source) = document.expect(value, "a path", Value::string)
            && !missing(&bytes).is_empty()
        {
            match document.read_file(rules.reading, value, "`payloadSource`", &source) {
                None => return Ok(bytes),
                Some(Ok(file)) => {
                    let spending = &document.draft.spending;
                    let blobs = Container::parse(&file).and_then(|it| it.blobs(spending));
                    let mut found = blobs.map_err(|error| in_sidecar(&source, &error))?.by_id;
                    let wanted = missing(&bytes).into_iter();
                    bytes.extend(wanted.filter_map(|(id, _)| found.remove_entry(&id)));
                    reason = format!("{} lacks them", quote(&source));
                }
                Some(Err(error)) => reason = format!("{} cannot be read: {error}", quote(&source)),
            }
        }
        if let missing @ [(_, first), ..] = &missing(&bytes)[..] {
            let (count, all) = (missing.len(), self.payloads.len());
            let message = format!(
                "{count} of the {all} payloads have no bytes, since {reason}; any skin or channel \
                 that needs one is only kept among the extras"
            );
            document.warning(*first, DiagnosticKind::DanglingReference, message);
        }
        Ok(bytes)
    }

    /// Embeds what no payload describes too, so that nothing in the container is lost.
    fn own_bytes(
        &self,
        document: &mut Holder<'_, 's>,
        names: &Names,
        container: &Container<'_>,
    ) -> Result<Bytes> {
        let Blobs { by_id: mut undescribed, unused } = container.blobs(&document.draft.spending)?;
        document.draft.spending.embed(container.surplus.len() as u64)?;
        let described = self.payloads.iter().filter_map(|(id, _)| undescribed.remove_entry(id));
        let described = described.collect();
        let mut keep = |key: SmolStr, bytes, what: String| {
            let message = format!("{what}; it is embedded as {}", quote(&key));
            document.warning(document.source, DiagnosticKind::UnknownData, message);
            document.draft.graph.edit_embedded(&key, |asset| asset.bytes = Some(bytes));
        };
        for (id, bytes) in undescribed {
            keep(payload_key(names, id), bytes, format!("no payload describes the blob {id}"));
        }
        for chunk in unused {
            let (kind, offset) = (chunk.kind.escape_ascii(), chunk.offset);
            let key = names.asset_key(format_args!("{kind}@{offset}"));
            keep(key, chunk.data.into(), format!("the {kind} chunk at byte {offset} is not used"));
        }
        if !container.surplus.is_empty() {
            let what = format!("the container has a trailer of {} bytes", container.surplus.len());
            keep(names.asset_key("trailer"), container.surplus.into(), what);
        }
        Ok(described)
    }
}

/// `None` if the resource is of no kind that we know.
fn prefix_of(resource: Value<'_>) -> Option<&'static str> {
    Some(match resource.get("kind")?.string()?.as_str() {
        "geometry" => "geo",
        "material" => "mat",
        "texture" => "tex",
        "renderTexture" => "rt",
        "environment" => "env",
        _ => return None,
    })
}

fn resource_key(names: &Names, id: LocalId, resource: Value<'_>) -> SmolStr {
    names.asset_key(format_args!("{}:{id}", prefix_of(resource).unwrap_or("id")))
}

fn payload_key(names: &Names, id: LocalId) -> SmolStr {
    names.asset_key(format_args!("chunk:{id}"))
}

fn embed_value<'s>(
    document: &mut Holder<'_, 's>,
    key: SmolStr,
    source: Value<'s>,
    json: Json,
    bytes: Option<Arc<[u8]>>,
) {
    let limit = document.draft.limits.nesting;
    if json.nesting() + VALUE_DEPTH > limit {
        return document.error(source, DiagnosticKind::Limit, too_deep(limit));
    }
    if document.object(source).is_some() && document.charge(source, cost::of_json(&json)).is_some()
    {
        let embedded = Embedded { members: vec![(VALUE.into(), json)], bytes };
        document.draft.graph.edit_embedded(&key, |asset| *asset = embedded);
    }
}

fn in_sidecar(source: &str, error: &Error) -> Error {
    let reason = error.first_message();
    Error::new(error.kind(), format!("in the `payloadSource` {}: {reason}", quote(source)))
}
