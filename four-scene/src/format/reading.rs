//! Reading the files that a scene names, through the resolver or from disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::{LoadRules, Registry};
use crate::base::budget::Budget;
use crate::base::error::{DiagnosticKind, HAS_SYSTEM, quote};
use crate::base::limits::Limits;
use crate::base::sources::{Home, Need, RootedSources, check_length, real};
use crate::codec::wire::Problem;
use crate::format::LoadOptions;

/// A file is held in memory while it is parsed, and charged to the budget for what it has beyond
/// this. The depth of prefabs bounds how many are held at once.
const FREE_TO_HOLD: u64 = 1 << 20;

/// The reading of one file of a load: where it lies, and what it may spend.
#[derive(Clone)]
pub(crate) struct Reading<'r> {
    pub options: &'r LoadOptions,
    /// The top scene's, which all sources start from.
    pub home: &'r Home,
    /// The file that is being read. Empty if it has no name.
    pub source: SmolStr,
    pub budget: Budget,
}

/// The content of a file that another names. It is charged to the budget until it is dropped.
pub(crate) struct FileContent {
    pub bytes: Vec<u8>,
    budget: Budget,
    charged: u64,
}

impl Drop for FileContent {
    fn drop(&mut self) {
        self.budget.release(self.charged);
    }
}

impl<'r> Reading<'r> {
    /// That of a top scene, with a budget of its own.
    pub fn new(options: &'r LoadOptions, home: &'r Home) -> Self {
        Self { options, home, source: home.name.clone(), budget: Budget::new(&options.limits) }
    }

    /// For the prefabs that a scene reads once it is loaded. They may include its own file.
    pub fn later(options: &'r LoadOptions, home: &'r Home) -> Self {
        Self { source: SmolStr::default(), ..Self::new(options, home) }
    }

    /// This, with the credit of a file of `size` bytes.
    pub fn of_size(&self, size: usize) -> Self {
        Self { budget: self.budget.for_file(size), ..self.clone() }
    }

    pub fn rules<'s>(&'s self, registry: Option<&'s Registry>) -> LoadRules<'s> {
        let is_prefab = !self.source.is_empty() && self.source != self.home.name;
        LoadRules { budget: &self.budget, is_prefab, ..LoadRules::new(self.options, registry) }
    }

    /// Where a source is, for messages. That is the source itself if it is not a file's.
    pub fn path_of(&self, source: &str) -> PathBuf {
        let path = self.home.path(source).ok().filter(|_| self.home.resolver.is_none());
        path.unwrap_or_else(|| source.into())
    }

    /// Reads a source that has been resolved.
    pub fn read(&self, source: &str, need: Need<'_>) -> io::Result<FileContent> {
        let Home { resolver, asset_root, confinement, .. } = self.home;
        let is_rooted = source.starts_with('/') && asset_root.is_none() && confinement.is_none();
        let rooted = self.options.context.get::<RootedSources>().filter(|_| is_rooted);
        let Some(resolver) = resolver.as_deref().or(rooted.map(|it| &*it.0)) else {
            return self.read_file(source, need);
        };
        let bytes = check_length(source).and_then(|()| resolver.read(source))?;
        let mut content = self.make_room(bytes.len() as u64)?;
        content.bytes = bytes;
        Ok(content)
    }

    fn read_file(&self, source: &str, need: Need<'_>) -> io::Result<FileContent> {
        if !HAS_SYSTEM {
            let message = "this platform has no files; use `LoadOptions::resolver`";
            return Err(io::Error::new(ErrorKind::Unsupported, message));
        }
        let path = self.home.path(source)?;
        let file = path.canonicalize();
        // What is refused is none of the scene's business, even to watch.
        self.home.check(&file.as_ref().map_or_else(|_| real(&path), PathBuf::clone), need)?;
        let content = file.and_then(|file| self.content(&file));
        if let Some(trail) = &self.home.trail {
            trail.note_read(&path, content.as_ref().ok().map(|content| &*content.bytes));
        }
        content
    }

    fn content(&self, file: &Path) -> io::Result<FileContent> {
        let metadata = fs::metadata(file)?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut content = self.make_room(metadata.len())?;
        content.bytes.try_reserve_exact(metadata.len().try_into().unwrap_or(usize::MAX))?;
        File::open(file)?.take(metadata.len()).read_to_end(&mut content.bytes)?;
        Ok(content)
    }

    /// An empty content, once `size` bytes are known to be within the limits.
    fn make_room(&self, size: u64) -> io::Result<FileContent> {
        check_size(size, &self.options.limits)?;
        let charged = size.saturating_sub(FREE_TO_HOLD);
        self.budget.charge(charged).map_err(|refusal| too_large(&refusal.message()))?;
        Ok(FileContent { bytes: Vec::new(), budget: self.budget.clone(), charged })
    }
}

pub(crate) fn unreadable(prefab: &str, error: &io::Error) -> Problem {
    let kind = match error.kind() {
        ErrorKind::NotFound => DiagnosticKind::MissingPrefab,
        ErrorKind::FileTooLarge => DiagnosticKind::Limit,
        _ => DiagnosticKind::Io,
    };
    Problem::new(kind, format!("cannot read the prefab {}: {error}", quote(prefab)))
}

fn check_size(size: u64, limits: &Limits) -> io::Result<()> {
    limits.check_file_size(size).map_err(|error| too_large(error.first_message()))
}

fn too_large(message: &str) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, message)
}
