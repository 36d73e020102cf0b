use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(rename_all = "kebab")]
enum Gait {
    Walk,
}

fn main() {}
