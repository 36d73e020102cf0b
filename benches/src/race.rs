//! Checks contenders, then times them in turns.

use std::any::Any;
use std::time::Duration;

use clap::ValueEnum;

use crate::contenders::{Contender, Saved};
use crate::measure::{clock, heap};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Operation {
    Save,
    Load,
}

impl Operation {
    pub const BOTH: [Self; 2] = [Self::Save, Self::Load];

    pub fn verb(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Load => "load",
        }
    }
}

/// A contender, the graph that it saves, the bytes that it loads, and its results so far.
pub struct Entry<'a, S> {
    pub contender: &'a Contender<S>,
    pub label: String,
    pub saved: Saved,
    pub load_heap: heap::Usage,
    live: Box<dyn Any>,
    least: [Option<Duration>; 2],
}

impl<'a, S> Entry<'a, S> {
    pub fn new(contender: &'a Contender<S>, source: &S) -> Self {
        Self::saving(contender, contender.build(source), source)
    }

    /// Enters a graph that holds `source` but was built in some other way.
    pub fn saving(contender: &'a Contender<S>, live: Box<dyn Any>, source: &S) -> Self {
        let mut entry = Self::loading(contender, contender.save(&*live), source);
        heap::release(std::mem::replace(&mut entry.live, live));
        entry
    }

    /// Enters bytes that hold `source` but were written in some other way.
    pub fn loading(contender: &'a Contender<S>, saved: Saved, source: &S) -> Self {
        let (live, load_heap) = heap::count(|| contender.load(&saved));
        contender.check(&*live, source);
        Self { contender, label: contender.label.into(), saved, load_heap, live, least: [None; 2] }
    }

    /// Tells this entry from others of the same contender.
    pub fn described(mut self, variation: &str) -> Self {
        self.label = format!("{}, {variation}", self.label);
        self
    }

    /// The least time of `operation` in seconds, if it was timed.
    pub fn seconds(&self, operation: Operation) -> Option<f64> {
        self.least[operation as usize].map(|time| time.as_secs_f64())
    }

    pub fn record(&mut self, operation: Operation, time: Duration) {
        let least = &mut self.least[operation as usize];
        *least = Some(least.map_or(time, |least| least.min(time)));
    }

    // Not inlined, so that a profile can tell the timed work from the preparation.
    #[inline(never)]
    fn sample(&self, operation: Operation) -> Duration {
        match operation {
            Operation::Save => time_and_release(|| self.contender.save(&*self.live)),
            Operation::Load => time_and_release(|| self.contender.load(&self.saved)),
        }
    }
}

/// Times the entries in turns, so that a busy spell on the machine slows them all.
pub fn run<S>(entries: &mut [Entry<S>], samples: usize, times: impl Fn(Operation) -> bool) {
    for _ in 0..samples {
        for operation in Operation::BOTH.into_iter().filter(|&o| times(o)) {
            for entry in &mut *entries {
                entry.record(operation, entry.sample(operation));
            }
        }
    }
}

/// The first entry of the contender named `key`, unless the options left it out.
pub fn find<'e, 'a, S>(entries: &'e [Entry<'a, S>], key: &str) -> Option<&'e Entry<'a, S>> {
    entries.iter().find(|entry| entry.contender.key == key)
}

/// The time of `entry` as a multiple of the time of the contender named `key`.
pub fn ratio<S>(
    entries: &[Entry<S>],
    entry: &Entry<S>,
    key: &str,
    operation: Operation,
) -> Option<f64> {
    Some(entry.seconds(operation)? / find(entries, key)?.seconds(operation)?)
}

fn time_and_release<T>(work: impl FnOnce() -> T) -> Duration {
    let (result, time) = clock::time(work);
    heap::release(result);
    time
}
