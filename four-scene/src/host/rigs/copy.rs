//! The skins, clips and embedded assets that go with copied nodes.
//!
//! They are gathered apart, and only added once the nodes are, so a failure changes nothing.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Placed;
use crate::asset::Embedded;
use crate::error::{DiagnosticKind, Error, Result, quote};
use crate::host::Host;
use crate::id::{IdMap, NodeId, Slot};
use crate::rig::{Clip, Entry, RigId, Rigs, Skin, Table};

/// What a copy adds to a host's [`Rigs`].
pub(in crate::host) struct Additions {
    skins: Table<Skin>,
    clips: Table<Clip>,
    assets: Vec<(SmolStr, Arc<Embedded>)>,
    new_ids: IdMap<NodeId>,
}

impl Host {
    /// What goes with a duplicate of `top`, whose nodes get `new_ids`.
    pub(in crate::host) fn duplicate_rigs(
        &mut self,
        top: Slot,
        new_ids: &IdMap<NodeId>,
    ) -> Option<Additions> {
        if self.sections.rigs.is_empty() {
            return None;
        }
        let assets = self.assets_from_above(top);
        let (source, top) = (self.sections.rigs.clone(), self.tree.node(top).id);
        let (mut skins, mut clips) = (Table::default(), Table::default());
        skins.copy_inherited(&source.skins, new_ids);
        clips.copy_inherited(&source.clips, new_ids);
        for (id, skin) in self.touched(&source.skins, new_ids) {
            self.duplicate_skin(id, skin, new_ids, &mut skins);
        }
        for (_, clip) in self.touched(&source.clips, new_ids) {
            let copy = self.duplicate_clip(clip, top, new_ids);
            clips.own.insert(self.mint_rig_id::<Clip>(|_| false), copy);
        }
        Some(Additions { skins, clips, assets, new_ids: new_ids.clone() })
    }

    /// The entries that have to do with the copied nodes, but for those of a copied instance.
    fn touched<'t, T: Placed>(
        &self,
        table: &'t Table<T>,
        new_ids: &IdMap<NodeId>,
    ) -> Vec<(RigId, &'t T)> {
        let is_copied = |id| new_ids.contains_key(&id);
        let entries = table.iter().filter(|&(id, _)| !table.instance_of(id).is_some_and(is_copied));
        entries.filter(|(_, entry)| entry.touches(self, &is_copied)).collect()
    }

    fn duplicate_skin(
        &mut self,
        id: RigId,
        skin: &Skin,
        new_ids: &IdMap<NodeId>,
        into: &mut Table<Skin>,
    ) {
        let is_copied = |id: &NodeId| new_ids.contains_key(id);
        let mut copy = skin.clone();
        if !skin.joints.iter().any(is_copied) && self.sections.rigs.skins.own.contains_key(&id) {
            // Another mesh on the same skeleton shares its skin.
            copy.nodes.extend(skin.nodes.iter().filter_map(|node| new_ids.get(node)));
            into.own.insert(id, copy);
        } else if skin.nodes.iter().any(is_copied) || skin.joints.iter().all(is_copied) {
            copy.confine(&|id| is_copied(&id));
            copy.remap(&mapper(new_ids));
            into.own.insert(self.mint_rig_id::<Skin>(|_| false), copy);
        }
    }

    /// Playing the copy must not move the original, so channels that lead outside are left out.
    fn duplicate_clip(&self, clip: &Clip, top: NodeId, new_ids: &IdMap<NodeId>) -> Clip {
        let is_copied = |id| new_ids.contains_key(&id);
        let (mut copy, mut bound) = (clip.clone(), self.bind(clip));
        copy.channels.retain_mut(|channel| match bound.next().flatten() {
            Some(slot) => {
                channel.target = self.tree.node(slot).id;
                is_copied(channel.target)
            }
            None => clip.root.is_some_and(is_copied),
        });
        copy.confine(&is_copied);
        copy.move_under(top);
        copy.remap(&mapper(new_ids));
        copy
    }

    pub(in crate::host) fn add_rigs(&mut self, additions: Option<Additions>) {
        let Some(Additions { skins, clips, assets, new_ids }) = additions else { return };
        let rigs = &mut self.sections.rigs;
        Skin::table_mut(rigs).extend(skins);
        Clip::table_mut(rigs).extend(clips);
        rigs.assets_mut().copy_inherited(None, &new_ids);
        rigs.assets_mut().make_own(assets);
    }

    /// Fails if appending `other` would have to drop an embedded asset.
    pub(in crate::host) fn check_assets_agree(&self, other: &Rigs) -> Result<()> {
        let Some(key) = self.sections.rigs.assets().clash_with(other.assets()) else {
            return Ok(());
        };
        let message = format!("both scenes embed {}, and not as the same asset", quote(key));
        Err(Error::new(DiagnosticKind::InvalidArgument, message))
    }

    /// Takes in the rigs of a scene whose nodes are now under `parent`, with the ids in `all_ids`.
    pub(in crate::host) fn append_rigs(
        &mut self,
        other: &Rigs,
        parent: Slot,
        all_ids: &IdMap<NodeId>,
    ) {
        if other.is_empty()
            && other.assets().ever_inherited.is_empty()
            && other.assets().superseded.is_empty()
        {
            return;
        }
        let parent = parent.as_node().map(|slot| self.tree.node(slot).id);
        self.append_table(&other.skins, parent, all_ids);
        self.append_table(&other.clips, parent, all_ids);
        let assets = self.sections.rigs.assets_mut();
        assets.own.extend(other.assets().own.clone());
        assets.displaced.extend(other.assets().displaced.clone());
        assets.ever_inherited.extend(other.assets().ever_inherited.clone());
        assets.superseded.extend(other.assets().superseded.clone());
        assets.copy_inherited(Some(other.assets()), all_ids);
    }

    fn append_table<T: Entry>(
        &mut self,
        other: &Table<T>,
        parent: Option<NodeId>,
        all_ids: &IdMap<NodeId>,
    ) {
        let mut additions = Table::default();
        additions.labels.clone_from(&other.labels);
        additions.copy_inherited(other, all_ids);
        let mut free_id = |id| match T::table(&self.sections.rigs).is_taken(id) {
            true => self.mint_rig_id::<T>(|id| other.is_taken(id)),
            false => id,
        };
        for (&id, entry) in &other.own {
            let mut entry = entry.clone();
            entry.remap(&mapper(all_ids));
            parent.into_iter().for_each(|parent| entry.move_under(parent));
            additions.own.insert(free_id(id), entry);
        }
        for (&id, json) in &other.invalid {
            additions.add_invalid(free_id(id), json.clone(), &mapper(all_ids));
        }
        T::table_mut(&mut self.sections.rigs).extend(additions);
    }
}

fn mapper(new_ids: &IdMap<NodeId>) -> impl Fn(NodeId) -> NodeId {
    |id| new_ids.get(&id).copied().unwrap_or(id)
}
