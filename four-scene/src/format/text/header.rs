//! What the top-level keys say about a text, before any node is read.

use super::{FORMAT, NEWEST_VERSION};
use crate::base::error::{DiagnosticKind, Result, newer_format};
use crate::codec::json::{Json, Scan, Scanner, SyntaxError};

/// Checks that a text is ours and of a version that we can read, which gives an empty list. Any other
/// text is refused, unless it has some of the top-level keys in `marks`. Those are returned in its order.
pub(crate) fn identify<'m>(text: &str, marks: &[&'m str]) -> Result<Vec<&'m str>> {
    scan_identity(text, marks).map_err(|error| error.into_error(text))
}

fn scan_identity<'m>(text: &str, marks: &[&'m str]) -> Scan<Vec<&'m str>> {
    let mut scanner = open(text)?;
    let (mut format, mut version, mut found, mut first) = (None, None, Vec::new(), true);
    let start = scanner.offset - 1;
    while format.is_none() || version.is_none() {
        let Some(key) = scanner.next_key(&mut first)? else { break };
        let is_scalar = !matches!(scanner.peek(), Some(b'[' | b'{'));
        match &*key {
            "format" if is_scalar => format = Some((scanner.offset, scanner.value(0)?)),
            "version" if is_scalar => version = Some((scanner.offset, scanner.value(0)?)),
            other => {
                let mark = marks.iter().find(|&mark| *mark == other && !found.contains(mark));
                found.extend(mark);
                scanner.skip_value()?;
            }
        }
    }
    match format {
        Some((_, name)) if name.as_str() == Some(FORMAT) => {
            check_version(version, start).map(|()| Vec::new())
        }
        _ if !found.is_empty() => Ok(found),
        Some((offset, name)) => {
            let found = name.describe();
            Err(SyntaxError::new(
                offset,
                format!("this is not a scene file: expected \"{FORMAT}\", found {found}"),
            ))
        }
        None => Err(SyntaxError::new(
            start,
            format!("this is not a scene file: it lacks \"format\": \"{FORMAT}\""),
        )),
    }
}

fn check_version(version: Option<(usize, Json)>, start: usize) -> Scan<()> {
    let Some((offset, version)) = version else {
        return Err(SyntaxError::new(start, "the file lacks \"version\": 1"));
    };
    match version.as_u32() {
        Some(1..=NEWEST_VERSION) => Ok(()),
        Some(newer @ 1..) => {
            let message = newer_format("file", newer, NEWEST_VERSION);
            Err(SyntaxError::of_kind(DiagnosticKind::NewerVersion, offset, message))
        }
        _ => Err(SyntaxError::new(offset, version.mismatch("a format version, such as 1"))),
    }
}

/// A scanner just inside the top-level object.
pub(super) fn open(text: &str) -> Scan<Scanner<'_>> {
    let mut scanner = Scanner::new(text);
    let message = match scanner.peek() {
        Some(b'{') => {
            scanner.offset += 1;
            return Ok(scanner);
        }
        None => "the file is empty",
        Some(b'v') if scanner.rest().starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer, not the file itself; run `git lfs pull`"
        }
        Some(b'[') => "this is not a scene file: expected an object, found a list",
        Some(_) => return Err(scanner.unexpected("a scene file, which starts with {")),
    };
    Err(SyntaxError::new(scanner.offset, message))
}

/// Reads no further than `meta`, so `text` may be just the start of a file.
pub(crate) fn read_meta(text: &str, max_nesting: usize) -> Result<Option<Json>> {
    let scan = || {
        let (mut scanner, mut first) = (open(text)?, true);
        while let Some(key) = scanner.next_key(&mut first)? {
            if key == "meta" {
                let meta = scanner.value(max_nesting)?;
                // A number might have been cut off.
                return scanner
                    .peek()
                    .map(|_| Some(meta))
                    .ok_or_else(|| scanner.unexpected("a comma or }"));
            }
            scanner.skip_value()?;
        }
        Ok(None)
    };
    scan().map_err(|error| error.into_error(text))
}
