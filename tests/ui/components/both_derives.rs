use four_scene::{SceneComponent, SceneValue};

#[derive(SceneComponent, SceneValue)]
struct Health(u32);

fn main() {}
