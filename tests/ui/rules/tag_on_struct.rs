use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(tag = "type")]
struct Circle {
    radius: f32,
}

fn main() {}
