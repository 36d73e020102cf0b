//! A workload of long lists: one component that holds a terrain.

use four_scene::{Scene, SceneComponent, SceneValue};

use super::peers::{for_peers, peers};
use super::{Contender, Live, four};

for_peers! {
    #[derive(SceneComponent)]
    pub struct Terrain {
        heights: Vec<f32>,
        tiles: Vec<u16>,
        light: Vec<u8>,
        ground: Vec<Ground>,
        normals: Vec<[f32; 3]>,
    }

    #[derive(SceneValue, Copy)]
    enum Ground {
        Grass,
        Sand,
        Rock,
        Water,
    }
}

/// Every cell is drawn at random, its tile from a set of 1,024. A million cells have 512 by 512 normals.
pub fn generate(cells: usize) -> Terrain {
    let mut rng = fastrand::Rng::with_seed(4);
    let grounds = [Ground::Grass, Ground::Sand, Ground::Rock, Ground::Water];
    Terrain {
        heights: (0..cells).map(|_| rng.f32() * 100.0).collect(),
        tiles: (0..cells).map(|_| rng.u16(..1024)).collect(),
        light: (0..cells).map(|_| rng.u8(..)).collect(),
        ground: (0..cells).map(|_| grounds[rng.usize(..4)]).collect(),
        normals: (0..cells.next_power_of_two() / 4)
            .map(|_| [(); 3].map(|()| rng.f32() * 2.0 - 1.0))
            .collect(),
    }
}

/// typetag and hecs are left out: with one component, they are the baselines.
pub fn contenders() -> Vec<Contender<Terrain>> {
    let mut all = peers!(Terrain, Terrain, |terrain| terrain, |terrain| terrain);
    all.extend(four::contenders());
    all
}

impl Live<Terrain> for Terrain {
    fn build(terrain: &Terrain) -> Self {
        terrain.clone()
    }

    fn check(&self, terrain: &Terrain) -> Result<(), String> {
        (self == terrain).then_some(()).ok_or("the terrain differs".into())
    }
}

impl Live<Terrain> for Scene {
    fn build(terrain: &Terrain) -> Self {
        let mut scene = Scene::with_seed(0);
        let node = scene.spawn("terrain");
        scene.insert(node, terrain.clone()).unwrap();
        scene
    }

    fn check(&self, terrain: &Terrain) -> Result<(), String> {
        let found = self.find("terrain").and_then(|node| self.get::<Terrain>(node));
        found.ok_or("the terrain is missing")?.check(terrain)
    }
}
