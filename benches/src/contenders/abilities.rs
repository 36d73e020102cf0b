//! A workload of trait objects: casters with four abilities each, of four types.

use std::fmt::Debug;

use four_scene::{Scene, SceneComponent, SceneValue, scene_impl, scene_trait};
use serde::{Deserialize, Serialize};

use super::{Contender, Format, Live, four};

pub const PER_CASTER: usize = 4;

#[scene_trait]
#[typetag::serde]
trait Ability: Debug {}

#[derive(Debug, SceneValue, Serialize, Deserialize)]
struct Fireball {
    damage: u32,
    radius: f32,
    ignites: bool,
}

#[derive(Debug, SceneValue, Serialize, Deserialize)]
struct Heal {
    amount: u16,
    over_seconds: Option<f32>,
}

#[derive(Debug, SceneValue, Serialize, Deserialize)]
struct Dash {
    direction: [f32; 3],
}

#[derive(Debug, SceneValue, Serialize, Deserialize)]
struct Summon {
    creature: String,
    count: u8,
}

macro_rules! abilities {
    ($($name:ident),*) => {$(
        #[scene_impl]
        #[typetag::serde]
        impl Ability for $name {}
    )*};
}

abilities!(Fireball, Heal, Dash, Summon);

#[derive(Debug, SceneValue, Serialize, Deserialize)]
struct Caster {
    abilities: Vec<Box<dyn Ability>>,
}

/// One global holds them all, so that neither side pays for nodes.
#[derive(Debug, SceneComponent, Serialize, Deserialize)]
struct Casters(Vec<Caster>);

/// Objects cannot be cloned, so each contender generates its own from the count of casters.
pub struct Count(pub usize);

impl Live<Count> for Casters {
    fn build(&Count(count): &Count) -> Self {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut ability = || -> Box<dyn Ability> {
            match rng.u8(..4) {
                0 => Box::new(Fireball {
                    damage: rng.u32(..500),
                    radius: rng.f32(),
                    ignites: rng.bool(),
                }),
                1 => Box::new(Heal {
                    amount: rng.u16(..200),
                    over_seconds: rng.bool().then(|| rng.f32()),
                }),
                2 => Box::new(Dash { direction: [rng.f32(), 0.0, rng.f32()] }),
                _ => Box::new(Summon {
                    creature: format!("wolf-{}", rng.u8(..)),
                    count: rng.u8(1..6),
                }),
            }
        };
        let caster = |_| Caster { abilities: (0..PER_CASTER).map(|_| ability()).collect() };
        Self((0..count).map(caster).collect())
    }

    fn check(&self, count: &Count) -> Result<(), String> {
        let is_equal = format!("{self:?}") == format!("{:?}", Self::build(count));
        is_equal.then_some(()).ok_or("the abilities differ".into())
    }
}

impl Live<Count> for Scene {
    fn build(count: &Count) -> Self {
        let mut scene = Scene::with_seed(0);
        scene.set_global(Casters::build(count));
        scene
    }

    fn check(&self, count: &Count) -> Result<(), String> {
        self.global::<Casters>().ok_or("the casters are missing")?.check(count)
    }
}

/// typetag is the baseline here, in its fastest representation: externally tagged.
pub fn contenders() -> Vec<Contender<Count>> {
    let mut all = vec![
        Contender::text::<Casters>(
            Format::Text.baseline(),
            "typetag, serde_json",
            |casters| serde_json::to_string(casters).unwrap(),
            |text| serde_json::from_str(text).unwrap(),
        ),
        Contender::binary::<Casters>(
            Format::Binary.baseline(),
            "typetag, postcard",
            |casters| postcard::to_stdvec(casters).unwrap(),
            |bytes| postcard::from_bytes(bytes).unwrap(),
        ),
    ];
    all.extend(four::contenders().into_iter().filter(Contender::is_ours));
    all
}
