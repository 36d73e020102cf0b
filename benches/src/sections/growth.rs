//! Whether time stays linear in the two most lopsided trees.

use super::MILLION;
use crate::contenders::{self, Nodes};
use crate::options::Options;
use crate::race::{self, Entry, Operation};
use crate::report::table::{Table, grouped, milliseconds, multiple};
use crate::report::{Limit, Targets};
use crate::workload;

/// For ten times the nodes, linear is 10x and quadratic 100x. The limit lies between, since
/// outgrowing the caches costs the baselines more than 10x too.
pub(super) const LINEAR: Limit = Limit::AtMost(25.0);

/// Gives the index of a node's parent.
pub(super) type ParentOf = fn(usize) -> usize;

pub(super) const TREES: [(&str, ParentOf); 2] =
    [("one parent", |_| 0), ("one chain", |index| index - 1)];

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[MILLION]) {
        for (tree, parent_of) in TREES {
            compare(options, targets, size, tree, parent_of);
        }
    }
}

fn compare(options: &Options, targets: &mut Targets, size: usize, tree: &str, parent_of: ParentOf) {
    let samples = options.samples_at(size);
    let sources = [size / 10, size].map(|size| reshaped(size, parent_of));
    let mut table = Table::new(&format!(
        "Growth with {tree}, from {} to {} nodes ({samples} samples)",
        grouped(size / 10),
        grouped(size)
    ));
    for (format, group) in options.by_format(contenders::baselines_and_ours()) {
        let mut entries: Vec<_> = group
            .iter()
            .flat_map(|contender| sources.iter().map(|nodes| Entry::new(contender, nodes)))
            .collect();
        race::run(&mut entries, samples, |operation| options.times(operation));

        for [small, large] in entries.as_chunks().0 {
            for operation in Operation::BOTH {
                let Some((before, after)) = small.seconds(operation).zip(large.seconds(operation))
                else {
                    continue;
                };
                let verb = operation.verb();
                table.push([
                    ("Contender", format!("{}, {verb}", large.label)),
                    ("Small ms", milliseconds(before)),
                    ("Large ms", milliseconds(after)),
                    ("Growth", multiple(after / before)),
                ]);
                if size == MILLION && large.contender.is_ours() {
                    let target = format!("{format} {verb} with {tree}, against a tenth the nodes");
                    targets.ratio(target, Some(after / before), LINEAR);
                }
            }
        }
    }
    table.print();
}

pub(super) fn reshaped(size: usize, parent_of: ParentOf) -> Nodes {
    let mut nodes = workload::generate(size);
    for index in 1..size {
        nodes[index].parent = Some(nodes[parent_of(index)].id);
    }
    nodes
}
