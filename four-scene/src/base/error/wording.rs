//! The phrases that messages share, and names from a file made short and harmless to a terminal.

use std::borrow::Cow;
use std::fmt::{self, Write};

const LONGEST_NAME: usize = 80;
const LONGEST_KEPT_NAME: usize = 400;
const MOST_CHOICES: usize = 12;

/// Prints text with everything escaped that could steer a terminal, reorder a line or hide in it.
pub(crate) struct Printable<'a>(pub &'a str);

impl Printable<'_> {
    pub fn lets_through(c: char) -> bool {
        let moves_text = matches!(
            c,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
        );
        // The two joiners, U+200C and U+200D, are part of ordinary words and emoji.
        let is_invisible = matches!(
            c,
            '\u{ad}' | '\u{180e}' | '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}'
        );
        !c.is_control() && !moves_text && !is_invisible
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match Self::lets_through(c) {
            true => f.write_char(c),
            false => write!(f, "{}", c.escape_default()),
        })
    }
}

pub(crate) fn clip(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// All of any real name. Each of the problems below a key holds a copy, so an absurd one is cut.
pub(crate) fn bounded(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_KEPT_NAME)]
}

pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", clip(text))
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Distances take quadratic time, and names come from files.
    let comparable = |text: &str| clip(text).to_lowercase().replace(['_', '-'], "");
    let name = comparable(name);
    let allowed = (name.chars().count() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&name, &comparable(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// ` (did you mean "…"?)`, or nothing.
pub(crate) fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates)
        .map(|near| format!(" (did you mean {}?)", quote(near)))
        .unwrap_or_default()
}

/// `"a", "b" or "c"`.
pub(crate) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut listed: Vec<_> = names.by_ref().take(MOST_CHOICES).map(quote).collect();
    if let more @ 1.. = names.count() {
        listed.push(format!("{more} more"));
    }
    match listed.pop() {
        None => "nothing".to_owned(),
        Some(only) if listed.is_empty() => only,
        Some(last) => format!("{} or {last}", listed.join(", ")),
    }
}

pub(crate) fn mismatch(expected: &str, found: impl fmt::Display) -> String {
    format!("expected {expected}, found {found}")
}

/// `subject` is what has a format version: a file, a patch or a lock.
pub(crate) fn newer_format(subject: &str, found: u32, readable: u32) -> String {
    format!(
        "the {subject} has format version {found}, and this build reads up to {readable}; update four-scene"
    )
}

pub(crate) fn damaged(what: impl fmt::Display) -> String {
    format!("the file is damaged: {what}")
}
