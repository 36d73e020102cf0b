//! From the paths on the command line to the files that they stand for.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::console::Console;
use super::input::is_standard_stream;
use crate::error::Error;

const ENDINGS: [&str; 2] = [".scene.json", ".scene.bin"];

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
        search(path, &mut HashSet::default(), &mut files, console);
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

/// Follows symbolic links, as a game that loads the folder would, but enters no folder twice.
fn search(
    folder: &Path,
    entered: &mut HashSet<PathBuf>,
    files: &mut Vec<PathBuf>,
    console: &mut Console,
) {
    if !entered.insert(identity(folder)) {
        return;
    }
    let names = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.unwrap_or_else(|error| {
        console.error(&Error::io("read the folder", error).in_file(folder));
        Vec::new()
    });
    names.sort_unstable();
    for name in names.iter().filter(|name| !is_hidden(name)) {
        let path = folder.join(name);
        match fs::metadata(&path) {
            Ok(found) if found.is_dir() => search(&path, entered, files, console),
            // Opening a pipe could wait for ever.
            Ok(found) if !found.is_file() => {}
            // A broken link too, for reading to report.
            _ if is_scene_name(name) => files.push(path),
            _ => {}
        }
    }
}

fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Such as `.git`, an editor's lock files, and the `._` twins that macOS leaves on shared drives.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_scene_name(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes().to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes()))
}
