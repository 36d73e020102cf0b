//! A column of components that are encoded already, while their values stay with a host.

use super::Spaced;
use crate::base::id::NodeId;
use crate::base::prefetch::{DISTANCE, prefetch};
use crate::codec::wire::{Encoder, Put};

pub(super) struct Packed {
    pub bytes: Vec<u8>,
    pub references: Vec<NodeId>,
    /// Where each row starts in those two, and then where the last one ends.
    pub starts: Vec<[usize; 2]>,
    /// The rows that may be nested too deeply, which only their text can tell. They are sorted.
    pub deep: Vec<u32>,
}

impl Packed {
    #[inline]
    pub fn row(&self, row: usize) -> (&[u8], &[NodeId]) {
        let (start, end) = (self.starts[row], self.starts[row + 1]);
        (&self.bytes[start[0]..end[0]], &self.references[start[1]..end[1]])
    }

    #[inline]
    pub fn encode(&self, row: usize, encoder: &mut Encoder) {
        let (bytes, references) = self.row(row);
        encoder.bytes.extend_from_slice(bytes);
        encoder.references.extend(references.iter().copied());
    }

    #[inline]
    pub fn prefetch(&self, row: usize) {
        self.bytes.get(self.starts[row][0]).map(prefetch);
    }

    /// As [`super::run::encode`]. A deep row counts as one that fails.
    pub fn encode_run(&self, run: &[Spaced], encoder: &mut Encoder, enough: usize) -> usize {
        for (done, &Spaced { gap, row }) in run.iter().enumerate() {
            if encoder.bytes.len() >= enough || self.deep.binary_search(&row).is_ok() {
                return done;
            }
            run.get(done + 2 * DISTANCE).inspect(|it| prefetch(&self.starts[it.row as usize]));
            run.get(done + DISTANCE).inspect(|it| self.prefetch(it.row as usize));
            encoder.bytes.put_varint(gap.into());
            self.encode(row as usize, encoder);
        }
        run.len()
    }
}
