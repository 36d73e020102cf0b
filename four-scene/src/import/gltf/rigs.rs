//! Skins and animations.

use gltf::json::accessor::Type;
use smol_str::{SmolStr, format_smolstr};

use super::accessor::Accessors;
use super::document::reference;
use super::ids::{self, Candidate, Print};
use super::model::{List, Model, invalid, items_of, keep_rest, name_of};
use super::parts::Parts;
use crate::error::DiagnosticKind;
use crate::id::NodeId;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::rig::{Channel, Clip, Entry, Interpolation, Property, RigId, Skin};

pub(super) fn read<'s>(
    document: &mut Holder<'_, 's>,
    model: &Model<'s>,
    ids: &[NodeId],
    parts: &Parts,
) {
    let target = |(&node, &id): (&Value<'s>, &NodeId)| {
        let mesh = node.get("mesh").and_then(|mesh| model.meshes.find(mesh));
        Target {
            id,
            name: name_of(node),
            morph_targets: mesh.map_or(0, |it| parts.morph_targets[it]),
        }
    };
    let targets = model.nodes.items.iter().zip(ids).map(target).collect();
    let mut reader = Reader { document, model, accessors: Accessors::of(model), targets };
    let mut skins: Vec<_> = (0..model.skins.items.len()).map(|index| reader.skin(index)).collect();
    for (node, &id) in model.nodes.items.iter().zip(ids) {
        let skin = node.get("skin").and_then(|skin| model.skins.index(reader.document, skin));
        skin.and_then(|skin| skins[skin].as_mut()).into_iter().for_each(|skin| skin.nodes.push(id));
    }
    // The file's order of nodes is an accident of the export.
    skins.iter_mut().flatten().for_each(|skin| skin.nodes.sort_unstable());
    let clips: Vec<_> = model.animations.items.iter().map(|&source| reader.clip(source)).collect();
    add(document, skins, print_of_skin);
    add(document, clips, print_of_clip);
}

fn add<T: Entry>(document: &mut Holder<'_, '_>, entries: Vec<Option<T>>, print: fn(&T) -> Print) {
    let entries: Vec<_> = entries.into_iter().flatten().collect();
    let candidate =
        |entry: &T| Candidate { name: entry.name().into(), own: print(entry), below: None };
    let candidates: Vec<_> = entries.iter().map(candidate).collect();
    let ids = ids::derive(Some(NodeId::spelled(T::SECTION)), &candidates);
    let table = T::table_mut(&mut document.draft.host.sections.rigs);
    table.own.extend(ids.into_iter().map(RigId).zip(entries));
}

fn print_of_skin(skin: &Skin) -> Print {
    let joints = skin.joints.iter().map(|joint| Print::default().number(joint.to_bits()));
    let matrices = skin.inverse_bind_matrices.iter().map(Some).chain(std::iter::repeat(None));
    let bound =
        joints.zip(matrices).map(|(joint, it)| joint.floats(it.into_iter().flatten().copied()));
    bound.fold(Print::default(), Print::among)
}

fn print_of_clip(clip: &Clip) -> Print {
    let channels = clip.channels.iter().map(|channel| {
        let keyframes = channel.times.iter().chain(&*channel.values).copied();
        Print::default().number(channel.target.to_bits()).floats(keyframes)
    });
    channels.fold(Print::default(), Print::among)
}

/// A node, as skins and channels need it.
struct Target {
    id: NodeId,
    name: SmolStr,
    morph_targets: usize,
}

struct Reader<'r, 'd, 's> {
    document: &'r mut Holder<'d, 's>,
    model: &'r Model<'s>,
    accessors: Accessors<'r, 's>,
    targets: Vec<Target>,
}

