//! `.glb`: a header, a chunk of JSON, and perhaps one that holds the first buffer.
//!
//! The gltf crate's reader overflows on a length below the header's, and refuses the chunks of
//! extensions, which the specification says to pass over.

use crate::base::error::{DiagnosticKind, Error, Result};

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Chunks<'s> {
    pub json: &'s str,
    pub binary: Option<&'s [u8]>,
}

impl<'s> Chunks<'s> {
    pub fn of(file: &'s [u8]) -> Result<Self> {
        let (Some(version), Some(length)) = (number_at(file, 4), number_at(file, 8)) else {
            return Err(damaged("the file ends within its header".to_owned()));
        };
        if version != 2 {
            let kind =
                if version > 2 { DiagnosticKind::NewerVersion } else { DiagnosticKind::Syntax };
            let message = format!("the container has version {version}, and only 2 is imported");
            return Err(Error::new(kind, message));
        }
        let file = file.get(..length).ok_or_else(|| {
            damaged(format!("the file is cut short: it has {} of {length} bytes", file.len()))
        })?;
        let (b"JSON", json) = chunk_at(file, HEADER)? else {
            return Err(damaged("the first chunk is not JSON".to_owned()));
        };
        let next = HEADER + CHUNK_HEADER + json.len();
        let second = (next < file.len()).then(|| chunk_at(file, next)).transpose()?;
        let json = str::from_utf8(json).map_err(|error| {
            let offset = HEADER + CHUNK_HEADER + error.valid_up_to();
            damaged(format!("the JSON chunk is not UTF-8 at byte {offset}"))
        })?;
        Ok(Self {
            // Some exporters pad it as they do the other chunk.
            json: json.trim_start_matches('\u{feff}').trim_end_matches('\0'),
            binary: second.filter(|(kind, _)| *kind == b"BIN\0").map(|(_, bytes)| bytes),
        })
    }
}

/// A sound file with another first chunk.
#[cfg(feature = "cli")]
pub(super) fn with_json(file: &[u8], mut json: String) -> Option<Vec<u8>> {
    let (_, former) = chunk_at(file, HEADER).ok()?;
    let rest = file.get(HEADER + CHUNK_HEADER + former.len()..number_at(file, 8)?)?;
    json.extend(std::iter::repeat_n(' ', json.len().next_multiple_of(4) - json.len()));
    let lengths = [HEADER + CHUNK_HEADER + json.len() + rest.len(), json.len()];
    let [total, own] = lengths.map(|length| u32::try_from(length).ok().map(u32::to_le_bytes));
    Some([&file[..8], &total?, &own?, b"JSON", json.as_bytes(), rest].concat())
}

/// A chunk's type and its content.
fn chunk_at(file: &[u8], offset: usize) -> Result<(&[u8; 4], &[u8])> {
    let chunk = || {
        let (kind, rest) = file.get(offset + 4..)?.split_first_chunk()?;
        Some((kind, rest.get(..number_at(file, offset)?)?))
    };
    chunk().ok_or_else(|| {
        damaged(format!(
            "the chunk at byte {offset} reaches beyond the file's {} bytes",
            file.len()
        ))
    })
}

fn number_at(file: &[u8], offset: usize) -> Option<usize> {
    u32::from_le_bytes(*file.get(offset..)?.first_chunk()?).try_into().ok()
}

fn damaged(message: String) -> Error {
    Error::new(DiagnosticKind::Damaged, message)
}
