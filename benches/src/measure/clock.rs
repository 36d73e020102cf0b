//! CPU clocks, which unlike the wall clock stand still while another process has the core.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub fn use_threads(count: usize) {
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(count);
    // glibc's allocator is slower once a process has a second thread.
    if count == 1 { pool.use_current_thread() } else { pool }.build_global().unwrap();
}

/// Whether work is shared among threads, which only the wall clock can time.
pub fn has_threads() -> bool {
    rayon_core::current_num_threads() > 1
}

/// Returns the result of `work`, so that dropping it is not timed, and its time.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let (wall, start) = (has_threads().then(Instant::now), thread_time());
    let result = black_box(work());
    (result, wall.map_or_else(|| thread_time() - start, |wall| wall.elapsed()))
}

/// Returns the CPU time of the processes that `work` starts and waits for.
pub fn time_children(work: impl FnOnce()) -> Duration {
    let start = children_time();
    work();
    children_time() - start
}

fn thread_time() -> Duration {
    // SAFETY: all zeros is a valid `timespec`, and the call writes nothing else.
    let now = unsafe {
        let mut now = std::mem::zeroed();
        let status = libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now);
        assert_eq!(status, 0, "this system has no thread CPU clock");
        now
    };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

fn children_time() -> Duration {
    // SAFETY: all zeros is a valid `rusage`, and the call writes nothing else.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        let status = libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        assert_eq!(status, 0, "this system does not time child processes");
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
        .sum()
}
