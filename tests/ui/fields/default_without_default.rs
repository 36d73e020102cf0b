use four_scene::{SceneComponent, SceneValue};

#[derive(SceneValue)]
struct Gait(u8);

#[derive(SceneComponent)]
struct Walker {
    #[scene(default)]
    gait: Gait,
}

#[derive(SceneComponent)]
#[scene(default)]
struct Runner {
    gait: Gait,
}

fn main() {}
