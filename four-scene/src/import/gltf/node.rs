//! One node: its pose, its parts and its custom properties.

use super::authored::{self, Names};
use super::ids::GIVEN_ID;
use super::matrix::{self, Fit};
use super::model::{LIGHTS, List, Model, extension, keep_rest};
use super::parts::{self, Part, Parts, light_of};
use crate::base::error::DiagnosticKind;
use crate::codec::component::Payload;
use crate::codec::json::Json;
use crate::codec::json::number::Float;
use crate::import::cost;
use crate::import::digits::{PoseDigits, exceeds_f32};
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::model::PATH_KEYED;
use crate::model::node::{NodeMatrix, PoseKey, Transform};

pub(super) const VISIBILITY: &str = "KHR_node_visibility";
const TRANSFORM_KEYS: [&str; 3] = ["translation", "rotation", "scale"];
const USED: [&str; 12] = [
    "camera",
    "children",
    "extras",
    "matrix",
    "mesh",
    "rotation",
    "scale",
    "skin",
    "translation",
    "weights",
    LIGHTS,
    VISIBILITY,
];

pub(super) fn read<'s>(
    holder: &mut Holder<'_, 's>,
    model: &Model<'s>,
    parts: &Parts,
    names: &Names<'_>,
) {
    let source = holder.source;
    pose(holder);
    for (name, key) in [(VISIBILITY, "visible"), (LIGHTS, "light")] {
        let Some(object) = extension(source, name) else { continue };
        holder.optional(object, |holder| holder.object(object));
        keep_rest(holder, object, &[key]);
    }
    if let Some(visible) = extension(source, VISIBILITY).and_then(|it| it.get("visible")) {
        let is_hidden = holder.optional(visible, |holder| holder.flag(visible)) == Some(false);
        holder.node().edit_details(|details| details.is_hidden = is_hidden);
    }
    if let Some(skin) = source.get("skin") {
        holder.optional(skin, |holder| model.skins.index(holder, skin));
    }
    let uses = [
        (PATH_KEYED, source.get("mesh"), &model.meshes, &parts.meshes),
        ("gltf:camera", source.get("camera"), &model.cameras, &parts.cameras),
        ("gltf:light", light_of(source), &model.lights, &parts.lights),
    ];
    for (name, reference, list, parts) in uses {
        reference.and_then(|reference| add_part(holder, name, reference, list, parts));
    }
    let has_mesh = holder.node().details().payloads.contains_key(PATH_KEYED);
    if let Some(weights) = source.get("weights").filter(|_| !has_mesh) {
        holder.set_aside(weights, DiagnosticKind::UnknownData, "the node has no mesh to morph");
    }
    if let Some(extras) = source.get("extras") {
        let rest = authored::read(holder, model, names, extras, &[GIVEN_ID]);
        rest.into_iter().for_each(|rest| holder.add_extra("extras", rest));
    }
    keep_rest(holder, source, &USED);
}

pub(super) fn hide_offstage(holder: &mut Holder<'_, '_>) {
    holder.node().details_mut().is_hidden = true;
    let message = "this node is not in the model's default scene; it becomes a hidden root";
    holder.warning(holder.source, DiagnosticKind::Structure, message.to_owned());
}

fn add_part<'s>(
    holder: &mut Holder<'_, 's>,
    name: &str,
    reference: Value<'s>,
    list: &List<'s>,
    parts: &[Part],
) -> Option<()> {
    let part = &parts[holder.optional(reference, |holder| list.index(holder, reference))?];
    let Some(payload) = &part.payload else {
        // The index leads to the part among the document's extras.
        holder.keep(reference);
        return None;
    };
    holder.charge(reference, cost::of_copy(payload))?;
    let mut payload = payload.clone();
    // Only a mesh has these, and the node's own take the place of the mesh's.
    if let Some(Json::Array(weights)) = payload.get_mut("weights")
        && let Some(own) = parts::weights(holder, holder.source, weights.len())
    {
        *weights = own.into_iter().map(f32::to_json).collect();
    }
    holder.add_payload(name.into(), Payload { version: 1, json: payload }, reference)
}

fn pose(holder: &mut Holder<'_, '_>) {
    let (source, identity) = (holder.source, Transform::IDENTITY);
    let [position, rotation, scale] = TRANSFORM_KEYS.map(|key| source.get(key));
    let matrix = source.get("matrix").and_then(|matrix| holder.floats(matrix, false));
    // Some exporters write the default matrix beside a transform.
    let Some(matrix) = matrix.filter(|&matrix| matrix != identity.to_matrix([0.0; 3])) else {
        holder.node().transform = Transform {
            position: position.and_then(|it| holder.floats(it, false)).unwrap_or(identity.position),
            rotation: rotation.and_then(|it| holder.floats(it, false)).unwrap_or(identity.rotation),
            scale: scale.and_then(|it| holder.floats(it, false)).unwrap_or(identity.scale),
        };
        holder.keep_digits(PoseKey::Position, position);
        holder.keep_digits(PoseKey::Rotation, rotation);
        holder.keep_digits(PoseKey::Scale, scale);
        return;
    };
    for ignored in [position, rotation, scale].into_iter().flatten() {
        holder.set_aside(ignored, DiagnosticKind::UnknownData, "the node's matrix takes its place");
    }
    let Some(list) = source.get("matrix") else { return };
    let Some(Fit { transform, is_exact }) = matrix::fit(matrix) else {
        holder.node().details_mut().matrix = Some(NodeMatrix::boxed(matrix));
        return holder.keep_digits(PoseKey::Matrix, Some(list));
    };
    holder.node().transform = transform;
    PoseDigits::of_numbers(list.items().skip(12).take(3)).give(holder.node(), PoseKey::Position);
    if !is_exact || list.items().take(12).any(exceeds_f32) {
        holder.keep(list);
    }
}
