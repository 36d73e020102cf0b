//! Skins and animations, whose numbers are in payloads.

use foldhash::HashMap;

use super::assets::Bytes;
use super::form::Form::{self, Each, Keys, NodeId, PayloadId};
use super::id::LocalId;
use super::names::{AssetPool, End, Names};
use super::pool::Pool;
use super::present;
use crate::error::{DiagnosticKind, Result, quote};
use crate::host::Transform;
use crate::id;
use crate::import::holder::Holder;
use crate::import::source::Value;
use crate::rig::{Channel, Clip, Entry, Interpolation, Property, RigId, Skin};

const SKIN: Form =
    Keys(&[("joints", Each(&NodeId)), ("inverseBindMatrices", PayloadId), ("skeleton", NodeId)]);
const CHANNEL: Form =
    Keys(&[("target", NodeId), ("timeline", PayloadId), ("keyframes", PayloadId)]);

/// Why a skin or a channel cannot be made.
enum Flaw {
    /// An error has been reported.
    Malformed,
    /// It is well formed, and is kept among the extras.
    Unusable(String),
    /// Likewise. There has been one warning for all of the payloads that have no bytes.
    WithoutBytes,
}

use Flaw::{Malformed, Unusable, WithoutBytes};

pub(super) struct Rigs<'r, 'd, 's> {
    document: &'r mut Holder<'d, 's>,
    names: &'r Names,
    bytes: &'r Bytes,
    /// How many bytes the skins and channels have in all. Each has its own copy of a shared payload.
    expanded: u64,
}

impl<'r, 'd, 's> Rigs<'r, 'd, 's> {
    pub fn new(document: &'r mut Holder<'d, 's>, names: &'r Names, bytes: &'r Bytes) -> Self {
        Self { document, names, bytes, expanded: 0 }
    }

    pub fn read(mut self, pool: &Pool<'s>) -> Result<()> {
        let mut users = self.users(pool);
        for (id, source) in self.document.pool("skins") {
            let skin = self.skin(source);
            let users = users.remove(&id).unwrap_or_default();
            let Some(mut skin) = self.usable(source, SKIN, skin)? else {
                users.into_iter().for_each(|(_, link)| self.document.keep(link));
                continue;
            };
            for (user, link) in users {
                skin.nodes.extend(self.node(user, End::Innermost, link).ok());
            }
            self.add(&format!("skin:{id}"), source, skin);
        }
        let mut unserved: Vec<_> = users.into_values().flatten().map(|(_, link)| link).collect();
        unserved.sort_by_key(|link| link.offset());
        for link in unserved {
            self.document.set_aside(
                link,
                DiagnosticKind::DanglingReference,
                "the file has no such skin",
            );
        }
        for (id, source) in self.document.pool("animations") {
            let clip = self.clip(source)?;
            self.add(&format!("anim:{id}"), source, clip);
        }
        Ok(())
    }

    /// For each skin, the nodes that name it, and where they do.
    fn users(&mut self, pool: &Pool<'s>) -> HashMap<LocalId, Vec<(LocalId, Value<'s>)>> {
        let mut users = HashMap::<_, Vec<_>>::default();
        for &(node, source) in &pool.nodes {
            if let Some(link) = present(source, "skin")
                && let Some(skin) = self.document.id(link)
            {
                users.entry(skin).or_default().push((node, link));
            }
        }
        users
    }

    fn skin(&mut self, source: Value<'s>) -> Result<Skin, Flaw> {
        self.document.object(source).ok_or(Malformed)?;
        let mut joints = Vec::new();
        for joint in self.document.items(source, "joints") {
            let id = self.document.id(joint).ok_or(Malformed)?;
            joints.push(self.node(id, End::Innermost, joint)?);
        }
        let mut skin = Skin::new("", joints);
        let mut matrices = self.floats(source, "inverseBindMatrices")?.as_chunks().0.to_vec();
        matrices.resize(skin.joints.len(), Transform::IDENTITY.to_matrix([0.0; 3]));
        skin.inverse_bind_matrices = matrices.into();
        check(&skin)?;
        if let Some(skeleton) = present(source, "skeleton") {
            let json = NodeId.convert(self.document, self.names.ids(), skeleton);
            self.document.keep_as(skeleton, json);
        }
        self.document.keep_all_but(source, &["joints", "inverseBindMatrices", "skeleton"]);
        Ok(skin)
    }

