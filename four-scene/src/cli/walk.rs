//! From the paths on the command line to the files that they stand for.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use super::console::Console;
use super::git;
use super::input::is_standard_stream;
use crate::base::error::Error;

pub(super) const ENDINGS: [&str; 2] = [".scene.json", ".scene.bin"];

/// Each file once: the arguments in their order, and what is below a folder sorted by name.
///
/// A file that is named counts whatever it is called. Problems with folders go to `console`.
pub(super) fn files(paths: &[PathBuf], console: &mut Console) -> Vec<PathBuf> {
    let mut seen = HashSet::default();
    let mut files = Vec::new();
    for path in paths {
        if is_standard_stream(path) || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        files.extend(below(path, &ENDINGS, console));
        // Most likely the wrong folder, which must not pass a check.
        if files.len() == before {
            let [text, binary] = ENDINGS;
            let folder = path.display();
            console.fail(format_args!("{folder}: the folder has no *{text} or *{binary} files"));
        }
    }
    files.retain(|file| seen.insert(identity(file)));
    files
}

/// The files in and below a folder whose names have one of these endings.
pub(super) fn below(folder: &Path, endings: &[&str], console: &mut Console) -> Vec<PathBuf> {
    let (boundary, entered, mut files) = (identity(folder), HashSet::default(), Vec::new());
    Search { named: folder, endings, boundary, entered, files: &mut files, console }.enter(folder);
    files
}

/// The search of one folder that the command line names.
///
/// It follows only the symbolic links that stay inside that folder, which may be a stranger's.
struct Search<'s> {
    named: &'s Path,
    endings: &'s [&'s str],
    /// Its real path.
    boundary: PathBuf,
    entered: HashSet<PathBuf>,
    files: &'s mut Vec<PathBuf>,
    console: &'s mut Console,
}

impl Search<'_> {
    fn enter(&mut self, folder: &Path) {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        let mut entries = entries.filter_entry(|it| it.depth() == 0 || !is_hidden(it.file_name()));
        while let Some(entry) = entries.next() {
            match entry {
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let cause = error.into_io_error().unwrap_or(ErrorKind::Other.into());
                    self.console.error(&Error::io("read the folder", cause).in_file(&path));
                }
                Ok(entry) if entry.depth() == 0 || entry.file_type().is_dir() => {
                    if !self.entered.insert(identity(entry.path())) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if entry.path_is_symlink() => self.follow(entry),
                // Opening a pipe could wait for ever.
                Ok(entry) if entry.file_type().is_file() && self.wants(entry.file_name()) => {
                    self.files.push(entry.into_path())
                }
                Ok(_) => {}
            }
        }
    }

    fn follow(&mut self, link: DirEntry) {
        let (path, is_scene) = (link.path(), self.wants(link.file_name()));
        match fs::canonicalize(path) {
            Ok(real) if !(real.is_dir() || real.is_file() && is_scene) => {}
            Ok(real) if !real.starts_with(&self.boundary) => self.console.note(format_args!(
                "{}: skipped, as it links outside {}; name it to include it",
                path.display(),
                self.named.display()
            )),
            Ok(real) if real.is_dir() => self.enter(path),
            // A broken link too, for reading to report.
            _ if is_scene => self.files.push(link.into_path()),
            _ => {}
        }
    }

    fn wants(&self, name: &OsStr) -> bool {
        has_ending(name, self.endings)
    }
}

/// As [`below`], for the parts of the git repository that lie outside the working directory.
pub(super) fn elsewhere_in_repository(endings: &[&str]) -> impl Iterator<Item = PathBuf> {
    git::files().into_iter().filter(|path| {
        path.starts_with("..")
            && path.iter().all(|name| name == ".." || !is_hidden(name))
            && has_ending(path.as_os_str(), endings)
            && fs::symlink_metadata(path).is_ok_and(|it| it.is_file())
    })
}

fn has_ending(name: &OsStr, endings: &[&str]) -> bool {
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending.as_bytes()))
}

fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Such as `.git`, an editor's lock files, and the `._` twins that macOS leaves on shared drives.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
