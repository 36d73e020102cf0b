//! Meshes, cameras and lights, as the components of the nodes that use them.

use std::f32::consts::FRAC_PI_4;

use gltf::json::camera::{self, Orthographic, Perspective};
use gltf::json::extensions::scene::khr_lights_punctual as lights;
use gltf::json::validation::Checked::Valid;
use smol_str::{SmolStr, format_smolstr};

use super::ids::Print;
use super::model::{LIGHTS, List, Model, extension, invalid, keep_rest, name_of, parse};
use super::spelling::spelled_source;
use crate::SceneValue;
use crate::base::error::DiagnosticKind;
use crate::base::id::Labels;
use crate::codec::json::Json;
use crate::codec::value::encode_json;
use crate::codec::wire::Context;
use crate::import::cost;
use crate::import::holder::{Holder, mismatch};
use crate::import::source::Value;
use crate::model::asset::AssetKey;

#[derive(SceneValue)]
struct Mesh {
    mesh: AssetKey,
    name: String,
    weights: Vec<f32>,
}

#[derive(SceneValue)]
struct Camera {
    name: String,
    projection: Projection,
}

#[derive(SceneValue)]
#[scene(rename_all = "kebab-case")]
enum Projection {
    Perspective { yfov: f32, aspect_ratio: Option<f32>, znear: f32, zfar: Option<f32> },
    Orthographic { xmag: f32, ymag: f32, znear: f32, zfar: f32 },
}

#[derive(SceneValue)]
struct Light {
    name: String,
    kind: LightKind,
    color: [f32; 3],
    intensity: f32,
    range: Option<f32>,
}

#[derive(SceneValue)]
#[scene(rename_all = "kebab-case")]
enum LightKind {
    Directional,
    Point,
    Spot { inner_cone_angle: f32, outer_cone_angle: f32 },
}

/// A mesh, a camera or a light.
pub(super) struct Part {
    /// `None` if it is only kept among the extras.
    pub payload: Option<Json>,
    print: Print,
}

pub(super) struct Parts {
    pub meshes: Vec<Part>,
    pub cameras: Vec<Part>,
    pub lights: Vec<Part>,
    /// How many each mesh has.
    pub morph_targets: Vec<usize>,
    source: SmolStr,
}

impl Parts {
    pub fn of<'s>(document: &mut Holder<'_, 's>, model: &Model<'s>) -> Self {
        let morph_targets = model.meshes.items.iter().map(|&mesh| {
            let targets = primitives(mesh).next().and_then(|first| first.get("targets"));
            targets.map_or(0, |targets| targets.items().count())
        });
        let (meshes, cameras, lights) = Default::default();
        let (morph_targets, source) = (morph_targets.collect(), spelled_source(model.reading));
        let mut parts = Self { meshes, cameras, lights, morph_targets, source };
        let bounds: Vec<_> = model.accessors.items.iter().map(|&it| bounds_of(it)).collect();
        let mesh_of = |node: Value<'s>| node.get("mesh");
        parts.meshes = read_used(document, model, &model.meshes, mesh_of, |it, source, index| {
            parts.mesh(it, source, index)
        });
        for (part, &source) in parts.meshes.iter_mut().zip(&model.meshes.items) {
            if name_of(source).is_empty() {
                let positions =
                    |it: Value<'_>| model.accessors.find(it.get("attributes")?.get("POSITION")?);
                let positions = primitives(source).filter_map(positions);
                part.print = positions.fold(part.print, |print, it| print.among(bounds[it]));
            }
        }
        let camera_of = |node: Value<'s>| node.get("camera");
        parts.cameras =
            read_used(document, model, &model.cameras, camera_of, |it, at, _| camera(it, at));
        parts.lights =
            read_used(document, model, &model.lights, light_of, |it, at, _| light(it, at));
        parts
    }

    /// The model's path and a label, spelled as Bevy's glTF loader spells it.
    pub fn mesh_key(&self, index: usize) -> SmolStr {
        format_smolstr!("{}#Mesh{index}", self.source)
    }

    /// A hash of the parts that a node uses.
    pub fn print_of(&self, node: Value<'_>, model: &Model<'_>) -> Print {
        let uses = [
            (node.get("mesh"), &model.meshes, &self.meshes),
            (node.get("camera"), &model.cameras, &self.cameras),
            (light_of(node), &model.lights, &self.lights),
        ];
        uses.into_iter().fold(Print::default(), |print, (reference, list, parts)| {
            let index = reference.and_then(|reference| list.find(reference));
            print.then(index.map_or(Print::default(), |index| parts[index].print))
        })
    }

    fn mesh<'s>(
        &self,
        document: &mut Holder<'_, 's>,
        source: Value<'s>,
        index: usize,
    ) -> Option<Mesh> {
        document.object(source)?;
        keep_rest(document, source, &["primitives", "weights"]);
        let targets = self.morph_targets[index];
        let weights = weights(document, source, targets).unwrap_or_else(|| vec![0.0; targets]);
        Some(Mesh {
            mesh: AssetKey::new(self.mesh_key(index)),
            name: name_of(source).into(),
            weights,
        })
    }
}

