//! Where a writer's bytes go: nowhere, until they are all in memory, or on to a file as they come.

use std::io::Write;

use crate::base::error::{Error, Result};
use crate::base::limits::Limits;

/// Large enough that system calls do not show, small enough to stay in the cache.
const CHUNK: usize = 128 << 10;

pub(crate) struct Output<'o> {
    /// `None` when the writer's own buffer is the result.
    stream: Option<&'o mut dyn Write>,
    written: u64,
}

impl<'o> Output<'o> {
    pub fn memory() -> Self {
        Self { stream: None, written: 0 }
    }

    pub fn stream(stream: &'o mut dyn Write) -> Self {
        Self { stream: Some(stream), written: 0 }
    }

    pub fn is_stream(&self) -> bool {
        self.stream.is_some()
    }

    /// How much a writer should hold before it calls [`Self::write`] and starts afresh.
    #[inline]
    pub fn enough(&self) -> usize {
        if self.is_stream() { CHUNK } else { usize::MAX }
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
