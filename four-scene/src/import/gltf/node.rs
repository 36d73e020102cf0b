//! One node: its pose, its parts and its custom properties.

use super::authored::{self, Names};
use super::ids::GIVEN_ID;
use super::model::{LIGHTS, List, Model, extension, keep_rest};
use super::parts::{self, Part, Parts};
use crate::error::DiagnosticKind;
use crate::host::{MESH, Transform};
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::json::Json;
use crate::json::number::Float;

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

/// How far a matrix may be from its transform, relative to the length of an axis.
const TOLERANCE: f32 = 1e-5;

pub(super) fn read<'s>(
    holder: &mut Holder<'_, 's>,
    model: &Model<'s>,
    parts: &Parts,
    names: &Names<'_>,
) {
    let source = holder.source;
    pose(holder);
    if let Some(visible) = extension(source, VISIBILITY).and_then(|it| it.get("visible")) {
        let is_hidden = holder.flag(visible) == Some(false);
        holder.node().edit_extra(|extra| extra.is_hidden = is_hidden);
    }
    let light = extension(source, LIGHTS).and_then(|it| holder.required(it, "light"));
    let uses = [
        (MESH, source.get("mesh"), &model.meshes, &parts.meshes),
        ("gltf:camera", source.get("camera"), &model.cameras, &parts.cameras),
        ("gltf:light", light, &model.lights, &parts.lights),
    ];
    for (name, reference, list, parts) in uses {
        reference.and_then(|reference| add_part(holder, model, name, reference, list, parts));
    }
    if let (Some(weights), None) = (source.get("weights"), source.get("mesh")) {
        holder.set_aside(weights, DiagnosticKind::UnknownData, "the node has no mesh to morph");
    }
    if let Some(extras) = source.get("extras") {
        authored::read(holder, model, names, extras);
        let rest = authored::other_extras(holder, extras, &[authored::COMPONENTS, GIVEN_ID]);
        rest.into_iter().for_each(|rest| holder.add_extra("extras", rest));
    }
    keep_rest(holder, source, &USED);
}

pub(super) fn hide_offstage(holder: &mut Holder<'_, '_>) {
    holder.node().extra_mut().is_hidden = true;
    let message = "this node is not in the model's default scene; it becomes a hidden root";
    holder.warning(holder.source, DiagnosticKind::Structure, message.to_owned());
}

fn add_part<'s>(
    holder: &mut Holder<'_, 's>,
    model: &Model<'s>,
    name: &str,
    reference: Value<'s>,
    list: &List<'s>,
    parts: &[Part],
) -> Option<()> {
    let part = &parts[list.index(holder, reference)?];
    model.expand(holder, reference, part.size)?;
    let mut payload = part.payload.clone()?;
    // Only a mesh has these, and the node's own take the place of the mesh's.
    if let (Some(own), Json::Object(fields)) = (holder.source.get("weights"), &mut payload)
        && let Some((_, Json::Array(weights))) = fields.iter_mut().find(|(key, _)| key == "weights")
    {
        let own = parts::weights(holder, own, weights.len())?;
        *weights = own.into_iter().map(f32::to_json).collect();
    }
    holder.add_component(name.into(), payload, reference);
    Some(())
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
        return;
    };
    for ignored in [position, rotation, scale].into_iter().flatten() {
        holder.set_aside(ignored, DiagnosticKind::UnknownData, "the node's matrix takes its place");
    }
    match decomposed(matrix) {
        Some(transform) => holder.node().transform = transform,
        None => holder.node().extra_mut().matrix = Some(Box::new(matrix)),
    }
}

/// The transform that does the same, if one does. A node with a matrix would ignore overrides of
/// its position, and clips.
fn decomposed(matrix: [f32; 16]) -> Option<Transform> {
    let columns = std::array::from_fn(|column| std::array::from_fn(|row| matrix[4 * column + row]));
    let (position, rotation, scale) =
        gltf::scene::Transform::Matrix { matrix: columns }.decomposed();
    let transform = Transform { position, rotation, scale };
    let again = transform.to_matrix([0.0; 3]);
    let fits = |index: usize| {
        let slack = scale.get(index / 4).map_or(0.0, |length| TOLERANCE * length.abs());
        (again[index] - matrix[index]).abs() <= slack
    };
    (0..16).all(fits).then_some(transform)
}
