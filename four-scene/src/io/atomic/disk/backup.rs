//! Keeping the file that is replaced, but never a damaged one in the place of a good one.

use std::fs::File;
use std::io;
use std::path::Path;

use super::temporary::Temporary;
use super::{system, target};
use crate::base::error::DiagnosticKind;
use crate::base::limits::Limits;
use crate::codec::json::Scanner;
use crate::format::{binary, text};
use crate::graph::Document;
use crate::io::read_file;

/// Copies `former`, the file at `target`, which the file at `new` is about to replace.
///
/// A copy, and not a rename, so that there is no moment without the file itself.
pub(super) fn keep(mut former: File, target: &Path, new: &Path) -> io::Result<()> {
    let (copy, mut file) = Temporary::beside(target, Some(&former))?;
    io::copy(&mut former, &mut file)?;
    system::sync(&file)?;
    drop(file);
    let mut name = target.with_added_extension("bak");
    if is_worse(copy.path(), &name, new) {
        // It may still hold someone's work, as a file with conflict markers does.
        name = target.with_added_extension("damaged");
    }
    check_replaceable(&name)?;
    copy.rename_to(&name, || Ok(()))
}

/// Nobody has asked for a write to where a link leads, so a link is replaced and not followed.
fn check_replaceable(name: &Path) -> io::Result<()> {
    if name.is_symlink() { Ok(()) } else { target::open(name).map(drop) }
}

/// Whether `former` must not take the place of `backup`.
fn is_worse(former: &Path, backup: &Path, new: &Path) -> bool {
    // Opening a pipe would wait for ever.
    if !backup.is_file() {
        return false;
    }
    match Condition::of_file(former) {
        Condition::Scene => false,
        Condition::Damaged => Condition::of_file(backup) > Condition::Damaged,
        // If the new file is no better, the program has gone over to files of this kind.
        other => Condition::of_file(backup) > other && Condition::of_file(new) > other,
    }
}

/// How sure it is that a file is whole. `save_bytes` writes files of any kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Condition {
    /// Empty, all zeros, or a scene that does not load.
    Damaged,
    Unknown,
    /// Well-formed, and not a scene of ours.
    Json,
    Scene,
}

impl Condition {
    fn of_file(path: &Path) -> Self {
        read_file(path, &Limits::default()).map_or(Self::Unknown, |bytes| Self::of_bytes(&bytes))
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        if bytes.iter().all(|&byte| byte == 0) {
            Self::Damaged
        } else if binary::is_binary(bytes) {
            if binary::is_intact(bytes) { Self::Scene } else { Self::Damaged }
        } else {
            text::decode(bytes).map_or(Self::Unknown, |text| Self::of_text(&text))
        }
    }

    /// Text has no checksum, so it is loaded.
    fn of_text(text: &str) -> Self {
        let is_json = || {
            let mut scanner = Scanner::new(text);
            scanner.skip_value().and_then(|()| scanner.expect_end()).is_ok()
        };
        if text::identify(text, &[]).is_err() {
            return if is_json() { Self::Json } else { Self::Unknown };
        }
        match Document::from_json(text) {
            Ok(_) => Self::Scene,
            // Its program may load it under limits of its own.
            Err(error) if error.kind() == DiagnosticKind::Limit && is_json() => Self::Scene,
            Err(_) => Self::Damaged,
        }
    }
}
