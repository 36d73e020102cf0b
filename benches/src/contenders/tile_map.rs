//! A second workload: one component that holds a long list of small numbers.

use bitcode::{Decode, Encode};
use four_scene::{Scene, SceneComponent};
use serde::{Deserialize, Serialize};

use super::{Contender, Format, Live, flat, four};

#[derive(Clone, PartialEq, SceneComponent, Serialize, Deserialize, Encode, Decode)]
pub struct TileMap {
    width: u32,
    tiles: Vec<u16>,
}

/// Draws each tile at random from a set of 1,024.
pub fn generate(count: usize) -> TileMap {
    let mut rng = fastrand::Rng::with_seed(4);
    TileMap { width: count.isqrt() as u32, tiles: (0..count).map(|_| rng.u16(..1024)).collect() }
}

/// typetag and hecs are left out: with one component, they are the baselines.
pub fn contenders() -> Vec<Contender<TileMap>> {
    let mut all = vec![
        Contender::text::<TileMap>(
            Format::Text.baseline(),
            flat::JSON_LABEL,
            |map| serde_json::to_string(map).unwrap(),
            |text| serde_json::from_str(text).unwrap(),
        ),
        Contender::binary::<TileMap>(
            Format::Binary.baseline(),
            flat::POSTCARD_LABEL,
            |map| postcard::to_stdvec(map).unwrap(),
            |bytes| postcard::from_bytes(bytes).unwrap(),
        ),
        Contender::binary::<TileMap>("bitcode", flat::BITCODE_LABEL, bitcode::encode, |bytes| {
            bitcode::decode(bytes).unwrap()
        }),
    ];
    all.extend(four::contenders());
    all
}

impl Live<TileMap> for TileMap {
    fn build(map: &TileMap) -> Self {
        map.clone()
    }

    fn check(&self, map: &TileMap) -> Result<(), String> {
        (self == map).then_some(()).ok_or("the map differs".into())
    }
}

impl Live<TileMap> for Scene {
    fn build(map: &TileMap) -> Self {
        let mut scene = Scene::with_seed(0);
        let node = scene.spawn("map");
        scene.insert(node, map.clone()).unwrap();
        scene
    }

    fn check(&self, map: &TileMap) -> Result<(), String> {
        let found = self.find("map").and_then(|node| self.get::<TileMap>(node));
        found.ok_or("the map is missing")?.check(map)
    }
}
