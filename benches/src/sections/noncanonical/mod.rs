//! Loading text that some other tool has rewritten.

mod minify;

use super::STANDARD_SIZE;
use crate::contenders::{self, Format, Saved};
use crate::options::Options;
use crate::race::{self, Entry, Operation::Load};
use crate::report::table::grouped;
use crate::report::{self, Limit, Targets};
use crate::workload;
use minify::{Keys, minify};

const REWRITES: [(&str, Keys); 2] =
    [("minified", Keys::Kept), ("minified, keys reversed", Keys::Reversed)];

pub fn run(options: &Options, targets: &mut Targets) {
    let mut group = contenders::baselines_and_ours();
    group.retain(|contender| contender.format == Format::Text && options.runs(contender));
    let Some(ours) = group.iter().position(|contender| contender.is_ours()) else {
        return;
    };
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let nodes = workload::generate(size);
        let samples = options.samples_at(size);
        let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &nodes)).collect();
        for (rewrite, keys) in REWRITES {
            let saved = Saved::Text(minify(entries[ours].saved.text(), keys));
            entries.push(Entry::loading(&group[ours], saved, &nodes).described(rewrite));
        }
        race::run(&mut entries, samples, |operation| operation == Load);
        let title =
            format!("Text that is not canonical, {} nodes ({samples} samples)", grouped(size));
        report::print_race(&title, &entries);

        if size == STANDARD_SIZE {
            let baseline = Format::Text.baseline();
            for (entry, (rewrite, _)) in entries[group.len()..].iter().zip(REWRITES) {
                targets.ratio(
                    format!("Text load, {rewrite}, against {baseline}"),
                    race::ratio(&entries, entry, baseline, Load),
                    Limit::AtMost(3.0),
                );
            }
        }
    }
}
