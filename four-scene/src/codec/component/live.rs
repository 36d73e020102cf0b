//! A live component, wherever it is stored.

use super::history::Frozen;
use super::{Column, ComponentInfo, KeptFields, Payload};
use crate::base::error::ValuePath;
use crate::base::id::Labels;
use crate::codec::json::Json;
use crate::codec::wire::{Encoder, Fault, Reader, Unpacker};

#[derive(Clone, Copy)]
pub(super) enum Source<'v> {
    Row(&'v Column, usize),
    /// A former value, from a recording.
    Frozen(&'v Frozen),
}

#[derive(Clone, Copy)]
pub(crate) struct Live<'v> {
    pub info: &'static ComponentInfo,
    pub(super) source: Source<'v>,
    pub kept_fields: Option<&'v KeptFields>,
}

impl Live<'_> {
    pub fn encode(self, encoder: &mut Encoder) -> Result<(), Fault> {
        match self.source {
            Source::Row(column, row) => column.encode(row, encoder),
            Source::Frozen(frozen) => frozen.encode(encoder),
        }
    }

    /// The component's own fields, without the unknown data that it was loaded with.
    pub fn json(self, encoder: &mut Encoder, labels: &Labels) -> Result<Json, Fault> {
        let start = encoder.bytes.len();
        let json = self.encode(encoder).and_then(|()| {
            let unpacker = Unpacker::new(self.info.layout(), labels, encoder.max_nesting);
            unpacker.within(&encoder.budget).json(&mut Reader::new(&encoder.bytes[start..]))
        });
        encoder.bytes.truncate(start);
        json
    }

    /// The component as a file would have it, and the paths of the unknown data that no longer fits.
    pub fn payload(
        self,
        encoder: &mut Encoder,
        labels: &Labels,
    ) -> Result<(Payload, Vec<ValuePath>), Fault> {
        let json = self.json(encoder, labels)?;
        let mut payload = Payload { version: self.info.version(), json };
        let Some(kept_fields) = self.kept_fields else { return Ok((payload, Vec::new())) };
        let lost = kept_fields.kept_data.restore(&mut payload.json);
        if lost.is_empty() {
            payload.version = kept_fields.version;
        }
        Ok((payload, lost))
    }
}
