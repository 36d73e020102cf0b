use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Gun {
    #[scene(snapshot)]
    cooldown: f32,
}

fn main() {}
