//! Whether diffing, patching and merging stay linear, however the nodes are arranged.

use std::time::Duration;

use four_scene::{Document, NodeId};

use super::STANDARD_SIZE;
use super::growth::{LINEAR, TREES, reshaped};
use crate::measure::clock;
use crate::options::Options;
use crate::report::table::{Table, grouped, milliseconds, multiple};
use crate::report::{Limit, Targets};
use crate::workload;

/// A scene, and edits of it. `theirs` merges cleanly with `ours`, and `rival` does not.
struct Versions {
    base: Document,
    ours: Document,
    theirs: Document,
    rival: Document,
}

type Work = fn(&Versions) -> Duration;

const OPERATIONS: [(&str, Work); 4] = [
    ("diff", |versions| clock::time(|| versions.base.diff(&versions.ours)).1),
    ("patch", |versions| {
        let (patch, mut target) = (versions.base.diff(&versions.ours), versions.base.clone());
        let ((), time) = clock::time(|| target.apply_patch(&patch).unwrap());
        assert!(target == versions.ours);
        time
    }),
    // Both end in text, as a merge by git does.
    ("clean merge", |Versions { base, ours, theirs, .. }| {
        let (text, time) = clock::time(|| Document::merge(base, ours, theirs).unwrap().to_json());
        assert!(!text.unwrap().contains("<<<<<<<"));
        time
    }),
    ("merge with markers", |Versions { base, ours, rival, .. }| {
        let (text, time) = clock::time(|| Document::merge(base, ours, rival).unwrap().to_json());
        assert!(text.unwrap().contains("<<<<<<<"));
        time
    }),
];

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (samples, sizes) = (options.samples_or(5), [size / 10, size]);
        let [small, large] = sizes.map(grouped);
        let mut table = Table::new(&format!(
            "Diff and merge, from {small} to {large} nodes ({samples} samples)"
        ));
        let lopsided = TREES.map(|(tree, parent_of)| (tree, Some(parent_of)));
        for (tree, parent_of) in [("the workload's tree", None)].into_iter().chain(lopsided) {
            let versions = sizes.map(|size| {
                let nodes =
                    parent_of.map_or_else(|| workload::generate(size), |of| reshaped(size, of));
                Versions::of(workload::build(&nodes).unwrap().to_document().unwrap())
            });
            let times = OPERATIONS.map(|(operation, work)| {
                let rounds: Vec<_> = (0..samples).map(|_| versions.each_ref().map(work)).collect();
                let [before, after] = [0, 1].map(|size| {
                    let mut times: Vec<_> = rounds.iter().map(|round| round[size]).collect();
                    times.select_nth_unstable(samples / 2).1.as_secs_f64()
                });
                table.push([
                    ("Operation", format!("{operation}, {tree}")),
                    ("Small ms", milliseconds(before)),
                    ("Large ms", milliseconds(after)),
                    ("Growth", multiple(after / before)),
                ]);
                if size == STANDARD_SIZE {
                    let target = format!("{operation} with {tree}, against a tenth the nodes");
                    targets.ratio(target, Some(after / before), LINEAR);
                }
                after
            });
            let [.., clean, marked] = times;
            if size == STANDARD_SIZE {
                let target = format!("merge with markers with {tree}, against a clean one");
                targets.ratio(target, Some(marked / clean), Limit::AtMost(2.0));
            }
        }
        table.print();
    }
}

impl Versions {
    /// The number of edits grows with the scene: each kind touches one node in twenty.
    fn of(base: Document) -> Self {
        let ids: Vec<NodeId> = base.nodes().collect();
        let every_twentieth = |first| ids.iter().copied().skip(first).step_by(20);
        let edited = |seed, height| {
            let mut edited = base.clone();
            edited.seed_ids(seed);
            for id in every_twentieth(1) {
                edited.spawn_child(base.parent(id).unwrap_or(id), "added").unwrap();
                if let Some(height) = height {
                    edited.transform_mut(id).unwrap().position[1] = height;
                }
            }
            edited
        };
        let (mut ours, mut theirs) = (edited(1, Some(-1.0)), edited(2, None));
        // Under its own parent again, a node goes last.
        every_twentieth(2).for_each(|id| ours.reparent(id, base.parent(id)).unwrap());
        every_twentieth(1).for_each(|id| theirs.rename(id, "renamed").unwrap());
        Self { rival: edited(3, Some(-2.0)), base, ours, theirs }
    }
}
