//! A world as it was at one moment, ready to be written.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::autosave::{Autosave, Ticket};
use crate::base::error::{Diagnostic, Result};
use crate::codec::value::SceneValue;
use crate::format::SaveOptions;
use crate::graph::Document;
use crate::hosts::scene::Scene;
use crate::io::SaveReport;

/// All that a save takes from a world, with its components encoded. It needs the world no more, so the
/// game can go on while another thread writes it.
///
/// Each way to write it uses the options that it was [captured](super::capture_with) with, and reports
/// the warnings of the capture too.
#[must_use = "a capture is not saved until it is written"]
pub struct Capture {
    /// Its columns are packed, so it must never reach a user.
    content: Scene,
    options: SaveOptions,
}

impl Capture {
    pub(super) fn new(content: Scene, options: &SaveOptions) -> Self {
        let registry = options.registry.clone().or_else(|| content.options.registry.clone());
        // The content has that context already, with what the host has added to it.
        Self { content, options: SaveOptions { registry, context: None, ..options.clone() } }
    }

    /// Whether it has no entity and no global.
    pub fn is_empty(&self) -> bool {
        self.content.is_empty() && self.content.component_names(None).is_empty()
    }

    /// Sets the `meta` of this save, as [`Scene::set_meta`] does. The world keeps its own.
    ///
    /// # Errors
    ///
    /// If the value cannot be saved.
    pub fn set_meta<T: SceneValue>(&mut self, meta: &T) -> Result<()> {
        self.content.set_meta(meta)
    }

    /// Writes a file, as [`Scene::save`] does. It first waits for any [`Autosave`] to the same path.
    ///
    /// # Errors
    ///
    /// As [`Scene::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<SaveReport> {
        self.save_in_turn(path.as_ref(), Ticket::for_file(path.as_ref()))
    }

    /// As [`save`](Self::save), on a thread of its own.
    pub fn save_in_background(self, path: impl Into<PathBuf>) -> Autosave {
        let path = path.into();
        let ticket = Ticket::for_file(&path);
        Autosave::start(move || self.save_in_turn(&path, ticket))
    }

    /// Writes the text format.
    ///
    /// # Errors
    ///
    /// As [`Scene::to_json`].
    pub fn to_json(&self) -> Result<(String, SaveReport)> {
        self.content.to_json_with(&self.options).map(|(text, it)| (text, self.report(it, None)))
    }

    /// Writes the binary format.
    ///
    /// # Errors
    ///
    /// As [`Scene::to_json`].
    pub fn to_bytes(&self) -> Result<(Vec<u8>, SaveReport)> {
        self.content.to_bytes_with(&self.options).map(|(bytes, it)| (bytes, self.report(it, None)))
    }

    /// Writes to a stream, as [`Scene::write_to`] does.
    ///
    /// # Errors
    ///
    /// As [`Scene::write_to`].
    pub fn write_to(&self, stream: impl Write) -> Result<SaveReport> {
        self.content.write_to(stream, &self.options).map(|it| self.report(it, None))
    }

    /// What a saved file would say. The [diff](Document::diff) of two is a patch for the world.
    ///
    /// # Errors
    ///
    /// As [`Scene::to_json`].
    pub fn to_document(&self) -> Result<(Document, SaveReport)> {
        let (document, report) = self.content.to_document_with(&self.options)?;
        Ok((document, self.report(report, None)))
    }

    fn save_in_turn(&self, path: &Path, ticket: Ticket) -> Result<SaveReport> {
        ticket.wait();
        self.content.save_with(path, &self.options).map(|it| self.report(it, Some(path)))
    }

    fn report(&self, of_writing: SaveReport, file: Option<&Path>) -> SaveReport {
        let mut warnings = self.content.warnings.clone();
        file.inspect(|file| Diagnostic::name_file(&mut warnings, file));
        warnings.extend(of_writing.warnings);
        SaveReport { warnings }
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Capture").field("nodes", &self.content.len()).finish_non_exhaustive()
    }
}
