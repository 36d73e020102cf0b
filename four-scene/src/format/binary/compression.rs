//! Compressing a body as it is written, and expanding one within the limits.

use std::borrow::Cow;

use crate::error::{DiagnosticKind, Error, Result};
use crate::limits::Limits;

/// How a binary file's body is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all, which saves and loads fastest.
    #[default]
    None,
    /// As an LZ4 frame. It pays for tile maps and repeated text, and little for floats. Reading
    /// such a file needs the `lz4` feature too.
    #[cfg(feature = "lz4")]
    Lz4,
}

const NONE: u8 = 0;
const LZ4: u8 = 1;

impl Compression {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::None => NONE,
            #[cfg(feature = "lz4")]
            Self::Lz4 => LZ4,
        }
    }

    /// `None` where the body is stored as it is.
    pub(super) fn compressor(self) -> Option<Box<dyn Compressor>> {
        match self {
            Self::None => None,
            #[cfg(feature = "lz4")]
            Self::Lz4 => Some(Box::new(lz4::encoder())),
        }
    }
}

pub(super) trait Compressor {
    /// Takes the next part of the body, and returns what is ready of the result.
    fn compress(&mut self, part: &[u8], is_last: bool) -> std::io::Result<Vec<u8>>;
}

pub(super) fn expand<'b>(code: u8, stored: &'b [u8], limits: &Limits) -> Result<Cow<'b, [u8]>> {
    let body = match code {
        NONE => Cow::Borrowed(stored),
        #[cfg(feature = "lz4")]
        LZ4 => Cow::Owned(lz4::expand(stored, limits.expanded_size)?),
        _ => {
            let message = match code {
                LZ4 => "the file is compressed; build four-scene with its `lz4` feature to read it",
                _ => {
                    "the file is compressed in a way that this build does not know; update four-scene"
                }
            };
            return Err(Error::new(DiagnosticKind::NewerVersion, message));
        }
    };
    limits.check_expanded_size(body.len() as u64).map(|()| body)
}

#[cfg(feature = "lz4")]
mod lz4 {
    use std::io::{Read, Write};

    use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

    use crate::error::{Error, Result};

    /// With the block size fixed, the result does not depend on how the body is cut into parts.
    pub fn encoder() -> FrameEncoder<Vec<u8>> {
        let frame =
            FrameInfo::new().block_size(BlockSize::Max256KB).block_mode(BlockMode::Independent);
        FrameEncoder::with_frame_info(frame, Vec::new())
    }

    impl super::Compressor for FrameEncoder<Vec<u8>> {
        fn compress(&mut self, part: &[u8], is_last: bool) -> std::io::Result<Vec<u8>> {
            self.write_all(part)?;
            if is_last {
                self.try_finish()?;
            }
            Ok(std::mem::take(self.get_mut()))
        }
    }

    /// Stops one byte past `limit`.
    pub fn expand(stored: &[u8], limit: u64) -> Result<Vec<u8>> {
        let (mut body, mut frame) = (Vec::new(), FrameDecoder::new(stored));
        (&mut frame)
            .take(limit.saturating_add(1))
            .read_to_end(&mut body)
            .map_err(Error::damaged)?;
        // The decoder stops at the end of a frame, whatever follows it.
        if body.len() as u64 <= limit && !frame.get_ref().is_empty() {
            return Err(Error::damaged("there are bytes after its LZ4 frame"));
        }
        Ok(body)
    }
}
