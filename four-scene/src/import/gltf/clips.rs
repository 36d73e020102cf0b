//! Animations. A channel that cannot be played is kept among the extras, with its sampler.

use gltf::json::accessor::Type;

use super::accessor::Reference;
use super::ids::Print;
use super::model::{List, Model, extension, invalid, keep_rest, name_of};
use super::rigs::{Rigs, title};
use crate::base::error::DiagnosticKind;
use crate::import::cost;
use crate::import::flaw::Attempt;
use crate::import::holder::Holder;
use crate::import::keyframes::{part_times, repeated_time, warn_of_repeated_time};
use crate::import::source::Value;
use crate::model::rig::{Channel, Clip, Interpolation, Property};

pub(super) const POINTER: &str = "KHR_animation_pointer";

impl<'s> Rigs<'_, 's> {
    pub fn clips(&mut self, document: &mut Holder<'_, 's>) -> Vec<(Clip, Print)> {
        let sources = self.model.animations.items.iter().enumerate();
        sources.filter_map(|(index, &source)| self.clip(document, source, index)).collect()
    }

    fn clip(
        &mut self,
        document: &mut Holder<'_, 's>,
        source: Value<'s>,
        index: usize,
    ) -> Option<(Clip, Print)> {
        document.charge(source, cost::ENTRY)?;
        let title = title::<Clip>(source, index);
        let channels = document.attempt(|document| {
            let channels = document.object(source).and_then(|it| document.required(it, "channels"));
            document.list(channels?)
        });
        let keep = |flaw| document.keep_flawed(source, document.plain(source), &title, flaw);
        let channels = channels.map_err(|flaw| flaw.map(keep)).ok()?;
        keep_rest(document, source, &["channels", "samplers"]);
        let mut samplers = Samplers::of(document, self.model, source);
        let (mut clip, mut print) = (Clip::new(name_of(source), []), Print::default());
        for (index, source) in channels.items().enumerate() {
            match document.attempt(|it| self.channel(it, source, &samplers)) {
                Ok((channel, aim)) => {
                    // Channels of the extension have no part in a clip's id.
                    if !aim.is_pointer {
                        print = print.among(print_of(&channel));
                    }
                    keep_rest(document, source, &["sampler", "target"]);
                    let used: &[_] = if aim.is_pointer { &["path"] } else { &["node", "path"] };
                    keep_rest(document, aim.source, used);
                    clip.channels.push(channel);
                }
                Err(Some(flaw)) => {
                    let mut json = document.plain(source);
                    let node = source.get("target").and_then(|aim| aim.get("node"));
                    let kept = json.get_mut("target").and_then(|aim| aim.get_mut("node"));
                    node.zip(kept).into_iter().for_each(|(at, kept)| self.link(document, at, kept));
                    let name = format!("channel {index} of {title}");
                    document.keep_flawed(source, json, &name, flaw);
                    samplers.keep_that_of(source);
                }
                Err(None) => {}
            }
        }
        if clip.channels.len() < channels.items().count()
            && let Some(name) = source.get("name").filter(|name| name.string().is_some())
        {
            // Only this tells which clip the kept channels are of.
            document.keep(name);
        }
        self.keep_samplers(document, &samplers);
        Some((clip, print))
    }

    fn channel(
        &mut self,
        document: &mut Holder<'_, 's>,
        source: Value<'s>,
        samplers: &Samplers<'s>,
    ) -> Option<(Channel, Aim<'s>)> {
        let aim = document.object(source).and_then(|it| document.required(it, "target"))?;
        let aim = self.aim(document, aim)?;
        let sampler = samplers.list.required(document, source, "sampler")?;
        let sampler = *document.resume(&samplers.read[sampler])?;
        let id = self.refer_to(document, source, aim.node)?;
        let target = &self.targets[aim.node];
        let (kind, elements) = match aim.property {
            Property::Translation | Property::Scale => (Type::Vec3, 1),
            Property::Rotation => (Type::Vec4, 1),
            Property::MorphWeights if target.morph_targets == 0 => {
                return invalid(document, source, "its node has no morph targets");
            }
            Property::MorphWeights => (Type::Scalar, target.morph_targets as u64),
        };
        let mut times = self.accessors.floats(document, sampler.input, Type::Scalar, 0)?;
        let repeated = repeated_time(&times);
        if repeated.is_some() {
            document.charge(sampler.input.source, size_of_val(&*times) as u64)?;
            part_times(&mut times);
        }
        // A spline has two tangents beside each value.
        let needed = (3 * times.len() as u64).saturating_mul(elements);
        let values = self.accessors.floats(document, sampler.output, kind, needed)?;
        document.charge(source, cost::ENTRY + cost::of_text(&target.name))?;
        let mut channel = Channel::new(id, aim.property, sampler.interpolation, times, values);
        channel.target_name = target.name.to_string();
        if let Err(problem) = channel.check() {
            let message = format!("its {}: {}", problem.path, problem.message);
            return invalid(document, sampler.source, message);
        }
        let (expected, found) = (target.morph_targets, channel.width()?);
        if aim.property == Property::MorphWeights && found != expected {
            let message =
                format!("it has {found} weights a keyframe, for {expected} morph targets");
            return invalid(document, source, message);
        }
        repeated
            .into_iter()
            .for_each(|at| warn_of_repeated_time(document, sampler.input.source, at));
        Some((channel, aim))
    }

    fn aim(&self, document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Aim<'s>> {
        let path = document.object(source).and_then(|it| document.required(it, "path"))?;
        let path = document.expect(path, "a string", Value::string)?;
        if let Some((property, node)) = property_named(&path).zip(source.get("node")) {
            let node = self.model.nodes.index(document, node)?;
            return Some(Aim { source, node, property, is_pointer: false });
        }
        let pointed = || {
            let pointer = extension(source, POINTER)?.get("pointer")?.string()?;
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            let node = node.parse().ok().filter(|&node| node < self.targets.len())?;
            Some(Aim { source, node, property: property_named(path)?, is_pointer: true })
        };
        pointed().or_else(|| {
            let message = "it animates no node's transform or morph weights".to_owned();
            document.error(source, DiagnosticKind::UnknownData, message);
            None
        })
    }

    fn keep_samplers(&mut self, document: &mut Holder<'_, 's>, samplers: &Samplers<'s>) {
        for (&source, &is_kept) in samplers.list.items.iter().zip(&samplers.is_kept) {
            if is_kept {
                let mut json = document.plain(source);
                self.accessors.spell_out(document, source, "input", &mut json);
                self.accessors.spell_out(document, source, "output", &mut json);
                document.keep_as(source, json);
            } else {
                keep_rest(document, source, &["input", "interpolation", "output"]);
            }
        }
    }
}

