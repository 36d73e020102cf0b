//! Sources as text, with no file system involved.

use std::io;

use smol_str::SmolStr;

/// In bytes, as on Linux. A prefab's source becomes part of each source that it names.
const LONGEST: usize = 4096;

pub(crate) fn check_length(source: &str) -> io::Result<()> {
    match source.len() {
        ..=LONGEST => Ok(()),
        length => {
            Err(io::Error::other(format!("it has {length} bytes, and the most is {LONGEST}")))
        }
    }
}

/// What `source` means when the file `named_by` says it. Both results and `named_by` are relative
/// to the top scene's folder, or start with `/`.
pub(crate) fn resolve(named_by: &str, source: &str) -> SmolStr {
    let separators = ['/', '\\'];
    // Each instance asks this of its source, which is mostly plain already.
    let is_plain = |part| !matches!(part, "" | "." | "..");
    if named_by.is_empty() && !source.contains('\\') && source.split('/').all(is_plain) {
        return source.into();
    }
    let folder = match source.starts_with(separators) {
        true => "",
        false => named_by.rfind('/').map_or("", |slash| &named_by[..=slash]),
    };
    let is_rooted = source.starts_with(separators) || folder.starts_with('/');
    let mut parts = Vec::new();
    for part in folder.split('/').chain(source.split(separators)) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            // There is nothing above the asset root.
            ".." if is_rooted => {}
            _ => parts.push(part),
        }
    }
    format!("{}{}", if is_rooted { "/" } else { "" }, parts.join("/")).into()
}
