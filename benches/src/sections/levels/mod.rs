//! Levels that are streamed: lazy rooms that come and go, and how time grows with their links.

mod growth;
mod rooms;

use std::time::Duration;

use crate::measure::{clock, heap};
use crate::options::Options;
use crate::report::Targets;

pub fn run(options: &Options, targets: &mut Targets) {
    rooms::run(options);
    growth::run(options, targets);
}

/// The least time of each step of a sequence that is run several times, in the order of the steps.
#[derive(Default)]
struct Steps(Vec<(&'static str, Duration)>);

impl Steps {
    fn time<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        heap::release(());
        let (result, time) = clock::time(work);
        match self.0.iter_mut().find(|(name, _)| *name == step) {
            Some((_, least)) => *least = time.min(*least),
            None => self.0.push((step, time)),
        }
        result
    }

    fn seconds(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().map(|&(step, time)| (step, time.as_secs_f64()))
    }
}
