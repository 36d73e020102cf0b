//! The asset keys of imported meshes. Unlike any other key they start with a path, the model's,
//! which has to stay true when the file that holds them moves.

use std::collections::BTreeSet;

use smol_str::{SmolStr, format_smolstr};

use super::{Host, Node};
use crate::component::Columns;
use crate::id::Slot;
use crate::json::{Json, reserved};
use crate::value::Carry;

/// The component that holds such a key, in its field `mesh`.
pub(crate) const MESH: &str = "gltf:mesh";

/// The model's source and the rest of a key, unless the model has no name.
fn split_mesh_key(key: &str) -> Option<(&str, &str)> {
    key.rsplit_once('#').filter(|(source, _)| !source.is_empty())
}

/// Rewrites the path in each key within a payload of [`MESH`], or within an override of one.
pub(crate) fn move_mesh_keys(json: &mut Json, new_source: &dyn Fn(&str) -> SmolStr) {
    let key = json.wrapped(reserved::ASSET).and_then(Json::as_str);
    if let Some((source, mesh)) = key.and_then(split_mesh_key) {
        let key = format_smolstr!("{}#{mesh}", new_source(source));
        *json = Json::wrap(reserved::ASSET, Json::String(key));
    } else if let Json::Object(members) = json {
        members.iter_mut().for_each(|(_, member)| move_mesh_keys(member, new_source));
    }
}

impl Node {
    pub fn move_mesh_key(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        if let Some(payload) = self.extra.as_mut().and_then(|extra| extra.payloads.get_mut(MESH)) {
            move_mesh_keys(&mut payload.json, new_source);
        }
    }
}

impl Host {
    /// The nodes that keep a [`MESH`] as a payload.
    pub fn slots_with_mesh_keys(&self) -> Vec<Slot> {
        let has_key = |slot: &Slot| self.tree.node(*slot).extra().payloads.contains_key(MESH);
        self.tree.slots_with_extra().filter(has_key).collect()
    }

    /// The column of the application's own type for [`MESH`].
    fn mesh_column(&self) -> Option<usize> {
        self.columns.all.iter().position(|column| column.info.name() == MESH)
    }

    pub fn has_live_meshes(&self) -> bool {
        self.mesh_column().is_some_and(|column| !self.columns.all[column].holders().is_empty())
    }

    /// The sources of the models that the nodes' keys lead to.
    pub fn models(&self) -> BTreeSet<SmolStr> {
        let live = self.mesh_column().map(|column| self.columns.all[column].holders().to_vec());
        let mut keys = BTreeSet::new();
        for slot in live.into_iter().flatten().chain(self.slots_with_mesh_keys()) {
            // A component that cannot be encoded is reported by whoever saves it.
            if let Ok(Some(payload)) = self.payload(slot, MESH) {
                payload.json.collect_asset_keys(&mut keys);
            }
        }
        keys.iter().filter_map(|key| Some(split_mesh_key(key)?.0.into())).collect()
    }

    pub fn move_mesh_keys(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        for slot in self.slots_with_mesh_keys() {
            self.tree.node_mut(slot).move_mesh_key(new_source);
        }
        let Some(column) = self.mesh_column() else { return };
        for slot in self.columns.all[column].holders().to_vec() {
            self.move_live_mesh_key(column, slot, new_source);
        }
    }

    /// A handle that the catalog has under its present key only stays as it is, since that key is
    /// then the catalog's name for it, and no path.
    fn move_live_mesh_key(
        &mut self,
        column: usize,
        slot: Slot,
        new_source: &dyn Fn(&str) -> SmolStr,
    ) {
        let Ok(Some(mut payload)) = self.payload(slot, MESH) else { return };
        move_mesh_keys(&mut payload.json, new_source);
        let (mut codec, mut scratch) = (self.codec(), Columns::default());
        let live = &mut self.columns.all[column];
        scratch.index_of(live.info);
        let mut fresh = scratch.all.remove(0);
        if fresh.decode_payload(Slot::SCENE, &payload, &mut codec, &mut self.tree.labels).is_ok()
            && live
                .carry_to(&mut fresh, slot, Carry::new(codec.encoder, Default::default()))
                .is_ok()
        {
            live.replace(slot, fresh);
        }
    }
}
