//! Locks and atomics, each saved as what it holds.

use std::sync::atomic::{self, Ordering};
use std::sync::{Mutex, PoisonError, RwLock};

use super::{Carry, SceneValue};
use crate::codec::wire::{Decoder, Encoder, Fault, Outline, Shape};

macro_rules! lock {
    ($lock:ident, $read:ident) => {
        impl<T: SceneValue> SceneValue for $lock<T> {
            const __OUTLINE: Outline = T::__OUTLINE;

            fn __shape() -> &'static Shape {
                T::__shape()
            }

            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encoder.locking(self, |encoder| {
                    T::__encode(&*self.$read().map_err(|_| poisoned())?, encoder)
                })
            }

            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                T::__decode(decoder).map(Self::new)
            }

            fn __carry(&mut self, old: &mut Self, carry: &mut Carry) {
                let [new, old] =
                    [self, old].map(|it| it.get_mut().unwrap_or_else(PoisonError::into_inner));
                new.__carry(old, carry);
            }
        }
    };
}

lock!(Mutex, lock);
lock!(RwLock, read);

#[cold]
fn poisoned() -> Fault {
    Fault::invalid(
        "a thread panicked while it held this lock, so the value may be half changed; \
         mend it and call `clear_poison`",
    )
}

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $ty:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        impl SceneValue for atomic::$atomic {
            fn __shape() -> &'static Shape {
                <$ty>::__shape()
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                encoder.mutable();
                self.load(Ordering::SeqCst).__encode(encoder)
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                <$ty>::__decode(decoder).map(Self::new)
            }
        }
    )*)*};
}

atomics! {
    "8": AtomicBool bool, AtomicU8 u8, AtomicI8 i8;
    "16": AtomicU16 u16, AtomicI16 i16;
    "32": AtomicU32 u32, AtomicI32 i32;
    "64": AtomicU64 u64, AtomicI64 i64;
    "ptr": AtomicUsize usize, AtomicIsize isize;
}
