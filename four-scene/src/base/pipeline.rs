//! Work that rayon's threads share with the caller, who gets the results in order.
//!
//! No thread waits for a job that nobody has started. So a pool that is busy, or that the caller is part
//! of, cannot lock up.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon_core::Scope;

/// Enough that no thread runs dry while the caller takes in a result.
const JOBS_PER_THREAD: usize = 4;
/// The caller's own part of a save or a load cannot keep more than these busy.
const MOST_THREADS: usize = 8;

/// Whether there is a second thread to share with. Asking starts rayon's pool.
pub(crate) fn has_threads() -> bool {
    !cfg!(target_family = "wasm") && rayon_core::current_num_threads() > 1
}

/// Gives `drive` a pipeline that does `work` on each job.
pub(crate) fn run<J: Send, R: Send, T>(
    work: &(dyn Fn(J) -> R + Sync),
    drive: impl FnOnce(&mut Pipeline<'_, '_, J, R>) -> T,
) -> T {
    let queue = Mutex::new(Queue { jobs: VecDeque::new(), helpers: 0 });
    let (shared, threads) = (Shared { work, queue }, rayon_core::current_num_threads());
    rayon_core::in_place_scope(|scope| {
        let (results, threads) = (VecDeque::new(), threads.min(MOST_THREADS));
        let outcome = drive(&mut Pipeline { scope, shared: &shared, results, threads });
        shared.queue().jobs.clear();
        outcome
    })
}

pub(crate) struct Pipeline<'p, 's, J, R> {
    scope: &'p Scope<'s>,
    shared: &'s Shared<'s, J, R>,
    results: VecDeque<Receiver<R>>,
    threads: usize,
}

struct Shared<'s, J, R> {
    work: &'s (dyn Fn(J) -> R + Sync),
    queue: Mutex<Queue<J, R>>,
}

struct Queue<J, R> {
    jobs: VecDeque<(J, SyncSender<R>)>,
    /// How many tasks of the pool are taking jobs.
    helpers: usize,
}

impl<J: Send, R: Send> Pipeline<'_, '_, J, R> {
    /// Takes as many of `jobs` as keep the threads busy, and returns the oldest result.
    pub fn next(&mut self, jobs: &mut impl Iterator<Item = J>) -> Option<R> {
        let room = JOBS_PER_THREAD * self.threads - self.results.len();
        jobs.take(room).for_each(|job| self.start(job));
        let oldest = self.results.pop_front()?;
        loop {
            if let Ok(result) = oldest.try_recv() {
                return Some(result);
            }
            // This fails only if a helper has panicked, which the end of the scope passes on.
            let Some(job) = self.shared.queue().jobs.pop_front() else { return oldest.recv().ok() };
            self.shared.complete(job);
        }
    }

    fn start(&mut self, job: J) {
        let ((sender, receiver), shared) = (sync_channel(1), self.shared);
        self.results.push_back(receiver);
        let mut queue = shared.queue();
        queue.jobs.push_back((job, sender));
        if queue.helpers + 1 < self.threads {
            queue.helpers += 1;
            self.scope.spawn(|_| shared.help());
        }
    }
}

impl<J, R> Shared<'_, J, R> {
    fn queue(&self) -> MutexGuard<'_, Queue<J, R>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn help(&self) {
        loop {
            let mut queue = self.queue();
            let Some(job) = queue.jobs.pop_front() else { return queue.helpers -= 1 };
            drop(queue);
            self.complete(job);
        }
    }

    fn complete(&self, (job, sender): (J, SyncSender<R>)) {
        // Nobody listens once the caller has given up.
        _ = sender.send((self.work)(job));
    }
}
