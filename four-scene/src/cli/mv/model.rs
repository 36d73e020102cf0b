//! Keeping a glTF model together with its buffers and images.

use std::path::{Path, PathBuf};

use super::{Transfer, refusal};
use crate::base::error::Result;
use crate::base::sources::{Relocation, real, resolve};
use crate::cli::input::Input;
use crate::format::LoadOptions;
use crate::import::{Foreign, NamedFile, named_files, with_named_files};
use crate::io::Source;

pub(super) fn has_name_of_one(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("gltf") || it.eq_ignore_ascii_case("glb"))
}

fn with_model<T>(
    input: &Input,
    options: &LoadOptions,
    read: impl FnOnce(Foreign<'_>) -> T,
) -> Option<T> {
    let found = Source::with_bytes(&input.bytes, &options.limits, |source| match source {
        Source::Foreign(model @ (Foreign::Gltf(_) | Foreign::Glb(_))) => Ok(Some(read(model))),
        _ => Ok(None),
    });
    found.ok().flatten()
}

pub(super) fn is_one(input: &Input, options: &LoadOptions) -> bool {
    with_model(input, options, |_| ()).is_some()
}

/// The content that the model needs at `new`, if that is another.
///
/// A model may only read the buffers in and below its folder, so those are added to `transfers`. Images
/// are often shared, and stay.
pub(super) fn moved(
    input: &Input,
    new: &Path,
    other_models: &[PathBuf],
    options: &LoadOptions,
    transfers: &mut Vec<Transfer>,
) -> Result<Option<Vec<u8>>> {
    let [from, to] = [&input.name, new].map(|path| path.parent().unwrap_or(path));
    let Some(relocation) = input.named(Relocation::of(&input.home(options), Some(to)))? else {
        return Ok(None);
    };
    let mut changed = Vec::new();
    for NamedFile { path, place } in with_model(input, options, named_files).unwrap_or_default() {
        let (way, relocated) = (resolve("", &path), relocation.apply(&path));
        let file = from.join(&*way);
        let is_beside =
            !way.starts_with('/') && real(&file).starts_with(real(from)) && file.is_file();
        if place.key_at(0) != Some("buffers") || !is_beside || !relocated.starts_with("../") {
            changed
                .extend((relocated != path).then(|| NamedFile { path: relocated.into(), place }));
        } else if transfers.iter().all(|it| it.from != file) {
            let stays = other_models.iter().any(|model| names(model, &file, options));
            transfers.push(Transfer { from: file, to: to.join(&*way), content: None, stays });
        }
    }
    if changed.is_empty() {
        return Ok(None);
    }
    let content = with_model(input, options, |model| with_named_files(model, &changed)).flatten();
    content.map(Some).ok_or_else(|| refusal(&input.name, "its paths cannot be rewritten"))
}

fn names(model: &Path, file: &Path, options: &LoadOptions) -> bool {
    let named = Input::read(model, options.limits)
        .ok()
        .and_then(|it| with_model(&it, options, named_files));
    let folder = model.parent().unwrap_or(model);
    named.into_iter().flatten().any(|it| real(&folder.join(it.path)) == real(file))
}
