use four_scene::SceneValue;

#[derive(SceneValue)]
#[scene(tag = "kind")]
enum Outline {
    Circle(f32),
    Custom { kind: String },
}

fn main() {}
