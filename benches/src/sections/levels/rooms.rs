//! Streaming one room into a level of lazy rooms and out again, and a snapshot of that level.

use four_scene::hecs_0_11 as scenes;
use four_scene::{LoadOptions, NodeId, SaveOptions, Scene};
use hecs::World;

use super::Steps;
use crate::options::Options;
use crate::report::table::{Table, grouped, milliseconds, multiple};
use crate::sections::STANDARD_SIZE;
use crate::workload;

const ROOM_NODES: usize = 1000;

/// A level in which every room is loaded but the `spare` one.
struct Level {
    scene: Scene,
    spare: NodeId,
    options: LoadOptions,
}

impl Level {
    /// Each room has a source of its own, so streaming it in reads and parses its file.
    fn new(loaded_rooms: usize) -> Self {
        let room = workload::build(&workload::generate(ROOM_NODES)).unwrap().to_bytes().unwrap();
        let options = LoadOptions::new().resolver(move |_: &str| Ok(room.clone()));
        let mut scene = Scene::with_seed(0);
        scene.set_load_options(options.clone());
        let rooms = Vec::from_iter((0..=loaded_rooms).map(|index| {
            let room = scene.spawn(format!("room-{index}"));
            scene.instantiate_lazy(room, &format!("room-{index}.scene.bin")).unwrap();
            room
        }));
        rooms[1..].iter().for_each(|&room| scene.load_subtree(room).unwrap());
        // The game has moved one node in ten.
        for id in Vec::from_iter(scene.nodes().step_by(10)) {
            scene.transform_mut(id).unwrap().position[1] += 1.0;
        }
        Self { scene, spare: rooms[0], options }
    }
}

const LOAD: &str = "Load one room";
const UNLOAD: &str = "Unload it";
const SNAPSHOT: &str = "Save a snapshot";
const RESUME: &str = "Resume it";

type Host = fn(Level, usize) -> Steps;

pub fn run(options: &Options) {
    for &size in options.sizes_or(&[STANDARD_SIZE]) {
        let (rooms, samples) = ((size / ROOM_NODES).max(10), options.samples_or(5));
        let mut table = Table::new(&format!(
            "A level with {} and with {} loaded rooms of {} nodes ({samples} samples)",
            grouped(rooms / 10),
            grouped(rooms),
            grouped(ROOM_NODES)
        ));
        for (label, host) in [("Scene", in_scene as Host), ("hecs", in_hecs)] {
            let [small, large] = [rooms / 10, rooms].map(|rooms| host(Level::new(rooms), samples));
            for ((step, before), (_, after)) in small.seconds().zip(large.seconds()) {
                table.push([
                    ("Host", label.into()),
                    ("Step", step.into()),
                    ("Small ms", milliseconds(before)),
                    ("Large ms", milliseconds(after)),
                    ("Growth", multiple(after / before)),
                ]);
            }
        }
        table.print();
    }
}

fn in_scene(Level { mut scene, spare, options }: Level, samples: usize) -> Steps {
    let (mut steps, nodes) = (Steps::default(), scene.len());
    let snapshot = SaveOptions::new().snapshot(true);
    for _ in 0..samples {
        steps.time(LOAD, || scene.load_subtree(spare).unwrap());
        assert_eq!(scene.len(), nodes + ROOM_NODES);
        steps.time(UNLOAD, || scene.unload_subtree(spare).unwrap());
        let (bytes, _) = steps.time(SNAPSHOT, || scene.to_bytes_with(&snapshot).unwrap());
        let resumed = steps.time(RESUME, || Scene::from_bytes_with(&bytes, &options).unwrap());
        assert_eq!((scene.len(), resumed.len()), (nodes, nodes));
    }
    steps
}

fn in_hecs(Level { scene, spare, options }: Level, samples: usize) -> Steps {
    let (mut steps, nodes, mut world) = (Steps::default(), scene.len(), World::new());
    let spare = scenes::spawn(&mut world, scene).unwrap().entities()[&spare];
    let count = |world: &World| world.query::<&NodeId>().iter().count();
    let snapshot = SaveOptions::new().snapshot(true);
    for _ in 0..samples {
        steps.time(LOAD, || scenes::load_subtree(&mut world, spare).unwrap());
        assert_eq!(count(&world), nodes + ROOM_NODES);
        steps.time(UNLOAD, || scenes::unload_subtree(&mut world, spare).unwrap());
        let (bytes, _) = steps.time(SNAPSHOT, || {
            scenes::capture_with(&mut world, scenes::Selection::all(), &snapshot)
                .unwrap()
                .to_bytes()
                .unwrap()
        });
        let resumed = steps.time(RESUME, || {
            let mut world = World::new();
            scenes::spawn(&mut world, Scene::from_bytes_with(&bytes, &options).unwrap()).unwrap();
            world
        });
        assert_eq!((count(&world), count(&resumed)), (nodes, nodes));
    }
    steps
}
