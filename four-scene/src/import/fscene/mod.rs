//! flutter_scene's `.fscene` text: a flat pool of nodes by id, each listing its children.

mod form;
mod hierarchy;
mod id;
mod node;
mod pool;

use form::Form::{self, Each, Keys, NodeId, Plain};
use form::WITH_PROPERTIES;
use hierarchy::Hierarchy;
use pool::Pool;

use super::holder::Holder;
use super::source::Value;
use super::{Draft, plain};
use crate::error::{DiagnosticKind, Result, quote};
use crate::host::Node;
use crate::id::Slot;
use crate::json::Json;

const NAMESPACE: &str = "fscene";
/// Version 6 changes the handedness, and is not settled.
const NEWEST_VERSION: u32 = 5;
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

pub(super) fn read(draft: &mut Draft, top: Value<'_>) -> Result<()> {
    let mut document = Holder::new(draft, NAMESPACE, Slot::SCENE, top);
    let Some(version) = document.version("fscene", 1..=NEWEST_VERSION) else { return Ok(()) };
    sections(&mut document, version);
    let pool = Pool::read(&mut document);
    let roots = present(top, "roots").and_then(|roots| document.list(roots));
    let hierarchy = Hierarchy::of(&pool, roots);
    hierarchy.report_unused_links(&mut document, None);
    if !hierarchy.orphans.is_empty() {
        let reference = |&orphan: &usize| plain::node_reference(pool.nodes[orphan].label.clone());
        let orphans = hierarchy.orphans.iter().map(reference);
        document.add_extra("orphans", Json::Array(orphans.collect()));
    }
    document.finish();

    let mut slots = vec![Slot::SCENE; pool.nodes.len()];
    for &(index, parent) in &hierarchy.order {
        let pool::Entry { id, source, .. } = pool.nodes[index];
        let name = source.get("name").and_then(Value::string).unwrap_or_default();
        let parent = parent.map_or(Slot::SCENE, |parent| slots[parent]);
        slots[index] = draft.add_node(Node::new(id, &name), parent)?;
        let mut holder = Holder::new(draft, NAMESPACE, slots[index], source);
        node::read(&mut holder);
        hierarchy.report_unused_links(&mut holder, Some(index));
        if hierarchy.orphans.contains(&index) {
            let message = "no root leads to this node; it becomes a root".to_owned();
            holder.warning(source, DiagnosticKind::Structure, message);
        }
        holder.finish();
    }
    Ok(())
}

pub(super) fn read_container(
    _: &[u8],
    _: crate::format::LoadRules<'_>,
) -> Result<crate::format::Loaded> {
    Err(crate::error::Error::new(DiagnosticKind::Syntax, "an .fsceneb container cannot be read"))
}

/// Keeps all of the top level but the nodes.
fn sections(document: &mut Holder<'_, '_>, version: u32) {
    let top = document.source;
    document.add_extra("handedness", Json::String(handedness(top, version).into()));
    for (key, value) in top.members() {
        match (key, form_of_section(key)) {
            ("nodes" | "roots", _) => {}
            // These would clash with the extras that the import adds.
            ("handedness" | "orphans", _) => document.keep_unknown(key, value, &KEYS),
            (_, Plain) => document.keep_member(key, value, &KEYS),
            (_, form) => {
                let json = form.convert(document, value);
                document.add_extra(key, json);
            }
        }
    }
    for feature in top.get("featuresRequired").into_iter().flat_map(Value::items) {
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

fn form_of_section(key: &str) -> Form {
    const SKY: Form = Keys(&[("source", WITH_PROPERTIES)]);
    match key {
        "resources" => Each(&Keys(&[
            ("properties", form::PROPERTIES),
            ("skybox", SKY),
            ("skyEnvironment", SKY),
        ])),
        "skins" => Each(&Keys(&[("joints", Each(&NodeId)), ("skeleton", NodeId)])),
        "animations" => Each(&Keys(&[("channels", Each(&Keys(&[("target", NodeId)])))])),
        "views" => Each(&Keys(&[("camera", NodeId)])),
        "editor" => Keys(&[("selection", Each(&NodeId))]),
        _ => Plain,
    }
}

/// A member, unless it is `null`, which stands for an absent one.
fn present<'s>(object: Value<'s>, key: &str) -> Option<Value<'s>> {
    object.get(key).filter(|value| !value.is_null())
}
