use four_scene::{NodeId, Scene, SceneValue};

#[derive(SceneValue)]
struct Gait(u8);

fn keep(scene: &mut Scene, player: NodeId) {
    scene.insert(player, Gait(3)).unwrap();
}

fn main() {}
