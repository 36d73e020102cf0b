//! A file that has been read once, to be loaded, compared and reported on.

use std::io::{self, Read as _};
use std::path::{Path, PathBuf};

use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::limits::Limits;
use crate::base::sources::{Home, real};
use crate::format::Reading;
use crate::format::binary::{Compression, compression_of};
use crate::format::{Format, LoadOptions};
use crate::format::{Loaded, text};
use crate::graph::Document;
use crate::hosts::scene::Scene;
use crate::io::{Read, SaveReport, Source, load_bytes, read_file, untyped};

/// Whether an argument stands for standard input or output.
pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What a file turns out to be.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Binary(Compression),
    /// Another tool's format, which is read and never written.
    Imported {
        description: &'static str,
    },
}

impl Kind {
    /// The format that such a file is rewritten in.
    pub fn format(self) -> Format {
        if matches!(self, Self::Binary(_)) { Format::Binary } else { Format::Text }
    }
}

pub(super) struct Input {
    /// What messages call it.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
    /// `None` for standard input.
    pub folder: Option<PathBuf>,
    limits: Limits,
    /// For what a command makes of the file: its load, and then the copies and the output.
    pub budget: Budget,
    /// That of the scene which this is a prefab of. It may read what that may.
    user: Home,
}

impl Input {
    pub fn read(path: &Path, limits: Limits) -> Result<Self> {
        let (name, bytes) = match is_standard_stream(path) {
            true => (Path::new("<stdin>"), read_standard_input(&limits)),
            false => (path, read_file(path, &limits)),
        };
        let input = Self::of_file(name, bytes.map_err(|error| error.in_file(name))?, limits);
        Ok(Self { folder: input.folder.filter(|_| !is_standard_stream(path)), ..input })
    }

    pub fn of_file(path: &Path, bytes: Vec<u8>, limits: Limits) -> Self {
        let budget = Budget::new(&limits).for_file(bytes.len());
        Self {
            name: path.into(),
            bytes,
            folder: path.parent().map(Path::to_owned),
            limits,
            budget,
            user: Home::default(),
        }
    }

    /// For a prefab of the scene that lies at `user`.
    pub fn used_by(self, user: &Home) -> Self {
        Self { user: user.clone(), ..self }
    }

    /// Git gives an empty file for a version in which there was none.
    pub fn or_empty_scene(self) -> Self {
        const EMPTY: &[u8] = br#"{"format": "four-scene", "version": 1}"#;
        if self.bytes.is_empty() { Self { bytes: EMPTY.to_vec(), ..self } } else { self }
    }

    /// For a temporary copy of the file at `path`.
    pub fn standing_for(self, path: &Path) -> Self {
        Self::of_file(path, self.bytes, self.limits)
    }

    /// As [`Self::kind`], for a file that is to be replaced.
    pub fn writable_kind(&self) -> Result<Kind> {
        let Kind::Imported { description } = self.kind()? else { return self.kind() };
        let message =
            format!("this is {description} document, which cannot be written; `convert` it first");
        self.named(Err(Error::new(DiagnosticKind::InvalidArgument, message)))
    }

    /// Whether it was read from the file at `path`.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path().is_some_and(|own| real(own) == real(path))
    }

    fn path(&self) -> Option<&Path> {
        self.folder.as_ref().map(|_| &*self.name)
    }

    /// Where this file lies. A command may always read below the working directory.
    pub fn home(&self, options: &LoadOptions) -> Home {
        let folder = options.folder.clone().filter(|_| self.folder.is_none());
        let mut home = LoadOptions { folder, ..options.clone() }.home(self.path());
        home.open(Path::new("."));
        home.admit(&self.user);
        home
    }

    /// As [`Self::home`], where paths stay relative to the working directory, to be shown.
    pub fn shown_home(&self, options: &LoadOptions) -> Home {
        let mut home = self.home(options);
        home.folder = self.folder.clone().or_else(|| options.folder.clone());
        home
    }

    fn load(&self, options: &LoadOptions, budget: &Budget, read: Read) -> Result<Loaded> {
        let home = self.home(options);
        let reading = Reading { budget: budget.clone(), ..Reading::new(options, &home) };
        let mut loaded = self.named(load_bytes(&self.bytes, &reading, read))?;
        Diagnostic::name_file(&mut loaded.warnings, &self.name);
        Ok(loaded)
    }

    pub fn kind(&self) -> Result<Kind> {
        self.named(Source::with_bytes(&self.bytes, &self.limits, |source| {
            Ok(match source {
                Source::Binary(bytes) => Kind::Binary(compression_of(bytes)?),
                Source::Text(_) => Kind::Text,
                Source::Foreign(foreign) => Kind::Imported { description: foreign.description() },
            })
        }))
    }

    pub fn document(&self) -> Result<Document> {
        self.document_with(&LoadOptions::new())
    }

    /// Of `options`, only where files come from applies: another tool's file may name others.
    pub fn document_with(&self, options: &LoadOptions) -> Result<Document> {
        self.document_within(options, &self.budget)
    }

    /// As [`Self::document_with`], as part of a larger load.
    pub fn document_within(&self, options: &LoadOptions, budget: &Budget) -> Result<Document> {
        let LoadOptions { resolver, folder, asset_root, confinement, .. } = options.clone();
        let plain = LoadOptions::new().limits(self.limits);
        let options = LoadOptions { resolver, folder, asset_root, confinement, ..plain };
        let Loaded { graph, warnings } = self.load(&options, budget, untyped)?;
        Ok(Document { graph, warnings })
    }

    pub fn scene(&self, options: &LoadOptions, budget: &Budget, read: Read) -> Result<Scene> {
        let Loaded { graph, warnings } = self.load(options, budget, read)?;
        Ok(Scene { graph, warnings, options: options.clone(), ..Scene::default() })
    }

    /// Charges what is about to be made of this file.
    pub fn charge(&self, bytes: u64) -> Result<()> {
        self.named(self.budget.charge_content(bytes).map_err(Error::from))
    }

    /// What saving this file's content had to say, beyond what loading it has said.
    pub fn save_warnings(&self, report: &SaveReport) -> Vec<Diagnostic> {
        let mut warnings = report.warnings().to_vec();
        warnings.retain(|warning| warning.kind() != DiagnosticKind::DanglingReference);
        Diagnostic::name_file(&mut warnings, &self.name);
        warnings
    }

    /// Names this file in an error.
    pub fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_file(&self.name))
    }

    /// `text` with the line ending of this file's first line.
    ///
    /// Git on Windows checks text out with CRLF. Such a file is as canonical as the one committed.
    pub fn with_same_line_endings(&self, text: String) -> Result<Vec<u8>> {
        let original = self.named(text::decode(&self.bytes))?;
        let is_crlf = original.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let text = if is_crlf { text.replace('\n', "\r\n") } else { text };
        self.named(self.limits.check_file_size(text.len() as u64))?;
        Ok(text.into_bytes())
    }
}

/// Stops one byte past the limit, which loading then reports.
fn read_standard_input(limits: &Limits) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = io::stdin().take(limits.file_size.saturating_add(1)).read_to_end(&mut bytes);
    result.map(|_| bytes).map_err(|error| Error::io("read it", error))
}