impl<'s> Reader<'_, '_, 's> {
    fn skin(&mut self, index: usize) -> Option<Skin> {
        let source = self.model.skins.items[index];
        keep_rest(self.document, source, &["inverseBindMatrices", "joints", "skeleton"]);
        if let Some(root) = source.get("skeleton").and_then(|root| self.node(root)) {
            let root = reference(self.document, root);
            self.document.add_extra(&format_smolstr!("/skins/{index}/skeleton"), root);
        }
        let joints = self.document.required(source, "joints");
        let joints = items_of(self.document, joints).map(|joint| self.node(joint));
        let mut skin = Skin::new(name_of(source), joints.collect::<Option<Vec<_>>>()?);
        if let Some(accessor) = source.get("inverseBindMatrices") {
            let floats = self.accessors.floats(self.document, accessor, Type::Mat4)?;
            // There may be more than there are joints.
            let matrices = floats.as_chunks().0.iter().take(skin.joints.len());
            skin.inverse_bind_matrices = matrices.copied().collect();
            if let Err(problem) = skin.check() {
                return invalid(self.document, accessor, problem.message);
            }
        }
        Some(skin)
    }

    fn node(&mut self, reference: Value<'s>) -> Option<NodeId> {
        Some(self.targets[self.model.nodes.index(self.document, reference)?].id)
    }

    fn clip(&mut self, source: Value<'s>) -> Option<Clip> {
        keep_rest(self.document, source, &["channels", "samplers"]);
        let list = List::of(self.document, Some(source), "samplers");
        let samplers: Vec<_> =
            list.items.iter().map(|&it| Sampler::of(self.document, it)).collect();
        let channels = self.document.required(source, "channels");
        let channels = items_of(self.document, channels).filter_map(|source| {
            let source = self.document.object(source)?;
            let sampler = samplers[list.required(self.document, source, "sampler")?]?;
            self.channel(source, sampler)
        });
        Some(Clip::new(name_of(source), channels.collect::<Vec<_>>()))
    }

    fn channel(&mut self, source: Value<'s>, sampler: Sampler<'s>) -> Option<Channel> {
        let aim = self.document.required(source, "target")?;
        let path = self.document.required(aim, "path")?;
        let animated = match self.document.expect(path, "a string", Value::string)?.as_str() {
            "translation" => Some((Property::Translation, Type::Vec3)),
            "rotation" => Some((Property::Rotation, Type::Vec4)),
            "scale" => Some((Property::Scale, Type::Vec3)),
            "weights" => Some((Property::MorphWeights, Type::Scalar)),
            _ => None,
        };
        let Some(((property, kind), node)) = animated.zip(aim.get("node")) else {
            let message =
                "this channel animates no node's transform or morph weights, so it is not imported";
            self.document.warning(aim, DiagnosticKind::NotKept, message.to_owned());
            return None;
        };
        keep_rest(self.document, source, &["sampler", "target"]);
        keep_rest(self.document, aim, &["node", "path"]);
        let target = &self.targets[self.model.nodes.index(self.document, node)?];
        let times = self.accessors.floats(self.document, sampler.input, Type::Scalar)?;
        let values = self.accessors.floats(self.document, sampler.output, kind)?;
        self.model.expand(self.document, source, target.name.len() as u64)?;
        let mut channel = Channel::new(target.id, property, sampler.interpolation, times, values);
        channel.target_name = target.name.to_string();
        if let Err(problem) = channel.check() {
            let message = format!("its {}: {}", problem.path, problem.message);
            return invalid(self.document, sampler.source, message);
        }
        let (expected, found) = (target.morph_targets, channel.width()?);
        if property == Property::MorphWeights && found != expected {
            let message =
                format!("it has {found} weights a keyframe, for {expected} morph targets");
            return invalid(self.document, source, message);
        }
        Some(channel)
    }
}

#[derive(Clone, Copy)]
struct Sampler<'s> {
    source: Value<'s>,
    input: Value<'s>,
    output: Value<'s>,
    interpolation: Interpolation,
}

impl<'s> Sampler<'s> {
    fn of(document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Self> {
        keep_rest(document, source, &["input", "interpolation", "output"]);
        let named = |name: Value<'_>| match name.string()?.as_str() {
            "STEP" => Some(Interpolation::Step),
            "LINEAR" => Some(Interpolation::Linear),
            "CUBICSPLINE" => Some(Interpolation::CubicSpline),
            _ => None,
        };
        let interpolation = match source.get("interpolation") {
            Some(name) => {
                document.expect(name, "\"STEP\", \"LINEAR\" or \"CUBICSPLINE\"", named)?
            }
            None => Interpolation::Linear,
        };
        let (input, output) =
            (document.required(source, "input")?, document.required(source, "output")?);
        Some(Self { source, input, output, interpolation })
    }
}
