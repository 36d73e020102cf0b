//! What surrounds the body of a binary file: the header with `meta`, and the checksums.

use std::borrow::Cow;

use super::Compression;
use super::compression::{Compressor, expand};
use crate::base::budget::Budget;
use crate::base::error::{DiagnosticKind, Error, Result, newer_format};
use crate::base::limits::Limits;
use crate::codec::json::Json;
use crate::codec::wire::{Reader, parse_stored};
use crate::format::Output;

/// The high first byte tells it from text, and the line break shows when a tool has converted it.
const MAGIC: &[u8; 8] = b"\x89SCENE\r\n";
const NEWEST_VERSION: u16 = 2;

pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let signature = &MAGIC[..6];
    bytes.starts_with(signature) || (!bytes.is_empty() && signature.starts_with(bytes))
}

struct Header<'b> {
    compression: u8,
    meta: &'b [u8],
    /// The body and its checksum.
    rest: &'b [u8],
}

impl<'b> Header<'b> {
    fn read(file: &'b [u8]) -> Result<Self> {
        let cut_short = |_| Error::damaged("it is cut short in its header");
        let mut input = Reader::new(file);
        if input.array().map_err(cut_short)? != *MAGIC {
            return Err(Error::damaged(
                "its line endings were converted, as happens to a binary file that git takes for text",
            ));
        }
        match u16::from_le_bytes(input.array().map_err(cut_short)?) {
            1..=NEWEST_VERSION => {}
            0 => return Err(Error::damaged("its format version is 0")),
            newer => {
                let message = newer_format("file", newer.into(), NEWEST_VERSION.into());
                return Err(Error::new(DiagnosticKind::NewerVersion, message));
            }
        }
        let compression = input.byte().map_err(cut_short)?;
        let meta_length = u32::from_le_bytes(input.array().map_err(cut_short)?);
        let meta = input.take(meta_length as usize).map_err(cut_short)?;
        let checked = &file[..file.len() - input.rest.len()];
        if u32::from_le_bytes(input.array().map_err(cut_short)?) != crc32fast::hash(checked) {
            return Err(Error::damaged("its header does not match its checksum"));
        }
        Ok(Self { compression, meta, rest: input.rest })
    }

    fn stored_body(&self) -> Result<&'b [u8]> {
        match self.rest.split_last_chunk() {
            Some((stored, &checksum))
                if !stored.is_empty()
                    && u32::from_le_bytes(checksum) == crc32fast::hash(stored) =>
            {
                Ok(stored)
            }
            _ => Err(Error::damaged(
                "it does not match its checksum, so it was cut short or altered",
            )),
        }
    }

    fn meta(&self, max_nesting: usize) -> Result<Option<Json>> {
        let text = str::from_utf8(self.meta).map_err(|_| Error::damaged("`meta` is not UTF-8"))?;
        let meta = (!text.is_empty())
            .then(|| parse_stored(text, max_nesting, max_nesting, Budget::UNLIMITED));
        Ok(meta.transpose()?)
    }
}

/// Reads no further than the header, so `file` may be just the start of one.
pub(crate) fn read_meta(file: &[u8], max_nesting: usize) -> Result<Option<Json>> {
    Header::read(file)?.meta(max_nesting)
}

/// How a file's body is stored. A way that this build does not know is left for reading to refuse.
pub(crate) fn compression_of(file: &[u8]) -> Result<Compression> {
    Ok(Compression::of_code(Header::read(file)?.compression))
}

/// Checks the whole file, and returns its `meta` and its body.
pub(super) fn open<'b>(
    file: &'b [u8],
    limits: &Limits,
    budget: &Budget,
) -> Result<(Option<Json>, Cow<'b, [u8]>)> {
    let header = Header::read(file)?;
    let stored = header.stored_body()?;
    Ok((header.meta(limits.nesting)?, expand(header.compression, stored, budget)?))
}

/// Whether the file is as it was written, which its checksums tell without expanding it.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) fn is_intact(file: &[u8]) -> bool {
    Header::read(file).and_then(|header| header.stored_body()).is_ok()
}

/// Wraps a body that is written into one buffer, which it empties now and then if there is a stream.
pub(super) struct Packaging<'p, 'o> {
    pub output: &'p mut Output<'o>,
    limits: Limits,
    compressor: Option<Box<dyn Compressor>>,
    checksum: crc32fast::Hasher,
    /// How much of the buffer is not body.
    header_length: usize,
    body_length: u64,
}

impl<'p, 'o> Packaging<'p, 'o> {
    /// Puts the header into `buffer`.
    pub fn start(
        buffer: &mut Vec<u8>,
        version: u16,
        meta: Option<&Json>,
        compression: Compression,
        output: &'p mut Output<'o>,
        limits: Limits,
    ) -> Result<Self> {
        let meta = meta.map(Json::to_compact).unwrap_or_default();
        let meta_length = u32::try_from(meta.len());
        let meta_length = meta_length
            .map_err(|_| Error::new(DiagnosticKind::Limit, "`meta` takes 4 GiB or more"))?;
        buffer.extend(MAGIC);
        buffer.extend(version.to_le_bytes());
        buffer.push(compression.code());
        buffer.extend(meta_length.to_le_bytes());
        buffer.extend(meta.as_bytes());
        buffer.extend(crc32fast::hash(buffer).to_le_bytes());
        let (compressor, checksum) = (compression.compressor(), crc32fast::Hasher::new());
        Ok(Self {
            output,
            limits,
            compressor,
            checksum,
            header_length: buffer.len(),
            body_length: 0,
        })
    }

    /// How long the body is, with the part that is still in `buffer`.
    pub fn position(&self, buffer: &[u8]) -> u64 {
        self.body_length + (buffer.len() - self.header_length) as u64
    }

    /// From what length on [`Self::offer`] empties the buffer.
    #[inline]
    pub fn enough(&self) -> usize {
        self.output.enough()
    }

    /// Call between values.
    #[inline]
    pub fn offer(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        if buffer.len() >= self.enough() {
            self.seal(buffer, false)?;
            self.output.write(buffer, &self.limits)?;
            buffer.clear();
        }
        Ok(())
    }

    /// Leaves the whole file in `buffer`, unless there is a stream.
    pub fn finish(mut self, buffer: &mut Vec<u8>) -> Result<()> {
        self.seal(buffer, true)?;
        buffer.extend(self.checksum.finalize().to_le_bytes());
        self.output.write(buffer, &self.limits)
    }

    /// Turns the body in `buffer` into what is stored.
    fn seal(&mut self, buffer: &mut Vec<u8>, is_last: bool) -> Result<()> {
        let start = std::mem::take(&mut self.header_length);
        self.body_length += (buffer.len() - start) as u64;
        if let Some(compressor) = &mut self.compressor {
            self.limits.check_expanded_size(self.body_length)?;
            self.output.bulk.expanded = Some(self.body_length);
            let compressed = compressor.compress(&buffer[start..], is_last);
            buffer.truncate(start);
            buffer.extend(compressed.map_err(|error| Error::io("compress the file", error))?);
        }
        self.checksum.update(&buffer[start..]);
        Ok(())
    }
}
