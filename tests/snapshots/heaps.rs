//! A heap resumes with its ties in their order.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use four_scene::serde_json::json;
use four_scene::{Scene, SceneComponent, SceneValue};

use crate::support::*;

/// Ordered by when it is due, soonest first.
#[derive(SceneValue, Clone, Debug)]
struct Event {
    due: u8,
    who: u32,
}

impl Ord for Event {
    fn cmp(&self, other: &Self) -> Ordering {
        other.due.cmp(&self.due)
    }
}

impl PartialOrd for Event {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.due == other.due
    }
}

impl Eq for Event {}

#[derive(SceneComponent)]
struct Turns {
    round: u8,
    saved: BinaryHeap<Event>,
    #[scene(transient, snapshot)]
    running: BinaryHeap<Event>,
}

/// Pushes and pops at random, and returns who came out.
fn play(heap: &mut BinaryHeap<Event>, seed: u64) -> Vec<u32> {
    let (mut random, mut popped) = (fastrand::Rng::with_seed(seed), Vec::new());
    for _ in 0..random.usize(..60) {
        match random.u8(..3) {
            0 => popped.extend(heap.pop().map(|event| event.who)),
            _ => heap.push(Event { due: random.u8(..6), who: random.u32(..50) }),
        }
    }
    popped
}

fn future(heap: &BinaryHeap<Event>, seed: u64) -> Vec<u32> {
    let mut heap = heap.clone();
    let mut popped = play(&mut heap, !seed);
    popped.extend(std::iter::from_fn(|| heap.pop()).map(|event| event.who));
    popped
}

#[test]
fn every_later_pop_is_that_of_an_uninterrupted_run() {
    for seed in 0..200 {
        let mut heap = BinaryHeap::new();
        play(&mut heap, seed);
        let expected = future(&heap, seed);
        let scene = scene_with(Turns { round: 0, saved: heap.clone(), running: heap });
        for mut scene in resumed(&scene) {
            scene.set_field_json(id("n"), "turns", "round", &json!(1)).unwrap();
            let turns = scene.get::<Turns>(id("n")).unwrap();
            assert_eq!(future(&turns.saved, seed), expected, "seed {seed}");
            assert_eq!(future(&turns.running, seed), expected, "seed {seed}");
        }
    }
}

#[test]
fn a_sorted_heap_keeps_its_bytes_while_it_is_unchanged() {
    #[derive(SceneValue, PartialEq, Eq, PartialOrd, Ord)]
    struct Rank(u8);
    #[derive(SceneComponent)]
    struct Ladder(BinaryHeap<Rank>, BinaryHeap<(u8, String)>);

    let text = file(r#""ladder": [[1, 2, 2, 3, 5, 8], [[1, "a"], [2, "b"]]]"#, "{}");
    let mut scene = Scene::from_json(&text).unwrap();
    // Items of std's types have no ties to keep, so they are always sorted.
    scene.get_mut::<Ladder>(id("n")).unwrap().1.push((3, "c".into()));
    assert_eq!(
        scene.component_json(id("n"), "ladder").unwrap(),
        Some(json!([[1, 2, 2, 3, 5, 8], [[1, "a"], [2, "b"], [3, "c"]]]))
    );
}
