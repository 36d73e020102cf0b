//! A second scene, of options, enums with data, strings and short lists. Its nodes are the workload's.

use fastrand::Rng;
use four_scene::{NodeId, Scene, SceneComponent, SceneValue};

use super::flat::FlatGraph;
use super::peers::{for_peers, peers};
use super::plain::{Record, Transform};
use super::{Contender, Live, four};
use crate::workload;

pub type Actors = Vec<Record<Part>>;

for_peers! {
    pub enum Part {
        Brain(Brain),
        Dialogue(Dialogue),
        Inventory(Inventory),
        Vitals(Vitals),
    }

    #[derive(SceneComponent)]
    pub struct Vitals {
        level: u16,
        health: u32,
        shield: Option<u32>,
        faction: Option<String>,
        effects: Vec<Effect>,
    }

    #[derive(SceneValue)]
    enum Effect {
        Stunned,
        Burning { turns: u8 },
        Slowed(f32),
    }

    #[derive(SceneComponent)]
    pub struct Brain {
        goal: Goal,
        fallback: Option<Goal>,
        is_alert: bool,
    }

    #[derive(SceneValue)]
    enum Goal {
        Idle,
        Patrol { stops: Vec<[i16; 2]>, is_looping: bool },
        Guard { radius: f32 },
        Trade(String),
    }

    #[derive(SceneComponent)]
    pub struct Inventory {
        gold: u32,
        items: Vec<Item>,
    }

    #[derive(SceneValue)]
    struct Item {
        name: String,
        count: u16,
        wear: Option<u8>,
    }

    #[derive(SceneComponent)]
    pub struct Dialogue {
        greeting: String,
        topics: Vec<String>,
        quest: Option<u32>,
    }
}

const WORDS: [&str; 8] =
    ["ale", "iron sword", "rope", "the old mill", "bread", "wolves", "lantern", "harbour"];

fn word(rng: &mut Rng) -> String {
    WORDS[rng.usize(..WORDS.len())].into()
}

fn maybe<T>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> Option<T> {
    rng.bool().then(|| make(rng))
}

fn up_to<T>(most: usize, rng: &mut Rng, make: impl Fn(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=most)).map(|_| make(rng)).collect()
}

fn goal(rng: &mut Rng) -> Goal {
    match rng.u8(..4) {
        0 => Goal::Idle,
        1 => Goal::Patrol {
            stops: up_to(4, rng, |rng| [(); 2].map(|()| rng.i16(-500..500))),
            is_looping: rng.bool(),
        },
        2 => Goal::Guard { radius: rng.f32() * 20.0 },
        _ => Goal::Trade(word(rng)),
    }
}

fn effect(rng: &mut Rng) -> Effect {
    match rng.u8(..3) {
        0 => Effect::Stunned,
        1 => Effect::Burning { turns: rng.u8(1..10) },
        _ => Effect::Slowed(rng.f32()),
    }
}

/// Every node has vitals, half have a brain, half an inventory, and a quarter a dialogue.
fn parts(rng: &mut Rng) -> Vec<Part> {
    let brain = maybe(rng, |rng| Brain {
        goal: goal(rng),
        fallback: maybe(rng, goal),
        is_alert: rng.bool(),
    });
    let dialogue = (rng.u8(..4) == 0).then(|| Dialogue {
        greeting: format!("Have you heard about {}, or about {}?", word(rng), word(rng)),
        topics: up_to(3, rng, word),
        quest: maybe(rng, |rng| rng.u32(..1000)),
    });
    let item = |rng: &mut Rng| Item {
        name: word(rng),
        count: rng.u16(1..200),
        wear: maybe(rng, |rng| rng.u8(..100)),
    };
    let inventory =
        maybe(rng, |rng| Inventory { gold: rng.u32(..10_000), items: up_to(4, rng, item) });
    let vitals = Vitals {
        level: rng.u16(1..60),
        health: rng.u32(..1000),
        shield: maybe(rng, |rng| rng.u32(..500)),
        faction: maybe(rng, word),
        effects: up_to(2, rng, effect),
    };
    let parts =
        [brain.map(Part::Brain), dialogue.map(Part::Dialogue), inventory.map(Part::Inventory)];
    parts.into_iter().flatten().chain([Part::Vitals(vitals)]).collect()
}

pub fn generate(count: usize) -> Actors {
    let mut rng = Rng::with_seed(5);
    let actor = |node| {
        let Record { id, name, parent, transform, .. } = Record::from(node);
        Record { id, name, parent, transform, components: parts(&mut rng) }
    };
    workload::generate(count).iter().map(actor).collect()
}

pub fn contenders() -> Vec<Contender<Actors>> {
    let mut all = peers!(FlatGraph<Part>, Actors, |graph| &graph.records, FlatGraph::link);
    all.extend(four::contenders());
    all
}

impl Live<Actors> for FlatGraph<Part> {
    fn build(actors: &Actors) -> Self {
        Self::link(actors.clone())
    }

    fn check(&self, actors: &Actors) -> Result<(), String> {
        (self.records == *actors).then_some(()).ok_or("the records differ".into())
    }
}

impl Live<Actors> for Scene {
    fn build(actors: &Actors) -> Self {
        let mut scene = Scene::with_seed(0);
        for Record { id, name, parent, transform, components } in actors {
            let id = NodeId::from_bits(*id);
            scene.spawn_with_id(id, parent.map(NodeId::from_bits), name.as_str()).unwrap();
            let own = scene.transform_mut(id).unwrap();
            (own.position, own.rotation, own.scale) =
                (transform.position, transform.rotation, transform.scale);
            for part in components.clone() {
                match part {
                    Part::Brain(it) => scene.insert(id, it),
                    Part::Dialogue(it) => scene.insert(id, it),
                    Part::Inventory(it) => scene.insert(id, it),
                    Part::Vitals(it) => scene.insert(id, it),
                }
                .unwrap();
            }
        }
        scene
    }

    fn check(&self, actors: &Actors) -> Result<(), String> {
        let record = |id| {
            let components = [
                self.get(id).cloned().map(Part::Brain),
                self.get(id).cloned().map(Part::Dialogue),
                self.get(id).cloned().map(Part::Inventory),
                self.get(id).cloned().map(Part::Vitals),
            ];
            let own = self.transform(id)?;
            Some(Record {
                id: id.to_bits(),
                name: self.name(id)?.into(),
                parent: self.parent(id).map(NodeId::to_bits),
                transform: Transform {
                    position: own.position,
                    rotation: own.rotation,
                    scale: own.scale,
                },
                components: components.into_iter().flatten().collect(),
            })
        };
        let is_there =
            |actor: &Record<Part>| record(NodeId::from_bits(actor.id)).as_ref() == Some(actor);
        (self.len() == actors.len() && actors.iter().all(is_there))
            .then_some(())
            .ok_or("the nodes differ".into())
    }
}
