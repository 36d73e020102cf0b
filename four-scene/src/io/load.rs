//! From a path, bytes or text to a graph.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use super::migration::Migrator;
use super::{Library, Purpose};
use crate::base::error::{Diagnostic, DiagnosticKind, Error, Result};
use crate::base::id::pool;
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::format::{
    LoadOptions, LoadRules, Loaded, Loader, Reading, Registry, Unfinished, binary,
    check_after_prefabs, text,
};
use crate::graph::{Document, Graph};
use crate::import::{self, Foreign};
use crate::ledger::Templates;

/// A file's content, once it is known what kind it is.
#[derive(Clone, Copy)]
pub(crate) enum Source<'s> {
    Binary(&'s [u8]),
    Text(&'s str),
    Foreign(Foreign<'s>),
}

impl<'s> Source<'s> {
    pub fn of_text(text: &'s str, limits: &Limits) -> Result<Self> {
        limits.check_file_size(text.len() as u64)?;
        pool::stir(text.as_bytes());
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Ok(Foreign::of_text(text)?.map_or(Self::Text(text), Self::Foreign))
    }

    /// Calls `read` with the source, which may borrow text that was converted to UTF-8.
    pub fn with_bytes<T>(
        bytes: &[u8],
        limits: &Limits,
        read: impl FnOnce(Source<'_>) -> Result<T>,
    ) -> Result<T> {
        limits.check_file_size(bytes.len() as u64)?;
        pool::stir(bytes);
        if binary::is_binary(bytes) {
            return read(Source::Binary(bytes));
        }
        if let Some(foreign) = Foreign::of_magic(bytes) {
            return read(Source::Foreign(foreign));
        }
        read(Source::of_text(&text::decode(bytes)?, limits)?)
    }

    /// Reads no further than `meta`. Other tools' formats have none.
    pub fn meta(self, limits: &Limits) -> Result<Option<Json>> {
        match self {
            Self::Binary(bytes) => binary::read_meta(bytes, limits.nesting),
            Self::Text(text) => text::read_meta(text, limits.nesting),
            Self::Foreign(_) => Ok(None),
        }
    }

    /// A converted model in another folder needs its keys right before a catalog sees them. An
    /// importer makes them so.
    fn has_keys_to_move(self, reading: &Reading<'_>) -> bool {
        reading.source.contains('/') && !matches!(self, Self::Foreign(_))
    }

    /// Reads it as a document. Strictness is for the typed read that follows.
    pub(super) fn read_to_migrate(self, reading: &Reading<'_>) -> Result<Loaded> {
        let resolve = reading.home.resolver_for(&reading.source);
        let key_paths = self.has_keys_to_move(reading).then_some(&resolve as _);
        self.read(LoadRules { is_strict: false, key_paths, ..reading.rules(None) }, reading)?
            .finish()
    }

    fn read<'r>(
        self,
        rules: LoadRules<'r>,
        reading: &'r Reading<'r>,
    ) -> Result<Unfinished<'r, 's>> {
        match self {
            Self::Binary(bytes) => binary::read(bytes, rules),
            Self::Text(text) => text::read(text, rules),
            Self::Foreign(foreign) => import::read(foreign, rules, reading),
        }
    }
}

pub(crate) fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let unreadable = |error| Error::io("read the file", error);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    limits.check_file_size(size)?;
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(size.try_into().unwrap_or(usize::MAX))
        .map_err(|error| unreadable(error.into()))?;
    // A pipe has no size, and a file can grow.
    file.take(limits.file_size.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Stops one byte beyond the limit, for which the load then refuses it.
pub(crate) fn read_stream(stream: impl std::io::Read, limits: &Limits) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = stream.take(limits.file_size.saturating_add(1)).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Error::io("read the stream", error))
}

/// How a scene's content is read: [`typed`] or [`untyped`].
pub(crate) type Read = fn(Source<'_>, &Reading<'_>) -> Result<Loaded>;

/// Loads the file at `path`, and names it in all that is reported.
pub(crate) fn file(path: &Path, options: &LoadOptions, read: Read) -> Result<Loaded> {
    let loaded = read_file(path, &options.limits).and_then(|content| {
        bytes(&content, &Reading::new(options, &options.home(Some(path))), read)
    });
    let mut loaded = loaded.map_err(|error| error.in_file(path))?;
    Diagnostic::name_file(&mut loaded.warnings, path);
    Ok(loaded)
}

pub(crate) fn bytes(bytes: &[u8], reading: &Reading<'_>, read: Read) -> Result<Loaded> {
    let reading = reading.of_size(bytes.len());
    Source::with_bytes(bytes, &reading.options.limits, |source| read(source, &reading))
}

pub(crate) fn text(text: &str, options: &LoadOptions, read: Read) -> Result<Loaded> {
    let source = Source::of_text(text, &options.limits)?;
    read(source, &Reading::new(options, &options.home(None)).of_size(text.len()))
}

/// Reads a prefab as any other file, unless it is for an outline.
pub(crate) fn prefab(
    bytes: &[u8],
    reading: &Reading<'_>,
    library: &mut Library<'_>,
) -> Result<Loaded> {
    let limits = &reading.options.limits;
    if library.purpose != Purpose::Outline {
        return Source::with_bytes(bytes, limits, |source| decode(source, reading, library));
    }
    Ok(match Source::with_bytes(bytes, limits, |source| untyped(source, reading)) {
        Ok(Loaded { graph, .. }) => outline(graph, reading, library),
        Err(error) => Loaded { graph: Graph::default(), warnings: error.diagnostics().to_vec() },
    })
}

/// Gives a document's eager instances their members, as far as they go. Each also keeps its link in its
/// node, where a template has it too. The warnings are what kept any from its members.
pub(crate) fn outline(graph: Graph, reading: &Reading<'_>, library: &mut Library<'_>) -> Loaded {
    use DiagnosticKind::{UnappliedOverride, UnknownData};
    let mut loader = Loader::of_graph(graph, reading.rules(None));
    library.expand_file(&mut loader);
    let Loader { mut graph, findings, .. } = loader;
    graph.tree = graph.without_columns().tree;
    let mut warnings = findings.finish(&graph, None).unwrap_or_else(|it| it.diagnostics().to_vec());
    // Whether an override applies depends on the types, and is for `check` to say.
    warnings.retain(|problem| !matches!(problem.kind(), UnappliedOverride | UnknownData));
    Loaded { graph, warnings }
}

pub(crate) fn untyped(source: Source<'_>, reading: &Reading<'_>) -> Result<Loaded> {
    let mut loaded = source.read(reading.rules(None), reading)?.finish()?;
    loaded.graph.ledger.home.clone_from(reading.home);
    Ok(loaded)
}

pub(crate) fn typed(source: Source<'_>, reading: &Reading<'_>) -> Result<Loaded> {
    with_library(reading, Purpose::Load, |library| decode(source, reading, library))
}

/// As [`typed`], with the same diagnostics, for a scene that must not be saved.
#[cfg(feature = "cli")]
pub(crate) fn checked(source: Source<'_>, reading: &Reading<'_>) -> Result<Loaded> {
    with_library(reading, Purpose::Check, |library| decode(source, reading, library))
}

pub(crate) fn of_document(document: &Document, options: &LoadOptions) -> Result<Loaded> {
    let registry = Registry::given_or_linked(&options.registry)?;
    let mut home = document.graph.ledger.home.clone();
    options.apply_to(&mut home);
    let reading = Reading::later(options, &home).of_size(document.graph.content_size());
    with_library(&reading, Purpose::Load, |library| {
        migrate_and_decode(document.clone(), &reading, &registry, library)
    })
}

/// Runs a load with a library of prefabs, which the scene then keeps.
pub(crate) fn with_library(
    reading: &Reading<'_>,
    purpose: Purpose,
    load: impl FnOnce(&mut Library<'_>) -> Result<Loaded>,
) -> Result<Loaded> {
    let none = Templates::default();
    let mut library = Library::new(reading, &none, purpose);
    let mut loaded = load(&mut library)?;
    let ledger = &mut loaded.graph.ledger;
    ledger.home.clone_from(reading.home);
    if !library.fresh.is_empty() {
        ledger.home.settle();
    }
    ledger.add_templates(library.fresh);
    Ok(loaded)
}

fn expand_and_finish(mut read: Unfinished<'_, '_>, library: &mut Library<'_>) -> Result<Loaded> {
    // A tree with errors may have a cycle.
    if !read.loader.findings.has_errors() {
        library.expand_file(&mut read.loader);
        check_after_prefabs(read.loader.rules.budget)?;
    }
    read.finish()
}

fn decode(source: Source<'_>, reading: &Reading<'_>, library: &mut Library<'_>) -> Result<Loaded> {
    let options = reading.options;
    let registry = Registry::given_or_linked(&options.registry)?;
    // Whatever is wrong with `meta`, the full read reports it better.
    let is_current = !registry.has_save_version()
        || source.meta(&options.limits).map_or(true, |meta| registry.is_current(meta.as_ref()));
    let rules = reading.rules(Some(&registry));
    if is_current {
        let resolve = reading.home.resolver_for(&reading.source);
        let key_paths = source.has_keys_to_move(reading).then_some(&resolve as _);
        let skims_unknown = library.purpose == Purpose::Check && library.is_at_top();
        let read = source.read(LoadRules { key_paths, skims_unknown, ..rules }, reading)?;
        return expand_and_finish(read, library);
    }
    let Loaded { graph, mut warnings } = source.read_to_migrate(reading)?;
    let is_imported = matches!(source, Source::Foreign(_));
    // These come again from the second read if they still hold, but for an importer's own.
    warnings.retain(|warning| is_imported && warning.component().is_none());
    if options.is_strict {
        Error::check(warnings.clone())?;
    }
    let mut loaded =
        migrate_and_decode(Document { graph, warnings: Vec::new() }, reading, &registry, library)?;
    loaded.warnings.splice(..0, warnings);
    Ok(loaded)
}

fn migrate_and_decode(
    mut document: Document,
    reading: &Reading<'_>,
    registry: &Registry,
    library: &mut Library<'_>,
) -> Result<Loaded> {
    let (rules, prefabs) = (reading.rules(Some(registry)), &mut library.old_prefabs);
    let warnings = Migrator { registry, reading, prefabs }.migrate(&mut document)?;
    if rules.is_strict {
        Error::check(warnings.clone())?;
    }
    let mut loaded =
        expand_and_finish(Loader::of_untyped(document.graph, rules)?.end(None)?, library)?;
    loaded.warnings.splice(..0, warnings);
    Ok(loaded)
}
