//! Loading and saving, and the way to and from a `Document`.

use std::path::Path;

use super::Scene;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::format::{LoadOptions, Loaded, SaveOptions};
use crate::graph::Document;
use crate::hosts::shared::file_api;
use crate::io::{Job, SaveReport, load};

file_api!(Scene, typed);

impl Scene {
    fn of_loaded(Loaded { graph, warnings }: Loaded, options: &LoadOptions) -> Self {
        Self { graph, warnings, options: options.clone(), ..Scene::default() }
    }

    /// A reloader must not take the scene's own save for an edit.
    fn note_save(&self, path: &Path) {
        self.graph.ledger.home.trail.as_ref().inspect(|trail| trail.note_save(path));
    }

    /// Nor bytes of the scene that the program writes to the file.
    fn note_encoding(&self, content: &[u8]) {
        self.graph.ledger.home.trail.as_ref().inspect(|trail| trail.note_encoding(content));
    }
}

/// # Documents
impl Scene {
    /// Decodes a document's components, as loading its file would.
    ///
    /// # Errors
    ///
    /// If a component does not migrate or decode, or a prefab cannot be loaded.
    pub fn from_document(document: &Document) -> Result<Self> {
        Self::from_document_with(document, &LoadOptions::new())
    }

    /// As [`from_document`](Self::from_document), with options.
    pub fn from_document_with(document: &Document, options: &LoadOptions) -> Result<Self> {
        let options = &options.within(&document.graph.ledger.home);
        load::of_document(document, options).map(|loaded| Self::of_loaded(loaded, options))
    }

    /// What a saved file would say.
    ///
    /// # Errors
    ///
    /// As [`to_json`](Self::to_json).
    pub fn to_document(&self) -> Result<Document> {
        self.to_document_with(&SaveOptions::new()).map(|(document, _)| document)
    }

    /// As [`to_document`](Self::to_document), with options and the save's warnings.
    pub fn to_document_with(&self, options: &SaveOptions) -> Result<(Document, SaveReport)> {
        self.to_document_within(options, Budget::UNLIMITED)
    }

    /// As [`Self::to_document_with`], and charges the document as content.
    pub(crate) fn to_document_within(
        &self,
        options: &SaveOptions,
        budget: &Budget,
    ) -> Result<(Document, SaveReport)> {
        let (graph, report) = Job::typed(&self.graph, options)?.untyped_graph(budget)?;
        Ok((Document { graph, warnings: Vec::new() }, report))
    }
}
