//! What a model says about itself, and its scenes.

use super::authored::{self, Names};
use super::clips::POINTER;
use super::hierarchy::Hierarchy;
use super::model::{
    LIGHTS, Model, extension, invalid, is_for_renderers, keep_rest, name_of, optional_items,
    warn_of_misplaced_components,
};
use super::node::VISIBILITY;
use crate::base::error::{DiagnosticKind, quote};
use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::import::{cost, plain};

const KEPT: [&str; 4] = ["asset", "extensionsUsed", "extensionsRequired", "extras"];
const IMPORTED: [&str; 8] =
    ["animations", "cameras", "meshes", "nodes", "scene", "scenes", "skins", LIGHTS];
/// A renderer finds these in the model, by way of a mesh's key.
const LEFT_IN_THE_MODEL: [&str; 7] =
    ["accessors", "bufferViews", "buffers", "images", "materials", "samplers", "textures"];

pub(super) fn check_version(document: &mut Holder<'_, '_>) -> Option<()> {
    let asset = document.required(document.source, "asset")?;
    let asset = document.object(asset)?;
    let stated = document.required(asset, "version")?;
    // A later 2.x can be read as 2.0, unless it says otherwise.
    let (source, needed) = asset.get("minVersion").map_or((stated, false), |it| (it, true));
    let version = document.expect(source, "a version such as \"2.0\"", |version| {
        let text = version.string()?;
        let (major, minor) = text.split_once('.')?;
        major.parse::<u32>().ok().zip(minor.parse::<u32>().ok())
    })?;
    let message =
        format!("the file needs glTF {}.{}, and only 2.0 is imported", version.0, version.1);
    match version {
        (2, minor) if minor == 0 || !needed => Some(()),
        (..2, _) => invalid(document, source, message),
        _ => {
            document.error(source, DiagnosticKind::NewerVersion, message);
            None
        }
    }
}

pub(super) fn read<'s>(
    document: &mut Holder<'_, 's>,
    model: &Model<'s>,
    hierarchy: &Hierarchy,
    ids: &[NodeId],
    names: &Names<'_>,
) {
    let top = document.source;
    for (key, value) in top.members().filter(|(key, _)| KEPT.contains(key)) {
        document.add_extra(key, document.plain(value));
    }
    warn_of_required_extensions(document);
    let materials = top.get("materials").into_iter().flat_map(Value::items);
    for extras in materials.chain([top]).filter_map(|it| it.get("extras")) {
        warn_of_misplaced_components(document, extras);
    }
    let mut scenes = Vec::new();
    for (index, (&source, roots)) in model.scenes.items.iter().zip(&hierarchy.scenes).enumerate() {
        if document.charge(source, cost::ENTRY).is_none() {
            return;
        }
        let is_default = hierarchy.default_scene == Some(index);
        let roots = roots.iter().map(|&root| reference(document, source, ids[root])).collect();
        let mut scene = vec![
            ("name".into(), Json::String(name_of(source))),
            ("default".into(), Json::Bool(is_default)),
            ("nodes".into(), Json::Array(roots)),
        ];
        if let Some(extras) = source.get("extras") {
            let rest = if is_default {
                authored::read(document, model, names, extras, &[])
            } else {
                warn_of_misplaced_components(document, extras);
                authored::other_extras(document, extras, &[])
            };
            scene.extend(rest.map(|rest| ("extras".into(), rest)));
        }
        document.optional(source, |document| document.object(source));
        keep_rest(document, source, &["nodes", "extras"]);
        scenes.push(Json::Object(scene));
    }
    document.add_extra("scenes", Json::Array(scenes));
    extension(top, LIGHTS).into_iter().for_each(|it| keep_rest(document, it, &["lights"]));
    keep_rest(document, top, &[&KEPT[..], &IMPORTED, &LEFT_IN_THE_MODEL].concat());
}

/// The reference to a node that `cause` makes.
pub(super) fn reference<'s>(document: &mut Holder<'_, 's>, cause: Value<'s>, node: NodeId) -> Json {
    let charged = charge_reference(document, cause, node);
    let spelled = charged.map(|()| document.draft.graph.ledger.labels.spell(node));
    spelled.map(plain::node_reference).unwrap_or_default()
}

pub(super) fn charge_reference<'s>(
    document: &mut Holder<'_, 's>,
    cause: Value<'s>,
    node: NodeId,
) -> Option<()> {
    let label = document.draft.graph.ledger.labels.get(node).unwrap_or_default();
    document.charge(cause, cost::of_reference(label))
}

fn warn_of_required_extensions(document: &mut Holder<'_, '_>) {
    for required in optional_items(document, document.source.get("extensionsRequired")) {
        let name = required.string().unwrap_or_else(|| required.describe().into());
        if !is_for_renderers(&name) && ![LIGHTS, POINTER, VISIBILITY].contains(&name.as_str()) {
            let message = format!(
                "the file requires the extension {}, which is not applied, so it may not mean what it seems to",
                quote(&name)
            );
            document.warning(required, DiagnosticKind::UnknownData, message);
        }
    }
}
