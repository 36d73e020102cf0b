//! Saving a scene whose storage order has nothing to do with its tree, as after many edits.

use four_scene::{Result, Scene};

use super::STANDARD_SIZE;
use crate::contenders::{self, Format};
use crate::options::Options;
use crate::race::{self, Entry, Operation::Save};
use crate::report::table::grouped;
use crate::report::{self, Limit, Targets};
use crate::workload::{self, Node};

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let nodes = workload::generate(size);
        let samples = options.samples_at(size);
        for (format, group) in options.by_format(contenders::baselines_and_ours()) {
            let Some(ours) = group.iter().find(|contender| contender.is_ours()) else {
                continue;
            };
            // The baseline stays in order: it writes its list as it lies, however it was edited.
            let mut entries: Vec<_> = group.iter().map(|c| Entry::new(c, &nodes)).collect();
            let scene = Box::new(build_shuffled(&nodes).unwrap());
            entries.push(Entry::saving(ours, scene, &nodes).described("shuffled"));
            race::run(&mut entries, samples, |operation| operation == Save);
            let title = format!(
                "{format}, saving shuffled storage, {} nodes ({samples} samples)",
                grouped(size)
            );
            report::print_times(&title, &entries);

            if size == STANDARD_SIZE {
                let baseline = format.baseline();
                let limit = match format {
                    Format::Text => 1.25,
                    Format::Binary => 2.5,
                };
                targets.ratio(
                    format!("{format} save of shuffled storage against {baseline}"),
                    race::ratio(&entries, entries.last().unwrap(), baseline, Save),
                    Limit::AtMost(limit),
                );
            }
        }
    }
}

/// Builds the usual scene, with the nodes and each type of component in a random order of its own.
fn build_shuffled(nodes: &[Node]) -> Result<Scene> {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut random_order = || {
        let mut order: Vec<&Node> = nodes.iter().collect();
        rng.shuffle(&mut order);
        order.into_iter()
    };
    let mut scene = Scene::with_seed(0);
    for node in random_order() {
        scene.spawn_with_id(node.id, None, node.name.as_str())?;
    }
    // In the generator's order, so that siblings end up in theirs.
    for node in nodes {
        scene.reparent(node.id, node.parent)?;
    }
    workload::furnish(&mut scene, random_order)?;
    Ok(scene)
}
