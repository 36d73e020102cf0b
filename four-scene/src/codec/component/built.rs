//! Component types that are described at run time. Their values are boxed.

use std::any::Any;

use super::column::{SAME_TYPE, Values, row_of};
use super::rows::Rows;
use super::run::{self, Run, Spaced};
use crate::codec::value::Carry;
use crate::codec::wire::{Decoder, Encoder, Fault};

pub(crate) type Boxed = Box<dyn Any + Send + Sync>;

/// Does for a type what its derive would.
pub(crate) trait BuiltCodec: Send + Sync {
    fn type_name(&self) -> &'static str;
    fn encode(&self, value: &dyn Any, encoder: &mut Encoder) -> Result<(), Fault>;
    fn decode(&self, decoder: &mut Decoder<'_>) -> Result<Boxed, Fault>;
    /// Exchanges what no file holds. Doing it again undoes it.
    fn carry(&self, new: &mut dyn Any, old: &mut dyn Any);
}

pub(super) struct BoxedValues {
    pub codec: &'static dyn BuiltCodec,
    pub values: Vec<Boxed>,
}

impl BoxedValues {
    pub fn of(values: &mut dyn Values) -> &mut Self {
        (values as &mut dyn Any).downcast_mut().expect(SAME_TYPE)
    }
}

impl Values for BoxedValues {
    fn get(&self, row: usize) -> &dyn Any {
        &*self.values[row]
    }

    fn encode(&self, row: usize, encoder: &mut Encoder) -> Result<(), Fault> {
        self.codec.encode(self.get(row), encoder)
    }

    fn encode_run(&self, run: &[Spaced], encoder: &mut Encoder, enough: usize) -> usize {
        let encode = |value: &Boxed, encoder: &mut Encoder| self.codec.encode(&**value, encoder);
        run::encode(&self.values, run, encoder, enough, encode)
    }

    fn decode_run(&mut self, rows: &mut Rows, decoder: &mut Decoder<'_>, run: &mut Run) {
        run::decode(&mut self.values, rows, decoder, run, |decoder| self.codec.decode(decoder));
    }

    fn push_decoded(&mut self, decoder: &mut Decoder<'_>) -> Result<(), Fault> {
        decoder.charge(row_of(self.value_size()))?;
        self.values.push(self.codec.decode(decoder)?);
        Ok(())
    }

    fn value_size(&self) -> usize {
        size_of::<Boxed>()
    }

    fn needs_drop(&self) -> bool {
        true
    }

    fn reserve(&mut self, additional: usize) {
        self.values.reserve(additional);
    }

    fn swap_remove(&mut self, row: usize) {
        self.values.swap_remove(row);
    }

    fn append(&mut self, other: &mut dyn Values) {
        self.values.append(&mut Self::of(other).values);
    }

    fn exchange(
        &mut self,
        row: usize,
        other: &mut dyn Values,
        theirs: usize,
        carry: Option<&mut Carry>,
    ) {
        let (old, new) = (&mut self.values[row], &mut Self::of(other).values[theirs]);
        match carry {
            Some(_) => self.codec.carry(&mut **new, &mut **old),
            None => std::mem::swap(new, old),
        }
    }
}
