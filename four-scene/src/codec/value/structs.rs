//! `Duration` and the ranges, each saved as a derived struct with the same parts.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::Duration;

use super::{Carry, SceneValue};
use crate::base::error::Place;
use crate::codec::wire::{Decoder, Encoder, Fault, Shape};

/// The stand-ins. Their names show in messages and schemas.
mod parts {
    use crate::SceneValue;

    #[derive(SceneValue)]
    pub struct Duration {
        pub secs: u64,
        pub nanos: u32,
    }

    #[derive(SceneValue)]
    pub struct Range<T> {
        pub start: T,
        pub end: T,
    }

    #[derive(SceneValue)]
    pub struct RangeFrom<T> {
        pub start: T,
    }

    #[derive(SceneValue)]
    pub struct RangeTo<T> {
        pub end: T,
    }

    #[derive(SceneValue)]
    pub struct RangeFull;
}

macro_rules! by_parts {
    (
        $ty:ident $(<$item:ident>)? as $parts:ident,
        |$value:ident| { $($field:ident: $save:expr),* } => $load:expr
    ) => {
        impl $(<$item: SceneValue>)? SceneValue for $ty $(<$item>)? {
            fn __shape() -> &'static Shape {
                <parts::$parts $(<$item>)?>::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                let $value = self;
                $($save.__encode_at(encoder, &[Place::Key(stringify!($field))])?;)*
                Ok(())
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let parts::$parts { $($field),* } = SceneValue::__decode(decoder)?;
                $load
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                carry.if_unchanged(self, old, Self::__encode);
            }
        }
    };
}

by_parts!(Range<T> as Range, |range| { start: range.start, end: range.end } => Ok(start..end));
by_parts!(RangeInclusive<T> as Range, |range| { start: range.start(), end: range.end() } => Ok(start..=end));
by_parts!(RangeFrom<T> as RangeFrom, |range| { start: range.start } => Ok(start..));
by_parts!(RangeTo<T> as RangeTo, |range| { end: range.end } => Ok(..end));
by_parts!(RangeToInclusive<T> as RangeTo, |range| { end: range.end } => Ok(..=end));
by_parts!(Duration as Duration, |time| { secs: time.as_secs(), nanos: time.subsec_nanos() } => duration(secs, nanos));

fn duration(secs: u64, nanos: u32) -> Result<Duration, Fault> {
    if nanos >= 1_000_000_000 {
        let message = format!("expected an integer from 0 to 999999999, found {nanos}");
        return Err(Fault::invalid(message).within(&[Place::Key("nanos")]));
    }
    Ok(Duration::new(secs, nanos))
}

impl SceneValue for RangeFull {
    fn __shape() -> &'static Shape {
        parts::RangeFull::__shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        parts::RangeFull.__encode(encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        parts::RangeFull::__decode(decoder).map(|_| ..)
    }
}
