use four_scene::SceneValue;

#[derive(SceneValue)]
struct Stats {
    #[scene(alias = "speed")]
    pace: u8,
}

#[derive(SceneValue)]
struct Enemy {
    speed: u8,
    #[scene(flatten)]
    stats: Stats,
}

fn main() {}
