use four_scene::{NodeId, Scene};

struct Health(u32);

fn keep(scene: &mut Scene, player: NodeId) {
    scene.insert(player, Health(3)).unwrap();
}

fn main() {}
