//! From a path, bytes or text to a host.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::document::Document;
use crate::error::{Diagnostic, Error, Result};
use crate::format::{Expand, Foreign, LoadRules, Loaded, Loader, binary, text};
use crate::host::{MESH, save_version_in};
use crate::id::pool;
use crate::json::Json;
use crate::limits::Limits;
use crate::options::LoadOptions;
use crate::prefab::{Library, Parsers, resolve};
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

    /// Whether this may be a file of ours that was converted from a model.
    fn may_have_mesh_keys(self) -> bool {
        match self {
            #[cfg(feature = "lz4")]
            Self::Binary(bytes)
                if matches!(binary::compression_of(bytes), Ok(binary::Compression::Lz4)) =>
            {
                true
            }
            Self::Binary(bytes) => bytes.windows(MESH.len()).any(|it| it == MESH.as_bytes()),
            Self::Text(text) => text.contains(MESH),
            Self::Foreign(_) => false,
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

/// Loads the file at `path` with `read`, and names the file in all that is reported.
pub(super) fn file(
    path: &Path,
    options: &LoadOptions,
    read: fn(Source<'_>, Option<&Path>, &LoadOptions) -> Result<Loaded>,
) -> Result<Loaded> {
    let loaded = read_file(path, &options.limits).and_then(|bytes| {
        Source::with_bytes(&bytes, &options.limits, |source| read(source, Some(path), options))
    });
    let mut loaded = loaded.map_err(|error| error.in_file(path))?;
    Diagnostic::name_file(&mut loaded.warnings, path);
    Ok(loaded)
}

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
        prefabs,
        #[cfg(feature = "import")]
        location: options,
    }
}

/// How prefabs are read: as any other file.
pub(crate) const PARSERS: Parsers = Parsers {
    typed: |bytes, options, prefabs| {
        Source::with_bytes(bytes, &options.limits, |source| decode(source, options, prefabs))
    },
    untyped: |bytes, options| {
        Source::with_bytes(bytes, &options.limits, |source| untyped(source, None, options))
    },
    #[cfg(feature = "gltf")]
    copied_size: |bytes| crate::import::size_without_data(bytes).unwrap_or(bytes.len()),
    #[cfg(not(feature = "gltf"))]
    copied_size: <[u8]>::len,
};

pub(super) fn untyped(
    source: Source<'_>,
    path: Option<&Path>,
    options: &LoadOptions,
) -> Result<Loaded> {
    let mut loaded = source.read(rules(&options.at(path), None, None))?;
    loaded.host.prefabs.folder = options.origin(path.and_then(Path::parent));
    Ok(loaded)
}

pub(super) fn typed(
    source: Source<'_>,
    path: Option<&Path>,
    options: &LoadOptions,
) -> Result<Loaded> {
    let name = path.and_then(Path::file_name).and_then(|name| name.to_str()).unwrap_or_default();
    with_prefabs(path.and_then(Path::parent), name, options, |prefabs| {
        decode(source, &options.at(path), prefabs)
    })
}

pub(super) fn of_document(document: &Document, options: &LoadOptions) -> Result<Loaded> {
    let registry = Registry::given_or_linked(&options.registry)?;
    let load =
        |prefabs: &dyn Expand| migrate_and_decode(document.clone(), options, &registry, prefabs);
    with_prefabs(document.host.prefabs.folder.as_deref(), "", options, load)
}

/// Runs a load with a library of prefabs, which the scene then keeps.
pub(crate) fn with_prefabs(
    folder: Option<&Path>,
    name: &str,
    options: &LoadOptions,
    load: impl FnOnce(&dyn Expand) -> Result<Loaded>,
) -> Result<Loaded> {
    let origin = options.origin(folder);
    let library = Library::new(options, PARSERS, origin.as_deref(), name, Default::default());
    let mut loaded = load(&library)?;
    let prefabs = &mut loaded.host.prefabs;
    prefabs.templates = library.into_templates();
    prefabs.folder =
        if prefabs.templates.is_empty() { origin } else { options.origin_or_current(folder) };
    Ok(loaded)
}

fn decode(source: Source<'_>, options: &LoadOptions, prefabs: &dyn Expand) -> Result<Loaded> {
    let registry = Registry::given_or_linked(&options.registry)?;
    // Whatever is wrong with `meta`, the full read reports it better.
    let save_version = || {
        source
            .meta(&options.limits)
            .map_or(Some(registry.save_version()), |meta| save_version_in(meta.as_ref()))
    };
    let is_current =
        !registry.has_save_version() || save_version() == Some(registry.save_version());
    // A converted model in another folder. Its keys have to be right before a catalog sees them.
    let has_moved_meshes = options.source.contains('/') && source.may_have_mesh_keys();
    if is_current && !has_moved_meshes {
        return source.read(rules(options, Some(&registry), Some(prefabs)));
    }
    let Loaded { mut host, mut warnings } =
        source.read(LoadRules { is_strict: false, ..rules(options, None, None) })?;
    if has_moved_meshes {
        host.move_mesh_keys(&|model| resolve(&options.source, model));
    }
    // These come again from the second read if they still hold, but for an importer's own.
    let is_imported = matches!(source, Source::Foreign(_));
    warnings.retain(|warning| is_imported && warning.component().is_none());
    if options.is_strict {
        Error::check(warnings.clone())?;
    }
    let mut loaded =
        migrate_and_decode(Document { host, warnings: Vec::new() }, options, &registry, prefabs)?;
    loaded.warnings.splice(..0, warnings);
    Ok(loaded)
}

fn migrate_and_decode(
    mut document: Document,
    options: &LoadOptions,
    registry: &Registry,
    prefabs: &dyn Expand,
) -> Result<Loaded> {
    let newer = Vec::from_iter(registry.migrate(&mut document)?);
    if options.is_strict {
        Error::check(newer.clone())?;
    }
    let mut loaded =
        Loader::of_untyped(document.host, rules(options, Some(registry), Some(prefabs)))?
            .finish(None)?;
    loaded.warnings.splice(..0, newer);
    Ok(loaded)
}
