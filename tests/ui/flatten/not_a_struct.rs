use four_scene::SceneValue;

#[derive(SceneValue)]
struct Enemy {
    #[scene(flatten)]
    rest: std::collections::BTreeMap<String, u8>,
}

#[derive(SceneValue)]
struct Empty {}

#[derive(SceneValue)]
struct Friend {
    #[scene(flatten)]
    nothing: Empty,
}

fn main() {}
