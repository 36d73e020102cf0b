//! The path keys that a graph holds.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Graph, Storage};
use crate::base::id::Slot;
use crate::codec::component::Columns;
use crate::codec::value::Carry;
use crate::model::{PATH_KEYED, move_path_keys, split_path_key};

impl Graph {
    /// The nodes that keep a [`PATH_KEYED`] as a payload.
    pub fn slots_with_path_keys(&self) -> Vec<Slot> {
        let has_key =
            |slot: &Slot| self.tree.node(*slot).details().payloads.contains_key(PATH_KEYED);
        self.tree.slots_with_details().filter(has_key).collect()
    }

    /// The column of the application's own type for [`PATH_KEYED`].
    fn path_keyed_column(&self) -> Option<usize> {
        self.tree.columns.all.iter().position(|column| column.info.name() == PATH_KEYED)
    }

    pub fn has_live_path_keys(&self) -> bool {
        self.path_keyed_column()
            .is_some_and(|column| !self.tree.columns.all[column].holders().is_empty())
    }

    /// The sources that the nodes' keys start with.
    pub fn paths_in_keys(&self) -> BTreeSet<SmolStr> {
        let live =
            self.path_keyed_column().map(|column| self.tree.columns.all[column].holders().to_vec());
        let mut keys = BTreeSet::new();
        for slot in live.into_iter().flatten().chain(self.slots_with_path_keys()) {
            // A component that cannot be encoded is reported by whoever saves it.
            if let Ok(Some(payload)) = self.payload(slot, PATH_KEYED) {
                payload.json.collect_asset_keys(&mut keys);
            }
        }
        keys.iter().filter_map(|key| Some(split_path_key(key)?.0.into())).collect()
    }

    pub fn move_path_keys(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        for slot in self.slots_with_path_keys() {
            self.tree.node_mut(slot).move_path_key(new_source);
        }
        let Some(column) = self.path_keyed_column() else { return };
        for slot in self.tree.columns.all[column].holders().to_vec() {
            self.move_live_path_key(column, slot, new_source);
        }
    }

    /// A handle that the catalog has under its present key only stays as it is, since that key is
    /// then the catalog's name for it, and no path.
    fn move_live_path_key(
        &mut self,
        column: usize,
        slot: Slot,
        new_source: &dyn Fn(&str) -> SmolStr,
    ) {
        let Ok(Some(mut payload)) = self.payload(slot, PATH_KEYED) else { return };
        move_path_keys(&mut payload.json, new_source);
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
