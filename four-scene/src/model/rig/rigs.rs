//! All that a prefab passes on to an instance beside its nodes.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Clip, Entry, Skin, Table};
use crate::base::id::NodeId;
use crate::model::asset::EmbeddedAssets;

/// A graph's skins, clips and embedded assets. Clones share each part until it is edited.
///
/// What is *inherited* came with a prefab instance: it is never saved, and cannot be edited.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rigs {
    pub skins: Arc<Table<Skin>>,
    pub clips: Arc<Table<Clip>>,
    assets: Arc<EmbeddedAssets>,
}

impl Rigs {
    pub fn is_empty(&self) -> bool {
        self.skins.is_empty() && self.clips.is_empty() && self.assets.is_empty()
    }

    pub fn assets(&self) -> &Arc<EmbeddedAssets> {
        &self.assets
    }

    pub fn only_assets(&self) -> Self {
        Self { assets: self.assets.clone(), ..Self::default() }
    }

    pub fn assets_mut(&mut self) -> &mut EmbeddedAssets {
        Arc::make_mut(&mut self.assets)
    }

    /// Adds copies of all that `prefab` has, which belong to `instance`. `map` gives their ids and
    /// those of their nodes.
    pub fn inherit(&mut self, prefab: &Self, instance: NodeId, map: &dyn Fn(NodeId) -> NodeId) {
        if !prefab.skins.is_empty() {
            Skin::table_mut(self).inherit(&prefab.skins, instance, map);
        }
        if !prefab.clips.is_empty() {
            Clip::table_mut(self).inherit(&prefab.clips, instance, map);
        }
        if !prefab.assets.is_empty() {
            self.assets_mut().inherit(&prefab.assets, instance);
        }
    }

    /// Drops what belongs to `instance`.
    pub fn disinherit(&mut self, instance: NodeId) {
        if self.is_heir(instance) {
            Skin::table_mut(self).disinherit(instance);
            Clip::table_mut(self).disinherit(instance);
            self.assets_mut().disinherit(instance);
        }
    }

    /// A clip goes with its root, and a skin with the last of its joints and users.
    pub fn forget_nodes(&mut self, gone: &HashSet<NodeId>) {
        // A recording shares the tables, and an edit has to copy one.
        let has_lost_root = |clip: &Clip| clip.root.is_some_and(|id| gone.contains(&id));
        if self.clips.own.values().any(has_lost_root) {
            Clip::table_mut(self).own.retain(|_, clip| !has_lost_root(clip));
        }
        let mut skinned = self.skins.own.values().flat_map(|it| it.nodes.iter().chain(&it.joints));
        if !skinned.any(|id| gone.contains(id)) {
            return;
        }
        Skin::table_mut(self).own.retain(|_, skin| {
            skin.nodes.retain(|id| !gone.contains(id));
            let has_lost_all = skin.joints.iter().all(|id| gone.contains(id));
            !(has_lost_all && !skin.joints.is_empty() && skin.nodes.is_empty())
        });
    }

    /// Makes what belongs to `instance` the graph's own.
    pub fn adopt(&mut self, instance: NodeId) {
        if self.is_heir(instance) {
            Skin::table_mut(self).adopt(instance);
            Clip::table_mut(self).adopt(instance);
            self.assets_mut().adopt(instance);
        }
    }

    /// Takes in what another graph has of its own. What that has inherited comes with its instances.
    pub fn absorb(&mut self, other: &Self) {
        if other.skins.has_own() {
            Skin::table_mut(self).absorb(&other.skins);
        }
        if other.clips.has_own() {
            Clip::table_mut(self).absorb(&other.clips);
        }
        if other.assets.has_history() {
            self.assets_mut().absorb(&other.assets);
        }
    }

    fn is_heir(&self, instance: NodeId) -> bool {
        self.skins.is_heir(instance)
            || self.clips.is_heir(instance)
            || self.assets.is_heir(instance)
    }

    /// Whether both would be saved alike.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.skins.says_the_same(&other.skins)
            && self.clips.says_the_same(&other.clips)
            && self.assets.own == other.assets.own
    }
}
