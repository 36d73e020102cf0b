//! Fields that are trait objects, against typetag.

use super::STANDARD_SIZE;
use crate::contenders::abilities::{self, Count, PER_CASTER};
use crate::options::Options;
use crate::race::{self, Entry, Operation};
use crate::report::{self, Limit, Targets, table::grouped};

pub fn run(options: &Options, targets: &mut Targets) {
    let samples = options.samples_or(15);
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        for (format, group) in options.by_format(abilities::contenders()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &Count(size))).collect();
            race::run(&mut entries, samples, |operation| options.times(operation));
            let objects = format!("{format}, {} trait objects", grouped(size * PER_CASTER));
            report::print_race(&format!("{objects} ({samples} samples)"), &entries);
            let Some(ours) = race::find(&entries, format.ours()) else { continue };
            for operation in Operation::BOTH {
                let ratio = race::ratio(&entries, ours, format.baseline(), operation);
                let target = format!("{objects}: {} against typetag", operation.verb());
                targets.ratio(target, ratio, Limit::Below(1.0));
            }
        }
    }
}
