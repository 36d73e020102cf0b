//! Components that between them use every shape and attribute. The fuzzers read with them too.
//!
//! The files were written from these. Add types freely, but change none.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::num::NonZeroU8;
use std::ops::{Bound, Range};
use std::time::{Duration, SystemTime};

use four_scene::serde_json::{Value, json};
use four_scene::{BoxError, NodeId, SceneComponent, SceneValue, scene_impl, scene_trait};
use serde::{Deserialize, Serialize};

#[derive(SceneComponent, Debug)]
pub struct Scalars {
    pub unsigned: (u8, u16, u32, u64, u128),
    pub signed: (i8, i16, i32, i64, i128),
    pub narrow: [f32; 4],
    pub wide: [f64; 4],
    pub flag: bool,
    pub letter: char,
    pub text: String,
    #[scene(name = "$nothing")]
    pub nothing: ((), [u8; 0], Marker),
}

#[derive(SceneComponent, Debug)]
pub struct Marker;

#[derive(SceneComponent, Debug)]
#[scene(name = "game:collections")]
pub struct Collections {
    pub tiles: Vec<u16>,
    pub options: Vec<Option<Option<NonZeroU8>>>,
    pub by_name: BTreeMap<String, Range<u8>>,
    pub by_number: BTreeMap<i64, Duration>,
    pub by_variant: BTreeMap<Side, Outline>,
    pub by_node: BTreeMap<NodeId, BTreeSet<(i8, bool)>>,
}

#[derive(SceneValue, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    #[scene(alias = "Starboard")]
    Right,
}

#[derive(SceneValue, Debug)]
#[scene(tag = "type", rename_all = "kebab-case")]
pub enum Outline {
    Point,
    RoundRect { radius: f32 },
}

#[derive(SceneComponent, Debug)]
pub enum Plan {
    Idle,
    Visit(NodeId),
    Say(String, u8),
    All { steps: Vec<Plan>, otherwise: Option<Box<Plan>> },
}

#[derive(SceneComponent, Debug)]
#[scene(alias = "life", version = 2, migrate = Self::upgrade, discard = "colour")]
pub struct Health {
    pub current: u32,
    #[scene(default, alias = "healing")]
    pub regen: f32,
}

impl Health {
    fn upgrade(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = json!({"current": data.as_u64().ok_or("expected a number")?});
        Ok(())
    }
}

#[derive(SceneComponent, Debug, Default)]
#[scene(lenient, default)]
pub struct Sound {
    pub volume: u8,
    pub side: Option<Side>,
}

#[derive(SceneComponent, Debug)]
pub struct Untyped {
    pub value: Value,
    #[scene(serde)]
    pub foreign: Vec<Foreign>,
}

#[derive(Serialize, Deserialize, Debug)]
pub enum Foreign {
    Numbers { z: u64, a: f32 },
    Grid(BTreeMap<(u8, u8), Option<Option<bool>>>),
}

#[derive(SceneComponent, Debug)]
pub struct Portrait(pub four_scene::AssetKey);

#[derive(SceneComponent, Debug)]
pub struct Wizard {
    pub spells: Vec<Box<dyn Spell>>,
    pub reach: BTreeMap<Length, Bound<Length>>,
    #[scene(flatten)]
    pub session: Session,
}

#[derive(SceneValue, Debug)]
pub struct Session {
    pub server: Result<SocketAddr, String>,
    pub joined: SystemTime,
}

/// Version 1 was in centimetres.
#[derive(SceneValue, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[scene(version = 2, migrate = Self::upgrade)]
pub struct Length(pub u32);

impl Length {
    fn upgrade(_: u32, data: &mut Value) -> Result<(), BoxError> {
        *data = json!(data.as_u64().and_then(|it| it.checked_mul(10)).ok_or("expected a length")?);
        Ok(())
    }
}

#[scene_trait]
pub trait Spell: std::fmt::Debug {}

#[scene_impl(name = "leap", alias = "jump")]
impl Spell for Length {}

#[scene_impl]
impl Spell for Plan {}