fn property_named(path: &str) -> Option<Property> {
    Some(match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        _ => return None,
    })
}

fn print_of(channel: &Channel) -> Print {
    let keyframes = channel.times.iter().chain(&*channel.values).copied();
    Print::default().number(channel.target.to_bits()).floats(keyframes)
}

/// What a channel animates.
struct Aim<'s> {
    source: Value<'s>,
    node: usize,
    property: Property,
    /// Whether the channel says so with `KHR_animation_pointer`.
    is_pointer: bool,
}

/// Those of one animation.
struct Samplers<'s> {
    list: List<'s>,
    read: Vec<Attempt<'s, Sampler<'s>>>,
    /// Whether a channel that is only kept uses it.
    is_kept: Vec<bool>,
}

impl<'s> Samplers<'s> {
    fn of(document: &mut Holder<'_, 's>, model: &Model<'s>, animation: Value<'s>) -> Self {
        let list = List::optional(document, Some(animation), "samplers");
        let read = |&source: &Value<'s>| document.attempt(|it| Sampler::of(it, model, source));
        let read = list.items.iter().map(read).collect();
        Self { is_kept: vec![false; list.items.len()], list, read }
    }

    fn keep_that_of(&mut self, channel: Value<'s>) {
        if let Some(index) = channel.get("sampler").and_then(|index| self.list.find(index)) {
            self.is_kept[index] = true;
        }
    }
}

#[derive(Clone, Copy)]
struct Sampler<'s> {
    source: Value<'s>,
    input: Reference<'s>,
    output: Reference<'s>,
    interpolation: Interpolation,
}

impl<'s> Sampler<'s> {
    fn of(document: &mut Holder<'_, 's>, model: &Model<'s>, source: Value<'s>) -> Option<Self> {
        let named = |name: Value<'_>| match name.string()?.as_str() {
            "STEP" => Some(Interpolation::Step),
            "LINEAR" => Some(Interpolation::Linear),
            "CUBICSPLINE" => Some(Interpolation::CubicSpline),
            _ => None,
        };
        let interpolation = match document.object(source)?.get("interpolation") {
            Some(name) => {
                document.expect(name, "\"STEP\", \"LINEAR\" or \"CUBICSPLINE\"", named)?
            }
            None => Interpolation::Linear,
        };
        let mut accessor = |key| {
            let index = document.required(source, key)?;
            Reference::of(document, model, index)
        };
        let (input, output) = (accessor("input")?, accessor("output")?);
        Some(Self { source, input, output, interpolation })
    }
}
