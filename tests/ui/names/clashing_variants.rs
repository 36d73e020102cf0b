use four_scene::SceneValue;

#[derive(SceneValue)]
enum Gait {
    Walk,
    #[scene(alias = "Walk")]
    Stroll,
}

fn main() {}
