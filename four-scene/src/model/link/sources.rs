//! The paths in a link: listing them, and rewriting them when its file moves.

use smol_str::SmolStr;

use super::Link;
use crate::codec::component::split_key;
use crate::codec::json::Json;
use crate::model::node::INSTANCE;
use crate::model::{PATH_KEYED, move_path_keys};

/// A link as a scene holds it, or as a document does, where it need not be well-formed.
#[derive(Clone, Copy)]
pub(crate) enum AnyLink<'l> {
    Parsed(&'l Link),
    Written(&'l Json),
}

impl<'l> AnyLink<'l> {
    pub fn is_lazy(self) -> bool {
        match self {
            Self::Parsed(link) => link.is_lazy,
            Self::Written(json) => json.get("lazy") == Some(&Json::Bool(true)),
        }
    }

    pub fn to_json(self) -> Json {
        match self {
            Self::Parsed(link) => link.to_json(),
            Self::Written(json) => json.clone(),
        }
    }

    /// Its source and those in its overrides, as they are written, each with whether it is lazy.
    pub fn sources(self) -> Vec<(&'l str, bool)> {
        let (mut pending, mut sources) = (vec![self], Vec::new());
        while let Some(link) = pending.pop() {
            let source = match link {
                Self::Parsed(link) => {
                    pending.extend(link.inner_links().map(|(_, inner)| Self::Parsed(inner)));
                    Some(link.source.as_str())
                }
                Self::Written(json) => {
                    let overrides =
                        json.get("overrides").and_then(Json::as_object).unwrap_or_default();
                    pending.extend(
                        overrides.iter().filter_map(|(_, it)| it.get(INSTANCE).map(Self::Written)),
                    );
                    json.get("source").and_then(Json::as_str)
                }
            };
            sources.extend(source.map(|source| (source, link.is_lazy())));
        }
        sources
    }
}

/// Rewrites a link's source, and the sources and path keys in its overrides.
pub(crate) fn rewrite_sources(link: &mut Json, new_source: &dyn Fn(&str) -> SmolStr) {
    if let Some(Json::String(source)) = link.get_mut("source") {
        *source = new_source(source);
    }
    for (_, entry) in link.get_mut("overrides").map(members_mut).unwrap_or_default() {
        if let Some(inner) = entry.get_mut(INSTANCE) {
            rewrite_sources(inner, new_source);
        }
        let changes = entry.get_mut("components").map(members_mut).unwrap_or_default();
        for (_, change) in changes.iter_mut().filter(|(key, _)| split_key(key).0 == PATH_KEYED) {
            move_path_keys(change, new_source);
        }
    }
}

fn members_mut(json: &mut Json) -> &mut [(SmolStr, Json)] {
    if let Json::Object(members) = json { members } else { &mut [] }
}
