//! The mesh keys that a graph holds.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Graph, Host};
use crate::base::id::Slot;
use crate::codec::component::Columns;
use crate::codec::value::Carry;
use crate::model::{MESH, move_mesh_keys, split_mesh_key};

impl Graph {
    /// The nodes that keep a [`MESH`] as a payload.
    pub fn slots_with_mesh_keys(&self) -> Vec<Slot> {
        let has_key = |slot: &Slot| self.tree.node(*slot).details().payloads.contains_key(MESH);
        self.tree.slots_with_details().filter(has_key).collect()
    }

    /// The column of the application's own type for [`MESH`].
    fn mesh_column(&self) -> Option<usize> {
        self.tree.columns.all.iter().position(|column| column.info.name() == MESH)
    }

    pub fn has_live_meshes(&self) -> bool {
        self.mesh_column().is_some_and(|column| !self.tree.columns.all[column].holders().is_empty())
    }

    /// The sources of the models that the nodes' keys lead to.
    pub fn models(&self) -> BTreeSet<SmolStr> {
        let live =
            self.mesh_column().map(|column| self.tree.columns.all[column].holders().to_vec());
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
        for slot in self.tree.columns.all[column].holders().to_vec() {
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
        let (mut codec, mut scratch) = (self.ledger.codec(), Columns::default());
        let live = &mut self.tree.columns.all[column];
        scratch.index_of(live.info);
        let mut fresh = scratch.all.remove(0);
        if fresh.decode_payload(Slot::SCENE, &payload, &mut codec, &mut self.ledger.labels).is_ok()
            && live
                .carry_to(&mut fresh, slot, Carry::new(codec.encoder, Default::default()))
                .is_ok()
        {
            live.write(fresh, |_| slot);
        }
    }
}
