//! The main comparison: every contender's time, size and heap.

use super::{MILLION, STANDARD_SIZE};
use crate::contenders::{self, Format, Nodes, actors};
use crate::measure::clock;
use crate::options::Options;
use crate::race::Operation::{Load, Save};
use crate::race::{self, Entry};
use crate::report::Limit::{AtMost, Below};
use crate::report::table::grouped;
use crate::report::{self, Targets};
use crate::workload;

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[10_000, STANDARD_SIZE, MILLION]) {
        let nodes = workload::generate(size);
        let samples = options.samples_at(size);
        for (format, group) in options.by_format(contenders::all()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &nodes)).collect();
            race::run(&mut entries, samples, |operation| options.times(operation));
            let title = format!("{format}, {} nodes ({samples} samples)", grouped(size));
            report::print_race(&title, &entries);
            judge(&entries, format, (size, "nodes"), targets);
            judge_hecs(&entries, format, size, targets);
            judge_bevy(&entries, format, size, targets);
        }
    }
}

pub fn run_actors(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (actors, samples) = (actors::generate(size), options.samples_at(size));
        for (format, group) in options.by_format(actors::contenders()) {
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &actors)).collect();
            race::run(&mut entries, samples, |operation| options.times(operation));
            let title = format!("{format}, {} actors ({samples} samples)", grouped(size));
            report::print_race(&title, &entries);
            judge(&entries, format, (size, "actors"), targets);
        }
    }
}

/// A hecs world, against the other ways to save one.
fn judge_hecs(entries: &[Entry<Nodes>], format: Format, size: usize, targets: &mut Targets) {
    let (ours, peers): (_, &[_]) = match format {
        Format::Text => ("four-hecs-text", &[("hecs-rows", [1.0, 0.8])]),
        Format::Binary => {
            ("four-hecs-binary", &[("hecs-by-hand", [2.0, 0.8]), ("hecs-columns", [2.5, 2.0])])
        }
    };
    let Some(ours) = race::find(entries, ours).filter(|_| size == STANDARD_SIZE) else {
        return;
    };
    let name = |what: &str| format!("{format} {what}, {} nodes", grouped(size));
    for &(peer, limits) in peers {
        for (operation, limit) in [Save, Load].into_iter().zip(limits) {
            let what = format!("{} of a hecs world against {peer}", operation.verb());
            targets.ratio(name(&what), race::ratio(entries, ours, peer, operation), AtMost(limit));
        }
    }
    let overhead = ours.load_heap.peak as f64 / ours.load_heap.kept as f64;
    targets.ratio(
        name("load's peak heap against the loaded hecs world"),
        Some(overhead),
        AtMost(1.3),
    );
}

/// A Bevy world, against Bevy's own serializer.
fn judge_bevy(entries: &[Entry<Nodes>], format: Format, size: usize, targets: &mut Targets) {
    let (peer, ours) = match format {
        Format::Text => ("bevy-ron", [("four-bevy-text", 0.1), ("four-reflected-text", 0.5)]),
        Format::Binary => {
            ("bevy-postcard", [("four-bevy-binary", 0.07), ("four-reflected-binary", 0.5)])
        }
    };
    for (key, limit) in ours {
        let Some(ours) = race::find(entries, key).filter(|_| size == STANDARD_SIZE) else {
            continue;
        };
        for operation in [Save, Load] {
            let name = format!(
                "{format} {} of {key} against {peer}, {} nodes",
                operation.verb(),
                grouped(size)
            );
            targets.ratio(name, race::ratio(entries, ours, peer, operation), AtMost(limit));
        }
    }
}

fn judge<S>(
    entries: &[Entry<S>],
    format: Format,
    (size, noun): (usize, &str),
    targets: &mut Targets,
) {
    let Some(ours) = race::find(entries, format.ours()) else {
        return;
    };
    let name = |what: &str| format!("{format} {what}, {} {noun}", grouped(size));

    let baseline = format.baseline();
    let time_limits: &[_] = match (size, format) {
        (STANDARD_SIZE, Format::Text) if clock::has_threads() => {
            &[(Save, baseline, AtMost(0.5)), (Load, baseline, AtMost(0.4))]
        }
        (STANDARD_SIZE, Format::Text) => {
            &[(Save, baseline, AtMost(0.8)), (Load, baseline, AtMost(0.55))]
        }
        (STANDARD_SIZE, Format::Binary) => &[
            (Save, baseline, AtMost(0.6)),
            (Load, baseline, AtMost(0.35)),
            (Load, "bitcode", Below(1.0)),
            (Load, "hecs-columns", Below(1.0)),
        ],
        (MILLION, _) => &[(Save, baseline, AtMost(1.0)), (Load, baseline, AtMost(1.0))],
        _ => return,
    };
    for &(operation, peer, limit) in time_limits {
        let ratio = race::ratio(entries, ours, peer, operation);
        let what = format!("{} against {peer}", operation.verb());
        targets.ratio(name(&what), ratio, limit);
    }

    let overhead = ours.load_heap.peak as f64 / ours.load_heap.kept as f64;
    let what = "load's peak heap against the loaded scene";
    targets.ratio(name(what), Some(overhead), AtMost(1.3));

    if format == Format::Binary {
        let length = |entry: &Entry<S>| entry.saved.bytes().len() as f64;
        for peer in [baseline, "bitcode"] {
            let ratio = race::find(entries, peer).map(|peer| length(ours) / length(peer));
            targets.ratio(name(&format!("size against {peer}")), ratio, Below(1.0));
        }
    }
}
