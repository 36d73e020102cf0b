//! Path keys: the asset keys of a [`PATH_KEYED`] component, spelled `SOURCE#PART`. Unlike any other key
//! they start with a path, which has to stay true when the file that holds them moves.

use smol_str::{SmolStr, format_smolstr};

use super::PATH_KEYED;
use crate::codec::json::{Json, reserved};
use crate::model::node::Node;

/// The source and the part, unless the key is of a file that has no name.
pub(crate) fn split_path_key(key: &str) -> Option<(&str, &str)> {
    key.rsplit_once('#').filter(|(source, _)| !source.is_empty())
}

/// Rewrites the path in each key within a payload of [`PATH_KEYED`], or within an override of one.
pub(crate) fn move_path_keys(json: &mut Json, new_source: &dyn Fn(&str) -> SmolStr) {
    let key = json.wrapped(reserved::ASSET).and_then(Json::as_str);
    if let Some((source, part)) = key.and_then(split_path_key) {
        let key = format_smolstr!("{}#{part}", new_source(source));
        *json = Json::wrap(reserved::ASSET, Json::String(key));
    } else if let Json::Object(members) = json {
        members.iter_mut().for_each(|(_, member)| move_path_keys(member, new_source));
    } else if let Json::Array(items) = json {
        items.iter_mut().for_each(|item| move_path_keys(item, new_source));
    }
}

impl Node {
    pub fn move_path_key(&mut self, new_source: &dyn Fn(&str) -> SmolStr) {
        if let Some(payload) =
            self.details.as_mut().and_then(|details| details.payloads.get_mut(PATH_KEYED))
        {
            move_path_keys(&mut payload.json, new_source);
        }
    }
}
