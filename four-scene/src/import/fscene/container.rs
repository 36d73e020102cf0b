//! The `.fsceneb` container: a header, then chunks that hold the text and the bytes of its payloads.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;

use super::id::LocalId;
use crate::base::error::{DiagnosticKind, Error, Result};
use crate::import::cost::{self, Spending};

const MAGIC: &[u8; 4] = b"FSCB";
const NEWEST_VERSION: u32 = 2;
const HEADER_LENGTH: usize = 16;
const ALIGNMENT: usize = 8;
const TEXT: &[u8; 4] = b"JSON";
const BLOB: &[u8; 4] = b"BLOB";
const GZIPPED_BLOB: &[u8; 4] = b"GZBL";

pub(super) struct Container<'b> {
    pub text: &'b str,
    /// All but the one that holds the text.
    chunks: Vec<Chunk<'b>>,
    /// What follows the length that the header gives.
    pub surplus: &'b [u8],
}

#[derive(Clone, Copy)]
pub(super) struct Chunk<'b> {
    pub kind: &'b [u8; 4],
    pub data: &'b [u8],
    pub offset: usize,
}

#[derive(Default)]
pub(super) struct Blobs<'b> {
    pub by_id: BTreeMap<LocalId, Arc<[u8]>>,
    /// The chunks of unknown kinds, and those that a later one takes the place of.
    pub unused: Vec<Chunk<'b>>,
}

impl<'b> Container<'b> {
    pub fn parse(bytes: &'b [u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::new(DiagnosticKind::Syntax, "this is not an .fsceneb container"));
        }
        let total = length_in_header(bytes)?;
        let (mut chunks, mut offset) = (Vec::new(), HEADER_LENGTH);
        while offset < total {
            let chunk = Chunk::at(&bytes[..total], offset).ok_or_else(|| {
                Error::damaged(format!(
                    "the chunk at byte {offset} reaches past the end, at byte {total}"
                ))
            })?;
            offset = (offset + 8 + chunk.data.len()).next_multiple_of(ALIGNMENT);
            chunks.push(chunk);
        }
        let place = chunks.iter().rposition(|chunk| chunk.kind == TEXT);
        let chunk = chunks.remove(place.ok_or_else(|| Error::damaged("it has no JSON chunk"))?);
        let text = str::from_utf8(chunk.data).map_err(|error| {
            let offset = chunk.offset + 8 + error.valid_up_to();
            Error::damaged(format!("its JSON chunk is not UTF-8 at byte {offset}"))
        })?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Ok(Self { text, chunks, surplus: &bytes[total..] })
    }

    pub fn blobs(&self, spending: &Spending) -> Result<Blobs<'b>> {
        let (mut blobs, mut origins) = (Blobs::default(), BTreeMap::new());
        for &chunk in &self.chunks {
            spending.budget.charge_content(cost::ENTRY)?;
            spending.embed(chunk.data.len() as u64)?;
            let (id, bytes) = match chunk.kind {
                BLOB => chunk.blob(chunk.data)?,
                GZIPPED_BLOB => chunk.blob(&chunk.gunzip(spending)?)?,
                _ => {
                    blobs.unused.push(chunk);
                    continue;
                }
            };
            blobs.by_id.insert(id, bytes);
            blobs.unused.extend(origins.insert(id, chunk));
        }
        Ok(blobs)
    }
}

fn length_in_header(bytes: &[u8]) -> Result<usize> {
    let header =
        bytes.get(..HEADER_LENGTH).ok_or_else(|| Error::damaged("its header is cut short"))?;
    let [version, total] = [1, 2].map(|index| u32::from_le_bytes(header.as_chunks().0[index]));
    if version > NEWEST_VERSION {
        let message = format!(
            "the file has container version {version}, and this build imports up to {NEWEST_VERSION}"
        );
        return Err(Error::new(DiagnosticKind::NewerVersion, message));
    }
    match total as usize {
        _ if version == 0 => Err(Error::damaged("its container version is 0")),
        ..HEADER_LENGTH => {
            Err(Error::damaged(format!("its header gives it a length of {total} bytes")))
        }
        total if total > bytes.len() => Err(Error::damaged(format!(
            "it is cut short, with {} of its {total} bytes",
            bytes.len()
        ))),
        total => Ok(total),
    }
}

impl<'b> Chunk<'b> {
    fn at(bytes: &'b [u8], offset: usize) -> Option<Self> {
        let (length, rest) = length_prefix(&bytes[offset..])?;
        let (kind, rest) = rest.split_first_chunk()?;
        Some(Self { kind, data: rest.get(..length)?, offset })
    }

    fn blob(self, data: &[u8]) -> Result<(LocalId, Arc<[u8]>)> {
        let split = || {
            let (length, rest) = length_prefix(data)?;
            let (token, bytes) = rest.split_at_checked(length)?;
            Some((LocalId::parse(str::from_utf8(token).ok()?)?, bytes.into()))
        };
        split().ok_or_else(|| {
            Error::damaged(format!("the chunk at byte {} does not start with an id", self.offset))
        })
    }

    fn gunzip(self, spending: &Spending) -> Result<Vec<u8>> {
        let (mut data, mut stream) = (Vec::new(), BufReader::new(MultiGzDecoder::new(self.data)));
        let damaged = |error| {
            let offset = self.offset;
            Error::damaged(format!("the chunk at byte {offset} cannot be decompressed: {error}"))
        };
        while let part @ [_, ..] = stream.fill_buf().map_err(damaged)? {
            let length = part.len();
            spending.embed_expanded(length as u64)?;
            data.extend_from_slice(part);
            stream.consume(length);
        }
        Ok(data)
    }
}

fn length_prefix(bytes: &[u8]) -> Option<(usize, &[u8])> {
    bytes.split_first_chunk().map(|(length, rest)| (u32::from_le_bytes(*length) as usize, rest))
}