    fn clip(&mut self, source: Value<'s>) -> Result<Clip> {
        self.document.object(source);
        let mut clip = Clip::new(self.text(source, "name"), []);
        for source in self.document.items(source, "channels") {
            let channel = self.channel(source);
            clip.channels.extend(self.usable(source, CHANNEL, channel)?);
        }
        self.document.keep_all_but(source, &["name", "channels"]);
        Ok(clip)
    }

    fn channel(&mut self, source: Value<'s>) -> Result<Channel, Flaw> {
        self.document.object(source).ok_or(Malformed)?;
        let target = self.document.required_id(source, "target").ok_or(Malformed)?;
        let property = self.document.required_string(source, "property").ok_or(Malformed)?;
        let property = match property.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::MorphWeights,
            other => return Err(Unusable(format!("the property {} is unknown", quote(other)))),
        };
        let (times, mut values) =
            (self.floats(source, "timeline")?, self.floats(source, "keyframes")?);
        // Weights are for the node that has the mesh, and the rest for the one that has the placement.
        let end = if property == Property::MorphWeights {
            values.truncate(values.len() - values.len() % times.len().max(1));
            End::Innermost
        } else {
            End::Outermost
        };
        let target = self.node(target, end, source)?;
        let mut channel = Channel::new(target, property, Interpolation::Linear, times, values);
        channel.target_name = self.text(source, "targetName");
        check(&Clip::new("", [channel.clone()]))?;
        self.document
            .keep_all_but(source, &["target", "targetName", "property", "timeline", "keyframes"]);
        Ok(channel)
    }

    fn usable<T>(
        &mut self,
        source: Value<'s>,
        form: Form,
        made: Result<T, Flaw>,
    ) -> Result<Option<T>> {
        self.document.draft.limits.check_expanded_size(self.expanded)?;
        if let Err(Unusable(reason)) = &made {
            let message = format!("{reason}; it is kept among the extras");
            self.document.warning(source, DiagnosticKind::InvalidValue, message);
        }
        if let Err(Unusable(_) | WithoutBytes) = made {
            let json = form.convert(self.document, self.names.ids(), source);
            self.document.keep_as(source, json);
        }
        Ok(made.ok())
    }

    fn add<T: Entry>(&mut self, label: &str, source: Value<'s>, entry: T) {
        let table = T::table_mut(&mut self.document.draft.host.sections.rigs);
        match table.labels.read(label) {
            Ok(id) => _ = table.own.insert(RigId(id), entry),
            Err(message) => self.document.error(source, DiagnosticKind::Structure, message),
        }
    }

    fn node(&mut self, id: LocalId, end: End, source: Value<'s>) -> Result<id::NodeId, Flaw> {
        let spelled = self.names.node(id, end).unwrap_or_else(|| id.label());
        self.document.draft.host.tree.labels.read(&spelled).map_err(|message| {
            self.document.error(source, DiagnosticKind::Structure, message);
            Malformed
        })
    }

    fn text(&mut self, object: Value<'s>, key: &str) -> String {
        let text =
            present(object, key).and_then(|it| self.document.expect(it, "a string", Value::string));
        text.unwrap_or_default().into()
    }

    fn floats(&mut self, object: Value<'s>, key: &str) -> Result<Vec<f32>, Flaw> {
        let id = self.document.required_id(object, key).ok_or(Malformed)?;
        let bytes = self.bytes.get(&id).ok_or_else(|| {
            match self.names.assets.contains_key(&(AssetPool::Payloads, id)) {
                true => WithoutBytes,
                false => Unusable(format!("its {} names no payload", quote(key))),
            }
        })?;
        self.expanded += bytes.len() as u64;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }
}

fn check(entry: &impl Entry) -> Result<(), Flaw> {
    entry
        .check()
        .map_err(|problem| Unusable(format!("its numbers cannot be used: {}", problem.message)))
}
