//! std's structs and enums, each saved as a derived type with the same parts. They are spelled as serde
//! spells them, so a field can lose its `#[scene(serde)]`.

use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::{Duration, SystemTime};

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

    /// Before 1970 the seconds are negative, and the nanoseconds still count forwards.
    #[derive(SceneValue)]
    pub struct SystemTime {
        pub secs_since_epoch: i64,
        pub nanos_since_epoch: u32,
    }

    #[derive(SceneValue)]
    pub enum Result<T, E> {
        Ok(T),
        Err(E),
    }

    #[derive(SceneValue)]
    pub enum Bound<T> {
        Unbounded,
        Included(T),
        Excluded(T),
    }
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
by_parts!(Duration as Duration, |time| { secs: time.as_secs(), nanos: time.subsec_nanos() } => fraction(nanos, "nanos").map(|fraction| Duration::from_secs(secs) + fraction));

const NANOS_PER_SEC: u32 = 1_000_000_000;

fn fraction(nanos: u32, field: &str) -> Result<Duration, Fault> {
    if nanos >= NANOS_PER_SEC {
        let message = format!("expected an integer from 0 to 999999999, found {nanos}");
        return Err(Fault::invalid(message).within(&[Place::Key(field)]));
    }
    Ok(Duration::from_nanos(nanos.into()))
}

impl SceneValue for SystemTime {
    fn __shape() -> &'static Shape {
        parts::SystemTime::__shape()
    }

    fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
        let nanos = match self.duration_since(Self::UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        let secs = nanos.div_euclid(NANOS_PER_SEC.into()).try_into();
        parts::SystemTime {
            secs_since_epoch: secs.map_err(|_| Fault::invalid("this time is too far from 1970"))?,
            nanos_since_epoch: nanos.rem_euclid(NANOS_PER_SEC.into()) as u32,
        }
        .__encode(encoder)
    }

    fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
        let parts::SystemTime { secs_since_epoch: secs, nanos_since_epoch } =
            SceneValue::__decode(decoder)?;
        let (whole, fraction) = (
            Duration::from_secs(secs.unsigned_abs()),
            fraction(nanos_since_epoch, "nanos_since_epoch")?,
        );
        let time = match secs < 0 {
            true => Self::UNIX_EPOCH.checked_sub(whole),
            false => Self::UNIX_EPOCH.checked_add(whole),
        };
        time.and_then(|time| time.checked_add(fraction)).ok_or_else(|| {
            Fault::invalid("this system's clock cannot hold a time so far from 1970")
        })
    }
}

/// The variants are in the order of the stand-in's.
macro_rules! by_variants {
    ($ty:ident<$($item:ident),*>, $($index:literal $variant:ident $(($content:ident))?),*) => {
        impl<$($item: SceneValue),*> SceneValue for $ty<$($item),*> {
            fn __shape() -> &'static Shape {
                parts::$ty::<$($item),*>::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                match self {
                    $(Self::$variant $(($content))? => {
                        encoder.variant($index);
                        $($content.__encode_at(encoder, &[Place::Key(stringify!($variant))])?;)?
                    })*
                }
                Ok(())
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                Ok(match SceneValue::__decode(decoder)? {
                    $(parts::$ty::$variant $(($content))? => Self::$variant $(($content))?,)*
                })
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                $($(if let (Self::$variant($content), Self::$variant(old)) = (&mut *self, &mut *old) {
                    $content.__carry(old, carry);
                })?)*
            }
        }
    };
}

by_variants!(Result<T, E>, 0 Ok(value), 1 Err(error));
by_variants!(Bound<T>, 0 Unbounded, 1 Included(limit), 2 Excluded(limit));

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
