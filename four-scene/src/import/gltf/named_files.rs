//! The other files that a model is made of.

use super::container::Chunks;
use super::uri::Uri;
use crate::base::error::{Place, ValuePath};
use crate::base::limits::DEFAULT_NESTING;
use crate::codec::json::Json;
use crate::import::Foreign;

/// A buffer or an image of a model.
pub(crate) struct NamedFile {
    pub path: String,
    /// Where its URI is in the model's JSON.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only a command moves models"))]
    pub place: ValuePath,
}

/// A model's buffers and images, whether or not an import reads them. A file that is no model, or a
/// broken one, names none.
pub(crate) fn named_files(file: Foreign<'_>) -> Vec<NamedFile> {
    let Some(model) = json_of(file).and_then(|text| Json::parse(text, DEFAULT_NESTING).ok()) else {
        return Vec::new();
    };
    let in_list = |list| {
        let items = model.get(list).and_then(Json::as_array).unwrap_or_default().iter().enumerate();
        items.filter_map(move |(index, item)| {
            match Uri::parse(item.get("uri")?.as_str()?).ok()? {
                Uri::Path(path) => {
                    let place =
                        ValuePath::of(&[Place::Key(list), Place::Index(index), Place::Key("uri")]);
                    Some(NamedFile { path, place })
                }
                Uri::Data(_) => None,
            }
        })
    };
    in_list("buffers").chain(in_list("images")).collect()
}

fn json_of(file: Foreign<'_>) -> Option<&str> {
    match file {
        Foreign::Gltf(text) => Some(text),
        Foreign::Glb(bytes) => Chunks::of(bytes).ok().map(|chunks| chunks.json),
        _ => None,
    }
}

/// The model with these paths in place of those that it has, and with every other byte of its JSON.
#[cfg(feature = "cli")]
pub(crate) fn with_named_files(file: Foreign<'_>, named: &[NamedFile]) -> Option<Vec<u8>> {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

    use crate::codec::json::{Scanner, Target, locate};

    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let original = json_of(file)?;
    let targets =
        Vec::from_iter(named.iter().map(|it| Target { path: it.place.clone(), is_key: false }));
    let mut edits = Vec::from_iter(locate(original, &targets).into_iter().zip(named));
    edits.sort_by_key(|&(start, _)| std::cmp::Reverse(start));
    let (mut text, mut scanner) = (original.to_owned(), Scanner::new(original));
    for (start, named) in edits {
        scanner.offset = start;
        scanner.string().ok()?;
        let uri = utf8_percent_encode(&named.path, ESCAPED);
        text.replace_range(start..scanner.offset, &format!("\"{uri}\""));
    }
    match file {
        Foreign::Glb(bytes) => super::container::with_json(bytes, text),
        _ => Some(text.into_bytes()),
    }
}
