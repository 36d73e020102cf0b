//! A live component, wherever it is stored.

use std::any::Any;

use super::column::SAME_TYPE;
use super::history::Frozen;
use super::{ComponentInfo, KeptFields, Payload, Storable};
use crate::base::error::FieldPath;
use crate::base::id::Labels;
use crate::codec::json::Json;
use crate::codec::wire::{Encoder, Fault, Reader, Unpacker};

pub(super) type Encode = fn(&dyn Any, &mut Encoder) -> Result<(), Fault>;

pub(super) fn encode<T: Storable>(value: &dyn Any, encoder: &mut Encoder) -> Result<(), Fault> {
    match value.downcast_ref::<T>() {
        Some(value) => value.__encode(encoder),
        None => encode_frozen(value, encoder),
    }
}

#[cold]
fn encode_frozen(value: &dyn Any, encoder: &mut Encoder) -> Result<(), Fault> {
    value.downcast_ref::<Frozen>().expect(SAME_TYPE).encode(encoder)
}

#[derive(Clone, Copy)]
pub(crate) struct Live<'v> {
    pub info: &'static ComponentInfo,
    /// Of the type that `info` describes, unless it is a former value from a recording.
    pub value: &'v dyn Any,
    pub kept_fields: Option<&'v KeptFields>,
}

impl Live<'_> {
    pub fn encode(self, encoder: &mut Encoder) -> Result<(), Fault> {
        (self.info.encode)(self.value, encoder)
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
    ) -> Result<(Payload, Vec<FieldPath>), Fault> {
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