/// The weights of a mesh or a node, if it has any that fit this many morph `targets`.
pub(super) fn weights<'s>(
    holder: &mut Holder<'_, 's>,
    owner: Value<'s>,
    targets: usize,
) -> Option<Vec<f32>> {
    // Some exporters write an empty list for none.
    let list = owner.get("weights").filter(|it| !it.is_list() || it.items().next().is_some())?;
    holder.optional(list, |holder| {
        let weights: Vec<_> =
            holder.list(list)?.items().map(|it| holder.float(it)).collect::<Option<_>>()?;
        let found = weights.len();
        let message = format!("expected one for each of {targets} morph targets, found {found}");
        if found == targets { Some(weights) } else { invalid(holder, list, message) }
    })
}

/// Where a node names its light.
pub(super) fn light_of(node: Value<'_>) -> Option<Value<'_>> {
    extension(node, LIGHTS)?.get("light")
}

fn primitives(mesh: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    mesh.get("primitives").into_iter().flat_map(Value::items)
}

fn bounds_of(accessor: Value<'_>) -> Print {
    Print::default().list(accessor.get("min")).list(accessor.get("max"))
}

fn part(source: Value<'_>, value: Option<impl SceneValue>) -> Part {
    let payload = value.map(|value| {
        encode_json(&value, &Labels::default(), &Context::new(), usize::from(u8::MAX))
            .expect("no codec of a part can fail")
    });
    Part { payload, print: Print::default().text(&name_of(source)) }
}

fn camera<'s>(document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Camera> {
    let camera: camera::Camera = parse(document, source)?;
    let (key, used, projection) = match (camera.type_, camera.perspective, camera.orthographic) {
        (Valid(camera::Type::Perspective), Some(lens), _) => {
            let Perspective { yfov, aspect_ratio, znear, zfar, .. } = lens;
            let projection = Projection::Perspective { yfov, aspect_ratio, znear, zfar };
            ("perspective", ["yfov", "aspectRatio", "znear", "zfar"], projection)
        }
        (Valid(camera::Type::Orthographic), _, Some(lens)) => {
            let Orthographic { xmag, ymag, znear, zfar, .. } = lens;
            let projection = Projection::Orthographic { xmag, ymag, znear, zfar };
            ("orthographic", ["xmag", "ymag", "znear", "zfar"], projection)
        }
        _ => {
            let message =
                "expected the type \"perspective\" or \"orthographic\", and a key of that name";
            return invalid(document, source, message);
        }
    };
    keep_rest(document, source, &["type", key]);
    source.get(key).into_iter().for_each(|lens| keep_rest(document, lens, &used));
    Some(Camera { name: name_of(source).into(), projection })
}

fn light<'s>(document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Light> {
    let lights::Light { type_, spot, color, intensity, range, .. } = parse(document, source)?;
    let kind = match (type_, spot) {
        (Valid(lights::Type::Directional), _) => LightKind::Directional,
        (Valid(lights::Type::Point), _) => LightKind::Point,
        (Valid(lights::Type::Spot), Some(lights::Spot { inner_cone_angle, outer_cone_angle })) => {
            LightKind::Spot { inner_cone_angle, outer_cone_angle }
        }
        (Valid(lights::Type::Spot), None) => {
            LightKind::Spot { inner_cone_angle: 0.0, outer_cone_angle: FRAC_PI_4 }
        }
        _ => {
            let (kind, expected) = (source.get("type")?, "\"directional\", \"point\" or \"spot\"");
            return invalid(document, kind, mismatch(expected, kind));
        }
    };
    keep_rest(document, source, &["type", "color", "intensity", "range", "spot"]);
    match (source.get("spot"), &kind) {
        (Some(cone), LightKind::Spot { .. }) => {
            keep_rest(document, cone, &["innerConeAngle", "outerConeAngle"])
        }
        (Some(cone), _) => document.keep(cone),
        (None, _) => {}
    }
    Some(Light { name: name_of(source).into(), kind, color, intensity, range })
}

/// Reads the items that a node has a `reference` to. The others are only kept, as are those that
/// cannot be read.
fn read_used<'s, T: SceneValue>(
    document: &mut Holder<'_, 's>,
    model: &Model<'s>,
    list: &List<'s>,
    reference: fn(Value<'s>) -> Option<Value<'s>>,
    read: impl Fn(&mut Holder<'_, 's>, Value<'s>, usize) -> Option<T>,
) -> Vec<Part> {
    let mut is_used = vec![false; list.items.len()];
    let used = model.nodes.items.iter().filter_map(|&node| list.find(reference(node)?));
    used.for_each(|index| is_used[index] = true);
    let read_item = |(index, &source): (usize, &Value<'s>)| {
        if !is_used[index] {
            document.set_aside(source, DiagnosticKind::UnknownData, "no node uses this");
            return part(source, None::<T>);
        }
        let mut part = part(source, document.optional(source, |it| read(it, source, index)));
        part.payload.take_if(|payload| document.charge(source, cost::of_json(payload)).is_none());
        part
    };
    list.items.iter().enumerate().map(read_item).collect()
}
