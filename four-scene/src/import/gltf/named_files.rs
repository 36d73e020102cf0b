//! The other files that a model is made of.

use super::container::Chunks;
use super::uri::Uri;
use crate::base::limits::DEFAULT_NESTING;
use crate::codec::json::Json;
use crate::import::Foreign;

/// The paths of a model's buffers and images, whether or not an import reads them. A file that is
/// no model, or a broken one, names none.
pub(crate) fn named_files(file: Foreign<'_>) -> Vec<String> {
    let text = match file {
        Foreign::Gltf(text) => Some(text),
        Foreign::Glb(bytes) => Chunks::of(bytes).ok().map(|chunks| chunks.json),
        _ => None,
    };
    let Some(model) = text.and_then(|text| Json::parse(text, DEFAULT_NESTING).ok()) else {
        return Vec::new();
    };
    let items = |key| if let Some(Json::Array(items)) = model.get(key) { &items[..] } else { &[] };
    let uris =
        items("buffers").iter().chain(items("images")).filter_map(|it| it.get("uri")?.as_str());
    let path = |uri| if let Ok(Uri::Path(path)) = Uri::parse(uri) { Some(path) } else { None };
    uris.filter_map(path).collect()
}
