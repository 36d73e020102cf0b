use four_scene::SceneComponent;

#[derive(SceneComponent)]
#[scene(tag = "type")]
enum Outline {
    Circle(f32),
}

fn main() {}
