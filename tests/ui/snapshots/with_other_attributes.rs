use four_scene::SceneComponent;

#[derive(SceneComponent)]
struct Gun {
    #[scene(transient, snapshot, default)]
    cooldown: f32,
    #[scene(transient, snapshot, name = "cooldown")]
    heat: f32,
}

fn main() {}
