//! The asset keys of imported meshes. Unlike any other key they start with a path, the model's,
//! which has to stay true when the file that holds them moves.

use smol_str::{SmolStr, format_smolstr};

use super::{Host, Node};
use crate::id::Slot;
use crate::json::{Json, reserved};

/// The component that holds such a key, in its field `mesh`.
pub(crate) const MESH: &str = "gltf:mesh";

impl Node {
    pub fn has_mesh_key(&self) -> bool {
        self.extra().payloads.contains_key(MESH)
    }

    /// Rewrites the path in the node's mesh key, if it has both.
    pub fn move_mesh_key(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        let payload = self.extra.as_mut().and_then(|extra| extra.payloads.get_mut(MESH));
        let Some(Json::Object(fields)) = payload.map(|payload| &mut payload.json) else { return };
        for (_, field) in fields {
            let key = field.wrapped(reserved::ASSET).and_then(Json::as_str);
            if let Some((source, mesh)) = key.and_then(|key| key.rsplit_once('#'))
                && !source.is_empty()
            {
                let key = format_smolstr!("{}#{mesh}", new_source(source));
                *field = Json::wrap(reserved::ASSET, Json::String(key));
            }
        }
    }
}

impl Host {
    pub fn slots_with_mesh_keys(&self) -> Vec<Slot> {
        self.tree.slots_with_extra().filter(|&slot| self.tree.node(slot).has_mesh_key()).collect()
    }

    pub fn move_mesh_keys(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        for slot in self.slots_with_mesh_keys() {
            self.tree.node_mut(slot).move_mesh_key(new_source);
        }
    }
}
