//! Whether recording an edit and undoing it cost what the edit does, and not what the scene does.

use std::time::Duration;

use four_scene::{LoadOptions, NodeId, Scene, SceneComponent};

use super::STANDARD_SIZE;
use super::growth::reshaped;
use crate::measure::clock;
use crate::options::Options;
use crate::report::table::{Table, grouped, multiple};
use crate::report::{Limit, Targets};
use crate::workload;

/// How many edits a sample has, since one is too short for the clock.
const EDITS: u32 = 200;

#[derive(SceneComponent)]
struct Dial(u32);

/// Makes a scene of about this many nodes, and says which of them to edit.
type Setting = fn(usize) -> (Scene, NodeId);

const SETTINGS: [(&str, Setting); 3] = [
    ("a node among its siblings", |size| {
        let nodes = reshaped(size, |_| 0);
        let mut scene = workload::build(&nodes).unwrap();
        let node = scene.nodes().nth(size / 2).unwrap();
        scene.insert(node, Dial(0)).unwrap();
        (scene, node)
    }),
    ("a member of one of many instances", |size| instances(size / 10, 9)),
    ("an overridden member of one large instance", |size| {
        let (mut scene, member) = instances(1, size);
        scene.rename(member, "overridden").unwrap();
        (scene, member)
    }),
];

fn instances(count: usize, members: usize) -> (Scene, NodeId) {
    let mut prefab = workload::build(&workload::generate(members)).unwrap();
    let edited = prefab.nodes().last().unwrap();
    prefab.insert(edited, Dial(0)).unwrap();
    let (file, mut scene) = (prefab.to_bytes().unwrap(), Scene::new());
    scene.set_load_options(LoadOptions::new().resolver(move |_: &str| Ok(file.clone())));
    for _ in 0..count {
        let instance = scene.spawn("instance");
        scene.instantiate(instance, "prefab").unwrap();
    }
    let (member, _) = scene.query::<Dial>().nth(count / 2).unwrap();
    (scene, member)
}

/// The time to record an edit of one field, and to apply a patch that undoes it.
fn sample((scene, node): &mut (Scene, NodeId)) -> [Duration; 2] {
    let record = |scene: &mut Scene| {
        scene.start_recording();
        scene.get_mut::<Dial>(*node).unwrap().0 += 1;
        scene.finish_recording().unwrap().inverse()
    };
    let (undos, recording) = clock::time(|| Vec::from_iter((0..EDITS).map(|_| record(scene))));
    let ((), applying) =
        clock::time(|| undos.iter().rev().for_each(|it| scene.apply_patch(it).unwrap()));
    assert_eq!(scene.get::<Dial>(*node).unwrap().0, 0);
    [recording / EDITS, applying / EDITS]
}

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (samples, sizes) = (options.samples_or(15), [size.div_ceil(100).max(10), size]);
        let [small, large] = sizes.map(grouped);
        let mut table =
            Table::new(&format!("Undo, from {small} to {large} nodes ({samples} samples)"));
        for (setting, make) in SETTINGS {
            let mut scenes = sizes.map(make);
            let rounds: Vec<_> = (0..samples).map(|_| scenes.each_mut().map(sample)).collect();
            for (index, operation) in ["record", "apply"].into_iter().enumerate() {
                let [before, after] = [0, 1].map(|size| {
                    rounds.iter().map(|round| round[size][index]).min().unwrap().as_secs_f64()
                });
                table.push([
                    ("One field", format!("{operation}, {setting}")),
                    ("Small µs", format!("{:.1}", before * 1e6)),
                    ("Large µs", format!("{:.1}", after * 1e6)),
                    ("Growth", multiple(after / before)),
                ]);
                if size == STANDARD_SIZE {
                    let target =
                        format!("{operation} for {setting}, against a hundredth the nodes");
                    targets.ratio(target, Some(after / before), Limit::AtMost(3.0));
                }
            }
        }
        table.print();
    }
}
