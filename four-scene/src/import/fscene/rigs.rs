//! Skins and animations, whose numbers are in payloads. A skin or a channel that cannot be used is
//! kept among the extras.

use std::sync::Arc;

use foldhash::HashMap;

use super::assets::Bytes;
use super::form::Form::{self, Each, Keys, NodeId, PayloadId};
use super::id::LocalId;
use super::names::{AssetPool, End, Names};
use super::pool::Pool;
use super::present;
use crate::base::error::{DiagnosticKind, quote};
use crate::base::id;
use crate::codec::wire::Problem;
use crate::import::cost;
use crate::import::flaw::Attempt;
use crate::import::holder::Holder;
use crate::import::keyframes::{part_times, repeated_time, warn_of_repeated_time};
use crate::import::source::Value;
use crate::model::node::Transform;
use crate::model::rig::{Channel, Clip, Entry, Interpolation, Property, RigId, Skin};

const SKIN: Form =
    Keys(&[("joints", Each(&NodeId)), ("inverseBindMatrices", PayloadId), ("skeleton", NodeId)]);
const CHANNEL: Form =
    Keys(&[("target", NodeId), ("timeline", PayloadId), ("keyframes", PayloadId)]);

pub(super) struct Rigs<'r> {
    pub names: &'r Names,
    pub bytes: &'r Bytes,
}

impl Rigs<'_> {
    pub fn read<'s>(&self, document: &mut Holder<'_, 's>, pool: &Pool<'s>) {
        let mut users = users(document, pool);
        for (id, source) in document.pool("skins") {
            let skin = document.attempt(|document| self.skin(document, source));
            let users = users.remove(&id).unwrap_or_default();
            let Some(mut skin) = self.usable(document, source, SKIN, skin) else {
                users.into_iter().for_each(|(_, link)| document.keep(link));
                continue;
            };
            if let Some(skeleton) = present(source, "skeleton") {
                let convert = |it: &mut _| Some(NodeId.convert(it, self.names.ids(), skeleton));
                let json = document.optional(skeleton, convert);
                json.into_iter().for_each(|json| document.keep_as(skeleton, json));
            }
            document.keep_all_but(source, &["joints", "inverseBindMatrices", "skeleton"]);
            for (user, link) in users {
                skin.nodes.extend(self.node(document, user, End::Innermost, link));
            }
            add(document, &format!("skin:{id}"), source, skin);
        }
        let mut unserved: Vec<_> = users.into_values().flatten().map(|(_, link)| link).collect();
        unserved.sort_by_key(|link| link.offset());
        for link in unserved {
            let reason = "the file has no such skin";
            document.set_aside(link, DiagnosticKind::DanglingReference, reason);
        }
        for (id, source) in document.pool("animations") {
            let clip = self.clip(document, source);
            clip.into_iter().for_each(|clip| add(document, &format!("anim:{id}"), source, clip));
        }
    }

    fn skin<'s>(&self, document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Skin> {
        document.object(source)?;
        let joints = document.items(source, "joints").map(|joint| {
            let id = document.id(joint)?;
            self.node(document, id, End::Innermost, joint)
        });
        let mut skin = Skin::new("", joints.collect::<Option<Vec<_>>>()?);
        let stored = self.payload(document, source, "inverseBindMatrices")?.as_chunks::<64>().0;
        let matrix = |joint: usize| match stored.get(joint).map(|it| it.as_chunks().0) {
            Some(numbers) => std::array::from_fn(|at| f32::from_le_bytes(numbers[at])),
            None => Transform::IDENTITY.to_matrix([0.0; 3]),
        };
        document.charge_floats(source, 16 * skin.joints.len() as u64)?;
        skin.inverse_bind_matrices = (0..skin.joints.len()).map(matrix).collect();
        check_numbers(document, source, skin.check()).map(|()| skin)
    }

    fn clip<'s>(&self, document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Clip> {
        let channels = document.optional(source, |document| {
            document.object(source).map(|source| document.items(source, "channels"))
        })?;
        let mut clip = Clip::new(text(document, source, "name"), []);
        for source in channels {
            let channel = document.attempt(|document| self.channel(document, source));
            clip.channels.extend(self.usable(document, source, CHANNEL, channel));
        }
        document.keep_all_but(source, &["name", "channels"]);
        Some(clip)
    }

    fn channel<'s>(&self, document: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Channel> {
        let target = document.object(source).and_then(|it| document.required_id(it, "target"))?;
        let property = match document.required_string(source, "property")?.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::MorphWeights,
            other => {
                let message = format!("the property {} is unknown", quote(other));
                return unusable(document, source, message);
            }
        };
        let times = self.payload(document, source, "timeline")?.as_chunks().0;
        let mut values = self.payload(document, source, "keyframes")?.as_chunks().0;
        // Weights are for the node that has the mesh, and the rest for the one that has the placement.
        let end = if property == Property::MorphWeights {
            values = &values[..values.len() - values.len() % times.len().max(1)];
            End::Innermost
        } else {
            End::Outermost
        };
        let target = self.node(document, target, end, source)?;
        document.charge(source, cost::ENTRY)?;
        // Each channel has its own copy of a payload that several share.
        document.charge_floats(source, (times.len() + values.len()) as u64)?;
        let (mut times, values) = (floats(times), floats(values));
        let repeated = repeated_time(&times).inspect(|_| part_times(&mut times));
        let mut channel = Channel::new(target, property, Interpolation::Linear, times, values);
        check_numbers(document, source, channel.check())?;
        repeated.into_iter().for_each(|index| warn_of_repeated_time(document, source, index));
        channel.target_name = text(document, source, "targetName");
        let known = ["target", "targetName", "property", "timeline", "keyframes"];
        document.keep_all_but(source, &known);
        Some(channel)
    }

    /// Keeps what could not be made, with its ids as references if they are well formed.
    fn usable<'s, T>(
        &self,
        document: &mut Holder<'_, 's>,
        source: Value<'s>,
        form: Form,
        made: Attempt<'s, T>,
    ) -> Option<T> {
        let flaw = match made {
            Ok(made) => return Some(made),
            Err(flaw) => flaw,
        };
        let json = document.attempt(|it| Some(form.convert(it, self.names.ids(), source)));
        let json = json.unwrap_or_else(|_| document.plain(source));
        match flaw {
            Some(flaw) => document.keep_flawed(source, json, "it", flaw),
            None => document.keep_as(source, json),
        }
        None
    }

    fn node<'s>(
        &self,
        document: &mut Holder<'_, 's>,
        id: LocalId,
        end: End,
        source: Value<'s>,
    ) -> Option<id::NodeId> {
        let spelled = self.names.node(id, end).unwrap_or_else(|| id.label());
        document.charge(source, cost::of_reference(&spelled))?;
        let id = document.draft.graph.ledger.labels.read(&spelled);
        id.map_err(|message| document.error(source, DiagnosticKind::Structure, message)).ok()
    }

    /// There has been one warning for all of the payloads that have no bytes, so that is no error.
    fn payload<'s>(
        &self,
        document: &mut Holder<'_, 's>,
        object: Value<'s>,
        key: &str,
    ) -> Option<&[u8]> {
        let id = document.required_id(object, key)?;
        if !self.names.assets.contains_key(&(AssetPool::Payloads, id)) {
            return unusable(document, object, format!("its {} names no payload", quote(key)));
        }
        self.bytes.get(&id).map(|bytes| &**bytes)
    }
}

