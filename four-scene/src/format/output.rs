//! Where a writer's bytes go: nowhere, until they are all in memory, or on to a file as they come.

use std::io::Write;

use crate::base::budget::CREDIT_PER_BYTE;
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;

/// Large enough that system calls do not show, small enough to stay in the cache.
const CHUNK: usize = 128 << 10;

pub(crate) struct Output<'o> {
    /// `None` when the writer's own buffer is the result.
    stream: Option<&'o mut dyn Write>,
    written: u64,
    pub bulk: Bulk,
}

/// What a writer knows of the memory that loading its file takes.
#[derive(Default)]
pub(crate) struct Bulk {
    /// The length of a compressed body, before compression.
    pub expanded: Option<u64>,
    /// How many of the file's plain bytes are known to become little beyond nodes and rows.
    pub flat: u64,
    /// What the file's content takes beyond its nodes and rows, where that is known.
    pub content: u64,
    /// What is charged in full, beside the body.
    pub copies: u64,
}

/// How many times its length a flat part may take, for long names.
const FLAT_FACTOR: u64 = 3;

impl<'o> Output<'o> {
    pub fn memory() -> Self {
        Self { stream: None, written: 0, bulk: Bulk::default() }
    }

    pub fn stream(stream: &'o mut dyn Write) -> Self {
        Self { stream: Some(stream), written: 0, bulk: Bulk::default() }
    }

    pub fn is_stream(&self) -> bool {
        self.stream.is_some()
    }

    /// How much a writer should hold before it calls [`Self::write`] and starts afresh.
    #[inline]
    pub fn enough(&self) -> usize {
        if self.is_stream() { CHUNK } else { usize::MAX }
    }

    /// At most what loading the finished file takes of the budget, prefabs apart, if its nodes and the
    /// rows of their components take `fixed`. Any other content is taken to be within a plain file's credit.
    pub fn cost_of_loading(&self, fixed: u64) -> u64 {
        let Bulk { expanded, flat, content, copies } = self.bulk;
        let other = expanded.unwrap_or(self.written).saturating_sub(flat);
        let content = fixed + content + FLAT_FACTOR * flat + CREDIT_PER_BYTE * other;
        expanded.unwrap_or(0) + copies + content.saturating_sub(CREDIT_PER_BYTE * self.written)
    }

    /// Passes bytes on to the stream, or only counts them.
    pub fn write(&mut self, bytes: &[u8], limits: &Limits) -> Result<()> {
        self.written += bytes.len() as u64;
        limits.check_file_size(self.written)?;
        match &mut self.stream {
            Some(stream) => {
                stream.write_all(bytes).map_err(|error| Error::io("write the file", error))
            }
            None => Ok(()),
        }
    }
}
