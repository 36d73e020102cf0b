//! Seeded random scenes, with values from the far corners of their types.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use four_scene::{NodeId, Scene, SceneComponent, SceneValue};

#[derive(SceneComponent, Debug)]
pub struct Numbers {
    narrow: [f32; 3],
    wide: f64,
    whole: (u8, i16, u32, i64, u128, i128),
}

#[derive(SceneComponent, Debug)]
pub struct Collections {
    by_name: BTreeMap<String, Option<Option<char>>>,
    by_cell: BTreeMap<(i8, bool), Vec<f32>>,
    friends: BTreeSet<NodeId>,
    #[scene(default)]
    plan: Option<Plan>,
}

#[derive(SceneComponent, Debug)]
pub enum Plan {
    Idle,
    Visit(NodeId),
    Say(String, u64),
    All { steps: Vec<Plan>, outline: Outline },
}

#[derive(SceneValue, Debug)]
#[scene(tag = "is")]
pub enum Outline {
    Dot,
    Ring { radius: f32 },
}

pub struct Generator {
    pub random: Rng,
    ids: Vec<NodeId>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), ids: Vec::new() }
    }

    fn several<T, C: FromIterator<T>>(&mut self, most: usize, make: impl Fn(&mut Self) -> T) -> C {
        (0..self.random.usize(..=most)).map(|_| make(self)).collect()
    }

    fn maybe<T>(&mut self, make: impl Fn(&mut Self) -> T) -> Option<T> {
        self.random.bool().then(|| make(self))
    }

    fn f32(&mut self) -> f32 {
        let value = match self.random.u8(..4) {
            0 => self
                .random
                .choice([0.0, -0.0, 1.0, f32::NAN, f32::INFINITY, f32::MIN, 1e-45])
                .unwrap(),
            1 => f32::from_bits(self.random.u32(..)),
            _ => (self.random.f32() - 0.5) * 200.0,
        };
        if value.is_nan() { f32::NAN } else { value }
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.f32())
    }

    /// Of any magnitude.
    fn bits(&mut self) -> u128 {
        let bits = self.random.u128(..) >> self.random.u32(..128);
        if self.random.bool() { !bits } else { bits }
    }

    fn char(&mut self) -> char {
        let awkward = ['$', '"', '\\', '/', '\n', '\0', 'a', '1', '\u{2028}', '😀'];
        if self.random.bool() { self.random.choice(awkward).unwrap() } else { self.random.char(..) }
    }

    fn text(&mut self) -> String {
        self.several(12, Self::char)
    }

    fn id(&mut self) -> NodeId {
        *self.random.choice(&self.ids).unwrap()
    }

    fn plan(&mut self, depth: u8) -> Plan {
        match self.random.u8(..if depth < 3 { 5 } else { 3 }) {
            0 => Plan::Idle,
            1 => Plan::Visit(self.id()),
            2 => Plan::Say(self.text(), self.bits() as u64),
            _ => Plan::All {
                steps: self.several(3, |this| this.plan(depth + 1)),
                outline: self
                    .maybe(Self::f32)
                    .map_or(Outline::Dot, |radius| Outline::Ring { radius }),
            },
        }
    }

    fn numbers(&mut self) -> Numbers {
        let [a, b, c, d, e, f] = std::array::from_fn(|_| self.bits());
        let wide = Some(f64::from_bits(self.random.u64(..)))
            .filter(|wide| !wide.is_nan())
            .unwrap_or(f64::NAN);
        Numbers {
            narrow: self.floats(),
            wide,
            whole: (a as u8, b as i16, c as u32, d as i64, e, f as i128),
        }
    }

    fn collections(&mut self) -> Collections {
        Collections {
            by_name: self
                .several(3, |this| (this.text(), this.maybe(|this| this.maybe(Self::char)))),
            by_cell: self.several(2, |this| {
                ((this.random.i8(..), this.random.bool()), this.several(20, Self::f32))
            }),
            friends: self.several(3, Self::id),
            plan: self.maybe(|this| this.plan(0)),
        }
    }

    /// A scene of up to `size` nodes, whose storage has been shuffled by edits.
    pub fn scene(&mut self, size: usize) -> Scene {
        let mut scene = Scene::with_seed(self.random.u64(..));
        self.ids = (0..self.random.usize(1..=size)).map(|_| scene.spawn(self.text())).collect();
        for _ in 0..3 * self.ids.len() {
            let (id, other) = (self.id(), self.id());
            // An edit of a node that is gone, or a move under itself, is refused.
            let _ = match self.random.u8(..20) {
                0..4 => scene.reparent(id, other),
                4 => scene.move_before(id, other),
                5 if self.random.u8(..4) == 0 => scene.despawn(id),
                6 => scene.duplicate(id).map(drop),
                7 => scene.set_pivot(id, self.floats()).and(scene.set_visible(other, false)),
                8 => scene.set_matrix(id, self.floats()),
                9..12 => scene.insert(id, self.numbers()),
                12..14 => scene.insert(id, self.collections()),
                14..16 => scene.insert(id, self.plan(0)),
                _ => {
                    let (position, rotation, scale) = (self.floats(), self.floats(), self.floats());
                    scene
                        .transform_mut(id)
                        .into_iter()
                        .for_each(|old| *old = four_scene::Transform { position, rotation, scale });
                    Ok(())
                }
            };
        }
        self.maybe(Self::numbers).into_iter().for_each(|numbers| scene.set_global(numbers));
        scene
    }
}

/// All that a scene holds, read through its API. `Debug` prints a float exactly.
pub fn contents(scene: &Scene) -> Vec<String> {
    let describe = |id| {
        let place = (id, scene.parent(id), scene.name(id), scene.is_visible(id));
        let pose = (scene.transform(id), scene.pivot(id), scene.matrix(id));
        let components =
            (scene.get::<Numbers>(id), scene.get::<Collections>(id), scene.get::<Plan>(id));
        format!("{place:?} {pose:?} {components:?}")
    };
    scene.nodes().map(describe).chain([format!("{:?}", scene.global::<Numbers>())]).collect()
}
