//! The parts of the top level that are neither nodes, assets nor rigs.

use super::form::Form::{self, Each, Keys, NodeId, Plain, ResourceId};
use super::items;
use super::names::Ids;
use crate::base::error::{DiagnosticKind, quote};
use crate::codec::json::Json;
use crate::import::holder::Holder;
use crate::import::source::Value;

const FEATURES: [&str; 4] = ["skinning", "prefabInstances", "streaming", "renderTextures"];
const KEYS: [&str; 15] = [
    "fscene",
    "documentId",
    "featuresUsed",
    "featuresRequired",
    "generator",
    "payloadSource",
    "stage",
    "resources",
    "nodes",
    "roots",
    "skins",
    "animations",
    "payloads",
    "views",
    "editor",
];
const VIEWS: Form = Each(&Keys(&[("camera", NodeId), ("target", ResourceId)]));

pub(super) fn read(document: &mut Holder<'_, '_>, ids: Ids<'_>, version: u32) {
    let top = document.source;
    document.add_extra("handedness", Json::String(handedness(top, version).into()));
    for (key, value) in top.members() {
        match (key, form_of(key)) {
            ("nodes" | "roots" | "resources" | "payloads" | "skins" | "animations", _) => {}
            ("views", _) if value.is_null() => {}
            ("views", _) if document.list(value).is_some() => {
                let views = VIEWS.convert(document, ids, value);
                document.add_component("fscene:views".into(), views, value);
            }
            // These would clash with the extras that the import adds.
            ("handedness" | "orphans", _) => document.keep_unknown(key, value, &KEYS),
            (_, Plain) => document.keep_member(key, value, &KEYS),
            (_, form) => {
                let json = form.convert(document, ids, value);
                document.add_extra(key, json);
            }
        }
    }
    for feature in items(top, "featuresRequired") {
        if let Some(name) = feature.string().filter(|name| !FEATURES.contains(&name.as_str())) {
            let message = format!(
                "the file requires the unknown feature {}, so it may not mean what it seems to",
                quote(&name)
            );
            document.warning(feature, DiagnosticKind::UnknownData, message);
        }
    }
}

/// Only version 1 had a choice.
fn handedness(top: Value<'_>, version: u32) -> &'static str {
    let stated = || top.get("stage")?.get("handedness")?.string();
    if version > 1 || stated().as_deref() == Some("left") { "left" } else { "right" }
}

fn form_of(key: &str) -> Form {
    match key {
        "stage" => Keys(&[("environmentRef", ResourceId)]),
        "editor" => Keys(&[("selection", Each(&NodeId))]),
        _ => Plain,
    }
}
