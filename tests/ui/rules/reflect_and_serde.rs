use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Lamp {
    #[scene(reflect, serde)]
    color: [f32; 3],
}

fn main() {}
