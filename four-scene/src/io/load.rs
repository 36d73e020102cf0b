//! From a path, bytes or text to a host.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use smol_str::SmolStr;

use crate::budget::Budget;
use crate::document::Document;
use crate::error::{Diagnostic, Error, Result};
use crate::files::Reading;
use crate::format::{Expand, Foreign, LoadRules, Loaded, Loader, binary, text};
use crate::host::save_version_in;
use crate::id::pool;
use crate::json::Json;
use crate::limits::Limits;
use crate::options::LoadOptions;
use crate::prefab::Library;
use crate::registry::Registry;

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
        Ok(text::identify(text)?.map_or(Self::Text(text), Self::Foreign))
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

    fn read(self, rules: LoadRules<'_>) -> Result<Loaded> {
        match self {
            Self::Binary(bytes) => binary::read(bytes, rules),
            Self::Text(text) => text::read(text, rules),
            #[cfg(feature = "import")]
            Self::Foreign(foreign) => crate::import::read(foreign, rules),
            #[cfg(not(feature = "import"))]
            Self::Foreign(foreign) => Err(foreign.unsupported()),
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

/// How a scene's content is read: [`typed`] or [`untyped`].
pub(crate) type Read = fn(Source<'_>, &Reading<'_>) -> Result<Loaded>;

/// Loads the file at `path`, and names it in all that is reported.
pub(super) fn file(path: &Path, options: &LoadOptions, read: Read) -> Result<Loaded> {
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

pub(super) fn text(text: &str, options: &LoadOptions, read: Read) -> Result<Loaded> {
    let source = Source::of_text(text, &options.limits)?;
    read(source, &Reading::new(options, &options.home(None)).of_size(text.len()))
}

/// The rules for content that is in memory already.
pub(crate) fn rules<'r>(
    options: &'r LoadOptions,
    registry: Option<&'r Registry>,
    prefabs: Option<&'r dyn Expand>,
) -> LoadRules<'r> {
    LoadRules {
        types: registry.map(|registry| &*registry.types),
        unknown_components: options.unknown_components,
        keeps_invalid: options.keeps_invalid,
        is_strict: options.is_strict,
        limits: options.limits,
        context: &options.context,
        budget: Budget::UNLIMITED,
        mesh_sources: None,
        prefabs,
        #[cfg(feature = "import")]
        location: &super::location::Nowhere,
    }
}

impl Reading<'_> {
    pub fn rules<'r>(
        &'r self,
        registry: Option<&'r Registry>,
        prefabs: Option<&'r dyn Expand>,
    ) -> LoadRules<'r> {
        LoadRules {
            budget: &self.budget,
            #[cfg(feature = "import")]
            location: self,
            ..rules(self.options, registry, prefabs)
        }
    }
}

/// How a prefab is read: as any other file.
pub(crate) fn parse_prefab(
    bytes: &[u8],
    reading: &Reading<'_>,
    prefabs: &dyn Expand,
) -> Result<Loaded> {
    Source::with_bytes(bytes, &reading.options.limits, |source| decode(source, reading, prefabs))
}

pub(crate) fn untyped(source: Source<'_>, reading: &Reading<'_>) -> Result<Loaded> {
    let mut loaded = source.read(reading.rules(None, None))?;
    loaded.host.prefabs.home.clone_from(reading.home);
    Ok(loaded)
}

pub(crate) fn typed(source: Source<'_>, reading: &Reading<'_>) -> Result<Loaded> {
    with_prefabs(reading, |prefabs| decode(source, reading, prefabs))
}

pub(super) fn of_document(document: &Document, options: &LoadOptions) -> Result<Loaded> {
    let registry = Registry::given_or_linked(&options.registry)?;
    let mut home = document.host.prefabs.home.clone();
    options.apply_to(&mut home);
    let reading = Reading::later(options, &home).of_size(document.host.content_size());
    with_prefabs(&reading, |prefabs| {
        migrate_and_decode(
            document.clone(),
            reading.rules(Some(&registry), Some(prefabs)),
            &registry,
        )
    })
}

/// Runs a load with a library of prefabs, which the scene then keeps.
pub(crate) fn with_prefabs(
    reading: &Reading<'_>,
    load: impl FnOnce(&dyn Expand) -> Result<Loaded>,
) -> Result<Loaded> {
    let library = Library::new(reading, parse_prefab, Default::default());
    let mut loaded = load(&library)?;
    let prefabs = &mut loaded.host.prefabs;
    prefabs.templates = library.into_templates();
    prefabs.home.clone_from(reading.home);
    if !prefabs.templates.is_empty() {
        prefabs.home.settle();
    }
    Ok(loaded)
}

fn decode(source: Source<'_>, reading: &Reading<'_>, prefabs: &dyn Expand) -> Result<Loaded> {
    let options = reading.options;
    let registry = Registry::given_or_linked(&options.registry)?;
    // Whatever is wrong with `meta`, the full read reports it better.
    let save_version = || {
        source
            .meta(&options.limits)
            .map_or(Some(registry.save_version()), |meta| save_version_in(meta.as_ref()))
    };
    let is_current =
        !registry.has_save_version() || save_version() == Some(registry.save_version());
    // A converted model in another folder needs its keys right before a catalog sees them. An
    // importer makes them so.
    let is_imported = matches!(source, Source::Foreign(_));
    let resolve = reading.home.resolver_for(&reading.source);
    let mesh_sources = (reading.source.contains('/') && !is_imported)
        .then_some(&resolve as &dyn Fn(&str) -> SmolStr);
    let rules = reading.rules(Some(&registry), Some(prefabs));
    if is_current {
        return source.read(LoadRules { mesh_sources, ..rules });
    }
    let Loaded { host, mut warnings } =
        source.read(LoadRules { is_strict: false, mesh_sources, ..reading.rules(None, None) })?;
    // These come again from the second read if they still hold, but for an importer's own.
    warnings.retain(|warning| is_imported && warning.component().is_none());
    if options.is_strict {
        Error::check(warnings.clone())?;
    }
    let mut loaded = migrate_and_decode(Document { host, warnings: Vec::new() }, rules, &registry)?;
    loaded.warnings.splice(..0, warnings);
    Ok(loaded)
}

fn migrate_and_decode(
    mut document: Document,
    rules: LoadRules<'_>,
    registry: &Registry,
) -> Result<Loaded> {
    let newer = Vec::from_iter(registry.migrate(&mut document)?);
    if rules.is_strict {
        Error::check(newer.clone())?;
    }
    let mut loaded = Loader::of_untyped(document.host, rules)?.finish(None)?;
    loaded.warnings.splice(..0, newer);
    Ok(loaded)
}
