//! The asset keys of imported meshes. Unlike any other key they start with a path, the model's,
//! which has to stay true when the file that holds them moves.

use smol_str::{SmolStr, format_smolstr};

use crate::codec::json::{Json, reserved};
use crate::model::node::Node;

/// The component that holds such a key, in its field `mesh`.
pub(crate) const MESH: &str = "gltf:mesh";

/// The model's source and the rest of a key, unless the model has no name.
pub(crate) fn split_mesh_key(key: &str) -> Option<(&str, &str)> {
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
        if let Some(payload) =
            self.details.as_mut().and_then(|details| details.payloads.get_mut(MESH))
        {
            move_mesh_keys(&mut payload.json, new_source);
        }
    }
}
