//! Encoding and delivering a file that a command has made.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::console::Console;
use super::cost;
use super::input::{Input, Kind, is_standard_stream};
use super::types::{lossless, saving};
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::format::binary::Compression;
use crate::format::{LoadOptions, LoadRules, Loaded, Loader, Registry, SaveOptions};
use crate::graph::{Document, Storage};
use crate::hosts::scene::Scene;
use crate::io::{Job, SaveReport, replace_file, save_bytes, update_file};

/// Prints `bytes` if `path` is `-`, and otherwise saves them atomically.
pub(super) fn deliver(bytes: &[u8], path: &Path, console: &mut Console) -> Result<()> {
    if is_standard_stream(path) {
        console.content(bytes);
    } else if !has_content(path, bytes) {
        save_bytes(path, bytes)?;
    }
    Ok(())
}

/// Refuses to put `what` in place of a scene, which is an easy slip for someone who wants that of the scene.
pub(super) fn refuse_scene(path: &Path, what: &str, options: &LoadOptions) -> Result<()> {
    let holds_scene = || Input::read(path, options.limits).and_then(|it| it.kind()).is_ok();
    if !is_standard_stream(path) && path.is_file() && holds_scene() {
        let message = format!(
            "this is a scene or a model, which the {what} would replace; name another file"
        );
        return Err(Error::new(DiagnosticKind::InvalidArgument, message).in_file(path));
    }
    Ok(())
}

/// As [`deliver`], for `bytes` that were made from `original`, the content of the same file. Fails
/// if another program has changed the file since.
pub(super) fn deliver_back(
    original: &[u8],
    bytes: &[u8],
    path: &Path,
    console: &mut Console,
) -> Result<()> {
    if is_standard_stream(path) {
        console.content(bytes);
    } else if bytes != original {
        update_file(path, original, bytes)?;
    }
    Ok(())
}

/// As [`deliver`], for `bytes` that were made from `input`, which may be the file at `path`.
pub(super) fn deliver_from(
    input: &Input,
    bytes: &[u8],
    path: &Path,
    console: &mut Console,
) -> Result<()> {
    match input.is_at(path) {
        true => deliver_back(&input.bytes, bytes, path, console),
        false => deliver(bytes, path, console),
    }
}

/// Leaving such a file untouched spares whatever watches it a reload.
fn has_content(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}

/// Saves `document` as text atomically, a piece at a time, unless the file has that text already.
/// Only an error in writing names the file.
pub(super) fn stream_text(document: &Document, path: &Path) -> Result<SaveReport> {
    let options = SaveOptions::new();
    let job = Job::untyped(&document.graph, &options)?;
    if path.is_file()
        && let Ok(mut file) = File::open(path)
        && let Ok(report) = job.stream_text(&mut Comparison(&mut file))
        && file.read(&mut [0]).is_ok_and(|more| more == 0)
    {
        return Ok(report);
    }
    replace_file(path, false, |file| job.stream_text(file))
        .map_err(|it| if it.kind() == DiagnosticKind::Io { it.in_file(path) } else { it })
}

/// Takes only the bytes that are next in the file.
struct Comparison<'f>(&'f mut File);

impl Write for Comparison<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut found = vec![0; bytes.len()];
        self.0.read_exact(&mut found)?;
        if found == bytes { Ok(bytes.len()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `document` with the format, compression and line endings of `input`, and the save's warnings.
pub(super) fn encode_like(
    input: &Input,
    document: &Document,
    options: &LoadOptions,
) -> Result<(Vec<u8>, Vec<Diagnostic>)> {
    input.charge(cost::of_output(document, input.kind()?.format()))?;
    let (bytes, report) = match input.writable_kind()? {
        Kind::Binary(compression) => {
            input.named(encode_binary(document, compression, options, &input.budget))?
        }
        _ => {
            let (text, report) = input.named(document.to_json_with(&SaveOptions::new()))?;
            (input.with_same_line_endings(text)?, report)
        }
    };
    let mut warnings = report.warnings().to_vec();
    Diagnostic::name_file(&mut warnings, &input.name);
    Ok((bytes, warnings))
}

pub(super) fn encode_binary(
    document: &Document,
    compression: Compression,
    options: &LoadOptions,
    budget: &Budget,
) -> Result<(Vec<u8>, SaveReport)> {
    let saving = saving(options).compression(compression);
    packed(document, &lossless(options), &saving, budget)
        .map_or_else(|| document.to_bytes_with(&saving), Ok)
}

/// The file as a typed scene saves it, if that says exactly what `document` says.
///
/// A document stores each payload as JSON text. The linked types pack theirs, which is smaller and
/// loads faster, but they also migrate, rename and fill in defaults, and converting must not.
fn packed(
    document: &Document,
    loading: &LoadOptions,
    saving: &SaveOptions,
    budget: &Budget,
) -> Option<(Vec<u8>, SaveReport)> {
    let registry = Registry::given_or_linked(&loading.registry).ok()?;
    let tree = &document.graph.tree;
    let mut payloads = tree.slots_with_details().flat_map(|slot| tree.node(slot).payloads());
    // Packing takes two more copies of the document, and only makes the file smaller.
    if payloads.all(|(name, _)| registry.types.get(name).is_none())
        || !registry.is_current(document.graph.ledger.sections.meta.as_ref())
        || 2 * cost::of_copy(document) > budget.left_for_content()
    {
        return None;
    }
    // With no library every instance stays a placeholder, whose link is saved as it came.
    let rules = LoadRules::new(loading, Some(&registry));
    let Loaded { graph, warnings } = Loader::of_untyped(document.clone().graph, rules)
        .and_then(|it| it.end(None)?.finish())
        .ok()?;
    let scene = Scene { graph, warnings, options: loading.clone(), ..Scene::default() };
    let saving = saving.clone().snapshot(scene.graph.ledger.sections.was_snapshot);
    let (bytes, report) = scene.to_bytes_with(&saving).ok()?;
    drop(scene);
    (Document::from_bytes_with(&bytes, loading).ok()? == *document).then_some((bytes, report))
}
