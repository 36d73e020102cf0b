//! One large terrain, where the cost of a list's item is all that counts.

use super::MILLION;
use crate::contenders::{Format, terrain};
use crate::options::Options;
use crate::race::{self, Entry, Operation};
use crate::report::{self, Limit, Targets, table::grouped};

pub fn run(options: &Options, targets: &mut Targets) {
    let samples = options.samples_or(15);
    for &size in options.sizes_or(&[MILLION]) {
        let terrain = terrain::generate(size);
        for (format, group) in options.by_format(terrain::contenders()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &terrain)).collect();
            race::run(&mut entries, samples, |operation| options.times(operation));
            let title = format!("{format}, a terrain of {} cells", grouped(size));
            report::print_race(&format!("{title} ({samples} samples)"), &entries);
            let Some(ours) = race::find(&entries, format.ours()) else { continue };
            let (peer, limits) = match format {
                Format::Text => (format.baseline(), [1.0, 0.8]),
                Format::Binary => ("bitcode", [1.0, 1.0]),
            };
            for (operation, limit) in Operation::BOTH.into_iter().zip(limits) {
                let target = format!("{title}: {} against {peer}", operation.verb());
                targets.ratio(
                    target,
                    race::ratio(&entries, ours, peer, operation),
                    Limit::AtMost(limit),
                );
            }
        }
    }
}