/// For each skin, the nodes that name it, and where they do.
fn users<'s>(
    document: &mut Holder<'_, 's>,
    pool: &Pool<'s>,
) -> HashMap<LocalId, Vec<(LocalId, Value<'s>)>> {
    let mut users = HashMap::<_, Vec<_>>::default();
    for &(node, source) in &pool.nodes {
        if let Some(link) = present(source, "skin")
            && let Some(skin) = document.optional(link, |document| document.id(link))
        {
            users.entry(skin).or_default().push((node, link));
        }
    }
    users
}

fn add<'s, T: Entry>(document: &mut Holder<'_, 's>, label: &str, source: Value<'s>, entry: T) {
    let table = T::table_mut(&mut document.draft.graph.ledger.sections.rigs);
    match table.labels.read(label) {
        Ok(id) => _ = table.own.insert(RigId(id), entry),
        Err(message) => document.error(source, DiagnosticKind::Structure, message),
    }
}

fn text<'s>(document: &mut Holder<'_, 's>, object: Value<'s>, key: &str) -> String {
    let read = |text| document.optional(text, |it| it.expect(text, "a string", Value::string));
    present(object, key).and_then(read).unwrap_or_default().into()
}

fn floats(numbers: &[[u8; 4]]) -> Arc<[f32]> {
    numbers.iter().copied().map(f32::from_le_bytes).collect()
}

fn check_numbers<'s>(
    document: &mut Holder<'_, 's>,
    source: Value<'s>,
    check: Result<(), Problem>,
) -> Option<()> {
    let Err(problem) = check else { return Some(()) };
    unusable(document, source, format!("its numbers cannot be used: {}", problem.message))
}

fn unusable<'s, T>(document: &mut Holder<'_, 's>, source: Value<'s>, reason: String) -> Option<T> {
    document.error(source, DiagnosticKind::InvalidValue, reason);
    None
}
