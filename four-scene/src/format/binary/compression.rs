//! Compressing a body as it is written, and expanding one within the limits.

use std::borrow::Cow;

use crate::base::budget::Budget;
use crate::base::error::{DiagnosticKind, Error, Result};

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

    pub(super) fn of_code(code: u8) -> Self {
        match code {
            #[cfg(feature = "lz4")]
            LZ4 => Self::Lz4,
            _ => Self::None,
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

#[cfg_attr(not(feature = "lz4"), expect(unused_variables, reason = "only LZ4 expands"))]
pub(super) fn expand<'b>(code: u8, stored: &'b [u8], budget: &Budget) -> Result<Cow<'b, [u8]>> {
    match code {
        NONE => Ok(Cow::Borrowed(stored)),
        #[cfg(feature = "lz4")]
        LZ4 => lz4::expand(stored, budget).map(Cow::Owned),
        _ => {
            let message = match code {
                LZ4 => "the file is compressed; build four-scene with its `lz4` feature to read it",
                _ => {
                    "the file is compressed in a way that this build does not know; update four-scene"
                }
            };
            Err(Error::new(DiagnosticKind::NewerVersion, message))
        }
    }
}

#[cfg(feature = "lz4")]
mod lz4 {
    use std::io::{BufRead, Write};

    use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

    use crate::base::budget::Budget;
    use crate::base::error::{Error, Result};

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

    pub fn expand(stored: &[u8], budget: &Budget) -> Result<Vec<u8>> {
        let (mut body, mut frame) = (Vec::new(), FrameDecoder::new(stored));
        while let block @ [_, ..] = frame.fill_buf().map_err(Error::damaged)? {
            let length = block.len();
            budget.charge(length as u64)?;
            if body.capacity() - body.len() < length {
                // It doubles, but not beyond what the budget could ever fill.
                body.reserve_exact(length + budget.left().min(body.len() as u64) as usize);
            }
            body.extend_from_slice(block);
            frame.consume(length);
        }
        // The decoder stops at the end of a frame, whatever follows it.
        if !frame.get_ref().is_empty() {
            return Err(Error::damaged("there are bytes after its LZ4 frame"));
        }
        body.shrink_to_fit();
        Ok(body)
    }
}
