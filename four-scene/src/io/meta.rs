//! Reading a file's `meta` without the rest.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::load::Source;
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::codec::value::SceneValue;
use crate::format::LoadOptions;
use crate::format::{binary, text};
use crate::graph::decode_meta;
use crate::import::Foreign;

const FIRST_READ: u64 = 16 << 10;

/// Reads only a file's `meta`, so that a load menu need not parse whole saves.
///
/// The rest of the file is not checked.
///
/// ```
/// use four_scene::{Scene, SceneValue};
///
/// #[derive(SceneValue)]
/// struct Slot { title: String }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot-1.scene.bin");
/// let mut scene = Scene::new();
/// scene.set_meta(&Slot { title: "The harbour".into() })?;
/// scene.save(&path)?;
///
/// assert_eq!(four_scene::load_meta::<Slot>(&path)?.unwrap().title, "The harbour");
/// # Ok::<(), four_scene::BoxError>(())
/// ```
///
/// # Errors
///
/// If the file cannot be read, is not a scene, or has a `meta` that does not fit `T`.
pub fn load_meta<T: SceneValue>(path: impl AsRef<Path>) -> Result<Option<T>> {
    load_meta_with(path, &LoadOptions::new())
}

/// As [`load_meta`]. Of the options, the limits and the context apply.
pub fn load_meta_with<T: SceneValue>(
    path: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Option<T>> {
    let action = "read the file";
    let file = File::open(&path).map_err(|error| Error::io(action, error));
    file.and_then(|file| decoded(file, action, options)).map_err(|it| it.in_file(path.as_ref()))
}

/// As [`load_meta_with`], from a stream or, since a `&[u8]` is one, from bytes. It may read beyond the
/// `meta`.
///
/// # Errors
///
/// As [`load_meta`].
pub fn load_meta_from<T: SceneValue>(
    stream: impl Read,
    options: &LoadOptions,
) -> Result<Option<T>> {
    decoded(stream, "read the stream", options)
}

fn decoded<T: SceneValue>(
    mut stream: impl Read,
    action: &str,
    LoadOptions { context, limits, .. }: &LoadOptions,
) -> Result<Option<T>> {
    read(&mut stream, action, limits)?.map(|meta| decode_meta(&meta, context, limits)).transpose()
}

/// Tries ever longer beginnings. One that is too short fails like a file that is cut short.
fn read(stream: &mut dyn Read, action: &str, limits: &Limits) -> Result<Option<Json>> {
    let (mut bytes, mut wanted) = (Vec::new(), FIRST_READ);
    loop {
        let count = stream.take(wanted).read_to_end(&mut bytes);
        let is_whole = (count.map_err(|error| Error::io(action, error))? as u64) < wanted;
        limits.check_file_size(bytes.len() as u64)?;
        if is_whole {
            return Source::with_bytes(&bytes, limits, |source| source.meta(limits));
        }
        if let Ok(meta) = read_start(&bytes, limits) {
            return Ok(meta);
        }
        wanted = (3 * bytes.len() as u64).min(limits.file_size);
    }
}

fn read_start(start: &[u8], limits: &Limits) -> Result<Option<Json>> {
    if binary::is_binary(start) || Foreign::of_magic(start).is_some() {
        return Source::with_bytes(start, limits, |source| source.meta(limits));
    }
    Source::of_text(&text::decode_start(start), limits)?.meta(limits)
}
