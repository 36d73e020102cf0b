//! What a call costs in a small hecs world and in a large one.

use std::time::Duration;

use four_scene::hecs_0_11::{self as scenes, Prefab};
use four_scene::{Patch, Scene};
use hecs::World;

use super::STANDARD_SIZE;
use crate::measure::clock;
use crate::options::Options;
use crate::report::table::{Table, grouped, multiple};
use crate::report::{Limit, Targets};
use crate::workload;

/// How many spawns a sample has, since one is too short for the clock.
const SPAWNS: u32 = 100;

struct Game {
    world: World,
    /// Three nodes.
    file: Vec<u8>,
    prefab: Prefab,
    /// Renames a node.
    patch: Patch,
}

impl Game {
    fn new(size: usize) -> Self {
        let mut scene = workload::build(&workload::generate(size)).unwrap();
        let node = scene.nodes().nth(size / 2).unwrap();
        scene.start_recording();
        scene.rename(node, "renamed").unwrap();
        let patch = scene.finish_recording().unwrap().inverse();
        let mut world = World::new();
        scenes::spawn(&mut world, scene).unwrap();
        let small = workload::build(&workload::generate(3)).unwrap();
        Self { world, file: small.to_bytes().unwrap(), prefab: Prefab::new(small).unwrap(), patch }
    }

    /// The time of one spawn. The world is as large afterwards as it was.
    fn spawning(
        &mut self,
        mut spawn: impl FnMut(&mut Self) -> scenes::Spawned<hecs::Entity>,
    ) -> Duration {
        let (all, time) = clock::time(|| Vec::from_iter((0..SPAWNS).map(|_| spawn(self))));
        for spawned in all {
            assert_eq!(spawned.entities().len(), 3);
            spawned.entities().values().for_each(|&entity| self.world.despawn(entity).unwrap());
        }
        time / SPAWNS
    }
}

/// A call's name, whether it should cost the same in any world, and a sample of its time.
type Call = (&'static str, bool, fn(&mut Game) -> Duration);

const CALLS: [Call; 5] = [
    ("Spawn a `Prefab` of three nodes", true, |game| {
        game.spawning(|it| scenes::spawn_prefab(&mut it.world, &it.prefab).unwrap())
    }),
    ("Load three nodes and `spawn` them", true, |game| {
        game.spawning(|it| {
            scenes::spawn(&mut it.world, Scene::from_bytes(&it.file).unwrap()).unwrap()
        })
    }),
    ("`capture`, on the game's thread", false, |game| {
        clock::time(|| scenes::capture(&mut game.world).unwrap()).1
    }),
    ("Write the capture as text, on any thread", false, |game| {
        let capture = scenes::capture(&mut game.world).unwrap();
        clock::time(|| capture.to_json().unwrap()).1
    }),
    ("Apply a patch of one field", false, |game| {
        let (_, time) = clock::time(|| scenes::apply_patch(&mut game.world, &game.patch).unwrap());
        game.patch = game.patch.inverse();
        time
    }),
];

pub fn run(options: &Options, targets: &mut Targets) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (samples, sizes) = (options.samples_or(15), [size.div_ceil(100).max(10), size]);
        let ([small, large], mut games) = (sizes.map(grouped), sizes.map(Game::new));
        let title = format!("A hecs world, from {small} to {large} entities ({samples} samples)");
        let mut table = Table::new(&title);
        for (call, is_flat, sample) in CALLS {
            let rounds: Vec<_> = (0..samples).map(|_| games.each_mut().map(sample)).collect();
            let [before, after] = [0, 1]
                .map(|size| rounds.iter().map(|round| round[size]).min().unwrap().as_secs_f64());
            table.push([
                ("Call", call.to_owned()),
                ("Small µs", format!("{:.1}", before * 1e6)),
                ("Large µs", format!("{:.1}", after * 1e6)),
                ("Growth", multiple(after / before)),
            ]);
            if is_flat && size == STANDARD_SIZE {
                let target = format!("{call}, against a hundredth the entities");
                targets.ratio(target, Some(after / before), Limit::AtMost(2.0));
            }
        }
        table.print();
    }
}
