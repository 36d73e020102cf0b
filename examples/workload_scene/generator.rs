//! Draws the workload's nodes from a fixed seed, as plain data that belongs to no scene.

use std::array;

use fastrand::Rng;
use four_scene::NodeId;

use super::components::{Body, BodyKind, Collider, Follow, Label, Motion, Shape};

const CHILDREN_PER_NODE: usize = 10;
const BODY_KINDS: [BodyKind; 3] = [BodyKind::Static, BodyKind::Dynamic, BodyKind::Kinematic];
const TAGS: [&str; 6] = ["enemy", "pickup", "scenery", "trigger", "quest", "spawn"];

pub struct Node {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub name: String,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub motion: Option<Motion>,
    pub body: Option<Body>,
    pub collider: Option<Collider>,
    pub follow: Option<Follow>,
    pub label: Option<Label>,
}

/// Returns one tree of `count` nodes, breadth first.
pub fn generate(count: usize) -> Vec<Node> {
    let mut rng = Rng::with_seed(4);
    let ids: Vec<NodeId> = (0..count).map(|_| NodeId::from_bits(rng.u64(..))).collect();
    (0..count).map(|index| node(&mut rng, &ids, index)).collect()
}

fn node(rng: &mut Rng, ids: &[NodeId], index: usize) -> Node {
    Node {
        id: ids[index],
        parent: index.checked_sub(1).map(|i| ids[i / CHILDREN_PER_NODE]),
        name: format!("node-{index}"),
        position: floats(rng, -1000.0, 1000.0),
        rotation: one_in(2, rng, rotation).unwrap_or([0.0, 0.0, 0.0, 1.0]),
        scale: one_in(4, rng, |rng| floats(rng, 0.5, 2.0)).unwrap_or([1.0; 3]),
        motion: Some(Motion {
            linear: floats(rng, -10.0, 10.0),
            angular: floats(rng, -3.0, 3.0),
            damping: float(rng, 0.0, 1.0),
        }),
        body: one_in(2, rng, |rng| Body {
            kind: pick(rng, &BODY_KINDS),
            mass: float(rng, 0.1, 100.0),
            ccd: rng.bool(),
        }),
        collider: one_in(2, rng, |rng| Collider {
            shape: shape(rng),
            friction: float(rng, 0.0, 1.0),
            sensor: rng.bool(),
        }),
        follow: one_in(10, rng, |rng| Follow {
            target: pick(rng, ids),
            offset: floats(rng, -10.0, 10.0),
        }),
        label: one_in(10, rng, |rng| Label {
            text: format!("Label of node {index}"),
            tags: vec![pick(rng, &TAGS).into(), pick(rng, &TAGS).into()],
        }),
    }
}

fn shape(rng: &mut Rng) -> Shape {
    match rng.u32(..3) {
        0 => Shape::Sphere { radius: float(rng, 0.1, 5.0) },
        1 => Shape::Cuboid { half_extents: floats(rng, 0.1, 5.0) },
        _ => Shape::Capsule { radius: float(rng, 0.1, 5.0), half_height: float(rng, 0.1, 5.0) },
    }
}

fn rotation(rng: &mut Rng) -> [f32; 4] {
    let parts: [f32; 4] = floats(rng, -1.0, 1.0);
    let length = parts.iter().map(|part| part * part).sum::<f32>().sqrt();
    parts.map(|part| part / length)
}

fn one_in<T>(odds: u32, rng: &mut Rng, draw: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    (rng.u32(..odds) == 0).then(|| draw(rng))
}

// Drawn as a `u64`, since a `usize` would give another scene on 32-bit targets.
fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u64(..choices.len() as u64) as usize]
}

// Drawn as an `f64`, so that every bit of the result is random and no float prints short.
fn float(rng: &mut Rng, low: f64, high: f64) -> f32 {
    (low + rng.f64() * (high - low)) as f32
}

fn floats<const N: usize>(rng: &mut Rng, low: f64, high: f64) -> [f32; N] {
    array::from_fn(|_| float(rng, low, high))
}
