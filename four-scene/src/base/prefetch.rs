//! Asking for memory before it is needed.
//!
//! After many edits the order of storage has nothing to do with that of the file, and a save would
//! wait for memory at every node. `docs/performance.md` has the gain, which is the reason for
//! the `unsafe`.

/// How many items ahead of a loop to fetch.
pub(crate) const DISTANCE: usize = 16;

/// Starts fetching the first and the last cache line of `value`.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    let first = std::ptr::from_ref(value).cast::<i8>();
    for address in [first, first.wrapping_add(size_of_val(value).saturating_sub(1))] {
        // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes anything
        // that a program can see, whatever its address.
        unsafe { _mm_prefetch(address, _MM_HINT_T0) };
    }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T: ?Sized>(_: &T) {}
