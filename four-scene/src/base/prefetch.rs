//! Asking for memory before it is needed.
//!
//! After many edits the order of storage has nothing to do with that of the file, and a save would
//! wait for memory at every node, string and list. `docs/performance.md` has the gain, which is the reason
//! for the `unsafe`. Stable Rust has no prefetch for other processors than x86-64.

/// How many items ahead of a loop to fetch.
pub(crate) const DISTANCE: usize = 16;

/// Starts fetching the first and the last cache line of `value`.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<i8>();
    fetch(first);
    if size_of_val(value) > 1 {
        fetch(first.wrapping_add(size_of_val(value) - 1));
    }
}

/// Starts fetching what the first words of `value` seem to point to. It knows nothing of the type, so that
/// no derive has to generate anything for it.
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
#[allow(unsafe_code)]
#[inline(never)]
pub(crate) fn prefetch_pointees(value: &dyn std::any::Any) {
    const MOST_WORDS: usize = 16;
    /// Most other words are small numbers or floats. Fetching from nowhere is harmless, but slow.
    const HEAP: std::ops::Range<usize> = 1 << 32..1 << 47;
    let start = std::ptr::from_ref(value).cast::<usize>();
    for index in 0..MOST_WORDS.min(size_of_val(value) / size_of::<usize>()) {
        let word: usize;
        // SAFETY: the word lies within `value`. It may be padding, or an atomic that is being written, so
        // Rust must not read it. To the processor it is a plain load, and its result only steers a prefetch.
        unsafe {
            std::arch::asm!(
                "mov {word}, qword ptr [{at}]",
                word = lateout(reg) word,
                at = in(reg) start.wrapping_add(index),
                options(nostack, readonly, preserves_flags),
            );
        }
        let address = std::hint::select_unpredictable(HEAP.contains(&word), word, start.addr());
        fetch(std::ptr::without_provenance(address));
    }
}

#[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64", not(miri))))]
pub(crate) fn prefetch_pointees(_: &dyn std::any::Any) {}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn fetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither faults nor changes anything
    // that a program can see, whatever its address.
    unsafe { _mm_prefetch(address, _MM_HINT_T0) };
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch(_: *const i8) {}
