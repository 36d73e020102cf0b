//! What kind of file a save would replace.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::base::limits::Limits;
use crate::format::{binary, text};
use crate::import::Foreign;
use crate::io::load::{Source, read_file};

/// Enough of a file to tell one that we wrote.
const START: u64 = 1 << 10;

pub(super) enum Kind {
    /// There is no file, or an empty one.
    Nothing,
    /// It starts as a file of ours.
    Scene,
    /// Another tool's, with what messages put before "document".
    Foreign(&'static str),
    Other,
}

impl Kind {
    pub fn of(file: &Path, limits: &Limits) -> Self {
        if !fs::metadata(file).is_ok_and(|found| found.is_file() && found.len() > 0) {
            return Self::Nothing;
        }
        let mut start = Vec::new();
        _ = File::open(file).and_then(|file| file.take(START).read_to_end(&mut start));
        let is_our_text = || text::identify(&String::from_utf8_lossy(&start), &[]).is_ok();
        if binary::is_binary(&start) || is_our_text() {
            return Self::Scene;
        }
        let kind = read_file(file, limits).and_then(|bytes| {
            Source::with_bytes(&bytes, limits, |source| match source {
                Source::Foreign(foreign) => Ok(Self::Foreign(foreign.description())),
                _ => Ok(Self::Scene),
            })
        });
        // A model that is damaged or too large to read still has its name.
        let has_ending = |it| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(it));
        let is_named_foreign = Foreign::ENDINGS.into_iter().any(has_ending);
        kind.unwrap_or(if is_named_foreign { Self::Foreign("another tool's") } else { Self::Other })
    }
}
