//! Counts the heap, and keeps one contender's use of it from changing the next one's time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

/// Whether [`keep_warm`] does anything on this target.
pub const CAN_KEEP_WARM: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// Bytes requested, beyond those in use when counting began.
#[derive(Clone, Copy)]
pub struct Usage {
    pub peak: usize,
    /// Still in use at the end: the size of the result.
    pub kept: usize,
}

/// Runs `work` with counting on. Counting is slow, so nothing is timed meanwhile.
pub fn count<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    IN_USE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    COUNTING.store(true, Relaxed);
    let result = black_box(work());
    COUNTING.store(false, Relaxed);
    let read = |counter: &AtomicIsize| counter.load(Relaxed).max(0) as usize;
    let usage = Usage { peak: read(&PEAK), kept: read(&IN_USE) };
    (result, usage)
}

/// Stops glibc from handing freed memory back to the kernel.
///
/// Otherwise the previous contender decides how many page faults the next one takes, which can
/// double the time of a binary load.
pub fn keep_warm() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [(libc::M_TRIM_THRESHOLD, -1), (libc::M_MMAP_MAX, 0)] {
        // SAFETY: `mallopt` takes plain integers, and no other thread is running.
        let accepted = unsafe { libc::mallopt(setting, value) };
        assert_eq!(accepted, 1, "glibc refused a heap setting");
    }
}

/// Drops `value` and pays for all of the drop now.
///
/// glibc puts off merging small freed blocks until the next large request, which would otherwise
/// fall in the next contender's sample.
pub fn release<T>(value: T) {
    drop(value);
    drop(black_box(Vec::<u8>::with_capacity(1 << 20)));
}

static COUNTING: AtomicBool = AtomicBool::new(false);
// Signed, since a block from before counting began may be freed.
static IN_USE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The system allocator, plus one predictable branch while counting is off.
struct Counting;

#[inline]
fn record(change: isize) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(IN_USE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every method hands its arguments to `System` unchanged, under the same contract.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // Only the growth counts: by default a large block is remapped, not copied.
        record(new_size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}
