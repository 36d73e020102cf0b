//! Delivering a file that a command has made.

use std::fs;
use std::path::Path;

use super::console::Console;
use super::input::is_standard_stream;
use crate::error::Result;
use crate::io::save_bytes;

/// Prints `bytes` if `path` is `-`, and otherwise saves them atomically.
pub(super) fn deliver(bytes: &[u8], path: &Path, console: &mut Console) -> Result<()> {
    if is_standard_stream(path) {
        console.content(bytes);
    } else if !has_content(path, bytes) {
        save_bytes(path, bytes)?;
    }
    Ok(())
}

/// Leaving such a file untouched spares whatever watches it a reload.
fn has_content(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}
