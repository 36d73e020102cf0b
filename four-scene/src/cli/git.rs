//! Running git.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::base::error::{DiagnosticKind, Error, Result};

fn run(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Output> {
    let output = Command::new("git").args(arguments).stdin(Stdio::null()).output();
    output.map_err(|error| Error::io("run git", error))
}

fn refusal(output: &Output) -> Error {
    let said = String::from_utf8_lossy(&output.stderr);
    Error::new(DiagnosticKind::Io, format!("git says: {}", said.lines().next().unwrap_or_default()))
}

/// What git prints, without the line break.
pub(super) fn ask(arguments: &[&str]) -> Result<String> {
    let output = run(arguments)?;
    let answer = String::from_utf8_lossy(&output.stdout);
    match output.status.success() {
        true => Ok(answer.strip_suffix('\n').unwrap_or(&answer).to_owned()),
        false => Err(refusal(&output)),
    }
}

pub(super) fn setting(key: &str) -> Option<String> {
    ask(&["config", "--get", key]).ok()
}

/// Merges ours, the base and theirs as git does any text. Says whether that is clean.
pub(super) fn merge_lines(files: [&PathBuf; 3], flags: &[String]) -> Result<(Vec<u8>, bool)> {
    let start =
        ["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"].map(OsStr::new);
    let arguments = start.into_iter().chain(flags.iter().map(OsStr::new)).chain([OsStr::new("--")]);
    let output = run(arguments.chain(files.map(|file| file.as_os_str())))?;
    match output.status.code() {
        // The code counts the conflicts.
        Some(count @ 0..128) => Ok((output.stdout, count == 0)),
        _ => Err(refusal(&output)),
    }
}

/// Whether a commit of the present branch has removed or renamed this file.
pub(super) fn has_removed(file: &Path) -> bool {
    let log = [
        "--literal-pathspecs",
        "log",
        "-1",
        "--format=%h",
        "--no-renames",
        "--diff-filter=D",
        "--",
    ];
    run(log.map(OsStr::new).into_iter().chain([file.as_os_str()]))
        .is_ok_and(|it| !it.stdout.is_empty())
}

/// The files of the whole repository that git does not ignore. Outside one there are none.
pub(super) fn files() -> Vec<PathBuf> {
    let listed = ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", ":/"]);
    listed.unwrap_or_default().split_terminator('\0').map(PathBuf::from).collect()
}
