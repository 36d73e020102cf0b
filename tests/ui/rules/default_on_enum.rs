use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(default)]
enum Gait {
    Walk,
}

fn main() {}
