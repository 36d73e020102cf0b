use four_scene::{NodeId, SceneComponent};

#[derive(SceneComponent)]
struct Squad {
    #[scene(serde)]
    members: Vec<NodeId>,
}

fn main() {}
