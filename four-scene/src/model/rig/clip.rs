//! Channels that play together.

use std::mem::take;
use std::sync::Arc;

use super::digits::ExactList;
use super::entry::{Unknown, Visit};
use super::{Channel, Entry, Floats, Rigs, Table};
use crate::SceneValue;
use crate::base::error::Place::{Index, Key};
use crate::base::id::NodeId;
use crate::codec::json::Json;
use crate::codec::wire::Problem;

const CHANNELS: &str = "channels";

/// An animation: channels that play together.
#[derive(SceneValue, Clone, Debug, PartialEq)]
pub struct Clip {
    /// What people call this clip. It need not be unique.
    #[scene(default)]
    pub name: String,
    /// The node that this clip belongs to, and under which names are looked up. Without one, that is
    /// the scene.
    pub root: Option<NodeId>,
    /// Where two animate the same thing, the later one wins.
    pub channels: Vec<Channel>,
    #[scene(transient)]
    unknown: Unknown,
}

/// What [`Scene::apply_clip`](crate::Scene::apply_clip) could not write into a transform.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipReport {
    /// The weights for each node's mesh. Meshes are the application's, and so is applying these.
    pub morph_weights: Vec<(NodeId, Vec<f32>)>,
    /// The index of each channel that found no node, by id or by name.
    pub unbound_channels: Vec<usize>,
}

impl Clip {
    /// A clip with no root.
    pub fn new(name: impl Into<String>, channels: impl Into<Vec<Channel>>) -> Self {
        Self {
            name: name.into(),
            root: None,
            channels: channels.into(),
            unknown: Unknown::default(),
        }
    }

    /// The time of the last keyframe, in seconds, or 0.
    pub fn duration(&self) -> f32 {
        let ends = self.channels.iter().filter_map(|channel| channel.times.last().copied());
        ends.fold(0.0, f32::max)
    }
}

impl Entry for Clip {
    const SECTION: &str = "animations";
    const NOUN: &str = "clip";

    fn table(rigs: &Rigs) -> &Table<Self> {
        &rigs.clips
    }

    fn table_mut(rigs: &mut Rigs) -> &mut Table<Self> {
        Arc::make_mut(&mut rigs.clips)
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn check(&self) -> Result<(), Problem> {
        self.channels.iter().enumerate().try_for_each(|(index, channel)| {
            channel.check().map_err(|problem| problem.within(&[Key(CHANNELS), Index(index)]))
        })
    }

    fn visit_nodes(&self, visit: &mut Visit<'_>) {
        self.root.into_iter().for_each(|root| visit(&[Key("root")], root));
        for (index, channel) in self.channels.iter().enumerate() {
            visit(&[Key(CHANNELS), Index(index), Key("target")], channel.target);
            channel.unknown.visit_nodes(&[Key(CHANNELS), Index(index)], visit);
        }
        self.unknown.visit_nodes(&[], visit);
    }

    fn remap(&mut self, map: &dyn Fn(NodeId) -> NodeId) {
        self.root = self.root.map(map);
        for channel in &mut self.channels {
            channel.target = map(channel.target);
            channel.unknown.remap(map);
        }
        self.unknown.remap(map);
    }

    fn move_under(&mut self, parent: NodeId) {
        self.root.get_or_insert(parent);
    }

    fn keep_unknown(&mut self, read: &Json) {
        self.unknown = Unknown::of::<Self>(read);
        if let Some(Json::Array(items)) = read.get(CHANNELS) {
            for (channel, item) in self.channels.iter_mut().zip(items) {
                channel.unknown = Unknown::of::<Channel>(item);
                channel.digits.times = ExactList::of(item.get("times"));
                channel.digits.values = ExactList::of(item.get("values"));
            }
        }
    }

    fn restore_unknown(&self, written: &mut Json) {
        if let Some(Json::Array(items)) = written.get_mut(CHANNELS) {
            for (channel, item) in self.channels.iter().zip(items) {
                channel.digits.times.restore(item.get_mut("times"));
                channel.digits.values.restore(item.get_mut("values"));
                channel.unknown.restore(item);
            }
        }
        self.unknown.restore(written);
    }

    fn has_digits(&self) -> bool {
        self.channels.iter().any(|it| !(it.digits.times.is_empty() && it.digits.values.is_empty()))
    }

    fn drop_stale_digits(&mut self) {
        for channel in &mut self.channels {
            channel.digits.times.keep_if_fits(&channel.times);
            channel.digits.values.keep_if_fits(&channel.values);
        }
    }

    fn take_floats(&mut self) -> Floats {
        let lists = |channel: &mut Channel| [take(&mut channel.times), take(&mut channel.values)];
        self.channels.iter_mut().flat_map(lists).collect()
    }

    fn put_floats(&mut self, floats: Floats) -> Option<()> {
        let mut floats = floats.into_iter();
        for channel in &mut self.channels {
            (channel.times, channel.values) = (floats.next()?, floats.next()?);
        }
        floats.next().is_none().then_some(())
    }
}
